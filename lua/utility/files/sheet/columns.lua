-- The columns of a spreadsheet: what each belongs to, what it holds, and how it may be headed.

local encoding = require "utility.files.encoding"
local limits = require "utility.plan.limits"
local text = require "utility.text"

local columns = {}

local DEPTH = { min = 0, max = limits.depth, whole = true, wanted = "a whole number from 0 to 200" }

---@class utility.files.Column
---@field name string
---@field of "action"|"input"|"term"
---@field holds "name"|"list"|"number"|"flag"|"commit"|"aggregator"|"curve"|"domain"|"points"|"values"
---@field rule? utility.plan.Rule
---@field owner? string Whose field it may name in place of a number or a name.

---In the order of an exported sheet.
---@type utility.files.Column[]
columns.list = {
  { name = "action", of = "term", holds = "name" },
  { name = "weight", of = "action", holds = "number", rule = limits.unsigned, owner = "agent" },
  { name = "rank", of = "action", holds = "number", rule = limits.signed },
  { name = "aggregate", of = "action", holds = "aggregator" },
  { name = "depth", of = "term", holds = "number", rule = DEPTH },
  { name = "input", of = "term", holds = "name" },
  { name = "min", of = "term", holds = "number", rule = limits.raw, owner = "agent" },
  { name = "max", of = "term", holds = "number", rule = limits.raw, owner = "agent" },
  { name = "curve", of = "term", holds = "curve" },
  { name = "m", of = "term", holds = "number", rule = limits.signed },
  { name = "k", of = "term", holds = "number", rule = limits.signed },
  { name = "c", of = "term", holds = "number", rule = limits.signed },
  { name = "b", of = "term", holds = "number", rule = limits.signed },
  { name = "points", of = "term", holds = "points" },
  { name = "invert", of = "term", holds = "flag" },
  { name = "term", of = "term", holds = "name" },
  { name = "term_weight", of = "term", holds = "number", rule = limits.unsigned },
  { name = "of", of = "input", holds = "domain" },
  { name = "field", of = "input", holds = "name" },
  { name = "since", of = "input", holds = "name" },
  { name = "values", of = "input", holds = "values" },
  { name = "default", of = "input", holds = "number", rule = limits.raw },
  { name = "cutoff", of = "action", holds = "number", rule = limits.unsigned },
  { name = "momentum", of = "action", holds = "number", rule = limits.unsigned },
  { name = "fallback", of = "action", holds = "flag" },
  { name = "when", of = "action", holds = "name" },
  { name = "targets", of = "action", holds = "list", owner = "agent" },
  { name = "filter", of = "action", holds = "name" },
  { name = "include_self", of = "action", holds = "flag" },
  { name = "within", of = "action", holds = "number", rule = limits.unsigned },
  { name = "nearest", of = "action", holds = "number", rule = limits.count },
  { name = "duration", of = "action", holds = "number", rule = limits.unsigned },
  { name = "commit", of = "action", holds = "commit", rule = limits.unsigned },
  { name = "cooldown", of = "action", holds = "number", rule = limits.unsigned },
  { name = "retry_after", of = "action", holds = "number", rule = limits.unsigned },
  { name = "claim", of = "action", holds = "name" },
  { name = "capacity", of = "action", holds = "number", rule = limits.count, owner = "target" },
}

---@type table<string, utility.files.Column>
columns.by_name = {}

---@type table<string, boolean>
columns.holds_numbers = {}

-- stylua: ignore
local by_heading = {
  actions = "action", actionname = "action", inputs = "input", inputname = "input",
  curves = "curve", curvetype = "curve", responsecurve = "curve", aggregator = "aggregate",
  minimum = "min", maximum = "max", inputmin = "min", inputmax = "max", actionweight = "weight",
  inverted = "invert",
}
local long_names = {}

for _, column in ipairs(columns.list) do
  columns.by_name[column.name], columns.holds_numbers[column.name] = column, column.rule ~= nil
  by_heading[column.name:gsub("_", "")] = column.name
  long_names[#long_names + 1] = #column.name > 2 and column.name or nil
end

---A word without case, spaces, punctuation or a remark in brackets: "Retry after (s)".
---@param cell string
---@return string
function columns.word(cell)
  local folded = encoding.fold(cell:sub(1, 200))
  return (folded:gsub("(.)[([].*", "%1"):gsub("[!-/:-@[-`{-~]", ""))
end

---@param heading string
---@return string?
function columns.named(heading)
  return by_heading[columns.word(heading)]
end

---The column that an unknown heading is probably meant to be. Any other holds notes.
---@param heading string
---@return string?
function columns.misspelt(heading)
  local word = columns.word(heading)
  return #word > 2 and text.nearest(word, long_names, #word > 7 and 2 or 1) or nil
end

---Whether a cell holds what a spreadsheet shows for a broken formula, such as #REF! or #N/A.
---@param cell string?
---@return boolean
function columns.is_error(cell)
  return cell ~= nil and (cell:find("^#[A-Z/0]+[!?]$") or cell:find("^#N/?[AV]$")) ~= nil
end

return columns
