-- A tuning file as the studio reads and writes it. A game refuses a file with a line that the source
-- has no place for, so such a line is kept as a marked comment, which the studio alone reads.

local encoding = require "utility.files.encoding"
local project = require "utility.declare.project"
local rewrite = require "utility.files.tuning.rewrite"
local settings = require "utility.files.tuning.settings"
local text = require "utility.text"
local tuning = require "utility.files.tuning"
local tuning_line = require "utility.files.tuning.line"

local tuning_text = {}

---What starts the line of a change in each state.
local MARKS = {
  applied = "",
  waiting = "",
  aside = "# set aside: ",
  gone = "# set aside, as its curve is gone: ",
}
local BY_FOLDED = {
  [encoding.fold(MARKS.aside)] = MARKS.aside,
  [encoding.fold(MARKS.gone)] = MARKS.gone,
}

---@class utility.studio.TuningReading
---@field bytes string
---@field changes utility.studio.Changes
---@field marks table<string, string> Of the line of each change.
---@field refusal? string Why a game with this source would not take the file.

---@class utility.studio.TuningLine
---@field mark string
---@field body string The rest.
---@field setting? utility.files.Setting
---@field paths? string[] Of the project, that the setting fits.

---@param places utility.studio.Places
---@param decoded string
---@return utility.studio.TuningLine[]
local function lines_of(places, decoded)
  local lines, typed = {}, {}
  for i, line in ipairs(tuning_line.all(decoded)) do
    local start, body = line:match("^([^:]*:) ?(.*)$")
    local mark = start and BY_FOLDED[encoding.fold(start)]
    lines[i] = { mark = mark or "", body = mark and body or line }
    lines[i].setting = rewrite.setting_of(lines[i].body)
    typed[i] = lines[i].setting and lines[i].setting.path or ""
  end
  for i, paths in ipairs(places:resolve(typed)) do
    lines[i].paths = paths
  end
  return lines
end

---Throws as `check.fail` does if the file is at fault, whatever the source.
---@param edits utility.studio.Edits
---@param name string
---@param bytes string
---@param known utility.studio.Changes Those of them that are gone keep their keys.
---@return utility.studio.TuningReading
function tuning_text.read(edits, name, bytes, known)
  local source, changes, marks, refusal = edits.source, {}, {}, nil
  local members = project.members(source)
  local assigned, unmatched = settings.assign(settings.read(name, bytes), members)
  local function put(path, number, mark)
    local is_gone = mark == MARKS.gone or (changes[path] or number) ~= number
    local key = is_gone and edits:gone_key(path, number, known) or path
    changes[key], marks[key] = number, marks[key] or mark
  end
  for _, member in ipairs(members) do
    for path, number in pairs(assigned[member].changes) do
      put(project.path(source, member, path), number, "")
    end
  end
  for _, entry in ipairs(unmatched) do
    put(entry.setting.path, entry.setting.number.value, "")
    if not refusal and not edits.places:is_for_others(entry.setting.path) then
      refusal = ("%s: the source has no %s"):format(entry.place, text.quote(entry.setting.path))
    end
  end
  for _, line in ipairs(lines_of(edits.places, encoding.decode(bytes) or "")) do
    if line.mark ~= "" and line.setting then
      local fits = line.mark == MARKS.aside and line.paths[1]
      for _, path in ipairs(fits and line.paths or { line.setting.path }) do
        put(path, line.setting.number.value, line.mark)
      end
    end
  end
  refusal = refusal or select(2, tuning.parse(source.given, name, bytes))
  return { bytes = bytes, changes = changes, marks = marks, refusal = refusal }
end

---Whether a file has a change as Save would write it.
---@param reading utility.studio.TuningReading
---@param edits utility.studio.Edits
---@param key string
---@return boolean
function tuning_text.has(reading, edits, key)
  return reading.changes[key] == edits.changes[key]
    and reading.marks[key] == MARKS[edits:state(key)]
end

---@param path string
---@param number number
---@return string
local function written(path, number)
  return tuning_line.quote(path) .. " = " .. text.number(number)
end

---Brings up to date the lines of changes that are not applied. `tuning.format` does the others.
---@param edits utility.studio.Edits
---@param old string Decoded.
---@param keeps_all? boolean A line that is not wanted becomes a plain comment, even without a remark.
---@return string
function tuning_text.amend(edits, old, keeps_all)
  old = old == "" and tuning.format(edits.source.given, {}) or old
  local lines, wanted, marks = {}, {}, {}
  for _, key in ipairs(text.sorted_keys(edits.changes)) do
    if not edits.applied[key] then
      wanted[#wanted + 1] = written(edits.path_of(key), edits.changes[key])
      marks[wanted[#wanted]] = MARKS[edits:state(key)]
    end
  end
  for _, line in ipairs(lines_of(edits.places, old)) do
    local setting, mark = line.setting, line.mark ---@type utility.files.Setting?, string?
    if setting and (mark ~= "" or not line.paths[1]) then
      local meaning = written(setting.path, setting.number.value)
      local is_back = mark == MARKS.aside and not line.paths[2] and edits.applied[line.paths[1]]
      local is_kept = keeps_all or setting.after:find("[^ \t,;]")
      mark, marks[meaning] = marks[meaning] or is_back and "" or is_kept and "# " or nil, nil
    end
    lines[#lines + 1] = mark and mark .. line.body
  end
  for _, meaning in ipairs(wanted) do
    lines[#lines + 1], marks[meaning] = marks[meaning] and marks[meaning] .. meaning, nil
  end
  return rewrite.joined(lines, old)
end

return tuning_text
