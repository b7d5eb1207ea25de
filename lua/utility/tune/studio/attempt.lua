-- No mistake in a request or a file may end the studio, which holds unsaved edits.

---@param work function Returns one value.
---@param ... any
---@return any result
---@return string? message
return function(work, ...)
  local ok, result = pcall(work, ...)
  if ok then
    return result
  end
  return nil, tostring(result)
end
