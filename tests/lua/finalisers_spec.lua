-- A finaliser can run in the middle of any call, and can hold what is about to be freed. Under
-- ASan these specs also show that nothing is used after that.
local collector = require "support.collector"
local shell = require "support.shell"
local u = require "utility"

local when_collected = collector.when_collected

local function yes()
  return true
end

local function new_brain()
  return u.brain { adverts = true, u.action("sit", { when = yes, weight = 0.5 }) }
end

describe("a finaliser that revives", function()
  it("a brain can decide with it, and afterwards is refused", function()
    local revived, chosen
    when_collected(new_brain, function(brain)
      revived, chosen = brain, brain:decide {}
    end)
    assert.equal("sit", chosen)
    for _, method in ipairs { "decide", "decide_all", "top", "explain" } do
      assert.error_matches(function()
        revived[method](revived, { {} })
      end, "finalised")
    end
    assert.error_matches(function()
      u.world():add({}, revived)
    end, "finalised")
  end)

  it("a brain can give it to a world, which keeps it", function()
    local world = u.world()
    when_collected(new_brain, function(brain)
      world:add(1, brain)
    end)
    world:tick(1)
    assert.equal("sit", (world:current(1)))
    world:remove(1)
  end)

  it("an action that was advertised can advertise it again, then or later", function()
    for _, is_late in ipairs { false, true } do
      local world, revived = u.world(), nil
      world:add(1, new_brain())
      when_collected(function()
        local action = u.action("rest")
        u.world():advertise(2, action)
        return action
      end, function(action)
        revived = action
        return is_late or world:advertise(2, action)
      end)
      world:advertise(3, revived)
      world:tick(1)
      assert.equal("rest", (world:current(1)))
    end
  end)
end)

describe("a world that is changed in the middle of a change", function()
  it("at any instruction, as a finaliser may, refuses or copes", function()
    local old, new, rest = new_brain(), new_brain(), u.action("rest", { when = yes })
    local function change(world)
      world:add(3, old)
      world:advertise(4, rest)
      world:swap(old, new)
    end
    local function meddle(world)
      world:remove(1)
      world:remove(2)
    end
    local at, meddled = 0, true
    while meddled do
      at, meddled = at + 5, false
      local world = u.world()
      world:add(1, old)
      world:advertise(2, rest)
      local thread = coroutine.create(change)
      debug.sethook(thread, function()
        debug.sethook(thread)
        meddled = true
        pcall(meddle, world)
      end, "", at)
      assert(coroutine.resume(thread, world))
      debug.sethook(thread)
      world:tick(1)
      assert.equal("rest", (world:current(3)))
    end
    assert.is_true(at > 100)
  end)
end)

describe("a grid that is stamped in the middle of a stamp", function()
  it("at any instruction, as a finaliser may, gets both", function()
    local objects = { { at = { x = 0, y = 0 } }, { at = { x = 1, y = 0 } } }
    local at, meddled = 0, true
    while meddled do
      at, meddled = at + 3, false
      local grid = u.grid { width = 3, height = 1, position = { "at.x", "at.y" } }
      local thread = coroutine.create(function()
        grid:stamp_all(objects, { radius = 0 })
      end)
      debug.sethook(thread, function()
        debug.sethook(thread)
        meddled = true
        grid:stamp(2, 0, { radius = 0 })
      end, "", at)
      assert(coroutine.resume(thread))
      debug.sethook(thread)
      assert.same({ { 1, 1, meddled and 1 or 0 } }, grid:rows())
    end
    assert.is_true(at > 100)
  end)
end)

describe("while the state closes,", function()
  -- What a finaliser makes then may never be finalised itself, so leaks are not looked for.
  local function run(script)
    local prelude = "package.path = 'tests/lua/?.lua;' .. package.path "
      .. "local finalised_by = require('support.collector').finalised_by "
    local options = { env = { ASAN_OPTIONS = "detect_leaks=0" } }
    return shell.output({ shell.lua, "-e", prelude .. script }, options)
  end

  it("a finaliser older than the library can call it", function()
    local script = [[
      local u
      EARLY = finalised_by(function() io.write((u.brain { u.action "sit" }:top {})[1].action) end)
      u = require "utility"]]
    assert.equal("sit", run(script))
  end)

  it("a finaliser older than the library can flood a grid and choose a point", function()
    local script = [[
      local u, grid
      EARLY = finalised_by(function()
        grid:flood { { x = 0, y = 0 } }:stamp(2, 0, { radius = 1 })
        local go = u.action("go", { targets = u.around { grid = grid, radius = 0.9 } })
        local best = u.brain { go }:top { x = 0, y = 0 }[1]
        io.write(("%g "):format(grid:get(2, 0)), tostring(best.target))
      end)
      u = require "utility"
      grid = u.grid { width = 3, height = 1 }:blur()]]
    assert.equal("3 (0.5, 0.5)", run(script))
  end)

  it("a world that one finaliser adds to can be used by the next", function()
    local script = [[
      local u = require "utility"
      local world = u.world()
      EARLY = finalised_by(function() world:tick(1) io.write((world:current(1))) end)
      BRAIN = u.brain { u.action "sit" }
      LATE = finalised_by(function() world:add(1, BRAIN) end)]]
    assert.equal("sit", run(script))
  end)
end)
