-- Finds the table in a saved spreadsheet: its separator, its header and the rows that hold data.

local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local csv = require "utility.files.sheet.csv"
local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"
local tables = require "utility.tables"
local text = require "utility.text"

local rows = {}

local SEPARATORS = { ",", ";", "\t", "|" }
local REQUIRED = { "action", "input", "curve" }
local IS_REQUIRED = tables.set(REQUIRED)
local MOST_TITLE_ROWS = 1000
local MOST_ROWS = 1048576
local LONGEST_HEADER = 65536

---@class utility.files.SheetTable
---@field name string The file's, for messages.
---@field separator string
---@field marks table<string, true> The decimal marks that its numbers prove.
---@field places table<string, integer> Of each column that it has.
---@field rows utility.files.Row[]

---@class utility.files.Row
---@field table utility.files.SheetTable
---@field number integer As a spreadsheet counts.
---@field cells table<string, string> By column; trimmed, and nil if empty.

---@class utility.files.Header
---@field cells string[]
---@field row integer
---@field after integer Where the next row starts.
---@field separator string
---@field found integer Its `likeness`.

---"A" to "Z", then "AA".
---@param place integer
---@return string
local function letters(place)
  local before = math.floor((place - 1) / 26)
  return (before > 0 and letters(before) or "") .. string.char(65 + (place - 1) % 26)
end

---@param name string
---@param row integer
---@param place? integer
---@param title? string
---@return string
local function locate(name, row, place, title)
  local column = place and (", column %d (%s)"):format(place, letters(place)) or ""
  if place and title then
    column = (", column %s (%s)"):format(letters(place), title)
  end
  return ("%s: row %d%s"):format(name, row, column)
end

---How a message names a row, or one of its cells.
---@param row utility.files.Row
---@param column? string
---@return string
function rows.place(row, column)
  local title = column and columns.by_name[column].marked or column
  return locate(row.table.name, row.number, row.table.places[column], title)
end

---How much a row looks like the header: a required column counts for far more than another.
---@param cells string[]
---@return integer
local function likeness(cells)
  local seen, found = {}, 0
  for _, cell in ipairs(cells) do
    local column = columns.named(cell)
    if column and not seen[column] then
      seen[column], found = true, found + (IS_REQUIRED[column] and 100 or 1)
    end
  end
  return found
end

---Tries each line alone, so that a stray quote in a title cannot hide the header.
---@param source string
---@return utility.files.Header?
local function find_header(source)
  local at, row, best = 1, 1, nil
  while at <= #source and row <= MOST_TITLE_ROWS and not (best and best.found >= 300) do
    local window = source:sub(at, at + LONGEST_HEADER)
    for _, separator in ipairs(SEPARATORS) do
      local cells, after = csv.row(window, 1, separator)
      local found = after and likeness(cells) or 0
      if found > (best and best.found or 100) then
        after = at + after - 1
        best = { cells = cells, row = row, after = after, separator = separator, found = found }
      end
    end
    -- A spreadsheet hides the line that names its separator.
    row = row + (window:find('^"?sep=') and 0 or 1)
    local stop = source:find("[\r\n]", at) or #source
    at = source:match("^\r?\r?\n()", stop) or stop + 1
  end
  return best
end

---@param source string
---@return boolean
function rows.has_header(source)
  local header = find_header(source)
  return header ~= nil and header.found >= 200
end

---@param name string
---@param header utility.files.Header
---@return table<string, integer>
local function place_columns(name, header)
  local places = {}
  for place, cell in ipairs(header.cells) do
    local column, where = columns.named(cell), locate(name, header.row, place)
    if places[column] then
      check.fail(
        where,
        "column %s is %s too; keep one",
        letters(places[column]),
        text.quote(columns.by_name[column].marked or column)
      )
    elseif column then
      places[column] = place
    end
  end
  for place, cell in ipairs(header.cells) do
    local meant = not columns.named(cell) and columns.misspelt(cell, places)
    if meant then
      local format = 'unknown column %s (did you mean %s?); if it holds notes, call it "notes"'
      check.fail(
        locate(name, header.row, place),
        format,
        text.quote(encoding.trim(cell)),
        text.quote(meant)
      )
    end
  end
  for _, column in ipairs(REQUIRED) do
    if not places[column] then
      local format = "the header has no column %s; it needs action, input and curve"
      check.fail(locate(name, header.row), format, text.quote(column))
    end
  end
  return places
end

---A number beyond the header is the sign of a row that a stray separator has shifted.
---@param self utility.files.SheetTable
---@param header string[] Without empty cells at its end.
---@param number integer
---@param cells string[]
local function refuse_overflow(self, header, number, cells)
  local last = not columns.named(header[#header]) and cells[#header]
  for place = #header + 1, #cells do
    local cell = encoding.trim(cells[place])
    if cell ~= "" and (numeral.read(cell) or (last and last:find("^%d+$"))) then
      local format = "%s is under no heading; if a number in this row has a decimal %s, quote it"
      local where = locate(self.name, number, place)
      check.fail(where, format, text.quote(cell), self.separator == "," and "comma" or "mark")
    end
  end
end

---@param self utility.files.SheetTable
---@param number integer
---@param cells string[]
---@return utility.files.Row? row Nil if it holds no data.
local function data_row(self, number, cells)
  local kept = {}
  for column, place in pairs(self.places) do
    local cell = encoding.trim(cells[place] or "")
    -- After an apostrophe every byte counts.
    kept[column] = cell:find("^'") and cells[place]:match("'.*") or cell ~= "" and cell or nil
  end
  local is_header = columns.named(kept.action or "") == "action"
    and columns.named(kept.curve or "") == "curve"
  local is_comment = (kept.action or ""):find("^#")
    or cells[1]:find("^ *#[^%dA-Z]")
    or cells[1]:find("^```")
  if not next(kept) or is_header or (is_comment and not columns.is_error(kept.action)) then
    return nil
  end
  for column, cell in pairs(kept) do
    if columns.by_name[column].rule then
      numeral.note_mark(self.marks, numeral.read(cell))
    end
  end
  return { table = self, number = number, cells = kept }
end

---A last row of sums would be an action, and the heaviest.
---@param data utility.files.Row[]
local function refuse_totals(data)
  local last = data[#data]
  local name = last and not last.cells.input and last.cells.action or ""
  for _, column in ipairs(columns.is_total(name) and not name:find("^'") and columns.list or {}) do
    local total, sum, count = numeral.read(last.cells[column.name] or ""), 0, 0
    for i = 1, total and #data - 1 or 0 do
      local number = numeral.read(data[i].cells[column.name] or "")
      sum, count = sum + (number and number.value or 0), count + (number and 1 or 0)
    end
    if total and count > 1 and sum > 0 and math.abs(total.value - sum) < 1e-6 * sum then
      local format = "it is the sum of its column; start %s with #, or with ' if it is an action"
      check.fail(rows.place(last, column.name), format, text.quote(name))
    end
  end
end

---@param name string
---@param source string Decoded.
---@return utility.files.SheetTable
function rows.read(name, source)
  local header = find_header(source)
  if not header then
    check.fail(name, "no row is a header; name the columns action, input and curve above the data")
  end
  ---@cast header -nil
  local self = { name = name, separator = header.separator, marks = {}, rows = {} }
  self.places = place_columns(name, header)
  while encoding.trim(header.cells[#header.cells]) == "" do
    header.cells[#header.cells] = nil
  end
  local at, number = header.after, header.row
  while at <= #source do
    number = number + 1
    check.at_most(name, "rows", number, MOST_ROWS, "split the brain")
    local cells, after = csv.row(source, at, self.separator)
    if not after and source:find("^ *#", at) then
      cells, after = { "" }, source:match("^[^\r\n]*\r?\n?()", at)
    elseif not after then
      local where = locate(name, number, #cells + 1)
      check.fail(where, 'a quote is never closed; close it, or write "" for a quote in the text')
    end
    local row = data_row(self, number, cells)
    if row then
      refuse_overflow(self, header.cells, number, cells)
      self.rows[#self.rows + 1] = row
    end
    at = after --[[@as integer]]
  end
  refuse_totals(self.rows)
  return self
end

return rows
