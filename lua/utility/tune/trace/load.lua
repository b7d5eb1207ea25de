-- `tune.load`: what `u.load` gives, or the project that a trace describes.

local check = require "utility.declare.check"
local display = require "utility.tune.output.display"
local load_file = require "utility.files.load"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"
local traced = require "utility.tune.trace.project"
local tuning = require "utility.files.tuning"

local PLACE = "tune.load"

local check_options = check.options { tuning = check.name }

---Throws as `check.fail` does.
---@param reader utility.tune.Reader
---@param is_tuned boolean Whether a tuning file is about to be applied.
---@return { subject: utility.Subject, notes: string[] }
local function project_of(reader, is_tuned)
  reader:survey()
  if not next(reader.brains) then
    local message = "it holds no decision yet, and so no brain; let the game run for a tick"
    check.fail(text.printable(reader.path), message)
  end
  local surveyed, counts = { reader = reader, was_rewound = reader:was_rewound() }, nil
  function surveyed.count_decisions()
    counts = counts or reader:count_decisions()
    return counts
  end
  local members = traced.members { surveyed }
  local subject, notes, tuned =
    traced.subject(members), traced.notes(members), #traced.tuned_paths(members)
  if tuned > 0 and not is_tuned then
    local format = "the game had tuned %s, which this leaves out; add --tuning with the game's file"
    notes[#notes + 1] = format:format(display.count(tuned, "number"))
  end
  return { subject = subject, notes = notes }
end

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
  local found, message = check.try(trace.with, path, project_of, tuning_path ~= nil)
  if not found then
    return nil, message
  elseif not tuning_path then
    return found.subject, nil, found.notes
  end
  local tuned, changes = tuning.apply(found.subject, tuning_path)
  return tuned, not tuned and tostring(changes) or nil, found.notes
end
