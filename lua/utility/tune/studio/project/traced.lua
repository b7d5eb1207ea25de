-- The project that the followed traces describe, in place of a project file. It is made of the
-- definitions that the followers have met, so it reads nothing itself.

local attempt = require "utility.tune.studio.attempt"
local display = require "utility.tune.output.display"
local project = require "utility.declare.project"
local text = require "utility.text"
local traced = require "utility.tune.trace.project"

---@class utility.studio.TracedProject
---@field path string The first trace's.
---@field problem? string
---@field private followers utility.studio.Follower[]
---@field private runs table<integer, utility.tune.Surveyed> By trace, the last run that had a brain.
---@field private members utility.tune.TracedMember[]
---@field private progress? string When those were picked.
---@field private loose? string Their fingerprint, with the runs that they are of.
---@field private exact? string The fingerprint of the project that was last given.
local TracedProject = {}
TracedProject.__index = TracedProject

local FIRST_SLICES = 200 -- Of a few records each.

---Reads the start of each trace, so that what is wrong there is known at once.
---@param followers utility.studio.Follower[]
---@return utility.studio.TracedProject
function TracedProject.new(followers)
  for _, follower in ipairs(followers) do
    follower:look()
    for _ = 1, FIRST_SLICES do
      follower:work(function()
        return false
      end)
    end
  end
  return setmetatable({ path = followers[1].path, followers = followers, runs = {} }, TracedProject)
end

---Changes with each definition. Counts of decisions matter only between brains of one name, so they
---change it ever more rarely, until the game stops.
---@private
---@return string
function TracedProject:measure_progress()
  local parts = {}
  for i, follower in ipairs(self.followers) do
    local met, count = follower.reader and follower.reader.met, follower.decisions
    parts[i] = ("%.0f %d %d %s"):format(
      follower.recording,
      met and met.brain + met.advert + met.boolean or 0,
      follower:is_idle() and -count or math.floor(math.log(count + 1)),
      tostring(follower.was_rewound or follower.problem)
    )
  end
  return table.concat(parts, " ")
end

---@private
---@return utility.tune.Surveyed[]
function TracedProject:surveyed()
  local traces = {}
  for i, follower in ipairs(self.followers) do
    local reader, decided = follower.reader, follower.activities.decided
    if reader and reader.met.brain > 0 then
      self.runs[i] = {
        reader = reader,
        was_rewound = follower.was_rewound,
        count_decisions = function()
          return decided
        end,
      }
    end
    traces[#traces + 1] = self.runs[i]
  end
  return traces
end

---Objects may each declare an advert of one name, of which the project has the last. A new project
---interrupts drags, fits and the count of flips, so that one is renewed only when the game stops.
---@private
---@return utility.declare.Project?
function TracedProject:rebuild()
  local members, loose, is_idle = traced.members(self:surveyed()), "", true
  if not members[1] then
    return nil
  end
  for _, follower in ipairs(self.followers) do
    loose, is_idle = ("%s%.0f "):format(loose, follower.recording), is_idle and follower:is_idle()
  end
  loose = loose .. traced.fingerprint(members, true)
  local exact, whole = traced.fingerprint(members), nil
  if exact ~= self.exact and (is_idle or loose ~= self.loose) then
    whole, self.exact = project.of(text.printable(self.path), traced.subject(members)), exact
  end
  self.members, self.loose = members, loose
  return whole
end

---@return boolean
function TracedProject:is_stale()
  return self:measure_progress() ~= self.progress
end

---@return utility.declare.Project? # Nil if it is as it was, has no brain yet, or has a `problem`.
function TracedProject:load()
  local unreadable = self.exact and {} or self.followers -- Later, they report their own faults.
  local whole, problem = attempt(self.rebuild, self)
  for _, follower in ipairs(unreadable) do
    problem = problem or not follower.reader and follower.problem or nil
  end
  self.progress, self.problem = self:measure_progress(), problem
  return whole
end

---Whether it has all the brains that have been recorded.
---@return boolean
function TracedProject:is_whole()
  for _, follower in ipairs(self.followers) do
    if follower.decisions == 0 or not follower:is_idle() then
      return false
    end
  end
  return true
end

---@param tuning utility.studio.TuningFile
---@return table
function TracedProject:status(tuning)
  local notes, lacked = traced.notes(self.members), {}
  for _, path in ipairs(traced.tuned_paths(self.members)) do
    lacked[#lacked + 1] = not tuning.saved.changes[path] and path or nil
  end
  if lacked[1] then
    local format = "the game had tuned %s that %s lacks, such as %s; if it reads another "
      .. "tuning file, give that as --tuning"
    notes[#notes + 1] = format:format(display.count(#lacked, "number"), tuning.path, lacked[1])
  end
  return { path = self.path, problem = self.problem, notes = notes }
end

return TracedProject
