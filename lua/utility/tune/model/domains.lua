-- Domains: the raw values that a variable may take in a scenario. Mistakes are thrown by `check.fail`.

local check = require "utility.declare.check"
local ranges = require "utility.tune.model.ranges"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"

local domains = {}

local MOST_WHOLE_NUMBERS = 128

---@class utility.tune.Domain
---@field lo number
---@field hi number
---@field choices? number[] Rising; then it takes no others.
---@field labels? table<number, any> The key or boolean that stands for a choice.
---@field items? any[] The choices as they were written.
---@field is_switch? true Its first choice is the simplest, which a counterexample should prefer.

---@param item any
---@return boolean
function domains.is_label(item)
  return type(item) == "string" or type(item) == "boolean"
end

---@param variable utility.tune.Variable
---@param items any[]
---@param raw_of fun(item: any): number
---@return utility.tune.Domain
local function one_of(variable, items, raw_of)
  local raws, labels, choices = {}, {}, {}
  for i, item in ipairs(items) do
    raws[i] = raw_of(item)
    if domains.is_label(item) and labels[raws[i]] == nil then
      labels[raws[i]] = item
    end
  end
  table.sort(raws)
  for _, raw in ipairs(raws) do
    if labels[raw] == nil and siblings.spell(variable, raw) ~= raw then
      labels[raw] = siblings.spell(variable, raw)
    end
    choices[#choices + 1] = raw ~= choices[#choices] and raw + 0.0 or nil
  end
  return {
    lo = raws[1] + 0.0,
    hi = raws[#raws] + 0.0,
    choices = choices,
    labels = labels,
    items = items,
  }
end

---The values from `lo` to `hi`, one by one for a variable that has only a few whole ones there.
---@param variable utility.tune.Variable
---@param lo number
---@param hi number
---@return utility.tune.Domain
function domains.between(variable, lo, hi)
  local items, odd = {}, variable.odd_default
  local first, last = math.ceil(math.max(lo, variable.min)), math.floor(math.min(hi, variable.max))
  if not (variable.is_whole and first <= last and last - first < MOST_WHOLE_NUMBERS) then
    return { lo = lo, hi = hi }
  end
  for step = 0, last - first do
    items[step + 1] = first + step
  end
  items[#items + 1] = odd and odd >= lo and odd <= hi and odd or nil
  return one_of(variable, items, function(item)
    return item
  end)
end

---The keys from one number to another, and what is no key if they leave a whole number out.
---@param variable utility.tune.Variable
---@param a number
---@param b number
---@return any[]
local function keys_between(variable, a, b)
  local lo, hi, keys = math.min(a, b), math.max(a, b), {}
  for _, word in ipairs(text.sorted_keys(variable.values)) do
    local key = text.parse_number(word)
    keys[#keys + 1] = key and key >= lo and key <= hi and word or nil
  end
  keys[#keys + 1] = variable.own_default and #keys < hi - lo + 1 and "other" or nil
  return keys
end

---@param variable utility.tune.Variable
---@param items any[]
---@return any[]
local function read_items(variable, items)
  local read, has_key = {}, false
  for i, item in ipairs(items) do
    read[i] = siblings.read(variable, item)
    has_key = has_key or type(read[i]) ~= type(item)
  end
  local is_range = #items == 2 and type(items[1]) == "number" and type(items[2]) == "number"
  return has_key and is_range and keys_between(variable, items[1], items[2]) or read
end

---@param variable utility.tune.Variable
---@param given any
---@param place string
---@return utility.tune.Domain
function domains.check(variable, given, place)
  local name = text.quote(variable.name)
  local is_list = type(given) == "table" and not (variable.values and variable.values[given])
  if is_list and (given[1] == nil or next(given, next(given)) == nil and next(given) ~= 1) then
    check.fail(place, "%s must be a value, or a range such as { 0, 15 }", name)
  end
  local items = is_list and check.plain_list(place, name, given, check.anything) or { given }
  items = read_items(variable, items)
  local all_numbers = true
  local domain = one_of(variable, items, function(item)
    all_numbers = all_numbers and type(item) == "number"
    return situation.raw(variable, item, place)
  end)
  if all_numbers and #items > 2 then
    local format = "%s has %d numbers, but a range is { lo, hi }; write decimals with a point"
    check.fail(place, format, name, #items)
  end
  return all_numbers and #items == 2 and domains.between(variable, domain.lo, domain.hi) or domain
end

---Times reach past their ranges, since they bound each other: whatever is running started after
---everything stopped. A cooldown is taken to be over.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param variable utility.tune.Variable
---@param domain utility.tune.Domain
---@param depth integer
---@return utility.tune.Domain
local function in_time(model, region, variable, domain, depth)
  domain.lo = variable.kind == "running" and 0
    or math.max(domain.lo, variable.cooldown or domain.lo)
  domain.hi = math.max(domain.lo, domain.hi)
  for _, other in ipairs(variable.kind == "since" and model.list or {}) do
    if other.kind == "running" then
      local running = region.stated[other.name] or domains.whole(model, region, other, depth + 1)
      domain.hi = math.max(domain.hi, running.hi)
    end
  end
  return domain
end

---All that the end of a range may be: also in the targets and actions that have their own.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param source utility.tune.Variable
---@param depth integer
---@return utility.tune.Domain[]
local function domains_of_end(model, region, source, depth)
  local function stated(variable, own)
    local giver = siblings.giver(variable, region.stated, own)
    return giver
      and (giver == variable or not giver.values)
      and siblings.given(giver, region.stated, own)
  end
  local found = {
    stated(source)
      or depth < 2 and domains.whole(model, region, source, depth + 1)
      or { lo = 0, hi = 1 },
  }
  found[2] = source.odd_default and { lo = source.odd_default, hi = source.odd_default }
  for _, action in ipairs(model.plan.actions) do
    for _, target in ipairs(source.per_target and region.targets[action.name] or {}) do
      found[#found + 1] = stated(source, target.domains) or nil
    end
    local own = source.by_action and source.by_action[action.name]
    found[#found + 1] = own and stated(own) or nil
  end
  return found
end

---What a variable that is left out may be: anything within its ranges.
---@param model utility.tune.Model
---@param region utility.tune.Region With its `stated` and `targets`.
---@param variable utility.tune.Variable
---@param depth? integer Stops ranges whose ends are each other's inputs.
---@return utility.tune.Domain
function domains.whole(model, region, variable, depth)
  depth = depth or 0
  local contents = variable.kind == "gate" and { true } or siblings.contents(variable)
  if contents[1] ~= nil then
    return one_of(variable, contents, function(content)
      return siblings.raw(variable, content) or 0
    end)
  end
  local ends = tables.copy(variable.span or {})
  for _, range in ipairs(variable.ranges) do
    for _, operand in ipairs { range.lo, range.hi } do
      local source = type(operand) == "table" and model.by_input[operand.input]
      local found = source and domains_of_end(model, region, source, depth)
      for _, domain in ipairs(found or { { lo = operand, hi = operand } }) do
        ends[#ends + 1], ends[#ends + 2] = domain.lo, domain.hi
      end
    end
  end
  table.sort(ends)
  local domain = { lo = ranges.clamp(variable, ends[1]), hi = ranges.clamp(variable, ends[#ends]) }
  if variable.is_whole then
    return domains.between(variable, math.floor(domain.lo) + 0.0, math.ceil(domain.hi) + 0.0)
  end
  return in_time(model, region, variable, domain, depth)
end

---@param a utility.tune.Domain
---@param b utility.tune.Domain
---@return boolean
function domains.overlap(a, b)
  for _, x in ipairs(a.choices or { false }) do
    for _, y in ipairs(b.choices or { false }) do
      if (x or a.lo) <= (y or b.hi) and (y or b.lo) <= (x or a.hi) then
        return true
      end
    end
  end
  return false
end

return domains
