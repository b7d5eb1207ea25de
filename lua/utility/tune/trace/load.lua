-- `tune.load`: what `u.load` gives, or the project that a trace describes.

local check = require "utility.declare.check"
local load_file = require "utility.files.load"
local project_of = require "utility.tune.trace.project"
local trace = require "utility.tune.trace.reader"
local tuning = require "utility.files.tuning"

local PLACE = "tune.load"

local check_options = check.options { tuning = check.name }

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param path string
---@param options? utility.LoadOptions Of a trace, only `tuning`.
---@return utility.Subject|nil loaded
---@return string? message
---@return string[]? notes What its user should know of a trace.
return function(path, options)
  if not trace.resembles(check.name(PLACE, "the path", path)) then
    return load_file(path, options)
  end
  local tuning_path = check_options(PLACE, options).tuning
  local traced, message = check.try(trace.with, path, project_of, tuning_path ~= nil)
  if not traced then
    return nil, message
  elseif not tuning_path then
    return traced.subject, nil, traced.notes
  end
  local tuned, changes = tuning.apply(traced.subject, tuning_path)
  return tuned, not tuned and tostring(changes) or nil, traced.notes
end
