-- The raw values of a region as cells. Each thing that the game can vary by itself is one variable
-- of the circuit: every target has its own values, and siblings hang on one.

local domains = require "utility.tune.model.domains"
local limits = require "utility.plan.limits"
local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local tables = require "utility.tables"

---One variable's value, in the situation or in one target.
---@class utility.tune.Reading
---@field cell integer
---@field lo number
---@field hi number
---@field at fun(point: number[]): any As a situation would give it.
---@field content? utility.tune.Content What it hangs on, if its field holds one of a few things.
---@field is_nil? utility.tune.Content Whether its field is nil, if siblings then part ways.
---@field is_assumed? boolean The scenario says nothing of it.

---@class utility.tune.Content
---@field cell integer An index into `options`, from 0.
---@field slot integer
---@field options any[]

---@class utility.tune.Unknowns
---@field private circuit utility.tune.Circuit
---@field private region utility.tune.Region
---@field private known table<table, table<table, any>> By target or region, then by variable or siblings.
---@field private agents table<utility.tune.RegionTarget, utility.tune.Content>
local Unknowns = {}
Unknowns.__index = Unknowns

local unpack = table.unpack or unpack

---@param circuit utility.tune.Circuit
---@param region utility.tune.Region
---@return utility.tune.Unknowns
function Unknowns.new(circuit, region)
  return setmetatable({ circuit = circuit, region = region, known = {}, agents = {} }, Unknowns)
end

---A raw number in the designer's words.
---@param raw number
---@param label any
---@return any
function Unknowns.written(raw, label)
  if domains.is_label(label) then
    return label
  end
  local is_whole = math.abs(raw) < limits.signed.max and raw % 1 == 0
  return raw == 0 and 0 or is_whole and math.floor(raw) or raw
end

---@param options any[]
---@param is_switch? true
---@return utility.tune.Content
function Unknowns:one_of(options, is_switch)
  local choices = {}
  for i = 1, #options do
    choices[i] = i - 1
  end
  local domain = { lo = 0, hi = #options - 1, choices = choices, is_switch = is_switch }
  local cell, slot = self.circuit:variable(domain)
  return { cell = cell, slot = slot, options = options }
end

---@private
---@param domain utility.tune.Domain
---@return utility.tune.Reading
function Unknowns:number(domain)
  local cell, slot = self.circuit:variable(domain)
  local function at(point)
    return Unknowns.written(point[slot], (domain.labels or {})[point[slot]])
  end
  return { cell = cell, lo = domain.lo, hi = domain.hi, at = at }
end

---What a variable makes of a field's content; nil if some content is no value for it.
---@private
---@param variable utility.tune.Variable
---@param content utility.tune.Content
---@return utility.tune.Reading?
function Unknowns:through(variable, content)
  local reading, raws, cells = { content = content, lo = math.huge, hi = -math.huge }, {}, {}
  for i, option in ipairs(content.options) do
    -- What needs a default that it lacks raises, unless it is never asked for; then any value will do.
    raws[i] = siblings.raw(variable, option)
      or (variable.values or variable.measured) and ranges.listed(variable)[1]
    if not ranges.allows(variable, raws[i]) then
      return nil
    end
    cells[i] = self.circuit:number(raws[i])
    reading.lo, reading.hi = math.min(reading.lo, raws[i]), math.max(reading.hi, raws[i])
  end
  reading.cell = self.circuit:double("pick", content.cell, unpack(cells))
  function reading.at(point)
    local i = math.floor(point[content.slot]) + 1
    local option = content.options[i]
    local is_label = siblings.raw(variable, option) and domains.is_label(option)
    if is_label and (variable.values or type(option) == "boolean") then
      return option
    end
    return Unknowns.written(raws[i], siblings.spell(variable, raws[i]))
  end
  return reading
end

---The number that a field holds, for a sibling that may not take all of its range.
---@private
---@param variable utility.tune.Variable
---@param source utility.tune.Reading
---@return utility.tune.Reading
function Unknowns:same_number(variable, source)
  local c, least = self.circuit, variable.min
  local most = variable.measured and variable.max or math.huge
  if source.lo >= least and source.hi <= most then
    return { cell = source.cell, lo = source.lo, hi = source.hi, at = source.at }
  end
  local reading = { cell = c:double("max", source.cell, c:number(least)), lo = least }
  reading.cell = source.hi > most and c:double("min", reading.cell, c:number(most)) or reading.cell
  reading.hi = math.min(math.max(source.hi, least), most)
  function reading.at(point)
    return math.min(math.max(source.at(point), least), most)
  end
  return reading
end

---Whether a field that is nil gives what no number in it could.
---@param sibling_list utility.tune.Variable[]
---@return boolean
local function nil_stands_apart(sibling_list)
  local first
  for _, variable in ipairs(sibling_list) do
    local default = not variable.values and variable.own_default
    if variable.odd_default or default and first and default ~= first then
      return true
    end
    first = first or default
  end
  return false
end

---@private
---@param variable utility.tune.Variable
---@param domain utility.tune.Domain
---@return utility.tune.Reading
function Unknowns:stated(variable, domain)
  local options = {}
  for _, item in ipairs(variable.siblings[2] and domain.items or {}) do
    local contents = siblings.contents_for(variable, item)
    if contents[1] == nil or not siblings.raw(variable, contents[1]) then
      return self:number(domain)
    end
    tables.append(options, contents)
  end
  local measurable = variable.odd_default
    and not domain.choices
    and { lo = ranges.clamp(variable, domain.lo), hi = ranges.clamp(variable, domain.hi) }
  local reading = options[1] ~= nil and self:through(variable, self:one_of(options))
    or self:number(domain.lo < domain.hi and measurable or domain)
  local default = not domain.choices and not variable.values and variable.own_default
  if
    default
    and default >= domain.lo
    and default <= domain.hi
    and nil_stands_apart(variable.siblings)
  then
    return self:or_default(reading, self:one_of({ false, true }, true), default)
  end
  return reading
end

---What a variable that is left out makes of a sibling that is given; nil if it does not follow.
---@private
---@param variable utility.tune.Variable
---@param giver utility.tune.Variable
---@param source utility.tune.Reading
---@return utility.tune.Reading?
function Unknowns:following(variable, giver, source)
  local reading = source.content and self:through(variable, source.content)
  if reading or variable.values or giver.values then
    return reading
  end
  reading = self:same_number(variable, source)
  local default = variable.own_default
  return source.is_nil and default and self:or_default(reading, source.is_nil, default) or reading
end

---What all that is left out of one field hangs on: its content if any sibling lists what that can
---be, and its number over the ranges of those that do not.
---@private
---@param sibling_list utility.tune.Variable[]
---@return { content: utility.tune.Content?, number: utility.tune.Reading?, is_nil: utility.tune.Content? }
function Unknowns:open_field(sibling_list)
  local options, is_listed, span = {}, {}, { lo = math.huge, hi = -math.huge }
  for _, variable in ipairs(sibling_list) do
    is_listed[siblings.UNLISTED] = is_listed[siblings.UNLISTED]
      or variable.values and not variable.own_default
  end
  for _, variable in ipairs(sibling_list) do
    local contents, domain = siblings.contents(variable), self.region.domains[variable.name]
    for _, content in ipairs(contents) do
      if not is_listed[content] then
        options[#options + 1], is_listed[content] = content, true
      end
    end
    if contents[1] == nil then
      span.lo, span.hi = math.min(span.lo, domain.lo), math.max(span.hi, domain.hi)
    end
  end
  return {
    content = options[1] ~= nil and self:one_of(options) or nil,
    number = span.lo <= span.hi and self:number(domains.between(sibling_list[1], span.lo, span.hi))
      or nil,
    is_nil = nil_stands_apart(sibling_list) and self:one_of({ false, true }, true) or nil,
  }
end

---Siblings whose defaults differ part ways where the field is nil.
---@private
---@param reading utility.tune.Reading
---@param is_nil utility.tune.Content
---@param default number
---@return utility.tune.Reading
function Unknowns:or_default(reading, is_nil, default)
  local c = self.circuit
  return {
    cell = c:double("pick", is_nil.cell, reading.cell, c:number(default)),
    lo = math.min(reading.lo, default),
    hi = math.max(reading.hi, default),
    is_nil = is_nil,
    at = function(point)
      return point[is_nil.slot] == 1 and default or reading.at(point)
    end,
  }
end

---@private
---@param variable utility.tune.Variable
---@param known table Of its target or the situation.
---@return utility.tune.Reading
function Unknowns:left_out(variable, known)
  local sibling_list, domain = variable.siblings, self.region.domains[variable.name]
  local field = (sibling_list[2] or variable.odd_default)
      and (known[sibling_list] or self:open_field(sibling_list))
    or {}
  known[sibling_list] = field
  local reading = field.content and self:through(variable, field.content)
  if not reading and field.number and (variable.is_whole or not domain.choices) then
    reading = self:same_number(variable, field.number)
    if field.is_nil and variable.own_default then
      reading = self:or_default(reading, field.is_nil, variable.own_default)
    end
  end
  reading = reading or self:number(domain)
  reading.is_assumed = true
  return reading
end

---Whether a target that may be the agent itself is.
---@param target utility.tune.RegionTarget
---@return utility.tune.Content
function Unknowns:is_agent(target)
  self.agents[target] = self.agents[target] or self:one_of({ false, true }, true)
  return self.agents[target]
end

---@param variable utility.tune.Variable
---@param target? utility.tune.RegionTarget
---@return utility.tune.Reading
function Unknowns:read(variable, target)
  target = variable.per_target and target or nil
  local known, own = self.known[target or self.region] or {}, target and target.domains
  self.known[target or self.region] = known
  if not known[variable] then
    local giver = siblings.giver(variable, self.region.stated, own)
    known[variable] = giver == variable
        and self:stated(variable, siblings.given(variable, self.region.stated, own))
      or giver and self:following(variable, giver, self:read(giver, target))
      or self:left_out(variable, known)
    if variable.kind == "distance" and target and target.may_be_agent then
      known[variable] = self:or_default(known[variable], self:is_agent(target), 0)
    end
    -- Or a counterexample would give this target the sibling of another.
    for _, other in ipairs(target and variable.siblings or {}) do
      self:read(other, target)
    end
  end
  return known[variable]
end

---What `read` has given, if it was asked.
---@param variable utility.tune.Variable
---@param target? utility.tune.RegionTarget
---@return utility.tune.Reading?
function Unknowns:found(variable, target)
  return (self.known[target or self.region] or {})[variable]
end

return Unknowns
