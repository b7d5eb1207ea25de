-- Which of a project's numbers a fit may change: the usual ones, or those that patterns name. As in
-- a tuning file, a path without a brain's name stands for that of every brain.

local check = require "utility.declare.check"
local text = require "utility.text"

local param_patterns = {}

---Ranks, distances, times and effects are facts of the game, and are changed only on request.
---@param param utility.declare.ProjectParam
---@return boolean
local function is_free_by_default(param)
  local fit = param.option.fit
  return fit == "always" or (fit == "if above 0" and param.value > 0)
end

---The ways to read a pattern, in the order in which they are tried.
---@param pattern string
---@return (fun(path: string): any)[]
local function readings(pattern)
  local pieces = {}
  for piece in (pattern .. "*"):gmatch("([^*]*)%*") do
    pieces[#pieces + 1] = piece:gsub("[^%w?\128-\255]", "%%%0"):gsub("%?", ".")
  end
  local function as_glob(path)
    local at = 1
    for i, piece in ipairs(pieces) do
      local _, last = path:find((i == 1 and "^" or "") .. piece .. (i == #pieces and "$" or ""), at)
      if not last then
        return false
      end
      at = last + 1
    end
    return true
  end
  local function as_parts(path)
    return ("." .. path .. "."):find("." .. pattern .. ".", 1, true)
  end
  local function as_lua(path)
    local ok, found = pcall(string.find, path, pattern)
    return ok and pattern:find("[%%^$[]") and found
  end
  return {
    function(path)
      return as_glob(path) or as_parts(path)
    end,
    as_lua,
  }
end

---Adds to `chosen` the numbers that a pattern names. Where it matches some that are free by
---default, a pattern takes the others only if it ends with their names.
---@param params utility.declare.ProjectParam[]
---@param pattern string
---@param chosen table<utility.declare.ProjectParam, true>
local function choose(params, pattern, chosen)
  local found, has_usual = {}, false
  for _, matches in ipairs(readings(pattern)) do
    for _, param in ipairs(found[1] and {} or params) do
      local is_whole = param.member.name == pattern and param.path ~= param.own_path
      if is_whole or matches(param.path) or matches(param.own_path) then
        found[#found + 1], has_usual = param, has_usual or is_free_by_default(param)
      end
    end
  end
  local count = 0
  for _, param in ipairs(found) do
    local is_named = not has_usual or pattern:sub(-#param.key) == param.key
    if param.option.fit and (is_named or is_free_by_default(param)) then
      chosen[param], count = true, count + 1
    end
  end
  if found[1] and count == 0 then
    check.fail("free", "%s matches no number that a fit can change", text.quote(pattern))
  elseif count == 0 then
    local paths = {}
    for i, param in ipairs(params) do
      paths[i] = param.path
    end
    local hint = text.path_hint(pattern, paths)
    check.fail("free", "%s matches no parameter%s", text.quote(pattern), hint)
  end
end

---@param params utility.declare.ProjectParam[]
---@param patterns string[]? Nil for the default.
---@return utility.declare.ProjectParam[]
function param_patterns.among(params, patterns)
  local chosen, list = {}, {}
  for _, pattern in ipairs(patterns or {}) do
    choose(params, pattern, chosen)
  end
  for _, param in ipairs(params) do
    if chosen[param] or (not patterns and is_free_by_default(param)) then
      list[#list + 1] = param
    end
  end
  return list
end

return param_patterns
