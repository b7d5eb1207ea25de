import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { field, holds, open, page, press, shows, type, wins, workspace } from "./page.js";
import { eventually, lua } from "./support.js";

/** Runs a game, given as the body of a Lua file that has `u` and `world`, and records it. */
function play(body) {
  const head = `local u = require "utility" local world = u.world() world:record("game.jsonl")`;
  workspace.write("play.lua", `${head}\n${body}`);
  execFileSync(lua, ["play.lua"], { cwd: workspace.folder });
}

async function goToLast(agent) {
  await page.check("#mirror");
  await page.locator("#agent option", { hasText: agent }).click();
  await shows("#origin", new RegExp(`Agent ${agent} at`));
}

const CAMP = `
  local rested = u.consider(u.since("rested", { range = { 0, 4 } }))
  local scent = u.input("scent", { get = function() return 0.4 end })
  local bard = u.brain {
    name = "bard", adverts = true,
    u.action("shout", { weight = 9, cooldown = 50, duration = 1 }),
    u.action("sing", { rested, duration = 1 }),
    u.action("hum", { rested, weight = 0.8, duration = 1 }),
    u.action("sniff", { u.consider(scent), when = function() return false end }),
  }
  local chef = u.brain { name = "chef", u.action("stir", { u.consider(u.input "heat") }) }
  world:add({ id = "ann", x = 0, y = 0 }, bard)
  world:add({ id = "bob", heat = 0.25 }, chef)
  world:add({ id = "cy", heat = 0.25 }, chef:with { ["stir.weight"] = 3 })
  world:advertise({ id = "well", x = 3, y = 4 }, u.action("drink", { weight = 0.3 }))
  for _ = 1, 3 do world:tick(1) end`;

test("a moment has its own brain, timers and adverts, and both winners after an edit", async () => {
  play(CAMP);
  await open("game.jsonl");
  await goToLast("bob");
  await shows("#winner", /^stir\s+0.250/);
  assert.equal(await field("Brain or advert").inputValue(), "chef");
  await goToLast("cy");
  await shows("#winner", /^stir\s+0.750/);

  await goToLast("ann");
  await shows("#winner", /^hum\s+0.800/);
  await shows("#ranking", /drink → well[^]*0.300[^]*shout\s+cooling down/);
  await shows('article[aria-label="sniff"]', /gate shut[^]*not recorded/);
  assert.deepEqual(await page.locator("#inputs .unrecorded > :first-child").allTextContents(), [
    "scent",
  ]);
  assert.equal(await page.isVisible("#recorded"), false);
  await press("Why not shout?");
  await shows("#why-not", /shout: cooling down.\s+It would win without the cooldown of shout/);

  await press("Why not drink?");
  await page.locator(".remedy", { hasText: "drink/weight" }).click();
  await wins("drink → well");
  await shows("#recorded", /^hum\s+0.800/);
  await shows("#ranking li:first-child", /0.300 →\s+0.80\d/);
  await page.reload();
  await shows("#recorded", /^hum\s+0.800/);

  await type("scent", 0.5);
  await wins("shout");
  await shows("#origin", /the game never saw this[^]*leaves out the cooldown of shout/);
  await page.reload();
  await holds("scent", 0.5);
  await field("Brain or advert").selectOption("chef");
  await wins("stir");
  await field("Brain or advert").selectOption("drink");
  await holds("scent", 0.5);
});

test("a moment of a brain that the project lacks has the game's scores, and says so", async () => {
  play(CAMP);
  workspace.write(
    "chef.lua",
    `local u = require "utility"
    return u.brain { name = "chef", u.action("stir", { u.consider(u.input "heat") }) }`,
  );
  await open("chef.lua", "--trace", "game.jsonl");
  await goToLast("ann");
  await shows("#winner", /^hum\s+0.800/);
  await shows("#decision-notes", /Its brain, bard, is not in this project/);
  await page.click("#changes-tab");
  await shows("#flips-state", /Flips 0 of 3 decisions · Not counted: 6 decisions/);
  assert.equal(await page.isDisabled("#pin-scenario"), true);
});

test("a moment from above is a heat map, by score or by a term, whose squares give their terms", async () => {
  play(`
    local danger = u.grid { width = 12, height = 12 }
    for x = 1, 12 do for y = 1, 12 do danger:set(x, y, x / 12) end end
    local safe = u.consider(u.sample("danger", { grid = danger, at = "target", range = { 1, 0 } }))
    local near = u.consider(u.distance("distance", { range = { 9, 0 } }))
    world:add({ id = "ann", x = 6.5, y = 6.5 }, u.brain {
      name = "scout",
      u.action("hide", { targets = u.around { walls = u.grid { width = 12, height = 12 }, radius = 4 }, safe, near }),
      u.action("loot", { targets = { { id = "chest", x = 9, y = 3 } }, weight = 0.2, near }),
    })
    world:tick(1)`);
  await open("game.jsonl");
  await goToLast("ann");
  const squares = page.locator("#above-picture rect.spot");
  const colours = async () =>
    new Set(await squares.evaluateAll((all) => all.map((each) => each.getAttribute("fill")))).size;
  await eventually(async () => assert.equal(await squares.count(), 49));
  await shows("#omitted", /44 more targets not listed/);
  const winner = (await page.innerText("#winner")).split("\n")[0];
  const ring = await page.locator("#above-picture .winner").boundingBox();
  await page.mouse.click(ring.x + ring.width / 2, ring.y + ring.height / 2);
  await shows("#ranking [aria-current]", new RegExp(winner.replace(/[()]/g, ".")));

  assert.ok((await colours()) > 9);
  await field("What to colour them by").selectOption("danger");
  assert.equal(await colours(), 9);
  await squares.filter({ hasText: "(10.5, 6.5)" }).click();
  await shows(
    "#above-terms",
    /hide → \(10.5, 6.5\)[^]*danger\s+0.8333\s+0.167\s+distance\s+4\s+0.556/,
  );
  await shows('article[aria-label="hide"]', /→ \(10.5, 6.5\)[^]*0.167/);

  await type("scout/loot.weight", 5);
  await page.locator("#above-picture circle.winner").waitFor();
  await page.locator("#above-picture rect.recorded").waitFor();
});

test("a forced action has nothing to ask about, and a save that the game passes over is noted", async () => {
  workspace.write(
    "play.lua",
    `local u = require "utility"
    local world, ann = u.world(), { id = "ann", heat = 0.5 }
    local stir, nap = u.action("stir", { u.consider(u.input "heat") }), u.action("nap", { weight = 0.1 })
    world:add(ann, u.brain { name = "chef", stir, nap })
    world:add({ id = "bob", heat = 0.25 }, u.brain { name = "boy", stir })
    world:record("game.jsonl")
    world:tick(1)
    world:force(ann, "nap")
    for _ = 1, 600 do world:tick(1) os.execute "sleep 0.1" end`,
  );
  workspace.start(lua, "play.lua");
  await open("game.jsonl", "--brain", "chef");
  await type("chef/nap.weight", 0.2);
  await press("Save");
  await page.locator("#agent option", { hasText: "bob" }).click({ delay: 600 });
  await wins("stir");
  await page.check("#mirror");
  await shows("#origin", /Agent bob/);
  await field("Brain or advert").selectOption("chef");
  assert.equal(await page.isChecked("#mirror"), false);

  await page.locator("#agent option", { hasText: "ann" }).click();
  await shows("#runs", /nap/);
  await page.locator("#scrub").press("Home");
  await shows("#origin", /Agent ann at t = 1\./);
  if (!/chose/.test(await page.innerText("#origin")))
    await field("Load the decision before").click();
  await press("Why not nap?");
  await shows("#why-not", /chef.nap.weight/);
  await field("Load the decision after").click();
  await shows("#origin", /forced nap/);
  await shows("#map", /^This moment has no values to map.$/);
  assert.equal(await page.isVisible("#why-not"), false);
  await shows("#banners", /no new numbers since Save[^]*watches game.tuning/);
});
