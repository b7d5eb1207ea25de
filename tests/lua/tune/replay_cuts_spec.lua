local Replayer = require "utility.tune.replay.replayer"
local new_game = require "support.random_game"
local new_random = require "support.random"
local projects = require "utility.declare.project"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"

local SEEDS = math.ceil((tonumber(os.getenv("UTILITY_FUZZ")) or 400) / 40)

describe("replaying a trace that keeps only the best targets", function()
  local folder = require "support.folder"(teardown)

  local function recorded(world, tick, ticks, candidates)
    local path = folder:fresh("trace")
    local recorder = assert(world:record(path, { candidates = candidates }))
    for _ = 1, ticks do
      tick()
    end
    recorder:stop()
    return path
  end

  describe("of one action", function()
    local worth = u.input("worth", { of = "target", range = { 0, 10 } })
    local greed = u.input("greed")

    local function miner(extra)
      local ores, definition = {}, extra or {}
      for i = 1, 9 do
        ores[i] = { id = i, worth = i, x = i, y = 0 }
      end
      definition[1] =
        u.action("mine", { targets = ores, nearest = 9, u.consider(worth), u.consider(greed) })
      definition[2] = u.action("rest", { weight = 0.7 })
      return u.brain(definition), ores
    end

    -- Returns what gives { changed, incomplete } of two decisions, under some changes.
    local function replayer(candidates, extra, between)
      local world, brain, ores = u.world(), miner(extra)
      world:add({ greed = 1, x = 0, y = 0 }, brain)
      local path = recorded(world, function()
        world:tick(1)
        return between and between(ores)
      end, 2, candidates)
      return function(changes)
        local result = assert(tune.replay(brain:with(changes), path))
        return { result.changed, result.incomplete }
      end
    end

    it("is complete while the targets keep their order", function()
      local replay = replayer(1)
      assert.same({ 0, 0 }, replay {})
      assert.same({ 0, 0 }, replay { ["mine.weight"] = 5 })
      assert.same({ 2, 0 }, replay { ["mine.weight"] = 0.5 })
      assert.same({ 2, 0 }, replay { ["mine.greed.m"] = 0.1 })
      assert.same({ 2, 0 }, replay { ["rest.weight"] = 0.99 })
    end)

    it("is incomplete when their curve changes, unless none of them could win", function()
      local replay = replayer(2)
      assert.same({ 2, 2 }, replay { ["mine.worth.m"] = -1, ["mine.worth.b"] = 1 })
      assert.same({ 2, 0 }, replay { ["mine.worth.m"] = -1, ["mine.weight"] = 0.6 })
      assert.same({ 2, 0 }, replay { ["mine.worth.m"] = -1, ["rest.rank"] = 1 })
    end)

    it("is incomplete when the one that was kept had led by its momentum", function()
      local replay = replayer(1, { momentum = 0.2 }, function(ores)
        ores[9].worth = 7
      end)
      assert.same({ 0, 0 }, replay { ["mine.weight"] = 0.9 })
      assert.same({ 0, 1 }, replay { momentum = 0 })
      assert.same({ 1, 1 }, replay { ["mine.nearest"] = 1, ["mine.weight"] = 0.69, momentum = 1 })
    end)

    it("is complete for each action's best target, while they keep their order", function()
      local replay = replayer(1, { select = u.weighted { per_action = true } })
      assert.equal(0, replay { ["mine.weight"] = 2 }[2])
      assert.equal(2, replay { ["mine.worth.m"] = -1, ["mine.worth.b"] = 1 }[2])
    end)

    it("is complete under a random selector only if those left out cannot be drawn", function()
      assert.equal(0, replayer(1, { select = u.weighted {} }) {}[2])
      assert.equal(2, replayer(1, { select = u.weighted {} }) { ["mine.weight"] = 2 }[2])
      assert.equal(0, replayer(3, { select = u.weighted { top = 3 } }) { ["mine.weight"] = 2 }[2])
      assert.equal(2, replayer(2, { select = u.weighted { top = 3 } }) { ["mine.weight"] = 2 }[2])
    end)
  end)

  -- For each decision: what is chosen, or false if the decision is incomplete.
  local function verdicts(path, project)
    return trace.with(path, function(reader)
      local size, list = reader:survey(), {}
      local function report(record, action, target, _, is_incomplete)
        local choice = ("%s %s"):format(
          tostring(action),
          tostring(target and record.targets[target][1])
        )
        list[#list + 1] = not is_incomplete and choice
      end
      local replayer = Replayer.new(project, reader, Replayer.owned(project, reader), report)
      for record in reader:records_before(size) do
        replayer:add(record, reader.offset)
      end
      replayer:flush()
      return list
    end)
  end

  local EDITS = {
    none = function() end,
    weights = function(param, random)
      return param.key == "weight" and not param.term and param.value * random:between(0.3, 3)
    end,
    options = function(param, random)
      local is_plain = param.key == "momentum" or param.key == "cutoff" or param.key == "rank"
      return is_plain and random:pick { 0, 0, 0.1, 0.3 } or param.key == "fade" and 0.2
    end,
    reach = function(param)
      return param.key == "within" and param.value / 2 or param.key == "nearest" and 1
    end,
    curves = function(param, random)
      return (param.key == "b" or param.key == "power") and random:between(0.01, 0.5)
    end,
  }

  local function edited(project, edit, random)
    local changes = {}
    for _, param in ipairs(projects.list_params(project)) do
      changes[param.path] = random:chance(0.3) and edit(param, random) or nil
    end
    return projects.with(project, changes)
  end

  local function second_best(candidates)
    return candidates[2] or candidates[1]
  end

  for _, case in ipairs {
    { "best" },
    { "weighted", u.weighted { reroll = 0.2 } },
    { "weighted among the top", u.weighted { top = 2, min_ratio = 0.5, reroll = 0.2 } },
    { "weighted for each action", u.weighted { per_action = true, reroll = 0.2 } },
    { "a function", second_best },
  } do
    it(
      "decides as with the whole trace wherever it is complete, selecting by " .. case[1],
      function()
        local complete, incomplete = 0, 0
        for seed = 1, case[2] and SEEDS / 2 or SEEDS do
          local paths, members = {}, nil
          for i, candidates in ipairs { 1000, 1 + seed % 2 } do
            local options = { agents = 3, list_size = 6, select = case[2] }
            options.groups, options.control = seed % 3 > 0, seed % 3 > 0
            options.exotic = seed % 3 == 2
            local game = new_game(seed, options)
            paths[i] = recorded(game.world, function()
              game:tick()
            end, 6, candidates)
            members = { brain = game.brains[1] }
            for offer, action in pairs(game.adverts) do
              members[offer.name] = action
            end
          end
          for name, edit in pairs(EDITS) do
            local project = edited(projects.of("test", members), edit, new_random(seed))
            local whole, cut = verdicts(paths[1], project), verdicts(paths[2], project)
            for i, choice in ipairs(cut) do
              local where = ("seed %d, %s, decision %d: %s, not %s"):format(
                seed,
                name,
                i,
                tostring(choice),
                tostring(whole[i])
              )
              assert(not (choice and whole[i]) or choice == whole[i], where)
              assert(choice or name ~= "none", where)
              complete, incomplete =
                complete + (choice and 1 or 0), incomplete + (choice and 0 or 1)
            end
          end
        end
        assert.is_true(incomplete > 0 and complete > 2 * incomplete, complete .. " " .. incomplete)
      end
    )
  end
end)
