-- Replay: which recorded decisions a brain would change. Each is made again by itself, from the raw
-- values and the state that the game had then; one change does not lead to others.

local OutOfRange = require "utility.tune.replay.out_of_range"
local Replayer = require "utility.tune.replay.replayer"
local Statistics = require "utility.tune.replay.statistics"
local check = require "utility.declare.check"
local projects = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

local replay = {}

replay.render = require "utility.tune.draw.replay_text"

local PLACE = "tune.replay"
local PROGRESS_EVERY = 4096

---@class utility.tune.Change
---@field brain? string If several are replayed.
---@field from string|false False for no action.
---@field to string|false The same as `from` if only a target or the purpose changes.
---@field from_purpose? string Of which that action is a step.
---@field to_purpose? string
---@field count integer
---@field t number When it first happens.
---@field agent string|number To whom.

---@class utility.tune.Replay
---@field decisions integer
---@field changed integer
---@field changes utility.tune.Change[] The commonest first.
---@field brains? { name: string, decisions: integer, changed: integer }[] If there are several.
---@field skipped integer Decisions of other brains.
---@field undone? integer Decisions that rewinds undid, if any.
---@field incomplete integer Decisions in which a candidate could not be scored from the trace.
---@field assumed string[]
---@field truncated boolean
---@field every integer
---@field candidates? integer The recording's option.
---@field agents integer
---@field duration number
---@field actions utility.tune.ActionTime[] As recorded, the longest first.
---@field switches integer
---@field switches_per_minute number For one agent, if the clock counts seconds.
---@field chatter utility.tune.Chatter[]
---@field out_of_range utility.tune.RangeTally[]

---@class utility.tune.ReplayOptions
---@field brain? string Of a project, the one to replay; by default all.
---@field progress? fun(done: number, total: number) In bytes of the trace.

local Result = { __tostring = replay.render }

local check_options = check.options { brain = check.name, progress = check.callback }

---@param change utility.tune.Change
---@return string
local function key_of(change)
  local from, to = change.from_purpose or "", change.to_purpose or ""
  return table.concat({ change.brain or "", change.from or "", change.to or "", from, to }, "\0")
end

replay.key_of = key_of

---Returns what counts the changes into a result.
---@param result table
---@param name_of? fun(record: utility.trace.Record): string? Of its brain, among several.
---@return utility.tune.Verdict
function replay.tally_into(result, name_of)
  local groups = {}
  return function(record, action, _, changed, _, purpose)
    if not changed then
      return
    end
    local change = { from = record.action or false, to = action or false, count = 0 }
    change.brain, change.from_purpose = name_of and name_of(record), record.purpose
    change.to_purpose = purpose
    local key = key_of(change)
    if not groups[key] then
      groups[key], change.t, change.agent = change, record.t, record.agent
      table.insert(result.changes, change)
    end
    groups[key].count, result.changed = groups[key].count + 1, result.changed + 1
  end
end

---@param a utility.tune.Change
---@param b utility.tune.Change
---@return boolean
function replay.commoner(a, b)
  if a.count ~= b.count then
    return a.count > b.count
  end
  return text.before(key_of(a), key_of(b))
end

---Adds to a result what is counted for each brain by itself.
---@param result table
---@param lanes utility.tune.Lane[]
---@param ranges table<utility.tune.Lane, utility.tune.OutOfRange>
local function add_by_brain(result, lanes, ranges)
  local brains = {}
  result.decisions, result.out_of_range = 0, {}
  for i, lane in ipairs(lanes) do
    brains[i] = { name = lane.name, decisions = lane.decisions, changed = 0 }
    result.decisions = result.decisions + lane.decisions
    for _, tally in ipairs(ranges[lane]:finish()) do
      tally.brain = lanes[2] and lane.name
      table.insert(result.out_of_range, tally)
    end
  end
  result.brains = lanes[2] and brains
  local by_name = tables.by_name(result.brains or {}) ---@type table
  for _, change in ipairs(result.brains and result.changes or {}) do
    by_name[change.brain].changed = by_name[change.brain].changed + change.count
  end
end

---@param reader utility.tune.Reader
---@param project utility.declare.Project
---@param options utility.tune.ReplayOptions
---@return utility.tune.Replay
local function run(reader, project, options)
  local result = { changed = 0, changes = {}, skipped = 0, every = reader.every }
  result.candidates = reader.candidates
  local replayer ---@type utility.tune.Replayer
  local size, is_cut_short = reader:survey()
  local tally = replay.tally_into(result, function(record)
    return replayer.lanes[2] and replayer.lane_of[record.brain].name
  end)
  replayer = Replayer.new(project, reader, Replayer.owned(project, reader, options.brain), tally)
  local statistics, ranges, count = Statistics.new(), {}, 0
  for _, lane in ipairs(replayer.lanes) do
    ranges[lane] = OutOfRange.new(lane.plan)
  end
  for record, offset in reader:records_before(size) do
    local lane = replayer:add(record, reader.offset)
    statistics:note(record, lane ~= nil)
    if lane then
      ranges[lane]:note(replayer.matches[record.brain], record)
    elseif not record.type then
      result.skipped = result.skipped + 1
    end
    count = count + 1
    if options.progress and count % PROGRESS_EVERY == 0 then
      options.progress(offset, size)
    end
  end
  result.incomplete, result.truncated = replayer:flush(), is_cut_short
  result.undone = reader.undone > 0 and reader.undone or nil
  result.assumed = text.sorted_keys(replayer.assumed)
  table.sort(result.changes, replay.commoner)
  statistics:finish(result, replayer.lanes)
  add_by_brain(result, replayer.lanes, ranges)
  return setmetatable(result, Result)
end

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param given utility.Subject
---@param path string
---@param options? utility.tune.ReplayOptions
---@return utility.tune.Replay? result
---@return string? message
function replay.run(given, path, options)
  local project = projects.of(PLACE, given)
  options = check_options(PLACE, options)
  check.name(PLACE, "the trace's path", path)
  if options.brain then
    projects.brain(project, PLACE, options.brain)
  end
  local result, problem = check.try(trace.with, path, run, project, options)
  return result,
    problem and (problem:gsub("^(replay): ", { replay = text.printable(path) .. ": " }))
end

return replay
