// The page as a user finds things in it: by role and name.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/project.mjs";

export class Playground {
  /** Errors, policy violations, and any request but a plain one for a file of the site. */
  problems = [];

  constructor(page, url) {
    this.page = page;
    this.url = url;
    this.verdict = page.getByRole("status", { name: "Verdict" });
    this.notice = page.getByRole("status", { name: "Notice" });
    this.cards = page.getByRole("article");
    this.workspaces = page.getByRole("combobox", { name: "Workspace" });
    const own = ["", ...readdirSync(join(ROOT, "site")), "greenproof.wasm"].map((name) => url + name);
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.problems.push(message.text()));
    page.context().on("request", (request) => {
      const isOwn = request.method() === "GET" && own.includes(request.url().split("#")[0]);
      if (!isOwn) this.problems.push(`requested ${request.url()}`);
    });
  }

  /** Another tab of the same browser profile. */
  async newTab(address) {
    const tab = new Playground(await this.page.context().newPage(), this.url);
    await tab.page.goto(address);
    await tab.headline();
    return tab;
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name, within) {
    return (within ? this.region(within) : this.page).getByRole("button", { name, exact: typeof name === "string" });
  }

  press(name, within) {
    return this.button(name, within).click();
  }

  async view(name) {
    await this.page.getByRole("link", { name }).click();
    await this.page.locator("[aria-current=page]", { hasText: name }).waitFor();
  }

  file(path) {
    return this.page.getByRole("treeitem").and(this.page.getByTitle(path, { exact: true }));
  }

  editor(pane) {
    return this.region(pane).locator(".cm-content");
  }

  /** The labels that an editor shows among its lines. */
  labels(pane) {
    return this.editor(pane).locator(".label");
  }

  /** The lines in sight, without the labels among them. */
  async text(pane) {
    return (await this.editor(pane).locator(".cm-line").allTextContents()).join("\n");
  }

  /** Replaces an editor's whole text, as a paste does. */
  async paste(pane, text) {
    await this.editor(pane).press("ControlOrMeta+a");
    await this.editor(pane).evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  /** Selects the first `old` in an editor with its own search, and types over it key by key. */
  async retype(pane, old, text) {
    const { keyboard } = this.page;
    await this.editor(pane).press("ControlOrMeta+Home");
    await keyboard.press("ControlOrMeta+f");
    await keyboard.type(old);
    await keyboard.press("Enter");
    await keyboard.press("Escape");
    await (text ? keyboard.type(text) : keyboard.press("Delete"));
  }

  /** The focused editor's name, and the text of its line from the caret on. */
  caret() {
    return this.page.evaluate(() => {
      const root = document.activeElement.shadowRoot;
      const { anchorNode, anchorOffset } = root.getSelection();
      const rest = new Range();
      rest.selectNodeContents(anchorNode.parentElement.closest(".cm-line") ?? anchorNode);
      rest.setStart(anchorNode, anchorOffset);
      return [root.activeElement.ariaLabel, rest.toString()];
    });
  }

  /** Picks a folder or a zip for one side, or else as a new project, and waits until it is opened or refused. */
  async open(path, side) {
    if (await this.button("Close this notice").isVisible()) await this.press("Close this notice");
    await (side ? this.press("Open a project on this side", side) : this.press("Open your project"));
    const chooser = this.page.waitForEvent("filechooser");
    await this.press(/\.(zip|whl)$/.test(path) ? "Zip or wheel…" : "Folder…");
    await (await chooser).setFiles(path);
    await this.button("Close this notice").waitFor();
  }

  /** Drops files from disk on a pane or, without one, on the page. */
  async drop(paths, pane) {
    if (await this.button("Close this notice").isVisible()) await this.press("Close this notice");
    const { x, y, width, height } = await (pane ? this.region(pane) : this.page.locator("h1")).boundingBox();
    const session = await this.page.context().newCDPSession(this.page);
    const drag = { x: x + width / 2, y: y + height / 2, data: { items: [], files: paths, dragOperationsMask: 1 } };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, ...drag });
    await this.button("Close this notice").waitFor();
  }

  /** What an item of the Download menu saves. */
  async download(item) {
    const started = this.page.waitForEvent("download");
    await this.press("Download");
    await this.press(item);
    const file = await started;
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  /** The verdict's headline, once it is for the current text. */
  headline() {
    return this.verdict.and(this.page.locator("[aria-busy=false]")).locator("strong").textContent();
  }

  /** The colour that the verdict is drawn in, once it is for the current text. */
  async colour() {
    await this.headline();
    const colour = await this.verdict.locator("strong").evaluate((element) => getComputedStyle(element).color);
    const [red, green, blue] = colour.match(/\d+/g).map(Number);
    if (red > green + 80) return "red";
    return green > Math.max(red, blue) + 30 ? "green" : colour;
  }
}
