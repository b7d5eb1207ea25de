import assert from "node:assert/strict";
import { test } from "node:test";
import { downloaded, field, open, page, press, shows, wins, workspace } from "./page.js";
import { eventually } from "./support.js";

const covers = (label, pattern) => shows(`[aria-label="${label} covers"]`, pattern);
const fileIs = (name, text) => eventually(() => assert.equal(workspace.read(name), text));

test("a recorded moment becomes one scenario over the ticked range, and Fit keeps the rest", async () => {
  await open("guard.lua", "--trace", "night.jsonl", "--scenarios", "mine.lua");
  await shows("#runs", /attack/);
  await page.locator("#scrub").press("Home");
  await shows("#origin", /at t = 0.25\./);
  await page.locator("#scrub").press("End");
  await shows("#origin", /The game chose attack/);
  await press("Here it should…");
  await page.selectOption("#scenario-action", "flee");
  await covers("distance", /each target's own/);
  await field("Limit distance").check();
  await covers("attack target 1 distance", /^0 to 40$/);
  for (const [typed, problem] of [
    ["abc", /distance: “abc” is not a number/],
    ["", /give both ends/],
    ["-1", /first end is above the second/],
  ]) {
    await field("distance to").fill(typed);
    await press("Add scenario");
    await shows("#scenario-problem", problem);
  }
  assert.throws(() => workspace.read("mine.lua"));
  await field("distance to").fill("6");
  await covers("attack target 1 distance", /^0 to 6$/);
  await page.evaluate(() => [1, 2].forEach(() => document.getElementById("scenario-save").click()));
  await shows("#scenarios-chip", /1 of 1 scenario broken/);
  const written = workspace.read("mine.lua");
  assert.match(written, /name = "should flee here".*distance = { 0, 6 }.*expect = "flee"/);
  assert.equal(written.match(/distance/g).length, 1);

  await press("Show where it picks attack");
  await shows("#origin", /A counterexample/);
  await wins("attack");
  await press("Fit");
  await shows(
    "#fit-flips",
    /flips \d+ other decisions? of the 303 recorded[^]*Asked for: attack → flee/,
  );
  await shows("#scenarios-chip", /1 of 1 scenario proved/);
  await wins("flee");
  await page.locator("#fit-flips").getByRole("button", { name: "attack → flee" }).first().click();
  await shows("#origin", /The game chose attack/);
  await wins("flee");
});

test("scenarios are edited, removed and undone in place, and a renamed action marks one", async () => {
  const text = `local calm = { health = 100 }
return {
  -- He used to bolt.
  { name = "old", given = { health = { 0, 5 }, targets = { bolt = { { distance = 3 } } } }, expect = "bolt" },
  { name = "calm", given = calm, avoid = { "flee", "drink" } }, -- Always.
  (function() return { name = "made", given = calm, avoid = "drink" } end)(),
}
`;
  workspace.write("mine.lua", text);
  await open("guard.lua", "--scenarios", "mine.lua");
  await shows(
    "#scenario-list",
    /unusable\s+old[^]*unknown action "bolt"[^]*Assumed: each list has a target/,
  );
  await press("Fit");
  await shows("#fit-state", /leaves out 1 scenario that cannot be used: “old”/);
  await press("Edit made");
  await shows("#scenario-refusal", /mine.lua: line 6: scenario 3 is not written out/);

  await press("Edit old");
  await field("Give the targets of bolt to").selectOption("flee");
  await page.selectOption("#scenario-action", "flee");
  await covers("flee target 1 distance", /^3$/);
  await covers("potions", /free: 0 to 3/);
  await press("Save scenario");
  const mended = text.replace("{ bolt =", "{ flee =").replace('"bolt"', '"flee"');
  await fileIs("mine.lua", mended);

  await press("Edit calm");
  await field("health from").fill("90");
  await press("Save scenario");
  await shows("#scenario-problem", /line 5: code computes this, by calm/);
  await page.click("#scenario-cancel");
  await field("Remove old").dblclick();
  await fileIs("mine.lua", mended.replace(/.*"old".*\n/, ""));
  await press("Undo removing “old”");
  await press("Undo editing “old”");
  await fileIs("mine.lua", text);
  await press("Redo editing “old”");
  await fileIs("mine.lua", mended);
  assert.equal(await page.isDisabled("#undo"), true);
});

test("a counterexample opens its brain, and without a file scenarios are downloaded", async () => {
  workspace.write("both.lua", `return { guard = dofile "guard.lua", cook = dofile "cook.lua" }`);
  await open("both.lua", "--brain", "cook");
  await press("Here it should…");
  await field("Limit hunger").uncheck();
  await field("has_coin may be true").check();
  await covers("has_coin", /false or true/);
  await press("Add scenario");
  await page.locator("#scenario-list").getByRole("button", { name: /^Edit/ }).click();
  await page.selectOption("#scenario-brain", "guard");
  await page.selectOption("#scenario-action", "flee");
  await shows("#scenario-problem", /unknown input|unknown action/);
  const drop = page.getByRole("button", { name: /^Drop/ });
  for (let left = await drop.count(); left > 0; left--) {
    await drop.first().click();
    await eventually(async () => assert.equal(await drop.count(), left - 1));
  }
  await press("Save scenario");
  await shows("#scenario-list", /broken\s+guard/);
  await page.getByRole("button", { name: /^Show where/ }).click();
  await shows("#origin", /A counterexample/);
  await field("potions").waitFor();
  const { text } = await downloaded(() => page.click("#download-scenarios"));
  assert.match(text, /^return {\n.*brain = "guard", given = { ?}, expect = "flee" },\n}\n$/);
});

test("a long fit can be cancelled", async () => {
  workspace.write(
    "long.lua",
    `local all = {}
    for i = 1, 400 do
      all[i] = { given = { health = i / 4 }, expect = i % 2 == 0 and "flee" or "drink" }
    end
    return all`,
  );
  await open("guard.lua", "--scenarios", "long.lua");
  await page.evaluate(async () => {
    // In one go, so that however slow the machine is, the fit cannot end in between.
    const button = document.getElementById("fit");
    const started = new Promise((done) =>
      new MutationObserver(done).observe(button, { childList: true }),
    );
    button.click();
    await started;
    button.click();
  });
  await shows("#fit-state", /was cancelled/);
  assert.equal(await page.isDisabled("#undo"), true);
});
