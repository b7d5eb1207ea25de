import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  downloaded,
  field,
  handle,
  holds,
  numberIn,
  open,
  page,
  press,
  shows,
  type,
  wins,
  workspace,
} from "./page.js";
import { drag, eventually } from "./support.js";

test("every kind of edit can be undone, redone and reverted", async () => {
  await open("guard.lua");
  await drag(page, handle("flee", 1, ".minor"), 20, 0);
  await eventually(async () => assert.ok((await numberIn("flee.health.m")) < -20));
  await drag(page, handle("attack", 1), 0, -16);
  await eventually(async () => assert.ok((await numberIn("attack.health.b")) > 0.55));
  await type("flee.weight", "2,5");
  await field("flee.weight").press("ArrowUp");
  await holds("flee.weight", 2.51);
  await type("flee.weight", "-1");
  await shows("#toast", /"flee.weight" must be/);
  await holds("flee.weight", 2.51);

  for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
  await holds("attack.health.b", 0.4);
  await page.keyboard.press("Control+Shift+z");
  await page.click("#changes-tab");
  await shows(
    "#change-list",
    /^attack.health.b\s+unsaved\s+0.4 → \S+\s+Revert\s+flee.health.m[^R]*Revert$/,
  );
  await field("Revert attack.health.b").click();
  const { name, text } = await downloaded(() => page.click("#save"));
  assert.equal(name, "guard.tuning");
  assert.match(text, /^#.*\nflee\.health\.m = -\S+\n$/);
});

test("edits outlive a broken brain file, a rival tuning file and a reload of the page", async () => {
  await open("guard.lua", "--tuning", "g.tuning");
  await type("flee.weight", 40);
  await wins("flee");
  const source = workspace.read("guard.lua");
  workspace.write("guard.lua", "return {");
  await shows("#banners", /brain file is broken.*guard\.lua:1/s);
  await page.reload();
  await wins("flee");
  await type("potions", 1);
  workspace.write("guard.lua", source.replaceAll("potions", "elixirs"));
  await holds("elixirs", 3);
  await shows("#banners", /^$/);
  workspace.write("g.tuning", "drink.weight = 3\n");
  await press("Merge, my edits win");
  await press("Save");
  await eventually(() =>
    assert.equal(workspace.read("g.tuning"), "drink.weight = 3\nflee.weight = 40\n"),
  );
});

test("an edit stays with its curve, and is set aside while the source has no place for it", async () => {
  workspace.write("g.tuning", "flee.health.c = 0.3\nrun.weight = 5\n");
  await open("guard.lua", "--tuning", "g.tuning");
  await shows("#banners", /needs saving again.*no "run.weight".*1 edit is set aside/s);
  await press("Save now");
  await shows("#banners", /^1 edit is set aside/);
  const [source, term] = [workspace.read("guard.lua"), "u.consider(health, u.logistic { m = -12"];
  const longer = source.replace(term, `u.consider(health, u.logistic { c = 0.9 }), ${term}`);
  workspace.write("guard.lua", longer);
  await holds("flee.health#2.c", 0.3);
  await holds("flee.health.c", 0.9);
  await shows("#banners", /needs saving again.*would give flee.health.c a number/s);
  workspace.write("guard.lua", longer.replace('"flee"', '"run"'));
  await holds("run.weight", 5);
  await shows("#save-state", /^2 unsaved changes/);
  await press("Discard it");
  await press("Save now");
  await shows("#banners", /^$/);
  assert.equal(workspace.read("g.tuning"), "run.weight = 5\n");
});

test("edits outlive the studio's being killed, and the page says when they would not", async () => {
  workspace.write("state", "This is in the way of the folder of drafts.");
  await open("guard.lua");
  await type("flee.weight", 40);
  await shows("#banners", /would be lost if the studio stopped.*cannot write/s);
  rmSync(join(workspace.folder, "state"));
  await shows("#banners", /^$/);
  await workspace.stopStudio("SIGKILL");
  await shows("#banners", /not running/);
  await workspace.studio("guard.lua", `--port=${new URL(page.url()).port}`);
  await shows("#banners", /^Your edits were restored/);
  await holds("flee.weight", 40);
  await press("OK");
  await shows("#banners", /^$/);
});

test("Ctrl+Z undoes the typing in a box, and an edit only where nothing is being typed", async () => {
  await open("guard.lua");
  const retype = async (label, text) => {
    await field(label).selectText();
    await page.keyboard.type(text);
  };
  await retype("flee.weight", "4\n");
  await shows("#save-state", /1 unsaved/);
  for (const label of ["health", "attack.weight"]) {
    const before = await numberIn(label);
    await retype(label, "7");
    for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
    await holds(label, before);
    await holds("flee.weight", 4);
    await page.keyboard.press("Escape");
  }
  await page.keyboard.press("Control+z");
  await holds("flee.weight", 1.5);
});

test("a long list of changes is searched, read in full, and leads to each brain", async () => {
  const long = "run_".repeat(40);
  const others = Array.from({ length: 30 }, (_, i) => `u.action("a${i}", {})`);
  const last = `u.action("${long}", { u.consider(u.input "x") })`;
  const brain = `u.brain { u.action("nap", {}), ${others}, ${last} }`;
  const names = ["ant", "bee", "cat", "dog", "eel"];
  const members = names.map((name) => `${name} = ${brain}`);
  workspace.write("zoo.lua", `local u = require "utility" return { ${members} }`);
  workspace.write("z.tuning", `${long}.x.m = 2\nnap.weight = 3\n`);
  await open("zoo.lua", "--tuning", "z.tuning");
  await page.click("#changes-tab");
  await field("Search the changes").fill("RUN dog");
  await shows("#changes-cut", /Showing 1 of 10 changes/);
  const link = field(`Go to dog/${long}.x.m`);
  assert.ok(await link.evaluate((node) => node.scrollWidth <= node.clientWidth));
  await link.click();
  await field(`dog/${long}.x.m`).and(page.locator(":focus")).waitFor();
  await press("Revert these");
  await shows("#change-count", /^9$/);
});
