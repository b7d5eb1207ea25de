import assert from "node:assert/strict";
import { test } from "node:test";
import { field, open, page, press, shows, wins, workspace } from "./page.js";
import { eventually } from "./support.js";

test("a recorded moment becomes a scenario, which Fit makes hold", async () => {
  await open("guard.lua", "--trace", "night.jsonl", "--scenarios", "mine.lua");
  await shows("#runs", /attack/);
  await page.locator("#scrub").press("Home");
  await shows("#origin", /at t = 0.25\./);
  await page.locator("#scrub").press("End");
  await shows("#origin", /The game chose attack/);
  const last = await page.innerText("#clock");
  await field("Load the decision before").click();
  await eventually(async () => assert.notEqual(await page.innerText("#clock"), last));
  await shows("#pause", /Go live/);

  await press("Here it should…");
  await page.selectOption("#scenario-action", "flee");
  await press("Add scenario");
  await shows("#scenarios-chip", /1 of 1 scenario broken/);
  assert.match(workspace.read("mine.lua"), /name = "should flee here".*expect = "flee"/);
  await press("Show where it picks attack");
  await shows("#origin", /A counterexample/);
  await wins("attack");
  await press("Fit");
  await shows("#scenarios-chip", /1 of 1 scenario proved/);
  await wins("flee");
  await page.click("#flips-chip");
  await page.locator("#flip-list li", { hasText: "attack → flee" }).getByRole("button").click();
  await shows("#origin", /The game chose attack/);
  await wins("flee");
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
