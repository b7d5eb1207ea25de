-- What the fuzzers of the readers share: sound traces to damage, and the judge of a message.
local cover = require "support.cover"
local dkjson = require "dkjson"
local garrison = require "support.garrison"
local json = require "utility.files.json"
local mutate = require "support.mutate"
local new_random = require "support.random"
local planning_game = require "support.planning_game"
local shell = require "support.shell"
local spoil = require "support.spoil"
local u = require "utility"
local village = require "support.village"

local fuzz = {}

local SIGNS = { "%.lua:%d", "attempt to", "bad argument", "assertion failed", "%a: 0x" }

-- Raises if a message, or an answer that may hold some, has one of Lua's own errors from our code.
function fuzz.expect_words(message, asked)
  for _, sign in ipairs(SIGNS) do
    local at = message:find(sign)
    if at then
      error(
        ("%s\nafter %s"):format(message:sub(math.max(at - 60, 1), at + 200), asked or "reading"),
        0
      )
    end
  end
end

-- `try(random, seed)` says whether what it damaged was taken. Some must be, or the code behind the
-- first checks has gone untried.
function fuzz.run(rounds, try)
  local taken = 0
  for seed = 1, rounds do
    local ok, result = xpcall(function()
      return try(new_random(seed), seed)
    end, debug.traceback)
    assert(ok, not ok and ("seed %d: %s"):format(seed, tostring(result)))
    taken = taken + (result and 1 or 0)
  end
  assert(taken > rounds / 20 and taken < rounds, ("%d of %d were taken"):format(taken, rounds))
end

-- Damages lines of JSON: now and then as text, but mostly the data of one line.
function fuzz.json_lines(random, content)
  if random:chance(0.25) then
    return mutate(random, content)
  end
  local lines = {}
  for line in content:gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  local place = random:integer(1, #lines)
  local data = dkjson.decode(lines[place], 1, json.null)
  lines[place] = json.encode(spoil(random, data), { first_key = data.type and "type" or "t" })
  return table.concat(lines, "\n") .. "\n"
end

local function three_ticks(game, path, candidates)
  local recorder = game.world:record(path, { agents = { game.agents[1] }, candidates = candidates })
  for _ = 1, 3 do
    game:tick()
  end
  recorder:stop()
  return game.brain
end

-- Each records a short game, and returns its brain.
-- stylua: ignore
local GAMES = {
  function(path) return three_ticks(village.new(3, u.best()), path, 1) end,
  function(path) return three_ticks(village.new(6, u.weighted {}), path, 2) end,
  function(path) return three_ticks(village.new(9, u.softmax {}), path, 4) end,
  function(path) return three_ticks(village.new(12, u.best()), path) end,
  function(path) return three_ticks(planning_game.new(10), path) end,
  function(path) return three_ticks(planning_game.new(20, u.weighted {}), path, 1) end,
  function(path)
    local brain = cover.brain(cover.parts())
    cover.play(brain, path, { every = 8, candidates = 3 })
    return brain
  end,
  function(path)
    local game = garrison()
    local recorder, snapshot = game.world:record(path), game.world:snapshot()
    game.world:tick(1)
    game.world:remove(game.agents[4])
    game.world:rewind(snapshot)
    game.muster()
    game.world:set(game.agents[3], { paused = false })
    game.world:force(game.agents[2], "haul", "crate")
    game.world:tick(1)
    recorder:stop()
    return game.brain
  end,
}

-- Gives a list of { brain =, trace = }.
function fuzz.recordings(folder)
  local recordings = {}
  for i, record in ipairs(GAMES) do
    local path = folder:fresh("sound.jsonl")
    recordings[i] = { brain = record(path), trace = shell.read(path) }
  end
  return recordings
end

return fuzz
