-- The siege's rules and AI need no LÖVE. tests/engines/love_spec.lua plays it in the engine.
local command = require "support.command"
local shell = require "support.shell"

local FOLDER = shell.root .. "/examples/siege"
package.path = FOLDER .. "/?.lua;" .. package.path

local History = require "game.history"
local Town = require "game.town"
local project = require "project"

local function play(town, frames, before_each_frame)
  for _ = 1, frames do
    if before_each_frame then
      before_each_frame()
    end
    town:step()
  end
end

local function state_of(town)
  local lines = { tostring(town.walls), tostring(town.danger) }
  for _, object in ipairs(town.objects) do
    local action = town.world:has(object) and town.world:current(object) or ""
    local number = object.hunger or object.health or object.loaves or 0
    lines[#lines + 1] = ("%d %s %a %a %a"):format(object.id, action, object.x, object.y, number)
  end
  return lines
end

describe("the siege #slow", function()
  it("has scenarios that are all proved, and nothing for `check` to find", function()
    local result = command.run({ "test", "project.lua", "scenarios.lua" }, { cwd = FOLDER })
    assert.matches("\n10 of 10 scenarios hold\n$", result.stdout)
    assert.equal("No findings.\n", command.run({ "check", "project.lua" }, { cwd = FOLDER }).stdout)
  end)

  it("uses the actions of work and of war within half a minute", function()
    local town, used = Town.new(project), {}
    town:break_wall { x = 20, y = 11 }
    play(town, 30 * 60, function()
      for _, object in ipairs(town.frame % 20 == 0 and town.objects or {}) do
        used[object.health and town.world:current(object) or ""] = true
      end
    end)
    local wanted = "reap,grind,draw water,bake,dine,chop,sleep,chat,flee,"
      .. "shoot,man a post,flank,take cover,attack,plunder,escape"
    for action in wanted:gmatch("[^,]+") do
      assert.is_true(used[action], action)
    end
  end)

  it("sends as many villagers to dropped food as it has loaves", function()
    local town, place = Town.new(project), { x = 30, y = 17 }
    town:drop_food(place)
    local food = town:thing_at(place)
    play(town, 1)
    assert.equal(12, #town.world:holders(food))
    play(town, 8 * 60)
    assert.same({ 0, nil }, { food.loaves, town:thing_at(place) })
  end)

  it("lets no villager plan to reap once the gates are walled up", function()
    local town = Town.new(project)
    local function count_reapers()
      local count = 0
      for _, villager in ipairs(town.villagers) do
        count = count + (town.world:current(villager) == "reap" and 1 or 0)
      end
      return count
    end
    play(town, 30)
    assert.is_true(count_reapers() > 20)
    for i = 0, 3 do
      town:build_wall { x = 15, y = 21 + i }
      town:build_wall { x = 44, y = 21 + i }
      town:build_wall { x = 28 + i, y = 33 }
    end
    play(town, 60)
    assert.equal(0, count_reapers())
  end)

  it("lets a raider weigh its way from the granary itself", function()
    local town = Town.new(project)
    play(town, 1)
    local raider = town:add("raider", town.granaries[1])
    town.world:cooldown(raider, "plunder", 9)
    assert.equal("attack", (town.world:decide(raider)))
  end)

  it("names what is wrong with a level", function()
    local function refusal(pattern, replacement)
      local level = {}
      for i, row in ipairs(require "game.level") do
        level[i] = row:gsub(pattern, replacement)
      end
      return select(2, pcall(require "game.things", level))
    end
    assert.equal('game/level.lua: it needs a camp, which is "x"', refusal("x", "."))
    assert.equal("game/level.lua: row 21 needs 60 characters, but has 61", refusal("G", "G."))
    assert.matches('row 21 has "Z"; give it a kind', refusal("G", "Z"))
  end)

  it("plays the same again after a rewind, which undoes the player's work too", function()
    local town = Town.new(project)
    local history = History.new(town)
    local function remember()
      history:remember()
    end
    play(town, 10 * 60)
    play(town, 4 * 60, remember)
    local wanted = state_of(town)
    town:build_wall { x = 15, y = 22 }
    town:drop_food { x = 30, y = 17 }
    play(town, 60, remember)
    repeat
    until not history:rewind()
    assert.equal(10 * 60, town.frame)
    play(town, 4 * 60)
    assert.same(wanted, state_of(town))
  end)
end)
