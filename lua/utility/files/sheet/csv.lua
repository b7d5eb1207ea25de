-- Rows of separated cells, read as forgivingly as a spreadsheet does, and written strictly.

local encoding = require "utility.files.encoding"

local csv = {}

---@param source string
---@param at integer Just after the opening quote.
---@return string? cell Nil if the quote is never closed.
---@return integer after
function csv.quoted(source, at)
  local closing = source:find('"', at, true)
  while closing and source:byte(closing + 1) == 34 do
    closing = source:find('"', closing + 2, true)
  end
  if not closing then
    return nil, #source + 1
  end
  return (source:sub(at, closing - 1):gsub('""', '"')), closing + 1
end

---Reads the row that starts at a position.
---@param source string
---@param at integer
---@param separator string
---@return string[] cells
---@return integer? after Where the next row starts. Nil if the cell after `cells` lacks its
---closing quote.
function csv.row(source, at, separator)
  local cells, boundary = {}, "[\r\n" .. separator .. "]"
  while true do
    local _, opening = source:find('^ *"', at)
    local quoted
    if opening then
      quoted, at = csv.quoted(source, opening + 1)
    end
    local stop = source:find(boundary, at) or #source + 1
    local rest = source:sub(at, stop - 1)
    -- A quote that closes in the middle of a later line is another cell's opening one.
    if opening and (not quoted or (quoted:find("[\r\n]") and rest:find("[^ \t]"))) then
      return cells, nil
    end
    cells[#cells + 1] = quoted and (rest:find("[^ \t]") and quoted .. rest or quoted) or rest
    if source:sub(stop, stop) ~= separator then
      return cells, source:match("^\r?\r?\n()", stop) or stop + 1
    end
    at = stop + 1
  end
end

---One line, with commas.
---@param cells string[]
---@return string
function csv.line(cells)
  local written = {}
  for i, cell in ipairs(cells) do
    -- A spreadsheet may split at any of these, whichever one the file uses.
    local needs_quotes = cell:find('[",;\t\r\n]') or cell:find(" $")
    written[i] = needs_quotes and '"' .. cell:gsub('"', '""') .. '"' or cell
  end
  return table.concat(written, ",") .. "\n"
end

---Without a byte order mark, Excel takes UTF-8 for the system's code page.
---@param content string
---@return string
function csv.marked(content)
  local lacks_mark = content:find("[\128-\255]") and content:sub(1, #encoding.BOM) ~= encoding.BOM
  return lacks_mark and encoding.BOM .. content or content
end

return csv
