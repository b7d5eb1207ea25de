-- The facts of a spreadsheet: what its actions need and give, and the rows that `u.fact` names.
-- A fact that nothing describes is a field that may be nil, so here a slip would never raise.

local check = require "utility.declare.check"
local declared = require "utility.declare.facts"
local entries = require "utility.files.sheet.entries"
local rows = require "utility.files.sheet.rows"
local sheet_inputs = require "utility.files.sheet.inputs"
local tables = require "utility.tables"
local terms = require "utility.files.sheet.terms"
local text = require "utility.text"

local facts = {}

---@param attached any What the game gave in the same place.
---@param stated table<string, any>
---@return any
local function merged(attached, stated)
  return type(attached) == "table" and tables.merged(attached, stated) or attached or stated
end

---Adds an action's `needs` and `gives` to those that the game attached.
---@param entry utility.files.ActionEntry
---@param definition table
function facts.add_conditions(entry, definition)
  for _, option in ipairs(entries.CONDITIONS) do
    definition[option] = entry[option] and merged(definition[option], entry[option])
      or definition[option]
  end
  for _, option in ipairs { "means", "cost" } do
    if entry.options[option] and not definition.gives then
      local format =
        "%s gives nothing, so it is no step; name a fact in u.gives, or empty this cell"
      check.fail(rows.place(entry.rows[option], option), format, text.quote(entry.name))
    end
  end
end

---Whether an input may be anything but the agent's field of its name.
---@param input utility.files.InputEntry
---@return boolean
local function is_described(input)
  return input.attached ~= nil or input.is_defined or next(input.options) ~= nil
end

---Someone who describes an input, and needs a fact of that name, probably takes them for one thing.
---@param fact utility.files.FactEntry
---@param inputs utility.files.Entries
---@param attached table<string, any> The game's inputs.
local function refuse_namesake(fact, inputs, attached)
  local input, name = inputs.by_name[fact.name], text.quote(fact.name)
  if fact.needed_in and (attached[fact.name] or input and is_described(input)) then
    local format = "the fact %s is the agent's field, not the input %s; to read the input, "
      .. "give it a row with %s in u.fact, or else write agent.%s"
    local place = rows.place(fact.needed_in, "needs")
    check.fail(place, format, name, name, name, text.printable(fact.name))
  end
end

---An empty `max` is 1, which would turn "more than 3" into "less than 3".
---@param fact utility.files.FactEntry
local function refuse_lone_threshold(fact)
  local axis = fact.axis --[[@as utility.files.Axis]]
  local least, most = axis.ends[1], sheet_inputs.range(axis.input, axis.ends)[2]
  if not axis.ends[2] and type(least) == "number" and type(most) == "number" and least > most then
    local format =
      "it is empty; write a larger number if %s is true above %s, or a smaller if below"
    check.fail(rows.place(axis.row, "max"), format, text.quote(fact.name), check.show(least))
  end
end

---The brain's `facts`. The game's win, as with all that says how to fetch something.
---@param named utility.files.Entries
---@param inputs utility.files.Entries
---@param options utility.LoadOptions
---@return any
function facts.mapping(named, inputs, options)
  local mapped, attached = {}, options.brain and options.brain.facts
  for _, fact in ipairs(named.list) do
    if type(attached) == "table" and attached[fact.name] then
      mapped[fact.name] = attached[fact.name]
    elseif fact.axis then
      mapped[fact.name] = terms.input_alone(fact.axis)
      refuse_lone_threshold(fact)
      local place = rows.place(fact.axis.row, "fact")
      declared.check_mapping(place, "facts", { [fact.name] = mapped[fact.name] })
    else
      refuse_namesake(fact, inputs, options.inputs or {})
    end
  end
  return next(mapped) and merged(attached, mapped) or attached
end

return facts
