-- Replay: which recorded decisions a brain would change. Each is made again by itself, from the raw
-- values and the state that the game had then; one change does not lead to others.

local Batch = require "utility.tune.replay.batch"
local OutOfRange = require "utility.tune.replay.out_of_range"
local Statistics = require "utility.tune.replay.statistics"
local check = require "utility.declare.check"
local match = require "utility.tune.replay.match"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

local replay = {}

replay.render = require "utility.tune.draw.replay_text"

local PLACE = "tune.replay"
local PROGRESS_EVERY = 4096

---@class utility.tune.Change
---@field from string|false False for no action.
---@field to string|false The same as `from` if only the target changes.
---@field count integer
---@field t number When it first happens.
---@field agent string|number To whom.

---@class utility.tune.Replay
---@field decisions integer
---@field changed integer
---@field changes utility.tune.Change[] The commonest first.
---@field skipped integer Decisions of other brains.
---@field incomplete integer Decisions in which a candidate could not be scored from the trace.
---@field assumed string[]
---@field truncated boolean
---@field every integer
---@field agents integer
---@field duration number
---@field actions utility.tune.ActionTime[] As recorded, the longest first.
---@field switches integer
---@field switches_per_minute number For one agent, if the clock counts seconds.
---@field chatter utility.tune.Chatter[]
---@field out_of_range utility.tune.RangeTally[]

---@class utility.tune.ReplayOptions
---@field progress? fun(done: number, total: number) In bytes of the trace.

local Result = { __tostring = replay.render }

local check_options = check.options { progress = check.callback }

---Returns what counts the changes into a result.
---@param result table
---@return utility.tune.Verdict
function replay.tally_into(result)
  local groups = {}
  return function(record, action, _, changed)
    if not changed then
      return
    end
    local from, to = record.action or false, action or false ---@type any, any
    local group = groups[from] or {}
    if not group[to] then
      groups[from] = group
      group[to] = { from = from, to = to, count = 0, t = record.t, agent = record.agent }
      table.insert(result.changes, group[to])
    end
    group[to].count, result.changed = group[to].count + 1, result.changed + 1
  end
end

---@param a utility.tune.Change
---@param b utility.tune.Change
---@return boolean
function replay.commoner(a, b)
  if a.count ~= b.count then
    return a.count > b.count
  end
  return text.before((a.from or "") .. "\0" .. (a.to or ""), (b.from or "") .. "\0" .. (b.to or ""))
end

---Matches the brain with each recorded one whose decisions are its own.
---@param batch utility.tune.Batch
---@param reader utility.tune.Reader
---@return table<integer, utility.tune.Match>
---@return string[] assumed
function replay.match_all(batch, reader)
  local plan, matches, assumed, least = batch.rewired.own.plan, {}, {}, nil
  for _, recorded in ipairs(match.most_alike(plan, reader)) do
    local found = match.new(batch.rewired, recorded)
    matches[recorded.brain] = found
    least = least and #least <= #found.lacking and least or found.lacking
    for _, what in ipairs(found.assumed) do
      assumed[what .. ", which was not recorded, holds nothing back"] = true
    end
  end
  if least and least[1] then
    local format = "it lacks %s, which this brain needs; record again with this brain"
    check.fail(text.printable(reader.path), format, least[1])
  elseif plan.select.kind == "custom" then
    assumed["the brain's own selector picks the same place in the ranking as it did"] = true
  end
  return matches, text.sorted_keys(assumed)
end

---@param plan utility.Plan
---@param reader utility.tune.Reader
---@param progress? fun(done: number, total: number)
---@return utility.tune.Replay
local function run(plan, reader, progress)
  local result = { decisions = 0, changed = 0, changes = {}, skipped = 0, every = reader.every }
  -- A game that is still running may add to the file; this is the part that is replayed.
  local size, is_cut_short = reader:survey()
  local batch = Batch.new(plan, match.in_order(reader.adverts), replay.tally_into(result))
  local statistics, out_of_range, count = Statistics.new(), OutOfRange.new(plan), 0
  local matches, assumed = replay.match_all(batch, reader)
  for record, offset in reader.next, reader do
    if offset >= size then
      break
    end
    local found = not record.type and matches[record.brain]
    statistics:note(record, found ~= nil)
    if found then
      out_of_range:note(found, record)
      batch:add(found, record, reader.offset)
      result.decisions = result.decisions + 1
    elseif not record.type then
      result.skipped = result.skipped + 1
    end
    count = count + 1
    if progress and count % PROGRESS_EVERY == 0 then
      progress(offset, size)
    end
  end
  batch:flush()
  table.sort(result.changes, replay.commoner)
  statistics:finish(result, plan.actions)
  result.incomplete, result.assumed, result.truncated = batch.incomplete, assumed, is_cut_short
  result.out_of_range = out_of_range:finish()
  return setmetatable(result, Result)
end

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param brain utility.Brain
---@param path string
---@param options? utility.tune.ReplayOptions
---@return utility.tune.Replay? result
---@return string? message
function replay.run(brain, path, options)
  local plan = check.brain(PLACE, "the brain", brain).plan
  local progress = check_options(PLACE, options).progress
  local reader, message = trace.open(check.name(PLACE, "the trace's path", path))
  if not reader then
    return nil, message
  end
  local ok, result, problem = pcall(check.try, run, plan, reader, progress)
  reader:close()
  if not ok then
    error(result, 0)
  end
  return result,
    problem and (problem:gsub("^(replay): ", { replay = text.printable(path) .. ": " }))
end

return replay
