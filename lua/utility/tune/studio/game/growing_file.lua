-- Tells a file that has only grown from one that was begun again. A deterministic game may write the
-- same bytes each time, and may pass its old length between two looks.

local disk = require "utility.files.disk"

-- In a build without the server, only the size and the bytes can tell.
local has_server, http = pcall(require, "utility.http")
local file_stamp = has_server and http.file_stamp or function(_) end

---@class utility.studio.GrowingFile
---@field size integer When last looked at; 0 if it is missing.
---@field problem? string Why it cannot be opened, unless it is missing.
---@field private path string
---@field private samples { offset: integer, bytes: string }[] By rising offset.
---@field private number? string The system's for the file.
---@field private written? string When it reached that size.
---@field private is_touched boolean It has been written since, and has not grown.
local GrowingFile = {}
GrowingFile.__index = GrowingFile

local HEAD, SAMPLE = 256 * 1024, 1024 -- Bytes. Most definitions are in the head.

---@param path string
---@return utility.studio.GrowingFile
function GrowingFile.new(path)
  return setmetatable({ path = path, size = 0, samples = {}, is_touched = false }, GrowingFile)
end

---@param file file*
---@param offset integer
---@param count integer
---@return { offset: integer, bytes: string }
local function sample(file, offset, count)
  return { offset = offset, bytes = file:seek("set", offset) and file:read(count) or "" }
end

---The head, some bytes at each doubling of that, and the end.
---@param file file*
---@param size integer
---@return { offset: integer, bytes: string }[]
local function samples_of(file, size)
  local samples, offset = { sample(file, 0, math.min(size, HEAD)) }, HEAD
  while offset < size do
    samples[#samples + 1] = sample(file, math.min(2 * offset, size) - SAMPLE, SAMPLE)
    offset = 2 * offset
  end
  return samples
end

---@private
---@param file file*
---@return boolean
function GrowingFile:has_other_bytes(file)
  for _, old in ipairs(self.samples) do
    if sample(file, old.offset, #old.bytes).bytes ~= old.bytes then
      return true
    end
  end
  return false
end

---@return boolean is_new Whether what was there at the last look has gone.
function GrowingFile:look()
  local file, problem, is_missing = disk.open(self.path, "rb")
  self.problem = not is_missing and problem or nil
  local size = file and file:seek("end") or 0
  local number, written = file_stamp(self.path)
  local is_new = size < self.size or self.size > 0 and number ~= self.number
  if size == self.size then
    -- A write sets the time before the size, so one look cannot tell.
    is_new, self.is_touched = is_new or size > 0 and self.is_touched, written ~= self.written
  end
  if size ~= self.size or is_new then
    is_new = is_new or file ~= nil and self:has_other_bytes(file)
    self.samples = file and size > 0 and samples_of(file, size) or {}
    self.size, self.number, self.written, self.is_touched = size, number, written, false
  end
  if file then
    file:close()
  end
  return is_new
end

return GrowingFile
