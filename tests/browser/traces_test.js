// The studio on traces alone: the agents, their moments in time, and the overview.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { field, open, page, press, shows, type, workspace } from "./page.js";
import { eventually, lua } from "./support.js";

const PRELUDE = `local u = require "utility"
  local zeal = u.input "zeal"
  local cook = u.brain { name = "cook",
    u.action("stir", { u.consider(zeal) }), u.action("taste", { weight = 0.5 }),
    u.action("sing", { weight = 0.3 }), u.action("hide", { when = u.input("fire", { default = false }) }) }
  local porter = u.brain { name = "porter", u.action("carry", { u.consider(zeal) }), u.action("lean", { weight = 0.4 }) }
  local world = u.world()
  world:record(...)
  local ann, bob = { id = "ann", zeal = 1 }, { id = "bob", zeal = 1 }
  world:add(ann, cook)
  world:add(bob, porter)
  local function ticks(...)
    for _, level in ipairs { ... } do ann.zeal = level world:tick(1) end
  end
`;

function play(trace, script) {
  workspace.write("play.lua", PRELUDE + script);
  execFileSync(lua, ["play.lua", trace], { cwd: workspace.folder });
}

const agents = () => page.locator("#agent option").allTextContents();
const lists = (...wanted) => eventually(async () => assert.deepEqual(await agents(), wanted));
const pick = (id, trace = 1) => page.locator("#agent").selectOption(JSON.stringify([trace, id]));
const watches = (id, trace = 1) =>
  eventually(async () =>
    assert.equal(await field("Agent").inputValue(), JSON.stringify([trace, id])),
  );
const tab = (name) => page.getByRole("tab", { name }).click();
const hasOpen = (action) => field(action).and(page.locator("article")).waitFor();

/** Waits for the moment that the page holds: its agent, time and action, or nothing. */
const isAt = (...wanted) =>
  eventually(async () => {
    const found = await page.evaluate(async () => {
      const { moment } = (await import("/store.js")).state;
      return moment ? [moment.agent, moment.t, moment.action] : [];
    });
    assert.deepEqual(found, wanted);
  });

test("the page waits for the game, holds time while paused, and keeps its agent in a new run", async () => {
  await open("game.jsonl");
  await shows("#waiting", /Waiting for a game to record a decision to game\.jsonl[^]*game\.tuning/);
  play("game.jsonl", "ticks(1, 1, 0.2, 1, 1, 1)");
  const lines = workspace.read("game.jsonl").split(/(?<=\n)/);
  workspace.write("game.jsonl", lines.slice(0, -6).join(""));
  await shows("#trace-state", /^6 decisions/);
  await lists("ann (cook) · taste", "bob (porter) · carry");
  await shows("#clock", /t = 3$/);

  await press("Pause");
  appendFileSync(join(workspace.folder, "game.jsonl"), lines.slice(-6).join(""));
  await shows("#trace-state", /^12 decisions/);
  await eventually(async () => assert.equal(await field("Time").getAttribute("max"), "6"));
  await pick("bob");
  await isAt("bob", 3, "carry");
  await hasOpen("carry");
  await shows("#clock", /t = 3$/);
  await lists("ann (cook) · taste", "bob (porter) · carry");

  play("game.jsonl", "ticks(1, 1, 0.2, 1, 1, 1, 1, 1)");
  await isAt();
  await shows("#clock", /t = 8$/);
  await watches("bob");
  const isBobs = (line) => /"brain":2/.test(line);
  workspace.write("game.jsonl", lines.filter((line) => !isBobs(line)).join(""));
  await shows("#timeline-remark", /bob has made no decision in this run/);
  await hasOpen("stir");
  appendFileSync(join(workspace.folder, "game.jsonl"), lines.filter(isBobs).join(""));
  await watches("bob");
  await type("porter/lean.weight", 2);
  await press("Save");
  await eventually(() => assert.match(workspace.read("game.tuning"), /porter\/lean.weight = 2/));
});

test("steps reach every decision and forced action, and the removed are listed last", async () => {
  play(
    "game.jsonl",
    `local crowd = {}
    for i = 1, 510 do crowd[i] = { id = i, zeal = 1 } world:add(crowd[i], porter) end
    ticks(1)
    for i = 1, 509 do world:remove(crowd[i]) end
    ann.zeal = 0.1 world:tick(0)
    ticks(1)
    world:force(ann, "sing")
    world:set(bob, { paused = true })
    ticks(0.2, 0.2)`,
  );
  await open("game.jsonl");
  await shows("#agent-count", /Showing 500 of 512 agents/);
  assert.deepEqual((await agents()).slice(1, 4), [
    "bob (porter) · paused in carry",
    "510 (porter) · carry",
    "1 (porter) · removed",
  ]);
  await field("Time").press("Home");
  await isAt("ann", 1, "taste");
  await press("Load the decision before");
  await isAt("ann", 1, "stir");
  for (const wanted of [
    [1, "taste"],
    [2, "stir"],
    [3, "sing"],
    [4, "sing"],
  ]) {
    await field("Time").press("ArrowRight");
    await isAt("ann", ...wanted);
  }
  await field("Time").fill("3.5");
  await isAt("ann", 3, "sing");
  await page.reload();
  await shows("#clock", /t = 3$/);

  await press("Go live");
  await pick(510);
  await hasOpen("carry");
  await isAt();
  await page.locator("#mirror").check();
  await isAt(510, 4, "carry");
  await pick("ann");
  await isAt("ann", 4, "sing");
});

test("an overview of two worlds leads to its moments, and a flip to its own", async () => {
  play("a.jsonl", "ticks(1, 0.2, 1, 1)");
  workspace.write("other.tuning", "porter/lean.weight = 0.45\n");
  play("b.jsonl", "world:watch 'other.tuning' ticks(1, 1, 0.4, 0.6, 0.1, 1)");
  await open("a.jsonl", "b.jsonl");
  await shows("#banners", /the game had tuned 1 number that a\.tuning lacks/);
  await lists(
    "a: ann (cook) · stir",
    "a: bob (porter) · carry",
    "b: ann (cook) · stir",
    "b: bob (porter) · carry",
  );
  const follow = async (name) => {
    await tab("Overview");
    await page.locator("#overview").getByRole("button", { name }).click();
  };
  await follow(/^taste.*37\.5% · 3 starts/);
  await isAt("ann", 2, "taste");
  await press("Next");
  await isAt("ann", 3, "taste");
  await watches("ann", 2);
  await press("Previous");
  await isAt("ann", 2, "taste");
  await follow(/^b: ann.*4/);
  await isAt("ann", 3, "taste");
  await press("Next");
  await isAt("ann", 4, "stir");
  await follow(/^hide.*never scored: gate shut/);
  await isAt("ann", 1, "stir");
  await follow(/^sing.*closest 0\.300 against 0\.500/);
  await isAt("ann", 2, "taste");

  await type("cook/taste.weight", 0.7);
  await tab("Changes");
  await shows("#flip-list", /cook\s+stir → taste\s+1\s/);
  await press("Show the first");
  await isAt("ann", 4, "stir");
});

test("a timeline shows purposes over their steps, few of many lines, and a brain that the project lacks", async () => {
  workspace.write(
    "b.lua",
    `local u = require "utility"
    local function done() return true end
    local baker = { name = "baker", u.action("eat", { needs = { bread = true }, weight = 2, update = done }),
      u.action("bake", { needs = { flour = true }, gives = { bread = true }, means = true, update = done }),
      u.action("mill", { gives = { flour = true }, means = true, update = done }) }
    for i = 1, 30 do table.insert(baker, u.action("chore " .. i, { weight = i / 40 })) end
    return { baker = u.brain(baker) }`,
  );
  play(
    "game.jsonl",
    `local cy = { id = "cy", bread = false, flour = false }
    world:add(cy, dofile("b.lua").baker)
    ticks(1) cy.flour = true ticks(1) cy.bread = true ticks(1) cy.bread = false ticks(1)`,
  );
  await open("b.lua", "game.jsonl");
  await shows("#agent", /ann \(cook, not in the project\)[^]*cy \(baker\) · bake for eat/);
  await shows("#purposes", /^eat$/);
  await shows("#runs", /^mill\s+bake\s+eat$/);
  assert.equal(await page.locator("#chart-legend .key").count(), 10);
  await field("Draw another action").selectOption("chore 2");
  await shows("#chart-legend", /chore 2\s/);
});
