-- One call of a subcommand: its arguments, and the services that all subcommands share.

local disk = require "utility.files.disk"
local json = require "utility.files.json"
local load_subject = require "utility.tune.trace.load"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"
local tuning = require "utility.files.tuning"
local unset_globals = require "utility.tune.cli.unset_globals"

local MOST_LISTED = 20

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

---A flag's number. Anything else stays text, for the tool to refuse by name.
---@param word string?
---@return any
function Call.number(word)
  return word and (text.parse_number(word) or word)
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

---Says which lines of `--tuning` are passed over, since their prefixes may be slips.
---@private
---@param others string[]
function Call:note_others(others)
  local names = {}
  for _, path in ipairs(others) do
    names[path:match("^[^/]*")] = true
  end
  if others[1] then
    local format = "%s: no brain or advert here is named %s, so those lines are not used"
    self:note(format:format(self.args.tuning, text.choices(text.sorted_keys(names))))
  end
end

---Runs what loads the designer's files, and tells of its notes and of the globals that they missed.
---@generic T
---@param load_files fun(): T?, string?, string[]? The result or a message, and notes.
---@return T
function Call:load(load_files)
  local result, message, notes
  local warning = unset_globals(function()
    result, message, notes = load_files()
  end)
  if warning and not (message or ""):find("give the tools a trace", 1, true) then
    self:note(warning)
  end
  for _, note in ipairs(Call.need(result, message) and notes or {}) do
    self:note(note)
  end
  return result
end

---Loads BRAIN with `--tuning` applied.
---@return utility.Subject
function Call:project()
  local subject = self:load(function()
    return load_subject(self.args.brain, { tuning = self.args.tuning })
  end) --[[@as utility.Subject]]
  if self.args.tuning then
    self:note_others(self:read_tuning(subject).others)
  end
  return subject
end

---The brain of BRAIN that `--brain` picks, or its only one.
---@return utility.Brain
function Call:brain()
  local place = self.args.brain
  return project.brain(project.of(place, self:project()), place, self.args.brain_name).value
end

---What `--tuning` does to the subject's source.
---@private
---@param subject utility.Subject With it applied.
---@return utility.files.Tuned
function Call:read_tuning(subject)
  local file = self.args.tuning
  return Call.need(tuning.parse(tuning.untuned(subject, file), file, Call.need(disk.read(file))))
end

---Refuses to put a tuning file in the place of anything else. Call it before any long work.
---@param path? string
function Call:check_tuning_output(path)
  if path and path ~= self.args.tuning then
    Call.need(tuning.old_text(path))
  end
end

---@param lost string[]
---@return string
local function list_lost(lost)
  local more = #lost > MOST_LISTED and ("\n  and %d more"):format(#lost - MOST_LISTED) or ""
  return "\n  " .. table.concat(tables.slice(lost, 1, MOST_LISTED), "\n  ") .. more
end

---Writes all that differs from the source, so the file can take the place of the one in `--tuning`.
---If it replaces another file, that one's lines stay as comments.
---@param path string
---@param subject utility.Subject With `--tuning` applied.
---@param params table<string, number> Further changes, by the subject's paths.
function Call:write_tuning(path, subject, params)
  local file = self.args.tuning
  local source = tuning.untuned(subject, file)
  local base = file and Call.need(tuning.old_text(file, source)) or ""
  local changes = tables.merged(file and self:read_tuning(subject).changes or {}, params)
  local was_read = file and tuning.old_text(path, source) == base
  local lost = Call.need(tuning.write(path, source, changes, not was_read and base or nil))
  if lost[1] then
    local format = "%s was replaced without being read. These lines are now comments, and "
      .. "no longer apply:%s\nTo build on a file's numbers, add --tuning %s"
    self:note(format:format(path, list_lost(lost), path))
  end
end

---What a write would replace: "" if nothing.
---@param path string
---@return string
function Call.old_content(path)
  return Call.need(disk.read_old(path))
end

---Writes a file whole or not at all.
---@param path string
---@param content string
function Call.write(path, content)
  Call.need(disk.write(path, content))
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
