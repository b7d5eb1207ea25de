-- The value in one cell of a spreadsheet. A cell that is wrong fails with its row and column.

local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local conditions = require "utility.files.sheet.conditions"
local encoding = require "utility.files.encoding"
local field = require "utility.declare.field"
local input = require "utility.declare.input"
local numeral = require "utility.files.numeral"
local rows = require "utility.files.sheet.rows"
local text = require "utility.text"

local cell = {}

local INFINITIES = { inf = math.huge, ["-inf"] = -math.huge }

-- A spreadsheet writes TRUE and FALSE in its user's language.
local FLAGS = {}
for word in
  (
    "true yes y x on 1 ✓ wahr ja vrai oui verdadero sí si vero verdadeiro sim waar sant"
    .. " sand tosi prawda pravda igaz ИСТИНА"
  ):gmatch("[^ ]+")
do
  FLAGS[word] = true
end
for word in
  (
    "false no n off 0 falsch nein faux non falso não onwaar nee falskt falsk usann"
    .. " epätosi fałsz faŁsz nepravda hamis ЛОЖЬ"
  ):gmatch("[^ ]+")
do
  FLAGS[word] = false
end

---The decimal mark of a sheet, as far as its numbers and its separator tell.
---@param self utility.files.SheetTable
---@param number utility.files.Numeral One that could be read in two ways.
---@return string?
local function decimal_mark(self, number)
  local point, comma = self.marks["."], self.marks[","]
  if point and comma then
    return nil
  elseif comma or point then
    -- Without a semicolon or a comma to confirm the habit, one stray number proves too little.
    local is_usual = self.separator == (comma and ";" or ",") or self.separator == "\t"
    return (self.marks[number.mark] or is_usual) and (comma and "," or ".") or nil
  end
  return (self.separator == ";") == (number.mark == ",") and number.mark or nil
end

---@param row utility.files.Row
---@param column string
---@param typed string
---@return number?
local function read_number(row, column, typed)
  local bare = typed:match("^['=](.*)") or typed
  local number = numeral.read(bare)
  if not number or not number.grouped then
    return number and number.value or INFINITIES[bare]
  end
  local mark = decimal_mark(row.table, number)
  if not mark then
    check.fail(rows.place(row, column), "%s", numeral.ambiguity(typed, number))
  end
  return mark == number.mark and number.value or number.grouped
end

---@param row utility.files.Row
---@param column string
---@param wanted string
---@param cure? string
local function refuse(row, column, wanted, cure)
  check.refuse(rows.place(row, column), "it", wanted, row.cells[column], cure)
end

---@type table<string, fun(row: utility.files.Row, column: utility.files.Column, typed: string): any>
local readers = {}

function readers.name(row, column, typed)
  local name = typed:match("^'(.*)") or typed:match('^="(.*)"$') or typed
  if name == "" or columns.is_error(typed) then
    refuse(row, column.name, "a name")
  end
  return name
end

readers.gates = readers.name

---@param typed string Such as `agent.greed`.
---@param owner string What must come before the dot.
---@return string?
local function field_path(typed, owner)
  local first, path = typed:match("^(%a+)%.(.+)$")
  return first and encoding.fold(first) == owner and path or nil
end

---After an apostrophe even `agent.foes` is the name of a list in the context.
function readers.targets(row, column, typed)
  local path = field_path(typed, "agent")
  if not path then
    return readers.name(row, column, typed)
  end
  field.check(rows.place(row, column.name), "the field", path)
  return field.new(path)
end

---What stands for a number: the path of a field that the option takes, an input that reads the
---other's field, or `{ input = name }`.
---@param row utility.files.Row
---@param column utility.files.Column
---@param typed string
---@return string|table|utility.Input|nil
local function varying(row, column, typed)
  local name = field_path(typed, "input")
  for _, owner in ipairs { "agent", "target" } do
    local path = field_path(typed, owner)
    if path and owner == (column.field_of or "agent") then
      return path
    elseif path and column.varies_with == "pair" then
      field.check(rows.place(row, column.name), "the field", path)
      return input.new(owner .. "." .. path, { of = owner, field = path })
    elseif path then
      local format = "%s is the same for all targets, so it cannot be their field; use agent.name"
      check.fail(rows.place(row, column.name), format, column.name)
    end
  end
  return name and { input = name }
end

function readers.number(row, column, typed)
  local found = column.varies_with and varying(row, column, (typed:gsub("^'", "")))
  local cure = column.varies_with
    and ("; a field is %s.name, and an input is input.name"):format(column.field_of or "agent")
  if found then
    return found
  elseif column.endless and not typed:find("[%d.]") then
    return readers.flag(row, column, typed)
  end
  local number = read_number(row, column.name, typed)
  if not number and column.name == "default" then
    number = ({ [true] = 1, [false] = 0 })[FLAGS[encoding.fold(typed)]]
  end
  if not check.obeys(number, column.rule) then
    refuse(row, column.name, column.rule.wanted, not number and cure or nil)
  end
  return number
end

---@param typed string
---@return boolean?
local function flag_of(typed)
  local number = numeral.read(typed)
  return FLAGS[number and text.number(number.value) or encoding.fold(typed)]
end

function readers.conditions(row, column, typed)
  return conditions.read(rows.place(row, column.name), typed, flag_of)
end

function readers.flag(row, column, typed)
  local flag = flag_of(typed)
  if flag == nil then
    refuse(row, column.name, "yes or no")
  end
  return flag
end

function readers.choice(row, column, typed)
  local word = columns.word((typed:gsub("^u%.", ""):gsub("[([]", "")))
  local names = column.choices --[[@as string[] ]]
  for _, name in ipairs(names) do
    if word == name:gsub("_", "") then
      return name
    end
  end
  local cure = text.did_you_mean(word, names) or ("; use " .. text.choices(names))
  check.fail(rows.place(row, column.name), "unknown %s %s%s", column.noun, text.quote(typed), cure)
end

---No thousands are grouped inside a list, so a point or a comma is the decimal mark.
---@param typed string?
---@return number?
local function listed_number(typed)
  local number = typed and numeral.read(typed)
  return number and number.value or INFINITIES[encoding.trim(typed or "")]
end

function readers.points(row, column, typed)
  local points, wanted = {}, "a list of points such as (0 0) (0.5 1) (1 0)"
  local rest = typed:gsub("^'", ""):gsub("%(([^()]*)%)", function(pair)
    pair = encoding.trim(pair)
    local x, y = pair:match("^([^ ;]*[^ ;,]),?[ ;]+([^ ;]+)$")
    if not x then
      x, y = pair:match("^([^,]+),([^,]+)$")
    end
    points[#points + 1] = { listed_number(x), listed_number(y) }
    return points[#points][1] and points[#points][2] and "" or "?"
  end)
  if rest:find("[^ ,;\r\n]") then
    refuse(row, column.name, wanted)
  end
  return points
end

function readers.values(row, column, typed)
  local values = {}
  for entry in typed:gsub("^'", ""):gmatch("[^;\r\n]+") do
    local before, after = entry:match("^([^=]*)=(.*)$")
    local key, raw = encoding.trim(before or entry), listed_number(after)
    if key ~= "" and raw and not values[key] then
      values[key] = raw
    elseif key ~= "" or raw then
      refuse(row, column.name, "a list such as toast = 1; slop = 0.1, with each key once")
    end
  end
  return values
end

---The value of a cell; nil if it is empty. In place of a number it may be what `varying` gives.
---@param row utility.files.Row
---@param name string
---@return any
function cell.read(row, name)
  local column, typed = columns.by_name[name], row.cells[name]
  if typed == nil or typed == "-" or typed == "\226\128\147" or typed == "\226\128\148" then
    return nil
  end
  return readers[column.kind](row, column, typed)
end

return cell
