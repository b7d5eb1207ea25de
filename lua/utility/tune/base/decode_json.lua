-- Reads one JSON value, through dkjson.

local dkjson = require "dkjson"

---@param source string
---@param null? any What a null becomes; by default it is left out.
---@return any data
---@return string? message
return function(source, null)
  local ok, data, after, message = pcall(dkjson.decode, source, 1, null)
  if not ok then
    return nil, "it is nested too deeply"
  elseif message then
    return nil, message
  elseif source:find("%S", after) then
    return nil, ("text follows the value, at byte %d"):format(after)
  end
  return data, data == nil and "it is null" or nil
end
