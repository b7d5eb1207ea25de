-- One look for each action. The colours are Okabe and Ito's, which stay apart under the common
-- kinds of colour blindness; past seven they come round again with another dash and hatching.

local encoding = require "utility.files.encoding"
local tables = require "utility.tables"

local palette = {}

---@class utility.tune.Look
---@field colour string
---@field ink string For text on that colour.
---@field ansi string The nearest of a terminal's 256.
---@field round integer 0 for the first seven.
---@field letter string Stands for the action where there is no colour.

local COLOURS = {
  { colour = "#0072b2", ink = "#fff", ansi = "38;5;32" },
  { colour = "#e69f00", ink = "#000", ansi = "38;5;214" },
  { colour = "#009e73", ink = "#000", ansi = "38;5;36" },
  { colour = "#cc79a7", ink = "#000", ansi = "38;5;175" },
  { colour = "#56b4e9", ink = "#000", ansi = "38;5;117" },
  { colour = "#d55e00", ink = "#000", ansi = "38;5;166" },
  { colour = "#3b3b3b", ink = "#fff", ansi = "38;5;245" },
}
local NOTHING = { colour = "#e8e8e8", ink = "#000", ansi = "2", round = 0, letter = "." }
local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
local NEVER_BEST = { colour = "#bbb", ink = "#000", ansi = "2", round = 0, letter = "" }

-- When those have run out: Greek letters, then accented ones.
local SPARE_LETTERS = {}
for _, range in ipairs { { 0x3B1, 0x3C9 }, { 0xE0, 0x17E } } do
  for code = range[1], range[2] do
    SPARE_LETTERS[#SPARE_LETTERS + 1] = encoding.character(code)
  end
end

-- As many as have a line of their own colour and dash.
local MOST_LINES = 28

---An action's own initial, where that is free.
---@param action string
---@param taken table<string, boolean>
---@return string
local function letter_for(action, taken)
  local initial = action:match("[A-Za-z]") or ""
  for letter in (initial .. initial:upper() .. action .. LETTERS):gmatch("[A-Za-z0-9]") do
    if not taken[letter] then
      taken[letter] = true
      return letter
    end
  end
  for _, letter in ipairs(SPARE_LETTERS) do
    if not taken[letter] then
      taken[letter] = true
      return letter
    end
  end
  return "?"
end

---@param actions string[]
---@return table<string|false, utility.tune.Look> looks By action; false is no action.
function palette.of(actions)
  local looks, taken = { [false] = NOTHING }, {}
  for i, action in ipairs(actions) do
    local base = COLOURS[(i - 1) % #COLOURS + 1]
    looks[action] = {
      colour = base.colour,
      ink = base.ink,
      ansi = base.ansi,
      round = math.floor((i - 1) / #COLOURS),
      letter = letter_for(action, taken),
    }
  end
  return looks
end

---@param entry { share: number }
---@return number
local function falling_share(entry)
  return -entry.share
end

---The looks of a map. If there are too few for all its actions, they go to those that win, by share.
---@param actions string[]
---@param shares utility.tune.Share[]
---@return table<string|false, utility.tune.Look>
function palette.of_map(actions, shares)
  if #actions <= MOST_LINES then
    return palette.of(actions)
  end
  local winners = {}
  for _, entry in ipairs(tables.sort_by(tables.copy(shares), falling_share)) do
    winners[#winners + 1] = entry.action or nil
  end
  local looks = palette.of(winners)
  for _, action in ipairs(actions) do
    looks[action] = looks[action] or NEVER_BEST
  end
  return looks
end

return palette
