-- The project that some traces describe. It stands for the game's source files: of each name it has
-- the main definition, with the numbers that it had before any tuning file.

local StandIns = require "utility.tune.trace.stand_ins"
local advert = require "utility.declare.advert"
local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local definition = require "utility.tune.trace.definition"
local projects = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"

local traced = {}

---A trace whose definitions have been met.
---@class utility.tune.Surveyed
---@field reader utility.tune.Reader
---@field was_rewound boolean
---@field count_decisions fun(): table<integer, integer> Those that stand, by recorded brain.

---The line of a definition.
---@class utility.tune.Version
---@field line utility.trace.Brain|utility.trace.Advert
---@field of utility.tune.Surveyed
---@field successor utility.tune.Version The last of those that replaced it and have no other name, or itself.

---One brain or advert of the project.
---@class utility.tune.TracedMember
---@field key string
---@field name? string
---@field versions utility.tune.Version[] By trace, and then oldest first.
---@field main utility.tune.Version
---@field has_namesakes? true
---@field booleans table<string, boolean> By input.

---Leaves out the brains that made only undone decisions, unless a brain that stands replaced them.
---@param surveyed utility.tune.Surveyed
---@return utility.trace.Brain[]
local function standing_brains(surveyed)
  local lines = trace.in_order(surveyed.reader.brains) ---@type utility.trace.Brain[]
  local stands, kept = surveyed.was_rewound and tables.copy(surveyed.count_decisions()) or {}, {}
  for i = #lines, 1, -1 do
    stands[lines[i].replaces or 0] = stands[lines[i].replaces] or stands[lines[i].brain]
  end
  for _, line in ipairs(lines) do
    kept[#kept + 1] = stands[line.brain] and line or nil
  end
  return kept[1] and kept or lines
end

---@param surveyed utility.tune.Surveyed
---@return utility.tune.Version[] versions The brains', and then the adverts'.
local function versions_in(surveyed)
  local versions, successor_of = standing_brains(surveyed), {} ---@type table[], table
  tables.append(versions, trace.in_order(surveyed.reader.adverts))
  for i = #versions, 1, -1 do
    local line = versions[i]
    versions[i] = { line = line, of = surveyed }
    versions[i].successor = successor_of[line.brain] or versions[i]
    local name = (surveyed.reader.brains[line.replaces] or line).name
    if not name or name == (versions[i].successor.line.name or name) then
      successor_of[line.replaces or 0] = successor_of[line.replaces] or versions[i].successor
    end
  end
  return versions
end

---Brains without a name are one if they have the same actions. One that was swapped goes by what it
---became.
---@param traces utility.tune.Surveyed[]
---@return utility.tune.TracedMember[]
local function group_versions(traces)
  local members, by_identity = {}, {}
  for place, surveyed in ipairs(traces) do
    for _, version in ipairs(versions_in(surveyed)) do
      local last = version.successor.line
      local name = last.type == "advert" and last.action.name or last.name
      local identity = name and last.type .. " " .. name
        or "\0" .. table.concat(tables.names(last.actions), "\0")
      if not by_identity[identity] then
        local key = name
          or (place > 1 and "brain %d of trace %d" or "brain %d"):format(version.line.brain, place)
        by_identity[identity] = { key = key, name = name, versions = {} }
        members[#members + 1] = by_identity[identity]
      end
      table.insert(by_identity[identity].versions, version)
    end
  end
  return members
end

---@param version utility.tune.Version
---@return utility.Plan
local function source_of(version)
  local reader = version.of.reader
  local whole = definition.source(reader, version.line)
  if not whole then
    local cure = "record again with this release, or give the brain's own file"
    check.fail(text.printable(reader.path), "it was recorded without whole definitions; %s", cure)
  end
  return whole --[[@as utility.Plan]]
end

local fingerprints = setmetatable({}, { __mode = "k" })

---@param version utility.tune.Version
---@return string
local function fingerprint_of(version)
  local line = version.line
  fingerprints[line] = fingerprints[line] or definition.fingerprint(source_of(version))
  return fingerprints[line]
end

---An input is a boolean if the traces say so of every version that records it. They are silent about
---one that began as a number.
---@param versions utility.tune.Version[]
---@return table<string, boolean>
local function booleans_of(versions)
  local only = {}
  for _, version in ipairs(versions) do
    local said = version.of.reader.booleans[version.line] or {}
    for _, slots in ipairs { version.line.inputs, version.line.target_inputs } do
      for _, slot in ipairs(slots) do
        only[slot.name] = only[slot.name] ~= false and said[slot.name] == true
      end
    end
  end
  return only
end

---The versions that nothing replaced. Of several brains, the one that made the most decisions comes
---first, counting those that it replaced; otherwise the last does.
---@param versions utility.tune.Version[]
---@return utility.tune.Version[]
local function survivors_of(versions)
  local survivors, made = {}, {}
  for i = #versions, 1, -1 do
    survivors[#survivors + 1] = versions[i].successor == versions[i] and versions[i] or nil
  end
  for _, version in ipairs(survivors[2] and survivors[1].line.brain and versions or {}) do
    local count = version.of.count_decisions()[version.line.brain] or 0
    made[version.successor] = (made[version.successor] or 0) + count
  end
  return tables.sort_by(survivors, function(version)
    return -(made[version] or 0)
  end)
end

---Picks the definition that stands for each name. It compiles nothing, and throws as `check.fail` does.
---@param traces utility.tune.Surveyed[]
---@return utility.tune.TracedMember[]
function traced.members(traces)
  local members = group_versions(traces)
  for _, member in ipairs(members) do
    local survivors = survivors_of(member.versions)
    member.main, member.booleans = survivors[1], booleans_of(member.versions)
    for i = 2, #survivors do
      if fingerprint_of(survivors[i]) ~= fingerprint_of(member.main) then
        member.has_namesakes = true
        break
      end
    end
  end
  return members
end

---It is the same for members that make the same project.
---@param members utility.tune.TracedMember[]
---@param is_loose? boolean Whether any of the adverts of one name will do.
---@return string
function traced.fingerprint(members, is_loose)
  local parts = {}
  for _, member in ipairs(members) do
    parts[#parts + 1] = member.key .. (member.has_namesakes and "+" or "-")
    local is_any = is_loose and member.has_namesakes and member.main.line.type == "advert"
    parts[#parts + 1] = is_any and "" or fingerprint_of(member.main)
    for _, name in ipairs(text.sorted_keys(member.booleans)) do
      parts[#parts + 1] = member.booleans[name] and name or nil
    end
  end
  return table.concat(parts, "\0")
end

---@param member utility.tune.TracedMember
---@param stand_ins utility.tune.StandIns
---@return utility.Brain|utility.Action
local function rebuild(member, stand_ins)
  local plan = stand_ins:plan(source_of(member.main))
  for _, entry in
    ipairs(plan.inputs --[[@as table[] ]])
  do
    entry.is_boolean = member.booleans[entry.name] or entry.kind == "gate" or nil
  end
  if plan.offered then
    plan.actions = { tables.merged(plan.actions[1], { has_namesakes = member.has_namesakes }) }
  else
    plan.has_namesakes = member.has_namesakes
  end
  local compiled = definition.check_line(member.main.of.reader, member.main.line, function(place)
    return brains.compile(plan, nil, place)
  end)
  return plan.offered and advert.of_plan(plan) or compiled
end

---Throws as `check.fail` does.
---@param members utility.tune.TracedMember[] At least one is a brain.
---@return utility.Subject
function traced.subject(members)
  local subject, stand_ins, first = projects.partial {}, {}, StandIns.new()
  for _, member in ipairs(members) do
    local reader = member.main.of.reader
    if subject[member.key] then
      local format = "two of its brains and adverts are called %s; rename one, and record again"
      check.fail(text.printable(reader.path), format, text.quote(member.key))
    end
    stand_ins[reader] = stand_ins[reader] or StandIns.new(first)
    subject[member.key] = rebuild(member, stand_ins[reader])
  end
  return not (members[2] or members[1].name) and subject[members[1].key] or subject
end

---What the user should know of how the members were picked and named.
---@param members utility.tune.TracedMember[]
---@return string[]
function traced.notes(members)
  local notes = {}
  for _, member in ipairs(members) do
    local kind = member.main.line.type
    if member.has_namesakes then
      local format = "the game had %ss that differ under the name %s; this takes only %s"
      local which = kind == "advert" and "the last" or "the one that decided most"
      notes[#notes + 1] = format:format(kind, text.quote(member.key), which)
    end
    if not member.name and members[2] then
      local format = "a brain has no name, and is called %s here; name it in the game, or the game "
        .. "will not find its lines in a tuning file"
      notes[#notes + 1] = format:format(text.quote(member.key))
    end
  end
  return notes
end

---The numbers that the game had tuned at the end.
---@param members utility.tune.TracedMember[]
---@return string[] paths In the project.
function traced.tuned_paths(members)
  local paths, whole = {}, { is_lone = not (members[2] or members[1].name) }
  for _, member in ipairs(members) do
    local line = member.main.line
    for _, path in ipairs(text.sorted_keys(line.untuned or {})) do
      local owner = { is = line.type, name = member.key } --[[@as any]]
      paths[#paths + 1] = projects.path(whole --[[@as any]], owner, path)
    end
  end
  return paths
end

return traced
