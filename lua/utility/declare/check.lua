-- Checks on what a user declares. A failed check throws a Problem, from any depth. `check.public`
-- turns it into an error at the user's line, and `check.try` into nil and a message.

local core = require "utility.core"
local objects = require "utility.objects"
local text = require "utility.text"
local value = require "utility.declare.value"

local check = {}

---What `require "utility"` gives.
---@type table?
check.module = nil

local Problem = {}

function Problem:__tostring()
  return self.message
end

---@param place string Such as `action "flee"`.
---@param format string
---@param ... any
function check.fail(place, format, ...)
  error(setmetatable({ message = place .. ": " .. format:format(...) }, Problem))
end

---Calls a function that makes checks. Errors other than failed checks pass through.
---@param build function Returns one value.
---@param ... any
---@return any result
---@return string? message
function check.try(build, ...)
  local ok, result = pcall(build, ...)
  if ok then
    return result
  elseif objects.has_metatable(result, Problem) then
    return nil, result.message
  end
  error(result, 0)
end

---Calls a function that makes checks, and puts a place before the message of one that fails.
---@generic T
---@param place string
---@param build fun(...): T
---@param ... any
---@return T
function check.at(place, build, ...)
  local result, message = check.try(build, ...)
  if message then
    check.fail(place, "%s", message)
  end
  return result
end

---After `u:brain {}` every argument is one place late, so the failed check would only mislead.
---@param message string
---@param first any The call's first argument.
---@return string
local function blame_colon(message, first)
  if first and rawequal(first, check.module) then
    return "utility: its functions take a dot, as in u.brain { ... }, not a colon"
  end
  return message
end

---Wraps a function so that a tail call to it keeps its caller's line, where this Lua can.
---@generic F: function
---@param call F
---@return F
function check.keeping_caller(call)
  return core.as_c_function and core.as_c_function(call) or call
end

---The level at which such a function raises an error, to blame its caller.
check.CALLER = core.as_c_function and 3 or 2

---Wraps a function that makes checks, so that a failed one is raised at its caller's line.
---@generic F: function
---@param build F Returns one value.
---@return F
function check.public(build)
  return check.keeping_caller(function(...)
    local result, message = check.try(build, ...)
    if message then
      error(blame_colon(message, (...)), check.CALLER)
    end
    return result
  end)
end

---Like `check.public`, for a function that gives nil and a message when a file is at fault.
---@generic F: function
---@param build F
---@return F
function check.fallible(build)
  local function packed(...)
    return { build(...) }
  end
  return function(...)
    local results, message = check.try(packed, ...)
    if message then
      error(blame_colon(message, (...)), 2)
    elseif not results[1] then
      return nil, results[2]
    end
    return results[1]
  end
end

---Shows a value in a message, ours by kind and name.
---@param given any
---@return string
function check.show(given)
  local spec = value.spec(given)
  return spec and "the " .. value.label(spec.is, spec.name) or text.quote(given)
end

---@param place string
---@param what string
---@param wanted string
---@param given any
---@param cure? string
function check.refuse(place, what, wanted, given, cure)
  check.fail(place, "%s must be %s, got %s%s", what, wanted, check.show(given), cure or "")
end

---@param given any
---@param rule utility.plan.Rule
---@return boolean
function check.obeys(given, rule)
  return type(given) == "number"
    and given >= rule.min
    and given <= rule.max
    and (not rule.whole or given % 1 == 0)
    and (not rule.least_magnitude or math.abs(given) >= rule.least_magnitude)
end

---@param place string
---@param what string
---@param given any
---@param rule utility.plan.Rule
---@return number
function check.number(place, what, given, rule)
  if not check.obeys(given, rule) then
    check.refuse(place, what, rule.wanted, given)
  end
  return given
end

---@param place string
---@param what string
---@param given any
---@return string
function check.name(place, what, given)
  if type(given) ~= "string" or given == "" or given:find("\0", 1, true) then
    check.refuse(place, what, "a non-empty string without NUL", given)
  end
  return given
end

---@param place string
---@param what string
---@param given any
---@return function
function check.callback(place, what, given)
  if type(given) ~= "function" then
    check.refuse(place, what, "a function", given)
  end
  return given
end

---@param place string
---@param what string
---@param given any
---@return true? flag False becomes nil.
function check.flag(place, what, given)
  if type(given) ~= "boolean" then
    check.refuse(place, what, "true or false", given)
  end
  return given or nil
end

---As `flag`, where false means something other than leaving it out.
---@param place string
---@param what string
---@param given any
---@return boolean
function check.boolean(place, what, given)
  return check.flag(place, what, given) or false
end

---@param place string
---@param what string
---@param given any
---@param names string[]
---@return string
function check.choice(place, what, given, names)
  for _, name in ipairs(names) do
    if rawequal(given, name) then
      return name
    end
  end
  check.refuse(place, what, text.choices(names), given, text.did_you_mean(given, names))
  return given
end

---@param given any
---@return boolean
function check.is_pair(given)
  local is_nil = objects.is_nil
  return type(given) == "table" and not (is_nil(given[1]) or is_nil(given[2])) and is_nil(given[3])
end

---@param key any
---@return boolean
local function is_position(key)
  return type(key) == "number" and key >= 1 and key % 1 == 0
end

---Refuses the unknown key that sorts first, so that the message is the same in every run.
---@param place string
---@param given table
---@param known table<string, any>
---@param has_list? boolean
local function refuse_unknown_keys(place, given, known, has_list)
  local first, first_shown
  for key in pairs(given) do
    if not known[key] and not (has_list and is_position(key)) then
      local shown = check.show(key)
      if not first_shown or text.before(shown, first_shown) then
        first, first_shown = key, shown
      end
    end
  end
  if not first_shown then
    return
  end
  local names = text.sorted_keys(known)
  local cure = text.did_you_mean(first, names)
    or (#names > 0 and "; use " .. text.choices(names) or "; it takes none")
  if is_position(first) then
    check.fail(
      place,
      "%s at position %s has no name%s",
      check.show(given[first]),
      first_shown,
      cure
    )
  end
  check.fail(place, "unknown option %s%s", first_shown, cure)
end

---Checks one value and returns what to keep of it.
---@alias utility.declare.Check fun(place: string, what: string, given: any): any

---A rule stands for the check of a number that obeys it.
---@alias utility.declare.Option utility.plan.Rule | utility.declare.Check

---Returns a function that checks a table of options, in a fixed order, and returns a copy.
---@param known table<string, utility.declare.Option>
---@param has_list? boolean Whether the table may also hold a list, which is left to `check.list`.
---@return fun(place: string, given: any): table
function check.options(known, has_list)
  local names = text.sorted_keys(known)
  return function(place, given)
    local options = {}
    if objects.is_nil(given) then
      return options
    elseif type(given) ~= "table" and has_list then
      check.refuse(place, "the definition", "a table", given, "; put it in braces")
    elseif type(given) ~= "table" then
      local cure = #names > 0 and "; name it in braces, as " .. text.choices(names)
      check.refuse(place, "the options", "a table", given, cure or "; it takes none")
    end
    refuse_unknown_keys(place, given, known, has_list)
    for _, name in ipairs(names) do
      local option, item = known[name], given[name]
      local is_given = not objects.is_nil(item)
      if is_given and type(option) == "table" then
        options[name] = check.number(place, name, item, option)
      elseif is_given then
        options[name] = option(place, name, item)
      end
    end
    return options
  end
end

---Checks the list part of a table, which may have no holes, and returns a copy.
---@generic T
---@param place string
---@param noun string What one item is called.
---@param given table?
---@param check_item fun(place: string, what: string, given: any, index: integer): T
---@return T[]
function check.list(place, noun, given, check_item)
  local items, last = {}, 0
  given = given or {}
  for key in pairs(given) do
    last = is_position(key) and math.max(last, key) or last
  end
  for i = 1, last do
    local what = ("%s %d"):format(noun, i)
    if objects.is_nil(given[i]) then
      check.fail(place, "%s is nil, but others follow it; is a variable misspelt?", what)
    end
    items[i] = check_item(place, what, given[i], i)
  end
  return items
end

---Like `check.list`, for an option that is a list and nothing else.
---@generic T
---@param place string
---@param what string
---@param given any
---@param check_item fun(place: string, what: string, given: any, index: integer): T
---@return T[]
function check.plain_list(place, what, given, check_item)
  if type(given) ~= "table" then
    check.refuse(place, what, "a list", given, "; put it in braces")
  end
  local key = text.sorted_keys(given)[1]
  if key then
    check.fail(place, "%s must be a list, but has the key %s; use no keys", what, text.quote(key))
  end
  refuse_unknown_keys(place .. ": " .. what, given, {}, true)
  return check.list(place, what .. " item", given, check_item)
end

---Returns a check for one of our values, which gives its spec.
---@param is string
---@param wanted string
---@return fun(place: string, what: string, given: any): any
function check.declared(is, wanted)
  return function(place, what, given)
    local spec = value.spec(given, is)
    if not spec then
      check.refuse(place, what, wanted, given)
    end
    return spec
  end
end

check.action = check.declared("action", "made by u.action")
check.brain = check.declared("brain", "made by u.brain or u.load")

---The spec of what a method was called on.
---@param place string
---@param is string
---@param self any
---@return any spec
function check.receiver(place, is, self)
  return value.spec(self, is)
    or check.refuse(place, "self", "a " .. is, self, "; call it with a colon")
end

---Returns the check of a number that obeys a rule.
---@param rule utility.plan.Rule
---@return utility.declare.Check
function check.obeying(rule)
  return function(place, what, given)
    return check.number(place, what, given, rule)
  end
end

---Returns the check of an option that is a list.
---@param check_item utility.declare.Check
---@return utility.declare.Check
function check.list_of(check_item)
  return function(place, what, given)
    return check.plain_list(place, what, given, check_item)
  end
end

---Returns the check of a list of two items.
---@param wanted string
---@param check_item utility.declare.Check
---@return utility.declare.Check
function check.pair_of(wanted, check_item)
  return function(place, what, given)
    if not check.is_pair(given) then
      check.refuse(place, what, wanted, given)
    end
    return check.plain_list(place, what, given, check_item)
  end
end

---For an option that takes any value, or that is checked later.
---@generic T
---@param given T
---@return T
function check.anything(_, _, given)
  return given
end

---The keys of a table that is by name.
---@param place string
---@param what string
---@param given any
---@param wanted string
---@return string[]
function check.sorted_names(place, what, given, wanted)
  if type(given) ~= "table" then
    check.refuse(place, what, wanted, given)
  end
  for key in pairs(given) do
    if type(key) ~= "string" then
      check.fail(place, "%s has a key that is not a name; it must be %s", what, wanted)
    end
  end
  return text.sorted_keys(given)
end

---@param place string
---@param noun string Plural.
---@param count number
---@param limit integer
---@param cure string
function check.at_most(place, noun, count, limit, cure)
  if count > limit then
    check.fail(place, "%s %s exceed the limit of %d; %s", text.number(count), noun, limit, cure)
  end
end

return check
