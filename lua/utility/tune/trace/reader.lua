-- Reads a trace as a stream, in constant memory. The file may still be growing: `next` stops before
-- a line that has no end yet, and goes on from there when it is called again.
--
--   local reader = assert(trace.open(path))
--   for record in reader.next, reader do ... reader.brains[record.brain] ... end
--
-- A damaged line is thrown as by `check.fail`; the next call goes on after it.

local Rewinds = require "utility.tune.trace.rewinds"
local check = require "utility.declare.check"
local decode_json = require "utility.tune.base.decode_json"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local json = require "utility.files.json"
local shapes = require "utility.tune.trace.shapes"
local text = require "utility.text"

local trace = {}

local VERSION = 1
local CHUNK, FIRST_CHUNK = 32 * 1024, 4096
local LONGEST_LINE = 64 * 1024 * 1024
local NOTES =
  { forced = true, removed = true, paused = true, resumed = true, rewound = true, returned = true }

---@param line string
---@return any
local function decode(line)
  return decode_json(line, json.null)
end

-- lua-cjson is about ten times as fast as dkjson, which stands in where it is not installed.
local has_cjson, cjson = pcall(require, "cjson")
if has_cjson then
  local own = cjson.new()
  own.decode_invalid_numbers(false)
  decode = own.decode
end

---@class utility.tune.Reader
---@field path string
---@field every integer An agent has at most one decision in so many ticks.
---@field candidates? integer So many of each action's were kept, if not all.
---@field brains table<integer, utility.trace.Brain> Those met so far.
---@field adverts table<integer, utility.trace.Advert>
---@field booleans table<table, table<string, boolean>> By definition and input: whether it is only ever one.
---@field met { brain: integer, advert: integer, boolean: integer } Each rises with such a line.
---@field line_of table<table, integer> The number of each definition's line.
---@field start integer The offset of the line after the header.
---@field offset integer Of the next line.
---@field line integer The number of the line last read, unless `seek` was not told.
---@field undone integer How many decisions `records_before` has left out.
---@field pause? fun() Called before each read of the file, so that a coroutine can give way.
---@field private rewinds utility.tune.Rewinds Once it has been surveyed.
---@field private file file*
---@field private buffer string
---@field private at integer Where `offset` is in the buffer.
---@field private last string The line last read.
---@field private defined table<string, string> The line of each definition.
---@field package taken_in table<integer, true> Where those lines end. A large one is dear to decode again.
local Reader = {}
Reader.__index = Reader

---@param format string
---@param ... any
function Reader:fail(format, ...)
  check.fail(("%s: line %d"):format(text.printable(self.path), self.line), format, ...)
end

---Adds to the buffer until it holds a line's end.
---@private
---@return integer? stop
function Reader:fill()
  if self.pause then
    self.pause()
  end
  local parts = { self.buffer:sub(self.at) }
  local size = #parts[1]
  local stop
  self.file:seek("set", self.offset + size)
  repeat
    local part, reason = self.file:read(self.buffer == "" and size == 0 and FIRST_CHUNK or CHUNK)
    if reason then
      check.fail(text.printable(self.path), "%s", reason)
    elseif size > LONGEST_LINE then
      check.fail(text.printable(self.path), "line %d is longer than 64 MB", self.line + 1)
    end
    stop = part and part:find("\n", 1, true)
    stop = stop and size + stop
    parts[#parts + 1], size = part, size + #(part or "")
  until stop or not part
  self.buffer, self.at = table.concat(parts), 1
  return stop
end

---@private
---@return string?
function Reader:next_line()
  local stop = self.buffer:find("\n", self.at, true) or self:fill()
  if not stop then
    return nil
  end
  local line = self.buffer:sub(self.at, stop - 1)
  self.offset, self.at, self.line, self.last =
    self.offset + #line + 1, stop + 1, self.line + 1, line
  return line
end

---@private
---@param line string
---@param record table
function Reader:define(line, record)
  local problem = shapes.definition(record, self.brains)
  if problem then
    self:fail("the %s is damaged: %s", record.type, problem)
  end
  local key = ("%s %d"):format(record.type, record[record.type])
  if self.defined[key] and self.defined[key] ~= line then
    self:fail("%s is defined twice; replay each recording from a file of its own", key)
  elseif not self.defined[key] then
    self.defined[key], self[record.type .. "s"][record[record.type]] = line, record
    self.line_of[record], self.taken_in[self.offset] = self.line, true
    self.met[record.type] = self.met[record.type] + 1
  end
end

---@private
---@param record table
function Reader:note_boolean(record)
  local owner = self.brains[record.brain] or self.adverts[record.advert]
  if not owner or type(record.input) ~= "string" or type(record.only) ~= "boolean" then
    self:fail("the boolean is damaged: it needs an earlier brain or advert, an input and only")
  end
  local said = self.booleans[owner] or {}
  self.booleans[owner], said[record.input] = said, record.only and said[record.input] ~= false
  self.met.boolean = self.met.boolean + 1
end

---Takes in a definition, and returns any other record that a reader should see.
---@private
---@param line string
---@return utility.trace.Record?
function Reader:parse(line)
  if self.taken_in[self.offset] then
    return nil
  end
  local ok, record = pcall(decode, line)
  if not ok or type(record) ~= "table" then
    if line:find("[^ \t\r]") then
      self:fail("it is not a JSON object, but %s", text.quote(line))
    end
    return nil
  end
  local kind = record.type
  if kind == "brain" or kind == "advert" then
    self:define(line, record)
  elseif kind == "boolean" then
    self:note_boolean(record)
  elseif (kind == nil and not record.format) or NOTES[kind] then
    local problem = shapes.record(record, self.brains, self.adverts)
    if problem then
      self:fail("the record is damaged: %s", problem)
    end
    return record
  end
  return nil
end

---The next decision or note, even one that a rewind undoes; nil when no whole line is left for now.
---@return utility.trace.Record? record
---@return integer? offset Of its line, for `seek` and `record_at`.
function Reader:next()
  while true do
    local offset, line = self.offset, self:next_line()
    local record = line and self:parse(line)
    if record or not line then
      return record, offset
    end
  end
end

---Like `next`, for a loop over the decisions and the notes about agents that no rewind undid. It
---leaves out what a running game has added since `survey`.
---@param size integer
---@return fun(): utility.trace.Record?, integer?
function Reader:records_before(size)
  local is_undone = self.rewinds:test(size)
  return function()
    for record, offset in self.next, self do
      if offset >= size then
        break
      elseif is_undone(record, offset) then
        self.undone = self.undone + (record.type and 0 or 1)
      elseif record.type ~= "rewound" and record.type ~= "returned" then
        return record, offset
      end
    end
    return nil
  end
end

---Goes on from the start of a line. Definitions that it skips need `survey`.
---@param offset integer
---@param line? integer The number of the line before it.
function Reader:seek(offset, line)
  self.offset, self.line, self.buffer, self.at, self.last = offset, line or 0, "", 1, ""
end

---Calls a function that moves about, and then returns to where the reader was.
---@private
---@param move_about function
---@return any
function Reader:keeping_place(move_about)
  local offset, line, last = self.offset, self.line, self.last
  local ok, result = pcall(move_about)
  self:seek(offset, line)
  self.last = last
  if not ok then
    error(result, 0)
  end
  return result
end

---The record at an offset that `next` gave, without losing the place.
---@param offset integer
---@return utility.trace.Record?
---@return integer after Where its line ends.
function Reader:record_at(offset)
  local after
  local record = self:keeping_place(function()
    self:seek(offset)
    local found = self:next()
    after = self.offset
    return found
  end)
  return record, after
end

---Takes in all the definitions and rewinds ahead, without decoding decisions or losing the place.
---@return integer offset After the last whole line.
---@return boolean is_cut_short Whether part of another follows.
function Reader:survey()
  local is_cut_short
  self.rewinds, self.undone = Rewinds.new(), 0
  local size = self:keeping_place(function()
    for line in self.next_line, self do
      local record = line:find('type"', 1, true) and self:parse(line)
      if record then
        self.rewinds:note(record, self.offset)
      end
    end
    is_cut_short = self.buffer:find("[^ \t\r]", self.at) ~= nil
    return self.offset
  end)
  return size, is_cut_short
end

---Counts the decisions that no rewind undid, without decoding them or losing the place. It follows
---a `survey`.
---@return table<integer, integer> counts By recorded brain.
function Reader:count_decisions()
  local is_undone = self.rewinds:test(math.huge)
  local function stands(line)
    local _, t = pcall(decode, line:match('^{"t":([^,]*)'))
    local call = tonumber(line:match(',"call":(%d+)') or "")
    return type(t) ~= "number" or not is_undone({ t = t, call = call }, self.offset)
  end
  return self:keeping_place(function()
    local counts, all_stand = {}, not self:was_rewound()
    self:seek(self.start)
    for line in self.next_line, self do
      local brain = line:find('^{"t":') and tonumber(line:match(',"brain":(%d+)') or "")
      if brain and (all_stand or stands(line)) then
        counts[brain] = (counts[brain] or 0) + 1
      end
    end
    return counts
  end)
end

---Whether `survey` found any rewind.
---@return boolean
function Reader:was_rewound()
  return self.rewinds:has_any()
end

---Call it before reading on in a file that a game may have begun again.
---@return boolean is_same False if the file is gone or is another recording: open that anew.
function Reader:refresh()
  local file, wanted = io.open(self.path, "rb"), self.last .. "\n"
  if not file then
    return false
  elseif not file:seek("set", self.offset - #wanted) or file:read(#wanted) ~= wanted then
    file:close()
    return false
  end
  self.file:close()
  self.file, self.buffer, self.at = file, "", 1
  return true
end

function Reader:close()
  self.file:close()
end

---@package
---@return utility.tune.Reader
function Reader:read_header()
  local line, place = self:next_line(), text.printable(self.path)
  local ok, header = pcall(decode, ((line or ""):gsub("^" .. encoding.BOM, "")))
  if not ok or type(header) ~= "table" or header.format ~= "utility trace" then
    local _, reason = encoding.decode((line or self.buffer):sub(1, 8))
    local is_empty = not line and self.buffer == ""
    check.fail(
      place,
      "%s",
      is_empty and "it is empty" or reason or "it is not a trace from world:record"
    )
  elseif header.version ~= VERSION then
    local format = "it is a trace of version %s, and this release reads %d; upgrade utility"
    check.fail(place, format, text.quote(header.version), VERSION)
  end
  self.start, self.every = self.offset, shapes.is_place(header.every) and header.every or 1
  self.candidates = shapes.is_place(header.candidates) and header.candidates or nil
  return self
end

---A pipe cannot be read twice, so it is copied to a file that has no name.
---@param pipe file*
---@return file*? file
---@return string? reason
local function spool(pipe)
  local file, reason = io.tmpfile()
  while file and not reason do
    local part = pipe:read(CHUNK)
    if not part then
      break
    end
    reason = select(2, file:write(part))
  end
  pipe:close()
  return not reason and file or nil, reason
end

---@param path string
---@return utility.tune.Reader? reader
---@return string? message
---@return boolean? is_missing
function trace.open(path)
  local file, message, is_missing = disk.open(path, "rb")
  if file and not file:seek("cur") then
    file, message = spool(file)
    message = message and disk.failure("read", path, message)
  end
  if not file then
    return nil, message, is_missing
  end
  local self =
    setmetatable({ path = path, file = file, brains = {}, adverts = {}, defined = {} }, Reader)
  self.booleans, self.line_of, self.taken_in = {}, {}, {}
  self.met = { brain = 0, advert = 0, boolean = 0 }
  self:seek(0)
  local reader, problem = check.try(self.read_header, self)
  if not reader then
    file:close()
  end
  return reader, problem
end

---Whether a file starts as a trace does. A pipe cannot be looked into, and does not.
---@param path string
---@return boolean
function trace.resembles(path)
  local file = disk.open(path, "rb")
  local start = file and file:seek("cur") and file:read(FIRST_CHUNK) or ""
  if file then
    file:close()
  end
  return encoding.without_utf16(start):find('^[^%w{]*{[^\n]*"utility trace"') ~= nil
end

---A reader's brains or adverts, by rising number.
---@generic T
---@param by_number table<integer, T>
---@return T[]
function trace.in_order(by_number)
  local numbers, list = {}, {}
  for number in pairs(by_number) do
    numbers[#numbers + 1] = number
  end
  table.sort(numbers)
  for i, number in ipairs(numbers) do
    list[i] = by_number[number]
  end
  return list
end

---Opens a trace, gives it to a function, and closes it. A wrong file is thrown, as by `check.fail`.
---@generic T
---@param path string
---@param use fun(reader: utility.tune.Reader, ...: any): T
---@param ... any
---@return T
function trace.with(path, use, ...)
  local reader, message = trace.open(path)
  if not reader then
    local place, reason = tostring(message):match("^(.-): (.*)$")
    check.fail(place, "%s", reason)
  end
  ---@cast reader -nil
  local ok, result = pcall(use, reader, ...)
  reader:close()
  if not ok then
    error(result, 0)
  end
  return result
end

return trace
