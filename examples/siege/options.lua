-- The game's command line.

local USAGE = [[
  --frames N         plays N frames as fast as it can, prints what happened, and stops
  --screenshot FILE  saves the last of those frames as a PNG
  --trace FILE       records the agent that you pick and one in twenty of the others, for the studio
  --tuning FILE      keeps the brains on the numbers in that file
]]

---@class siege.Options
---@field frames? integer
---@field screenshot? string
---@field trace? string
---@field tuning? string

---@param arguments string[]
---@return siege.Options? options
---@return string? message
return function(arguments)
  local options = {}
  for i = 1, #arguments, 2 do
    local flag, value = arguments[i], arguments[i + 1]
    local name = flag:match("^%-%-(%l+)$")
    if not (name and USAGE:find("  " .. flag .. " ", 1, true)) then
      return nil, ("there is no option %s; there are:\n%s"):format(flag, USAGE)
    elseif not value then
      return nil, ("%s needs a value:\n%s"):format(flag, USAGE)
    elseif name == "frames" and not value:match("^0*[1-9]%d*$") then
      return nil, ("--frames needs a whole number above 0, got %s"):format(value)
    end
    options[name] = name == "frames" and tonumber(value) or value
  end
  if options.screenshot and not options.frames then
    return nil, "--screenshot saves the last frame, so it needs --frames too"
  end
  return options
end
