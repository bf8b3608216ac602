// Claims about code, through the command and the library.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cite, citeBatch } from "../dist/index.js";
import { Project } from "./support/project.mjs";

const files = {
  "shop/__init__.py": "",
  "shop/tax.py": 'def add_tax(amount, rate=0.2):\n    """The rate defaults to 0.1."""\n    raise ValueError(amount)\n',
};
const TRUE = "`add_tax` raises `ValueError` [shop/tax.py:1-3].";
const STALE = "`rate` defaults to 0.1 [shop.tax.add_tax].";

test("a repository's lines and names are records, and its code outranks its docstrings", () => {
  const answer = `${TRUE} ${STALE}`;
  const report = Project.of({ ...files, "answer.md": answer }).report(["cite", "answer.md", "--repo", "."]);
  assert.equal(report.answer, TRUE);
  assert.equal(report.verdicts[1].reason, "`rate` of `shop.tax.add_tax` defaults to `0.2`");
  assert.deepEqual(cite({ answer, records: [], files }).verdicts, report.verdicts);
  assert.equal(cite({ answer, records: [] }).refused, true);
  const rows = [TRUE, STALE].map((claim, id) => ({ id, claim, records: [] }));
  assert.deepEqual(
    citeBatch(rows, { files }).verdicts.map(({ supported }) => supported),
    [true, false],
  );
});

test("a file saved with a byte order mark and CRLF gives the same verdicts", () => {
  const saved = { ...files, "shop/tax.py": `\ufeff${files["shop/tax.py"].replaceAll("\n", "\r\n")}` };
  const verdicts = (files) => cite({ answer: `${TRUE} ${STALE}`, records: [], files }).verdicts;
  assert.deepEqual(verdicts(saved), verdicts(files));
});

test("an answer needs records or a repository", () => {
  const project = Project.of({ "answer.md": TRUE });
  assert.match(project.refusal(["cite", "answer.md"]), /--records FILE.*--repo DIR/);
  assert.match(project.refusal(["cite", "answer.md", "--repo", "missing"]), /missing/);
});
