-- The columns of a spreadsheet: what each belongs to, what it holds, and how it may be headed.

local aggregators = require "utility.plan.aggregators"
local curves = require "utility.plan.curves"
local encoding = require "utility.files.encoding"
local input_kinds = require "utility.plan.input_kinds"
local limits = require "utility.plan.limits"
local options = require "utility.plan.options"
local tables = require "utility.tables"
local text = require "utility.text"

local columns = {}

local DEPTH = { min = 0, max = limits.depth, whole = true, wanted = "a whole number from 0 to 200" }

---A row like an option's. Its `kind` picks the reader in cell.lua.
---@class utility.files.Column: utility.plan.Option
---@field of "action"|"input"|"term"
---@field marked? string The heading of a column that version 1 lacks, such as "u.fade".

-- The kinds of option that no cell can hold.
local STAYS_IN_LUA = { effects = true, ["function"] = true, steps = true }

---What `curve` may say to make a row no term.
columns.is_termless = { when = true, filter = true, define = true }

local CURVES = text.sorted_keys(tables.by_name(curves.formulas))
tables.append(CURVES, { "constant", "points", "spline", "when", "filter", "define" })
tables.append(CURVES, tables.names(aggregators.list))

local DOMAINS = tables.copy(input_kinds.domains)
for _, kind in ipairs(input_kinds.list) do
  DOMAINS[#DOMAINS + 1] = kind.of and kind.name
end

-- The columns of version 1 of the format, to which none is ever added. A name stands for that
-- option of an action.
-- stylua: ignore
local VERSION_1 = {
  { name = "action", of = "term", kind = "name" },
  "weight", "rank", "aggregate",
  { name = "depth", of = "term", kind = "number", rule = DEPTH },
  { name = "input", of = "term", kind = "name" },
  { name = "min", of = "term", kind = "number", rule = limits.raw, varies_with = "pair" },
  { name = "max", of = "term", kind = "number", rule = limits.raw, varies_with = "pair" },
  { name = "curve", of = "term", kind = "choice", choices = CURVES, noun = "curve" },
  { name = "m", of = "term", kind = "number", rule = limits.signed },
  { name = "k", of = "term", kind = "number", rule = limits.signed },
  { name = "c", of = "term", kind = "number", rule = limits.signed },
  { name = "b", of = "term", kind = "number", rule = limits.signed },
  { name = "points", of = "term", kind = "points" },
  { name = "invert", of = "term", kind = "flag" },
  { name = "term", of = "term", kind = "name" },
  { name = "term_weight", of = "term", kind = "number", rule = limits.unsigned },
  { name = "of", of = "input", kind = "choice", choices = DOMAINS, noun = "domain" },
  { name = "field", of = "input", kind = "name" },
  { name = "since", of = "input", kind = "name" },
  { name = "values", of = "input", kind = "values" },
  { name = "default", of = "input", kind = "number", rule = limits.raw },
  "cutoff", "momentum", "fallback", "when", "targets", "filter", "include_self", "within",
  "nearest", "duration", "commit", "cooldown", "retry_after", "claim", "capacity",
}

---In the order of an exported sheet.
---@type utility.files.Column[]
columns.list = {}

---@type table<string, utility.files.Column>
columns.by_name = {}

-- stylua: ignore
local by_heading = {
  actions = "action", actionname = "action", inputs = "input", inputname = "input",
  curves = "curve", curvetype = "curve", responsecurve = "curve", aggregator = "aggregate",
  minimum = "min", maximum = "max", inputmin = "min", inputmax = "max", actionweight = "weight",
  inverted = "invert",
}
local by_mark = {}

-- Only the columns of version 1 go by their bare names: any other name may head someone's notes.
for _, option in ipairs(options.action) do
  local column = tables.copy(option) --[[@as utility.files.Column]]
  column.of, column.marked = "action", "u." .. option.name
  columns.by_name[option.name] = not STAYS_IN_LUA[option.kind] and column or nil
end
for i, entry in ipairs(VERSION_1) do
  local column = columns.by_name[entry] or entry --[[@as utility.files.Column]]
  columns.list[i], columns.by_name[column.name], column.marked = column, column, nil
  by_heading[column.name:gsub("_", "")] = column.name
end
for _, option in ipairs(options.action) do
  local column = columns.by_name[option.name]
  columns.list[#columns.list + 1] = column and column.marked and column or nil
end
columns.by_name.group =
  { name = "group", of = "action", kind = "name", of_group = "own", marked = "u.group" }
table.insert(columns.list, 2, columns.by_name.group)
columns.by_name.fact =
  { name = "fact", of = "term", kind = "name", affects = "planning", marked = "u.fact" }
table.insert(columns.list, columns.by_name.fact)
for _, column in ipairs(columns.list) do
  if column.marked then
    by_mark[column.marked] = column.name
  end
end

---A word without case, spaces, punctuation or a remark in brackets: "Retry after (s)".
---@param cell string
---@return string
function columns.word(cell)
  local folded = encoding.fold(cell:sub(1, 200))
  return (folded:gsub("(.)[([].*", "%1"):gsub("[!-/:-@[-`{-~]", ""))
end

---The first word of a heading, if it starts with "u.".
---@param heading string
---@return string?
local function marked_word(heading)
  local word = encoding.trim(heading):match("^[Uu]%.[%w_]+")
  return word and encoding.fold(word)
end

---@param heading string
---@return string?
function columns.named(heading)
  return by_mark[marked_word(heading)] or by_heading[columns.word(heading)]
end

---The column of planning that a heading would be, had it the mark. Only in a sheet that has another
---of them: the rest may be older than planning, with notes under such names.
---@param word string
---@param present table<string, any>
---@return string?
local function lacks_mark(word, present)
  local meant, plans = nil, false
  for _, column in ipairs(columns.list) do
    if column.affects == "planning" then
      plans = plans or present[column.name] ~= nil
      meant = not present[column.name] and word == column.name and column.marked or meant
    end
  end
  return plans and meant or nil
end

---The column that an unknown heading is probably meant to be. Any other holds notes.
---@param heading string
---@param present table<string, any> The columns that the sheet has, which none is meant to be.
---@return string?
function columns.misspelt(heading, present)
  local word, marked, names, marks = columns.word(heading), marked_word(heading), {}, {}
  for _, column in ipairs(columns.list) do
    if not present[column.name] then
      marks[#marks + 1] = column.marked
      names[#names + 1] = not column.marked and #column.name > 2 and column.name or nil
    end
  end
  return #word > 2 and text.nearest(word, names, #word > 7 and 2 or 1)
    or marked and text.nearest(marked, marks, 1)
    or lacks_mark(word, present)
end

---Whether a cell holds what a spreadsheet shows for a broken formula, such as #REF! or #N/A.
---@param cell string?
---@return boolean
function columns.is_error(cell)
  return cell ~= nil and (cell:find("^#[A-Z/0]+[!?]$") or cell:find("^#N/?[AV]$")) ~= nil
end

---Whether a name is what people put beside the sums of columns.
---@param name string
---@return boolean
function columns.is_total(name)
  local word = columns.word(name)
  return word == "total" or word == "totals" or word == "grandtotal" or word == "sum"
end

return columns
