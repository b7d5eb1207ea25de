-- Reads the things that stand in the level, and refuses a level that cannot be played.

local kinds = require "game.kinds"

local COLUMNS, ROWS = 60, 45 -- What the window has room for.
local NEEDED = { "granary", "house", "post", "camp" }

---@param is_so any
---@param format string
---@param ... any
local function check(is_so, format, ...)
  if not is_so then
    error("game/level.lua: " .. format:format(...), 0)
  end
end

---@param level string[]
---@return { kind: string, x: number, y: number }[]
return function(level)
  local kind_of, things, is_there = {}, {}, {}
  for name, kind in pairs(kinds) do
    kind_of[kind.mark or name] = name
  end
  check(#level == ROWS, "it needs %d rows, but has %d", ROWS, #level)
  for y, row in ipairs(level) do
    check(#row == COLUMNS, "row %d needs %d characters, but has %d", y, COLUMNS, #row)
    for x, mark in row:gmatch("()([^.#^])") do
      check(kind_of[mark], "row %d has %q; give it a kind in game/kinds.lua", y, mark)
      things[#things + 1], is_there[kind_of[mark]] =
        { kind = kind_of[mark], x = x - 1, y = y - 1 }, true
    end
  end
  for _, name in ipairs(NEEDED) do
    check(is_there[name], "it needs a %s, which is %q", name, kinds[name].mark)
  end
  return things
end
