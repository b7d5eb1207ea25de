-- What the terminal can do: colour, bars and a progress line. A pipe gets plain text.

local encoding = require "utility.files.encoding"
local text = require "utility.text"

local terminal = {}

local PLAIN_WIDTH = 80
local LONGEST_NAME = 40
local REPLACEMENT = "\239\191\189" -- U+FFFD
local STYLES = { bold = "1", dim = "2", good = "1;34", bad = "1;31", warning = "33" }
local EIGHTHS = { [0] = "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" }

---How to draw. The default is plain text, 80 columns wide.
---@class utility.tune.Style
---@field colour? boolean
---@field width? integer

---@param name string
---@return boolean
local function is_set(name)
  return (os.getenv(name) or "") ~= ""
end

---Lua cannot ask, so the shell does. Without a POSIX shell nothing is a terminal.
---@param descriptor 1|2
---@return boolean
local function is_terminal(descriptor)
  if package.config:sub(1, 1) ~= "/" or os.getenv("TERM") == "dumb" then
    return false
  end
  local status = os.execute("test -t " .. descriptor)
  return status == true or status == 0
end

---@return integer
local function columns()
  local count = (os.getenv("COLUMNS") or ""):match("^%d+$")
  local pipe = not count and io.popen("stty size 2>/dev/null </dev/tty")
  if pipe then
    count = pipe:read("*a"):match("%d+ (%d+)")
    pipe:close()
  end
  local number = tonumber(count or 0) or 0
  return number > 0 and math.floor(math.min(math.max(number, 40), 200)) or PLAIN_WIDTH
end

---The style that suits standard output.
---@return utility.tune.Style
function terminal.style()
  if not is_terminal(1) then
    return { colour = false, width = PLAIN_WIDTH }
  end
  return { colour = not is_set("NO_COLOR"), width = columns() }
end

---@param style utility.tune.Style?
---@param look string "bold", "dim", "good", "bad", "warning", or the parameters of an SGR sequence.
---@param source string
---@return string
function terminal.paint(style, look, source)
  if not (style and style.colour) or source == "" then
    return source
  end
  return "\27[" .. (STYLES[look] or look) .. "m" .. source .. "\27[0m"
end

---Users' text, made safe to print: valid UTF-8 without control characters.
---@param source string
---@return string
function terminal.safe(source)
  return (text.printable(encoding.mend(source, REPLACEMENT)):gsub("\194[\128-\159]", "?"))
end

---A user's name, safe to print and cut to fit a column.
---@param source string
---@return string
function terminal.name(source)
  return text.shorten(terminal.safe(source), LONGEST_NAME)
end

---A bar that fills a share of so many columns, in eighths. Above 0 it is never empty.
---@param share number
---@param width integer
---@return string
function terminal.bar(share, width)
  local eighths = math.floor(math.min(math.max(share, 0), 1) * width * 8 + 0.5)
  eighths = share > 0 and math.max(eighths, 1) or 0
  return ("█"):rep(math.floor(eighths / 8)) .. EIGHTHS[eighths % 8]
end

---A line on standard error that shows how far long work has come, if that is a terminal.
---@param label string
---@return fun(done: number, total: number?, note: string?) update Cheap enough to call often.
---@return fun() clear
function terminal.progress(label)
  local visible, shown_at = is_terminal(2), nil
  local function update(done, total, note)
    if not visible or (shown_at and os.clock() - shown_at < 0.1) then
      return
    end
    shown_at = os.clock()
    local amount = text.format("%.0f", done)
    if total and total > 0 then
      local bar = terminal.bar(done / total, 20)
      local padding = (" "):rep(20 - text.width(bar))
      amount = ("|%s%s| %3d%%"):format(bar, padding, math.floor(100 * done / total))
    end
    io.stderr:write("\r\27[K", label, " ", amount, " ", terminal.name(note or ""))
  end
  local function clear()
    if shown_at then
      io.stderr:write("\r\27[K")
      shown_at = nil
    end
  end
  return update, clear
end

return terminal
