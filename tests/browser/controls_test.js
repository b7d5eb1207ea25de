import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import {
  field,
  handle,
  holds,
  open,
  openWolf,
  page,
  press,
  shows,
  type,
  wins,
  workspace,
} from "./page.js";
import { drag, lua } from "./support.js";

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

test("a remedy holds what was assumed, names a within, and lapses with an edit", async () => {
  workspace.write(
    "knight.lua",
    `local u = require "utility"
    local health = u.input("health", { range = { 0, "max_health" } })
    return u.brain {
      u.action("fight", { u.consider(health) }),
      u.action("rest", { weight = 0.3 }),
      u.action("loot", { targets = "chests", within = u.input("reach", { range = { 0, 50 } }) }),
    }`,
  );
  await open("knight.lua");
  await type("distance", 40);
  await wins("fight");
  await field("Why not loot?").click();
  await shows("#why-not", /loot\.within = 25 \(reach\) leaves out #1 at distance 40/);
  await field("Why not rest?").click();
  await page.locator(".remedy", { hasText: /max_health.*health stays 50/ }).click();
  await wins("rest");
  await holds("health", 50);

  await type("health", 150);
  await wins("fight");
  const remedy = page.locator(".remedy", { hasText: /^health 150/ });
  await remedy.waitFor();
  await page.evaluate(() => {
    const send = window.fetch;
    window.fetch = (to, how) => (to.endsWith("why_not") ? new Promise(() => {}) : send(to, how));
  });
  await type("rest.weight", 0.1);
  await page.locator("#why-not .lapsed").waitFor();
  await remedy.dispatchEvent("click");
  await type("rest.weight", 2);
  await wins("rest");
  await holds("health", 150);
});

test("many remedies can be searched, and each brain has its own", async () => {
  workspace.write(
    "pair.lua",
    `local u = require "utility"
    local function brain(prefix)
      local work = {}
      for i = 1, 12 do
        work[i] = u.consider(u.input(prefix .. i))
      end
      return u.brain { u.action("work", work), u.action("rest", { weight = 0.49 }) }
    end
    return { baker = brain "oven_", miller = brain "sail_" }`,
  );
  await open("pair.lua", "--brain", "baker");
  await field("Why not rest?").click();
  await field("Find a change").fill("oven_12");
  await shows(".remedy:visible", /^oven_12/);
  await page.selectOption("#brain", "miller");
  await page.locator(".remedy", { hasText: "sail_12" }).click();
  await wins("rest");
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
