import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { field, handle, open, page, shows, type, wins, workspace } from "./page.js";
import { drag, eventually, lua, root } from "./support.js";

/** Under the source's numbers, no colonist starts to rest with this much energy. */
function napsWhileFresh() {
  const records = workspace
    .read("t.jsonl")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  const place = records
    .find((each) => each.name === "hauler")
    .inputs.findIndex((input) => input.name === "energy");
  return records.filter(
    (each) => each.action === "rest" && !each.current && each.inputs[place] > 50,
  ).length;
}

test("a dragged curve changes the winner, and once saved, the running colony", async () => {
  const [colony, files] = [
    join(root, "examples/colony.lua"),
    ["--trace", "t.jsonl", "--tuning", "c.tuning"],
  ];
  await open(colony, ...files);
  await shows("#no-game", /Waiting for a game/);
  const output = workspace.start(lua, colony, ...files);
  await shows("#flips-chip", /Flips 0 of/);
  await page.getByText("Targets of fight fire").click();
  await page.locator("#targets details[open]").getByText("Add a target").click();
  await field("Remove target 2 of fight fire").click();
  await field("Remove target 1 of fight fire").click();
  await type("energy", 90);
  await wins("haul");

  await drag(page, handle("rest", 0), 220, 0);
  await wins("rest");
  await shows("#flips-chip", /Flips [1-9]/);
  assert.equal(napsWhileFresh(), 0);
  await page.keyboard.press("Control+s");
  await shows("#save-state", /up to date/);
  assert.match(workspace.read("c.tuning"), /^#.*\nhauler\/rest\.energy\.c = 1\.\d+\n$/);
  await eventually(() => assert.ok(napsWhileFresh() > 0));
  await eventually(() => assert.match(output(), /takes a nap/));
  await shows("#agent", /rest/);
});

test("names and the time slider keep their room in a narrow window", async () => {
  workspace.write(
    "b.lua",
    'local u = require "utility" return u.brain { u.action("rest_in_the_shade", {}) }',
  );
  await open("b.lua", "--trace", "night.jsonl");
  await shows("#runs", /attack/);
  for (const width of [960, 1100]) {
    await page.setViewportSize({ width, height: 900 });
    assert.ok((await page.locator(".card h3").first().boundingBox()).height < 30);
    assert.ok((await page.locator("#scrub").boundingBox()).width > 80);
  }
});
