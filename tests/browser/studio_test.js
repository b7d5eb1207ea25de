import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { drag, eventually, launchBrowser, lua, root, Workspace } from "./support.js";

let browser, workspace, page;

before(async () => (browser = await launchBrowser()));
after(() => browser.close());
beforeEach(() => (workspace = new Workspace()));
afterEach(async () => {
  await workspace.close();
  assert.deepEqual(workspace.faults, []);
});

async function open(...words) {
  cpSync(join(root, "examples/tuning"), workspace.folder, { recursive: true });
  if (words.includes("night.jsonl")) execFileSync(lua, ["record.lua"], { cwd: workspace.folder });
  page = await workspace.open(browser, await workspace.studio(...words));
}

const field = (label) => page.getByLabel(label, { exact: true });
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const numberIn = async (label) => Number(await field(label).inputValue());
const shows = (selector, pattern) =>
  eventually(async () => assert.match(await page.locator(selector).innerText(), pattern));
const holds = (label, value) => eventually(async () => assert.equal(await numberIn(label), value));
const wins = (action) => shows("#winner", new RegExp(`^${action}`));
const handle = (action, place, kind = ":not(.minor)") =>
  field(action).and(page.locator("article")).locator(`.handle${kind}`).nth(place);

async function type(label, text) {
  await field(label).fill(String(text));
  await field(label).press("Enter");
}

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
  assert.match(workspace.read("c.tuning"), /^#.*\nrest\.energy\.c = 1\.\d+\n$/);
  await eventually(() => assert.ok(napsWhileFresh() > 0));
  await eventually(() => assert.match(output(), /takes a nap/));
  await shows("#agent", /rest/);
});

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
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.match(readFileSync(await download.path(), "utf8"), /^#.*\nflee\.health\.m = -\S+\n$/);
});

test("why-not and the map each lead to a situation in which a loser wins", async () => {
  await open("guard.lua");
  await wins("attack");
  await field("Why not drink?").click();
  await page.locator(".remedy", { hasText: "distance" }).click();
  await wins("drink");

  await shows("#map-legend", /flee/);
  const { width, height } = await page.locator("#map-plane svg").boundingBox();
  await page.click("#map-plane svg", { position: { x: 0.13 * width, y: 0.85 * height } });
  await wins("flee");
  for (let i = 0; i < 20; i++) await page.locator("#map-plane svg").press("ArrowRight");
  await wins("attack");
  await page.selectOption("#map-y", "");
  await page.click("#map-line canvas", { position: { x: 40, y: 60 }, force: true });
  await wins("flee");
});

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

function openWolf() {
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

test("an input that is only a gate is true or false, wherever it is shown", async () => {
  await openWolf();
  await field("Why not howl?").click();
  await shows(".remedy", /night\s+false → true/);
  await field("night").selectOption("true");
  await wins("howl");
  await page.selectOption("#map-y", "night");
  await shows("#map-plane", /night/);
  await page.locator("#map-plane svg").press("ArrowDown");
  await wins("hunt");
  await page.click("#map-plane svg");
  await eventually(async () => assert.equal(await field("night").inputValue(), "true"));
  await press("Here it should…");
  await shows("#scenario-ranges", /night\s+true/);
});

test("a remedy may be about one list's target, or one action's own timer", async () => {
  workspace.write(
    "miner.lua",
    `local u = require "utility"
    local near = u.consider(u.distance("distance", { range = { 50, 0 } }))
    local rested = u.consider(u.since("rested", { range = { 0, 10 } }))
    return u.brain {
      u.action("fight", { targets = "rivals", near, rested }),
      u.action("mine", { targets = "ores", weight = 0.9, near, rested }),
    }`,
  );
  await open("miner.lua");
  await type("rested", 5);
  await field("Why not mine?").click();
  await page.locator(".remedy", { hasText: "mine.rested" }).click();
  await wins("mine");
  await shows("#origin", /mine\.rested is .*until you set rested/);
  await type("rested", 6);
  await wins("fight");
  await page.locator(".remedy", { hasText: "mine.1.distance" }).click();
  await wins("mine");
});

test("an advert of a project is tuned beside the brain that takes it", async () => {
  cpSync(join(root, "examples/village"), join(workspace.folder, "v"), { recursive: true });
  await open("v/game.lua", "--brain", "villager", "--tuning", "v/game.tuning");
  await holds("make tea/duration", 2);
  await type("make tea/weight", 9);
  await wins("make tea");
  await press("Save");
  await eventually(() =>
    assert.match(workspace.read("v/game.tuning"), /guard\/flee.weight = 1.5\n.*weight = 9\n$/s),
  );
});

test("a curve shows its whole name on a laptop, and explains its numbers", async () => {
  await openWolf();
  await page.setViewportSize({ width: 1280, height: 800 });
  const name = page.locator(".title b", { hasText: "distance" });
  assert.equal(await name.evaluate((node) => node.scrollWidth - node.clientWidth), 0);
  assert.match(await field("hunt.fat.m").locator("..").getAttribute("title"), /^Steepness/);
  await type("hunt.weight", "");
  await holds("hunt.weight", 1);
  assert.equal(await page.isVisible("#toast"), false);
  await type("hunt.distance.c", 30);
  await shows("#toast", /For distance 30, type 0\.6\./);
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

test("names stay text, whatever they look like", async () => {
  const name = "<img src=x onerror=alert(1)></svg>";
  workspace.write(
    "odd.lua",
    `local u = require "utility"
    local name, odd = "${name}", u.input("__proto__")
    local mood = u.input("constructor", { values = { [name] = 1, calm = 0 } })
    local brain = u.brain {
      name = name,
      u.action(name, { u.min { u.consider(odd, u.points { { 0, 0 }, { 0.5, 0.5 }, { 1, 1 } }), u.consider(mood) } }),
      u.action("toString", { weight = 0.3 }),
    }
    if arg[1] == "record" then
      local world = u.world()
      world:add({ id = name, __proto__ = 1, constructor = name }, brain)
      world:record("odd.jsonl")
      world:tick(1)
    end
    return brain`,
  );
  execFileSync(lua, ["odd.lua", "record"], { cwd: workspace.folder });
  await open("odd.lua", "--trace", "odd.jsonl");
  for (const place of ["#brain-name", "#winner", "#agent", "#map-legend"])
    await shows(place, /<img src=x/);
  await drag(page, handle(name, 1), 0, 30);
  await wins("toString");
  await type("__proto__", 0.95);
  await wins("<img");
  await field("constructor").selectOption("calm");
  await wins("toString");
  assert.equal(await page.locator("img").count(), 1);
});

test("a group's numbers are edited once, on its own card, and a jump is dragged whole", async () => {
  await open(join(root, "tests/lua/fixtures/grouped.lua"));
  const card = (name) => field(name).and(page.locator("article"));
  assert.deepEqual(await page.locator("article h3").allInnerTexts(), [
    ...["combat", "shoot", "melee", "stab", "rest", "Whole brain"],
  ]);
  await type("max_health", 100);
  await type("health", 60);
  await type("ammo", 9);
  await wins("stab");
  await shows('article[aria-label="combat"]', /max varies with max_health/);
  await shows('article[aria-label="shoot"] .term', /^ammo\s+linear\s+0.300/);
  await shows('article[aria-label="shoot"]', /From its groups: health 1.000 · targets/);
  await shows('article[aria-label="shoot"]', /cooldown varies with reload/);

  await field("same").selectOption("true");
  await shows("#winner", /2.000/);
  await field("same").selectOption("automatic");
  await shows("#winner", /1.414/);

  await drag(page, handle("combat", 2), 60, 0);
  await wins("rest");
  await eventually(async () => assert.ok((await numberIn("combat.health.x2")) > 0.6));
  await holds("combat.health.x3", await numberIn("combat.health.x2"));
  const height = (place) => handle("combat", place).getAttribute("cy");
  assert.deepEqual([await height(1), await height(2)], [await height(0), await height(3)]);

  await page.fill("#action-filter", "melee");
  assert.deepEqual(
    await Promise.all(["combat", "shoot", "stab"].map((name) => card(name).isVisible())),
    [true, false, true],
  );
});

test("a brain that plans shows its first step, its purpose and what a plan lacks", async () => {
  await open("cook.lua");
  await wins("pick, for eat");
  await shows("#ranking", /plan: pick -> #1, cook, eat \(cost 5\)/);
  await shows('article[aria-label="pick"]', /first step/);
  await shows("#map-legend", /eat \d+% \(first pick/);
  await field("has_coin").selectOption("true");
  await field("shop_open").selectOption("true");
  await wins("buy, for eat");
  await press("Why not pick?");
  await shows("#why-not", /cheapest plans start with other steps/);
  await type("buy.cost", 9);
  await wins("pick, for eat");

  await field("has_coin").selectOption("false");
  await type("nearness", 30);
  await shows("#ranking", /no plan[^]*from pick \(vetoed\)/);
  await field("has_wood").selectOption("true");
  await wins("warm[^,]");
  await type("wood", 1);
  await wins("chop, for warm");
});

test("the guide and the theme are remembered, and every control has a name", async () => {
  await open("guard.lua", "--trace", "night.jsonl");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press("Got it");
  await page.click("#theme");
  await page.reload();
  await shows("#runs", /attack/);
  assert.notEqual(await background(), light);
  assert.equal(await page.isVisible("#guide"), false);
  const tree = await page.locator("body").ariaSnapshot();
  assert.match(tree, /- slider "health slider"/);
  assert.doesNotMatch(
    tree,
    /- (button|slider|textbox|combobox|listbox|checkbox|searchbox)(:| \[|$)/m,
  );
  await page.locator("#game-tab").press("ArrowLeft");
  assert.equal(await page.isVisible("#no-changes"), true);
});
