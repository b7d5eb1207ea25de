-- One call of a subcommand: its arguments, and the services that all subcommands share.

local json = require "utility.files.json"
local load_subject = require "utility.tune.trace.load"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local tuning = require "utility.files.tuning"

---@class utility.tune.Call
---@field args table What argparse read; `json`, `tuning` and `brain_name` are common to all.
---@field private cached_style? utility.tune.Style
---@field private clear_progress? fun()
local Call = {}
Call.__index = Call

---@param args table
---@return utility.tune.Call
function Call.new(args)
  return setmetatable({ args = args }, Call)
end

---Ends the command with a message and status 2.
---@param format string
---@param ... any
function Call.fail(format, ...)
  error(format:format(...), 0)
end

---Passes a result on, or fails with its message: `call.need(io.open(path))`.
---@generic T
---@param result T?
---@param message? string
---@return T
function Call.need(result, message)
  if not result then
    error(message, 0)
  end
  return result
end

---Tells the user something on standard error, beside the result.
---@param message string
function Call:note(message)
  self:finish()
  io.stderr:write("utility: ", (message:gsub("[^\n]+", terminal.safe)), "\n")
end

---Loads BRAIN with `--tuning` applied.
---@param path? string In place of BRAIN.
---@return utility.Brain|utility.Project
function Call:project(path)
  local subject, message, notes =
    load_subject(path or self.args.brain, { tuning = self.args.tuning })
  for _, note in ipairs(Call.need(subject, message) and notes or {}) do
    self:note(note)
  end
  return subject
end

---The brain of BRAIN that `--brain` picks, or its only one.
---@return utility.Brain
function Call:brain()
  local place = self.args.brain
  return project.brain(project.of(place, self:project()), place, self.args.brain_name).value
end

---Writes all that differs from the source, so the file can take the place of the one in `--tuning`.
---@param path string
---@param subject utility.Brain|utility.Project With `--tuning` applied.
---@param params table<string, number> Further changes, by the subject's paths.
function Call:write_tuning(path, subject, params)
  local source, changes = tuning.untuned(subject, self.args.tuning), {}
  if self.args.tuning then
    local tuned, earlier = tuning.apply(source, self.args.tuning)
    changes = Call.need(tuned and earlier, earlier --[[@as string]]) --[[@as table]]
  end
  Call.need(tuning.write(path, source, tables.merged(changes, params)))
end

---Writes a file whole or not at all.
---@param path string
---@param content string
function Call.write(path, content)
  Call.need(require("utility.files.disk").write(path, content))
end

---@return utility.tune.Style
function Call:style()
  self.cached_style = self.cached_style or terminal.style()
  return self.cached_style
end

---Starts a progress line, which goes when anything is printed or the command ends.
---@param label string
---@return fun(done: number, total: number?, note: string?)
function Call:progress(label)
  self:finish()
  local update, clear = terminal.progress(label)
  self.clear_progress = clear
  return update
end

function Call:finish()
  if self.clear_progress then
    self.clear_progress()
  end
end

---Prints text to standard output, ending its last line.
---@param lines string
function Call:print(lines)
  self:finish()
  local ok, message = io.stdout:write(lines, lines:sub(-1) == "\n" and "" or "\n")
  if ok then
    ok, message = io.stdout:flush()
  end
  Call.need(ok, "cannot write the output: " .. tostring(message))
end

---Prints a result: as JSON under `--json`, else as `render(result, style)` gives it.
---@generic T
---@param result T
---@param render fun(result: T, style: utility.tune.Style): string
function Call:show(result, render)
  local as_json = self.args.json and json.encode(result, { indent = true })
  self:print(as_json or render(result, self:style()))
end

---Prints a picture as `show` does, or writes its SVG to the file that `-o` names.
---@param picture utility.tune.Plot|utility.tune.Map
---@param render fun(picture: any, style: utility.tune.Style): string
function Call:draw(picture, render)
  local path = self.args.output
  if path and path ~= "-" and not path:lower():find("%.svg$") then
    Call.fail("the picture is SVG, so %s must end in .svg; - is standard output", path)
  elseif path == "-" then
    return self:print(picture:svg())
  elseif path then
    Call.write(path, picture:svg())
  end
  if self.args.json or not path then
    self:show(picture, render)
  end
end

return Call
