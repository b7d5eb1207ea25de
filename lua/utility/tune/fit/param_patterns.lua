-- Which of a project's numbers a fit may change: the usual ones, or those that patterns name. As in
-- a tuning file, a path without a brain's name stands for that of every brain.

local check = require "utility.declare.check"
local groups = require "utility.plan.groups"
local missing_path = require "utility.declare.missing_path"
local options = require "utility.plan.options"
local projects = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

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

---An inherited option is no parameter of the action, though a tuning file can make it one.
---@param plan utility.Plan
---@param path string
---@return string? path That of the group's option, if this is the path of one that an action inherits.
local function inherited_from(plan, path)
  local found
  for _, action in ipairs(plan.actions) do
    for _, row in ipairs(action.own and options.group or {}) do
      local key = row.of_group == "inherited" and row.rule and row.name
      local is_named = key and action.own[key] == nil and path == action.name .. "." .. key
      for _, group in ipairs(is_named and groups.around(plan, action) or {}) do
        found = group[key] ~= nil and group.name .. "." .. key or found
      end
    end
  end
  return found
end

---Why a pattern that is not misspelt matches nothing.
---@param project utility.declare.Project
---@param params utility.declare.ProjectParam[]
---@param pattern string
---@return string?
local function why_missing(project, params, pattern)
  for _, member in ipairs(projects.members(project)) do
    local function find(path)
      for _, param in ipairs(params) do
        if param.member == member and param.own_path == path then
          return param.path
        end
      end
      return nil
    end
    local plan, prefix = value.spec(member.value).plan, member.name and member.name .. "/"
    local has_prefix = prefix and pattern:sub(1, #prefix) == prefix
    local path = has_prefix and projects.own_path(member, pattern:sub(#prefix + 1)) or pattern
    local source = inherited_from(plan, path)
    local reason = missing_path(plan, source or path, find)
    if source and find(source) then
      return "its group has it, as " .. text.quote(find(source))
    elseif reason then
      return reason
    end
  end
  return nil
end

---Adds to `chosen` the numbers that a pattern names. Where it matches some that are free by
---default, a pattern takes the others only if it ends with their names.
---@param project utility.declare.Project
---@param params utility.declare.ProjectParam[]
---@param pattern string
---@param chosen table<utility.declare.ProjectParam, true>
local function choose(project, params, pattern, chosen)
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
    local reason = why_missing(project, params, pattern)
    local hint = reason and "; " .. reason or text.path_hint(pattern, tables.column(params, "path"))
    check.fail("free", "%s matches no parameter%s", text.quote(pattern), hint)
  end
end

---@param project utility.declare.Project
---@param patterns string[]? Nil for the default.
---@return utility.declare.ProjectParam[]
function param_patterns.among(project, patterns)
  local params, chosen, list = projects.list_params(project), {}, {}
  for _, pattern in ipairs(patterns or {}) do
    choose(project, params, pattern, chosen)
  end
  for _, param in ipairs(params) do
    if chosen[param] or (not patterns and is_free_by_default(param)) then
      list[#list + 1] = param
    end
  end
  return list
end

return param_patterns
