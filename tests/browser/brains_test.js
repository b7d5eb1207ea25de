import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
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
import { drag, eventually, root } from "./support.js";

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

test("a group's numbers are edited once, on its own card, and a jump is dragged whole", async () => {
  await open(join(root, "tests/lua/fixtures/grouped.lua"));
  const card = (name) => field(name).and(page.locator("article"));
  assert.deepEqual(await page.locator("article h3").allTextContents(), [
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

  await press("Actions of combat");
  assert.deepEqual(await page.locator("article:visible h3").allTextContents(), [
    "combat",
    "rest",
    "Whole brain",
  ]);
  await page.locator("#ranking .name", { hasText: "stab" }).click();
  assert.equal(await card("stab").isVisible(), true);
  await press("Fold all");

  await page.fill("#action-filter", "melee");
  assert.deepEqual(
    await Promise.all(["combat", "shoot", "stab"].map((name) => card(name).isVisible())),
    [true, false, true],
  );
});

test("a brain that plans shows its first step, its purpose and what a plan lacks", async () => {
  await open("cook.lua");
  await wins("pick, for eat");
  await shows("#ranking", /pick ▸ cook ▸ eat · cost 5/);
  await shows('article[aria-label="pick"]', /first step/);
  await shows("#map-legend", /pick → cook → eat \d+%/);
  await field("has_coin").selectOption("true");
  await field("shop_open").selectOption("true");
  await wins("buy, for eat");
  await press("Why not pick?");
  await shows("#why-not", /cheapest plans start with other steps/);
  await type("buy.cost", 9);
  await wins("pick, for eat");

  await field("has_coin").selectOption("false");
  await type("nearness", 30);
  await shows("#ranking", /No plan: it needs has_food = true, from pick \(vetoed\)/);
  await field("has_wood").selectOption("true");
  await wins("warm[^,]");
  await type("wood", 1);
  await wins("chop, for warm");
});

test("of sixty actions each can be asked about, and a click on its name shows its curves", async () => {
  const long = "distance_to_the_nearest_friendly_unit_that_can_heal_and_is_not_busy";
  workspace.write(
    "many.lua",
    `local u = require "utility"
    local actions = {}
    for i = 1, 60 do
      actions[i] = { weight = 1 - i / 100 }
      for term = 1, 1 + i % 5 do actions[i][term] = u.consider(u.input("mood" .. term, { default = 1 })) end
      actions[i] = u.action("job" .. i, actions[i])
    end
    actions[61] = u.action("call", { weight = 0.1, u.consider(u.input "${long}") })
    return u.brain(actions)`,
  );
  await open("many.lua");
  await press("Why not job50?");
  await shows("#why-not", /job50.weight/);
  for (const name of ["job58", "job31", "job45", "job2", "call"]) {
    await press(name);
    await eventually(async () => {
      const [card, panel] = [
        page.locator(`article[aria-label="${name}"][aria-current]`),
        page.locator("#actions"),
      ];
      const [own, frame] = [await card.boundingBox(), await panel.boundingBox()];
      assert.ok(own.y >= frame.y - 1 && own.y + own.height <= frame.y + frame.height + 1);
      assert.ok((await card.locator(".curve").count()) > 0);
    });
  }
  const title = page.locator(".title b", { hasText: long });
  assert.equal(await title.evaluate((node) => node.scrollWidth - node.clientWidth), 0);
  await page.fill("#action-filter", "not_busy.m");
  assert.deepEqual(await page.locator("article:visible h3").allTextContents(), [
    "call",
    "Whole brain",
  ]);
});
