import assert from "node:assert/strict";
import { test } from "node:test";
import { field, holds, open, openWolf, page, press, shows, type, wins, workspace } from "./page.js";
import { eventually } from "./support.js";

const picture = () => page.locator("#map-picture:not(.lapsed) > svg");

/** Clicks at shares of the picture's width and height, from its top left. */
async function clickMap(x, y) {
  const { width, height } = await picture().boundingBox();
  await picture().click({ position: { x: x * width, y: y * height } });
}

test("why-not and the map each lead to a situation in which a loser wins", async () => {
  await open("guard.lua");
  await wins("attack");
  await field("Why not drink?").click();
  await page.locator(".remedy", { hasText: "distance" }).click();
  await wins("drink");

  await shows("#map-legend", /flee/);
  await clickMap(0.13, 0.85);
  await wins("flee");
  for (let i = 0; i < 4; i++) await picture().press("Shift+ArrowRight");
  await wins("attack");
  await page.selectOption("#map-y", "");
  await clickMap(0.1, 0.5);
  await wins("flee");
});

test("an input that is only a gate is true or false, wherever it is shown", async () => {
  await openWolf();
  await field("Why not howl?").click();
  await shows(".remedy", /night\s+false → true/);
  await field("night").selectOption("true");
  await wins("howl");
  await page.selectOption("#map-y", "night");
  await picture().press("ArrowDown");
  await wins("hunt");
  await clickMap(0.5, 0.2);
  await eventually(async () => assert.equal(await field("night").inputValue(), "true"));
  await press("Here it should…");
  await shows('[aria-label="night covers"]', /^true$/);
});

const key = (name) => page.locator("#map-legend:not(.lapsed) button", { hasText: name });
const isChosen = (label, value) =>
  eventually(async () => assert.equal(await field(label).inputValue(), value));

test("a region wins where it is clicked, with what was assumed and each target's own", async () => {
  workspace.write(
    "knight.lua",
    `local u = require "utility"
    local health = u.input("health", { range = { 0, "max_health" } })
    local food = u.input("food", { values = { slop = 0.1, toast = 0.15, stew = 0.8, feast = 1 } })
    local near = u.consider(u.distance("distance", { range = { 50, 0 } }))
    return u.brain {
      u.action("fight", { targets = "foes", aggregate = "min", u.consider(health), near }),
      u.action("taunt", { targets = "foes", weight = 0.1, near }),
      u.action("eat", { weight = 0.4, u.consider(food) }),
    }`,
  );
  await open("knight.lua");
  await page.selectOption("#map-x", "max_health");
  await page.selectOption("#map-y", "food");
  await shows("#map-picture", /slop\s*toast\s*stew\s*feast/);
  await clickMap(0.95, 0.1);
  await wins("eat");
  await holds("health", 50);
  await isChosen("food", "feast");
  await picture().press("ArrowDown");
  await picture().press("ArrowDown");
  await isChosen("food", "toast");
  await wins("fight");
  await page.selectOption("#map-x", "food");
  await page.selectOption("#map-y", "");
  await picture().press("ArrowLeft");
  await isChosen("food", "slop");
  await clickMap(0.65, 0.5);
  await isChosen("food", "stew");
  await wins("eat");

  await type("health", 190);
  await page.selectOption("#map-x", "distance");
  await page.getByText("Targets of fight, taunt: 1").click();
  await press("Add a target");
  await type("fight target 1 distance", 45);
  await shows("#map-note", /Targets with their own distance keep it/);
  await type("distance", 20);
  await holds("fight target 2 distance", 20);
  await type("fight target 2 distance", 48);
  await wins("eat");
  await holds("fight target 1 distance", 45);
  assert.equal(await field("distance").isDisabled(), true);
  await page.selectOption("#map-x", "fight.2.distance");
  await key("fight").click();
  await wins("fight → target 2");
  await holds("fight target 1 distance", 45);
});

test("sixty regions can be told apart, and long names are read and found", async () => {
  const long = "how_tired_the_villager_is_after_a_long_day_in_the_fields_";
  workspace.write(
    "crowd.lua",
    `local u = require "utility"
    local east, north, tired, brain = u.input "east", u.input "north", {}, {}
    for i = 0, 59 do
      tired[i % 12] = tired[i % 12] or u.input("${long}" .. i % 12, { default = 1 })
      brain[i + 1] = u.action("go_to_place_" .. i, {
        u.consider(east, u.gaussian { m = 0.3, c = (i % 10 + 0.5) / 10 }),
        u.consider(north, u.gaussian { m = 0.3, c = (math.floor(i / 10) + 0.5) / 6 }),
        when = tired[i % 12],
      })
    end
    return u.brain(brain)`,
  );
  await open("crowd.lua");
  await key("place_59").click();
  await wins("go_to_place_59");
  const fills = await page
    .locator("#map-picture .region")
    .evaluateAll((nodes) => nodes.map((node) => node.getAttribute("fill")));
  assert.equal(new Set(fills).size, 60);
  assert.equal(await page.locator("#map-picture .label").count(), 60);
  assert.equal(await page.locator("#map-picture .faded").count(), 59);
  assert.ok(await page.locator("#map-picture .border").evaluate((node) => node.getTotalLength()));
  assert.equal(
    await page.locator("#map-picture g:not(.faded) > .region").getAttribute("fill"),
    await page.locator("#winner .key").evaluate((node) => node.style.getPropertyValue("--action")),
  );
  await picture().hover({ position: { x: 40, y: 185 } });
  await shows("#map-tip", /^go_to_place_0\neast = /);

  await page.fill("#input-filter", "FIELDS_11 tired");
  const name = page.locator("#inputs .input:visible > span");
  assert.equal(await name.textContent(), `${long}11`);
  await page.fill("#axis-filter", "fields_7");
  assert.deepEqual(await page.locator("#map-y option").allTextContents(), [
    `${long}7`,
    "north",
    "score",
  ]);
  await page.selectOption("#map-y", `${long}7`);
  for (const text of [name, page.locator(".axis", { hasText: "↑" })])
    assert.equal(await text.evaluate((node) => node.scrollWidth - node.clientWidth), 0);
});

test("a map that is hidden asks for nothing, and one that has lapsed takes no click", async () => {
  await open("guard.lua", "--trace", "night.jsonl");
  await key("flee").waitFor();
  await page.click("#step-back");
  await shows("#targets", /^Targets of attack, flee: 1/);
  await page.click("#map-tab");
  await shows("#map-note", /leaves out this moment's timers, claims and draws/);
  await page.click("#above-tab");
  await page.evaluate(() => {
    const send = window.fetch;
    const gate = new Promise((release) => Object.assign(window, { release, asked: [] }));
    window.fetch = async (to, how) => {
      window.asked.push(to);
      if (to === "api/map") await gate;
      return send(to, how);
    };
  });
  const timesAsked = (route) =>
    page.evaluate((to) => window.asked.filter((each) => each === to).length, `api/${route}`);
  await type("flee.weight", 0);
  await eventually(async () => assert.ok((await timesAsked("status")) > 2));
  assert.equal(await timesAsked("map"), 0);
  await page.click("#map-tab");
  await eventually(async () => assert.equal(await timesAsked("map"), 1));
  await page.locator("#map-legend.lapsed button", { hasText: "flee" }).dispatchEvent("click");
  await page.evaluate(() => window.release());
  await key("attack").waitFor();
  assert.deepEqual([await key("flee").count(), await timesAsked("follow_suggestion")], [0, 0]);

  await type("distance", 30);
  await holds("attack target 1 distance", 30);
});
