local new_game = require "support.random_game"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

describe("replaying a random world with its own brain", function()
  local folder = require "support.folder"(teardown)

  local function replayed(seed, select)
    local budget = seed % 4 == 0 and 3 or nil
    local game = new_game(seed, { agents = 4, list_size = 3, select = select, budget = budget })
    local path = folder:fresh("trace")
    local recorder = game.world:record(path)
    for _ = 1, 12 do
      game:tick()
    end
    recorder:stop()
    return assert(tune.replay(game.brains[1], path)), shell.read(path)
  end

  for first, case in ipairs {
    { "best" },
    { "weighted", u.weighted { top = 4, min_ratio = 0.1, reroll = 0.3 } },
    { "softmax", u.softmax { temperature = 0.5 } },
  } do
    it("changes no decision, selecting by " .. case[1], function()
      local unseen = { committed = true, offers = true, cooldown = true, capacity = true }
      for seed = first * 1000, first * 1000 + 14 do
        local result, trace = replayed(seed, case[2])
        assert.same({ seed, {}, 0 }, { seed, result.changes, result.incomplete })
        assert.is_true(result.decisions > 25)
        for word in pairs(unseen) do
          unseen[word] = not trace:find('"' .. word .. '"[],:]') or nil
        end
      end
      assert.same({}, unseen)
    end)
  end

  it("needs no range from an agent to which nothing was offered", function()
    local health = u.input("health", { range = { 0, "most" } })
    local brain = u.brain { adverts = true, u.action("idle", { weight = 0.1 }) }
    local world, path = u.world(), folder:fresh("trace")
    world:add({ id = "orc", health = 5, most = 10 }, brain)
    local recorder = world:record(path)
    world:tick(1)
    world:advertise("bed", u.action("rest", { u.consider(health) }))
    world:tick(1)
    recorder:stop()
    local result = assert(tune.replay(brain, path))
    assert.same({ 2, 0 }, { result.decisions, result.changed })
  end)
end)
