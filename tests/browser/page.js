// What every file of browser tests shares: a browser, and for each test a folder and a page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { browserName, eventually, launchBrowser, lua, root, Workspace } from "./support.js";

const downloadsPath = mkdtempSync(join(tmpdir(), "utility-downloads-"));
let browser;
export let workspace, page;

before(async () => (browser = await launchBrowser({ downloadsPath })));
after(async () => {
  await browser.close();
  rmSync(downloadsPath, { recursive: true, force: true });
});
beforeEach(() => (workspace = new Workspace()));
afterEach(async () => {
  await workspace.close();
  assert.deepEqual(workspace.faults, []);
});

export async function open(...words) {
  cpSync(join(root, "examples/tuning"), workspace.folder, { recursive: true });
  if (words.includes("night.jsonl")) execFileSync(lua, ["record.lua"], { cwd: workspace.folder });
  page = await workspace.open(browser, await workspace.studio(...words));
}

export const field = (label) => page.getByLabel(label, { exact: true });
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
export const numberIn = async (label) => Number(await field(label).inputValue());
/** Firefox gives no text for a card until it has come into view. */
async function textOf(locator) {
  const text = await locator.innerText();
  if (!text) await locator.evaluate((node) => node.closest(".card")?.scrollIntoView());
  return text;
}

export const shows = (selector, pattern) =>
  eventually(async () => assert.match(await textOf(page.locator(selector)), pattern));
export const holds = (label, value) =>
  eventually(async () => assert.equal(await numberIn(label), value));
export const wins = (action) => shows("#winner", new RegExp(`^${action}`));
export const handle = (action, place, kind = ":not(.minor)") =>
  field(action).and(page.locator("article")).locator(`.handle${kind}`).nth(place);

export async function type(label, text) {
  await field(label).fill(String(text));
  await field(label).press("Enter");
}

/** The name and the text of the file that `act` downloads. Firefox sends no event for it. */
export async function downloaded(act) {
  if (browserName === "chromium") {
    const [file] = await Promise.all([page.waitForEvent("download"), act()]);
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }
  await act();
  return eventually(() => {
    const [name, partial] = readdirSync(downloadsPath);
    const text = readFileSync(join(downloadsPath, name), "utf8");
    assert.ok(text && !partial && !name.endsWith(".part"));
    rmSync(join(downloadsPath, name));
    return { name, text };
  });
}

export function openWolf() {
  workspace.write(
    "wolf.lua",
    `local u = require "utility"
    local distance = u.input("distance", { range = { 0, 50 } })
    local near = u.consider(distance, u.linear {}:invert())
    return u.brain {
      u.action("hunt", { near, u.consider(u.input "fat"), u.consider(u.input "hunger") }),
      u.action("howl", { when = u.input("night", { default = false }) }),
    }`,
  );
  return open("wolf.lua");
}
