-- Shards: every nth run of a sweep, as plain data that a line of JSON holds exactly.

local check = require "utility.declare.check"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local numerics = require "utility.tune.base.numerics"
local sweep = require "utility.tune.simulate.sweep"
local text = require "utility.text"

local shards = {}

---@class utility.tune.Shard
---@field format "utility-shard"
---@field version 1
---@field job utility.tune.Grid
---@field fingerprint string Of the simulation's text and the brain's numbers.
---@field lua? string Which Lua made it. Release 1.0.0 did not say, nor give `booleans`.
---@field booleans? string[] The metrics that its runs gave as true or false.
---@field shard integer
---@field shards integer
---@field runs table<string, number>[] The metrics of runs `shard`, `shard + shards`, and so on.

local FORMAT, VERSION, PLACE = "utility-shard", 1, "merge"
local LUA = package.loaded.jit and "LuaJIT" or _VERSION
local HASH_PRIME = 17592186044399
local ANY_NUMBER = { min = -1e150, max = 1e150 }

local Shard = {
  __tostring = function(shard)
    return json.encode(shard)
  end,
}

---Tells apart sweeps that were mixed up by accident.
---@param runner utility.tune.Runner
---@return string
local function fingerprint(runner)
  local source = runner.source:gsub("\r", "") .. json.encode(runner:params())
  return text.format("%.0f", numerics.hash(source, HASH_PRIME))
end

---@param grid utility.tune.Grid
---@param runner utility.tune.Runner
---@param part integer[] `{ shard, shards }`
---@param runs table<string, number>[]
---@return utility.tune.Shard
function shards.new(grid, runner, part, runs)
  local shard = { format = FORMAT, version = VERSION, job = grid, runs = runs }
  shard.fingerprint, shard.shard, shard.shards = fingerprint(runner), part[1], part[2]
  shard.lua, shard.booleans = LUA, text.sorted_keys(runner.booleans)
  return setmetatable(shard, Shard)
end

---@param list any
---@param is_sound fun(item: any): any
---@return boolean
local function all(list, is_sound)
  if type(list) ~= "table" then
    return false
  end
  for _, item in pairs(list) do
    if not is_sound(item) then
      return false
    end
  end
  return true
end

---@param given any
---@return boolean
local function is_numbers(given)
  return all(given, function(item)
    return check.obeys(item, ANY_NUMBER)
  end)
end

---@param given any
---@return boolean
local function is_name(given)
  return type(given) == "string"
end

---@param shard table
---@return boolean
local function is_whole(shard)
  local grid = shard.job
  return type(grid) == "table"
    and check.obeys(grid.seeds, limits.count)
    and all(grid.vary, function(axis)
      local is_named = type(axis) == "table" and type(axis.path) == "string"
      return is_named and is_numbers(axis.values) and axis.values[1]
    end)
    and sweep.size(grid) <= sweep.most_runs
    and check.obeys(shard.shards, limits.count)
    and check.obeys(shard.shard, { min = 1, max = shard.shards, whole = true, wanted = "" })
    and (shard.lua == nil or is_name(shard.lua))
    and (shard.booleans == nil or all(shard.booleans, is_name))
    and all(shard.runs, is_numbers)
    and #shard.runs == math.floor((sweep.size(grid) - shard.shard) / shard.shards) + 1
end

---@param place string
---@param what string
---@param shard any
---@return utility.tune.Shard
function shards.check(place, what, shard)
  if type(shard) ~= "table" or shard.format ~= FORMAT then
    check.fail(place, "%s is not a whole shard; make one with --shard I/N", what)
  elseif shard.version ~= VERSION then
    local format = "%s has version %s, but this release reads version %d"
    check.fail(place, format, what, text.quote(shard.version), VERSION)
  elseif not is_whole(shard) then
    check.fail(place, "%s is damaged; run it again", what)
  end
  return shard
end

---@param shard utility.tune.Shard
---@return string
local function identity(shard)
  return json.encode { shard.job, shard.shards, shard.fingerprint }
end

---Each Lua has a `math.random` of its own, so one seed would stand for two different runs.
---@param list utility.tune.Shard[]
local function refuse_mixed_luas(list)
  local first
  for _, shard in ipairs(list) do
    first = first or shard.lua and shard
    if shard.lua and shard.lua ~= first.lua then
      local format = "shard %d was made under %s and shard %d under %s, which draw different "
        .. "random numbers; run all under one Lua"
      check.fail(
        PLACE,
        format,
        first.shard,
        text.quote(first.lua),
        shard.shard,
        text.quote(shard.lua)
      )
    end
  end
end

---@param given utility.tune.Shard[] In any order.
---@return utility.tune.Sweep
function shards.merge(given)
  local list = check.plain_list(PLACE, "shards", given, shards.check)
  local first, seen, runs, booleans = list[1], {}, {}, {}
  if not first then
    check.fail(PLACE, "there are no shards")
  end
  refuse_mixed_luas(list)
  local wanted = identity(first)
  for _, shard in ipairs(list) do
    local name = ("shard %d/%d"):format(shard.shard, shard.shards)
    if identity(shard) ~= wanted then
      local cure = "run all with the same simulation, brain, --tuning, --vary, --seeds and N"
      check.fail(PLACE, "%s is of another sweep than the first; %s", name, cure)
    elseif seen[shard.shard] then
      check.fail(PLACE, "%s is given twice", name)
    end
    seen[shard.shard] = true
    for _, metric in ipairs(shard.booleans or {}) do
      booleans[metric] = true
    end
    for i, run in ipairs(shard.runs) do
      runs[shard.shard + (i - 1) * shard.shards] = run
    end
  end
  for number = 1, first.shards do
    if not seen[number] then
      check.fail(PLACE, "shard %d/%d is missing; only %d came", number, first.shards, #list)
    end
  end
  return sweep.summarise(first.job, runs, booleans)
end

return shards
