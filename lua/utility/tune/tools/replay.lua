-- Replay: which recorded decisions a brain would change. Each is made again by itself, from the raw
-- values and the state that the game had then; one change does not lead to others.

local OutOfRange = require "utility.tune.replay.out_of_range"
local Replayer = require "utility.tune.replay.replayer"
local Statistics = require "utility.tune.replay.statistics"
local check = require "utility.declare.check"
local match = require "utility.tune.replay.match"
local owners = require "utility.tune.replay.owners"
local projects = require "utility.declare.project"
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
---@field brain? string Of a project, the one to replay; by default all.
---@field progress? fun(done: number, total: number) In bytes of the trace.

local Result = { __tostring = replay.render }

local check_options = check.options { brain = check.name, progress = check.callback }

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
function replay.match_all(batch, reader)
  local claimants = { { plan = batch.rewired.own.plan } }
  local owned = owners.assign(claimants, match.in_order(reader.brains), reader.path)[1]
  return match.all(batch.rewired, owned, reader.path, {})
end

---@param reader utility.tune.Reader
---@param project utility.declare.Project
---@param options utility.tune.ReplayOptions
---@return utility.tune.Replay
local function run(reader, project, options)
  local result = { decisions = 0, changed = 0, changes = {}, skipped = 0, every = reader.every }
  -- A game that is still running may add to the file; this is the part that is replayed.
  local size, is_cut_short = reader:survey()
  local owned = Replayer.owned(project, reader, options.brain)
  local replayer = Replayer.new(project, reader, owned, replay.tally_into(result))
  local statistics, out_of_range, count = Statistics.new(), {}, 0
  for _, lane in ipairs(replayer.lanes) do
    out_of_range[lane] = OutOfRange.new(lane.plan)
  end
  for record, offset in reader.next, reader do
    if offset >= size then
      break
    end
    local lane = replayer:add(record, reader.offset)
    statistics:note(record, lane ~= nil)
    if lane then
      out_of_range[lane]:note(replayer.matches[record.brain], record)
      result.decisions = result.decisions + 1
    elseif not record.type then
      result.skipped = result.skipped + 1
    end
    count = count + 1
    if options.progress and count % PROGRESS_EVERY == 0 then
      options.progress(offset, size)
    end
  end
  result.incomplete, result.truncated = replayer:flush(), is_cut_short
  table.sort(result.changes, replay.commoner)
  statistics:finish(result, replayer.lanes)
  result.assumed, result.out_of_range = text.sorted_keys(replayer.assumed), {}
  for _, lane in ipairs(replayer.lanes) do
    for _, tally in ipairs(out_of_range[lane]:finish()) do
      table.insert(result.out_of_range, tally)
    end
  end
  return setmetatable(result, Result)
end

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param given utility.Brain|utility.Project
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
