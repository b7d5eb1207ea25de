import assert from "node:assert/strict";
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
  const { text } = await downloaded(() => page.click("#save"));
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
