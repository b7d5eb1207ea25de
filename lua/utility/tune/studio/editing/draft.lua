-- Keeps the unsaved edits in a file, so that they outlive the studio however it ends. A project has
-- numbered drafts, and a studio holds a lock on its own until it ends.

local Edits = require "utility.tune.studio.editing.edits"
local TuningFile = require "utility.tune.studio.editing.tuning_file"
local attempt = require "utility.tune.studio.attempt"
local decode_json = require "utility.tune.base.decode_json"
local disk = require "utility.files.disk"
local http = require "utility.http"
local json = require "utility.files.json"
local numerics = require "utility.tune.base.numerics"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Draft
---@field private edits utility.studio.Edits
---@field private tuning utility.studio.TuningFile
---@field private tuning_path? string In full.
---@field private folder? string
---@field private name string Of the project's drafts.
---@field private first_lock integer
---@field private path? string Of the one that this studio holds.
---@field private kept? { revision: integer, saved: table } What that is up to date with.
---@field private next_write number
---@field private problem? string
---@field private restored? boolean
---@field private others string[] What to say of the drafts that it did not restore.
local Draft = {}
Draft.__index = Draft

local VERSION = 1
local HASH_PRIME = 35184372088777
local MOST_DRAFTS = 32 -- Of one project.
local WRITE_EVERY = 0.1 -- Seconds, during a drag.
local MOST_OF_THE_TIME = 0.1 -- That writing a large draft may take.
local LONGEST_PAUSE = 1 -- Also after a failure.

---@return string?
local function folder_of_drafts()
  for _, place in ipairs {
    { "XDG_STATE_HOME", "" },
    { "LOCALAPPDATA", "" },
    { "HOME", "/.local/state" },
  } do
    if (os.getenv(place[1]) or "") ~= "" then
      return os.getenv(place[1]) .. place[2] .. "/utility/drafts"
    end
  end
  return nil
end

---The same for every way to name a file, which need not exist.
---@param path string
---@return string
local function in_full(path)
  local folder, name = path:match("^(.-)([^/\\]*)$")
  return http.real_path(path) or (http.real_path(folder .. ".") or folder) .. "/" .. name
end

---@param data any
---@param convert fun(source: string): string
---@return any data With every string in it converted.
local function with_strings(data, convert)
  if type(data) ~= "table" then
    return type(data) == "string" and convert(data) or data
  end
  local copy = {}
  for key, item in pairs(data) do
    copy[with_strings(key, convert)] = with_strings(item, convert)
  end
  return copy
end

---Names need not be UTF-8, as JSON must be.
---@param data any
---@return string
local function encode(data)
  return json.encode(with_strings(data, function(source)
    return text.percent_escaped(source, "[%%\128-\255]")
  end))
end

local encoded_anchors = setmetatable({}, { __mode = "k" })

---@private
---@return string
function Draft:text()
  local edits, tuning, anchors = self.edits, self.tuning, {}
  for _, key in ipairs(text.sorted_keys(tables.merged(tuning.meant, edits.changes))) do
    local anchor = edits:anchor(key)
    if anchor then
      encoded_anchors[anchor] = encoded_anchors[anchor] or encode(key) .. ":" .. encode(anchor)
      anchors[#anchors + 1] = encoded_anchors[anchor]
    end
  end
  local head = encode {
    version = VERSION,
    changes = edits.changes,
    last_gone = edits.last_gone,
    tuning = self.tuning_path,
    bytes = tuning.saved.bytes,
    meant = tuning.meant,
    met = tuning.met,
    overrules = tuning.overrules,
  }
  return ('%s,\n"anchors":{%s}}\n'):format(head:sub(1, -2), table.concat(anchors, ",\n"))
end

---@private
---@param number integer
---@return string
function Draft:path_of(number)
  return ("%s/%s-%d.json"):format(self.folder, self.name, number)
end

---@private
---@param number integer
---@return boolean? is_mine False if another studio holds it.
---@return string? reason
function Draft:lock(number)
  return http.lock(self.folder .. "/locks", self.first_lock + number)
end

---@param content string
---@return any
local function decode(content)
  return with_strings(decode_json(content), text.percent_unescaped)
end

---Raises if the draft is damaged, and may then have taken a part of it.
---@param draft table
---@param edits utility.studio.Edits
---@param tuning utility.studio.TuningFile
---@return true
local function take(draft, edits, tuning)
  for _, name in ipairs { "changes", "meant" } do
    for key, number in pairs(draft[name]) do
      assert(type(key) == "string" and type(number) == "number")
    end
  end
  assert(type(draft.bytes) == "string" and type(draft.met) == "table")
  local carry = edits:restore(draft.changes, draft.anchors, draft.last_gone)
  tuning.saved = { bytes = draft.bytes, changes = {}, marks = {} }
  tuning.meant, tuning.met, tuning.overrules = draft.meant, draft.met, draft.overrules
  edits.past = { tables.copy(carry(draft.meant)) }
  tuning:follow(carry)
  edits.past = tuning:has_own_edits() and edits.past or {}
  return true
end

---Tries it on edits that are thrown away.
---@private
---@param content string
---@return boolean?
function Draft:can_take(content)
  local trial = Edits.new(self.edits.source)
  return (attempt(take, decode(content), trial, TuningFile.new(self.tuning.path, trial)))
end

---Restores that draft if it can. One made without a tuning file suits any.
---@private
---@param number integer
---@param content string
---@return string? reason Why not.
function Draft:restore(number, content)
  local draft = decode(content)
  local damaged = "This release cannot read the draft of unsaved edits in " .. self:path_of(number)
  if type(draft) ~= "table" or draft.version ~= VERSION or type(draft.tuning or "") ~= "string" then
    return damaged
  elseif draft.tuning and draft.tuning ~= self.tuning_path then
    return "Edits that were not saved wait for a studio with --tuning " .. draft.tuning
  elseif self.restored then
    return "A second studio left unsaved edits too. The next that you start beside this gets them"
  elseif self:lock(number) == false then
    return "Another studio that is running has unsaved edits of its own"
  elseif not self:can_take(content) then
    return damaged
  end
  take(draft, self.edits, self.tuning)
  self.restored = self.tuning:has_own_edits()
  if self.restored then
    self.path = self:path_of(number)
  else
    os.remove(self:path_of(number))
  end
  return nil
end

---Restores the project's draft, if it has one that no running studio holds.
---@param project_path string
---@param edits utility.studio.Edits
---@param tuning utility.studio.TuningFile
---@return utility.studio.Draft
function Draft.open(project_path, edits, tuning)
  local self = { edits = edits, tuning = tuning, folder = folder_of_drafts(), others = {} }
  local whole = in_full(project_path)
  local stem, sum =
    whole:match("[^/\\]*$"):gsub("[^A-Za-z0-9._-]", "_"):sub(1, 40),
    numerics.hash(whole, HASH_PRIME)
  self.name, self.first_lock = ("%s-%.0f"):format(stem, sum), sum % 2 ^ 25 * MOST_DRAFTS
  self.tuning_path, self.next_write = tuning.path and in_full(tuning.path), 0
  setmetatable(self, Draft)
  for number = 1, self.folder and MOST_DRAFTS or 0 do
    local content = disk.read(self:path_of(number))
    self.others[#self.others + 1] = content and self:restore(number, content)
  end
  return self
end

---Finds a draft that is not in use.
---@private
---@return string? path
---@return string? problem
function Draft:claim()
  for number = 1, MOST_DRAFTS do
    local is_mine, reason
    if not disk.read(self:path_of(number)) then
      is_mine, reason = self:lock(number)
    end
    if is_mine then
      return self:path_of(number)
    elseif reason then
      return nil, disk.failure("write in", self.folder, reason)
    end
  end
  return nil, ("%s has %d drafts of this project; remove some"):format(self.folder, MOST_DRAFTS)
end

---@private
---@return string? problem
function Draft:write()
  if not self.tuning:has_own_edits() then
    self.restored = nil
    if self.path then
      os.remove(self.path)
    end
    return nil
  elseif not self.folder then
    return "there is no folder for drafts; set HOME or XDG_STATE_HOME"
  end
  for after in (self.folder .. "/"):gmatch(".()%f[/\\]") do
    http.make_folder(self.folder:sub(1, after - 1))
  end
  local problem
  if not self.path then
    self.path, problem = self:claim()
  end
  return problem or select(2, disk.write_new(self.path, self:text()))
end

---Brings the file up to date, unless it has only just been written.
---@param now number Seconds.
function Draft:keep(now)
  local kept, revision, saved = self.kept, self.edits.revision, self.tuning.saved
  if
    now >= self.next_write and not (kept and kept.revision == revision and kept.saved == saved)
  then
    local started = http.clock()
    local problem, failure = attempt(self.write, self)
    self.problem = problem or failure
    self.kept = not self.problem and { revision = revision, saved = saved } or nil
    local pause = math.max(WRITE_EVERY, (http.clock() - started) / MOST_OF_THE_TIME)
    self.next_write = now + math.min(self.problem and math.huge or pause, LONGEST_PAUSE)
  end
end

---The designer has read what there was to say at the start.
function Draft:dismiss()
  self.restored, self.others = nil, {}
end

---@return { problem: string?, restored: boolean?, others: string[] }
function Draft:status()
  return { problem = self.problem, restored = self.restored, others = self.others }
end

return Draft
