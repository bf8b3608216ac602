// The Mutation view: a dropped report, and its two scores.
import assert from "node:assert/strict";
import { Project } from "../support/project.mjs";
import { pageTests } from "./site.mjs";

const onPage = pageTests();
const pit = (...statuses) =>
  `<mutations>${statuses.map((status) => `<mutation status="${status}"/>`).join("")}</mutations>`;

onPage("a dropped report is charted, claimed against honest", "mutation", async (playground, page) => {
  const dropped = Project.of({
    "slow.xml": pit("KILLED", "TIMED_OUT", "TIMED_OUT", "TIMED_OUT"),
    "sound.xml": pit("KILLED"),
  });
  const width = async (name) => (await page.getByRole("img", { name }).locator("rect").boundingBox()).width;
  await playground.drop([dropped.path("slow.xml")]);
  assert.equal(await playground.colour(), "red");
  assert.equal(Math.round((await width("Claimed score: 100%")) / (await width("Honest score: 25%"))), 4);

  await playground.drop([dropped.path("slow.xml"), dropped.path("sound.xml")]);
  assert.match(await playground.notice.innerText(), /one report at a time/);
  assert.equal(await playground.colour(), "red");
  await playground.drop([dropped.path("sound.xml")]);
  assert.equal(await playground.colour(), "green");
});
