-- Which records of a trace its later rewinds have undone.

---@class utility.tune.Rewinds
---@field private notes utility.trace.Record[] Those of type "rewound".
---@field private offsets integer[] Where those lines end.
---@field private returns table<number, table<string|number, integer>> By time and agent: the last line's end.
local Rewinds = {}
Rewinds.__index = Rewinds

local NEVER = { t = math.huge }

---@return utility.tune.Rewinds
function Rewinds.new()
  return setmetatable({ notes = {}, offsets = {}, returns = {} }, Rewinds)
end

---@param record utility.trace.Record
---@param offset integer Where its line ends.
function Rewinds:note(record, offset)
  if record.type == "rewound" then
    self.notes[#self.notes + 1], self.offsets[#self.offsets + 1] = record, offset
  elseif record.type == "returned" then
    self.returns[record.t] = self.returns[record.t] or {}
    self.returns[record.t][record.agent] = offset
  end
end

---@return boolean
function Rewinds:has_any()
  return self.notes[1] ~= nil
end

---Whether a rewind goes back to before a record. The clock stands still between ticks, so there the
---count of calls tells.
---@param rewind utility.trace.Record
---@param t number
---@param call number?
---@return boolean
function Rewinds.undoes(rewind, t, call)
  return t > rewind.t or (t == rewind.t and (call or 0) > (rewind.calls or 0))
end

---Whether a "rewound", or a "returned" of its agent, undoes an earlier record.
---@param note utility.trace.Record
---@param t number
---@param call number?
---@param kind string? The record's type.
---@return boolean
function Rewinds.takes_back(note, t, call, kind)
  if note.type == "returned" then
    return kind == "removed" and t == note.t
  end
  return Rewinds.undoes(note, t, call)
end

---Gives a test for the records of the first `size` bytes, to be asked in their order. A removal at the
---very time of a rewind may have come before its snapshot or after; if after, the agent returns.
---@param size integer
---@return fun(record: { t: number, call?: number, type?: string, agent?: any }, offset: integer): boolean is_undone
function Rewinds:test(size)
  local earliest, next_rewind = {}, 1
  for i = #self.notes, 1, -1 do
    local own, later = self.offsets[i] <= size and self.notes[i] or NEVER, earliest[i + 1] or NEVER
    earliest[i] = Rewinds.undoes(own, later.t, later.calls) and own or later
  end
  return function(record, offset)
    while (self.offsets[next_rewind] or math.huge) <= offset do
      next_rewind = next_rewind + 1
    end
    local returned = record.type == "removed" and self.returns[record.t]
    return Rewinds.undoes(earliest[next_rewind] or NEVER, record.t, record.call)
      or (returned and returned[record.agent] or 0) > offset
  end
end

return Rewinds
