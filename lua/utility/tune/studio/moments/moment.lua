-- A moment: one recorded decision, as the game saw it. It has what the game chose, and what the
-- project as edited makes of the same values, timers, claims, commitment, adverts and draws.

local StandIns = require "utility.tune.trace.stand_ins"
local attempt = require "utility.tune.studio.attempt"
local definition = require "utility.tune.trace.definition"
local json = require "utility.files.json"
local params = require "utility.declare.params"
local project = require "utility.declare.project"
local recorded_report = require "utility.tune.replay.recorded_report"
local recorded_situation = require "utility.tune.studio.moments.recorded_situation"
local replayed_report = require "utility.tune.replay.replayed_report"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Moment
---@field line utility.studio.Line
---@field record utility.trace.Record A decision, or a forced action.
---@field reader utility.tune.Reader
---@field brain? utility.studio.OpenBrain Nil if the project lacks the agent's.
---@field is_variant? boolean The agent's has that one's name, but is another.
---@field recorded? utility.tune.RecordedReport Nil for a forced action.
---@field given? utility.studio.RecordedSituation
---@field private after integer
---@field private edits utility.studio.Edits
---@field private made? { revision: integer, report: utility.tune.ReplayedReport?, problem: string? }
local Moment = {}
Moment.__index = Moment

local DIGITS = 5.01e-4 -- A trace rounds scores to four.
local COMPETES = { chosen = true, lost = true, outranked = true, vetoed = true }

---@param session utility.studio.Session
---@param line utility.studio.Line
---@return utility.studio.Moment
local function read(session, line)
  local record, follower, after = session.game:record(line)
  if not (record.brain or line.brain) then
    error("no decision was made at that place in the trace", 0)
  end
  local self = { line = line, record = record, reader = follower.reader, after = after }
  local name, is_known, is_variant = session.game:brain_of(follower, record.brain or line.brain)
  self.edits, self.is_variant = session.edits, is_variant
  self.brain = is_known and session:brain(name) or nil
  if not record.type then
    self.recorded = recorded_report.of(self.reader, record)
    self.given = self.brain
      and recorded_situation.of(self.brain:model(), self.reader, record, self.recorded)
  end
  return setmetatable(self, Moment)
end

---The last one is kept, since each edit asks for it again. Raises if its run is over.
---@param session utility.studio.Session
---@param line utility.studio.Line
---@return utility.studio.Moment
function Moment.at(session, line)
  local follower, last = session.game.followers[line.trace], session.last_moment
  local key = json.encode { line, session.shape, follower and follower.recording or 0 }
  if not last or last.key ~= key then
    session.last_moment = { key = key, moment = read(session, line) }
  end
  return session.last_moment.moment
end

---A brain that the project does not stand for is the game's own, with such edits as are its name's.
---@private
---@param edited utility.declare.Project
---@param changes utility.studio.Changes
---@return utility.Plan
function Moment:plan(edited, changes)
  local member = self.brain and project.brain(edited, "studio", self.brain.name)
  if member and not self.is_variant then
    return project.plan(member)
  end
  local whole = definition.as_run(self.reader, self.reader.brains[self.record.brain])
  local plan = StandIns.new():plan(whole or error("the trace does not define its brain", 0))
  local layout, own = params.layout(plan), {}
  for _, slot in ipairs(member and layout.slots or {}) do
    own[slot.path] = changes[
      project.path(edited, member --[[@as table]], slot.path)
    ]
  end
  return params.apply(plan, layout, own)
end

---The report under other numbers than the present edits. Raises if the trace lacks what it needs.
---@param changes utility.studio.Changes
---@param edited? utility.declare.Project The source with those.
---@return utility.tune.ReplayedReport
function Moment:report_under(changes, edited)
  edited = edited or project.with(self.edits.source, changes)
  local plan = self:plan(edited, changes)
  return replayed_report(plan, edited.adverts, self.reader, self.record, self.after, self.recorded)
end

---The report under the present edits. Callers share it.
---@return utility.tune.ReplayedReport? report
---@return string? problem
function Moment:report()
  local edits = self.edits
  if self.recorded and not (self.made and self.made.revision == edits.revision) then
    local report, problem = attempt(self.report_under, self, edits.applied, edits.project)
    self.made = { revision = edits.revision, report = report, problem = problem }
  end
  return self.made and self.made.report, self.made and self.made.problem
end

---Whether a candidate fares otherwise than it did in the game, as far as the trace can tell.
---@param candidate utility.tune.ReplayedCandidate
---@return boolean
function Moment.differs(candidate)
  local was, status = candidate.was, candidate.status
  if not was then
    return COMPETES[status] and status ~= "chosen" or false
  elseif status == "not recorded" or was.status == "not recorded" then
    return false
  elseif was.score == 0 and (status == "when" or status == "filter") then
    return false -- A trace has 0 for a gate on the cost of a plan.
  elseif was.score and candidate.score and (COMPETES[status] or status == "committed") then
    return math.abs(candidate.score - was.score) > DIGITS * was.score
  end
  return status ~= was.status and status ~= "committed"
end

---The name under which the page has a candidate's card, if it has one.
---@param candidate { action: string, advert: integer? }
---@return string?
function Moment:card_of(candidate)
  local model = self.brain and self.brain.source_model
  for _, action in ipairs(model and candidate.advert and model.plan.actions or {}) do
    if action.called == candidate.action then
      return action.name
    end
  end
  local own = model
    and not candidate.advert
    and model.plan.actions[model.action_index[candidate.action]]
  return own and not own.called and own.name or nil
end

---The numbers in which the game's brain differed from the one that is scored.
---@return string[]
function Moment:other_numbers()
  local member = self.brain and project.brain(self.edits.source, "studio", self.brain.name)
  local theirs, found = self.reader.brains[self.record.brain].params, {}
  for _, param in ipairs(member and params.list(project.plan(member)) or {}) do
    local path = project.path(self.edits.source, member --[[@as table]], param.path)
    local number = theirs[json.readable(param.path)]
    if type(number) == "number" and number ~= (self.edits.applied[path] or param.value) then
      found[#found + 1] = ("%s = %s"):format(param.path, text.number(number))
    end
  end
  return found
end

---What the page needs in order to go to it.
---@param session utility.studio.Session
---@param line utility.studio.Line A decision, or a forced action.
---@return table
function Moment.describe(session, line)
  local self = Moment.at(session, line)
  local record, given = self.record, self.given or {}
  local described = { t = record.t, agent = record.agent, action = record.action or false }
  -- A page may keep the line while the studio is started again on another trace.
  described.line = tables.merged(line, { t = record.t, agent = record.agent })
  described.brain, described.is_known = self.brain and self.brain.name, self.brain ~= nil
  described.current = record.current
  described.is_forced = record.type ~= nil
  described.situation = given.situation or json.object {}
  described.left_out = given.left_out or {}
  return described
end

return Moment
