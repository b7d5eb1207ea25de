-- Small operations on tables.

local runtime = require "utility.runtime"

local tables = {}

---A shallow copy, without the metatable.
---@generic T: table
---@param source T
---@return T
function tables.copy(source)
  local copy = {}
  for key, item in pairs(source) do
    copy[key] = item
  end
  return copy
end

---A copy of `base` with the entries of `over` put into it.
---@generic T: table
---@param base T
---@param over T
---@return T
function tables.merged(base, over)
  local merged = tables.copy(base)
  for key, item in pairs(over) do
    merged[key] = item
  end
  return merged
end

-- Before April 2022, LuaJIT could end a compiled `pairs` early (github.com/LuaJIT/LuaJIT/issues/827).
-- Loops that see tables of every shape do meet that, and silently lose keys.
runtime.interpret(tables.copy, tables.merged)

---The items from `first` to `last`, or to the end if that comes sooner.
---@generic T
---@param list T[]
---@param first integer
---@param last? integer
---@return T[]
function tables.slice(list, first, last)
  local slice = {}
  for i = first, math.min(last or #list, #list) do
    slice[i - first + 1] = list[i]
  end
  return slice
end

---Adds the items of `more` to the end of a list.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function tables.append(list, more)
  for _, item in ipairs(more) do
    list[#list + 1] = item
  end
  return list
end

---Adds an item to the list under a key, which it makes if there is none.
---@param lists table<any, any[]>
---@param key any
---@param item any
function tables.add_to(lists, key, item)
  local list = lists[key] or {}
  lists[key], list[#list + 1] = list, item
end

---How many entries a table has, under any keys.
---@param map table
---@return integer
function tables.count(map)
  local count = 0
  for _ in pairs(map) do
    count = count + 1
  end
  return count
end

---@generic T
---@param list T[]
---@return table<T, true>
function tables.set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---@param part table
---@param whole table
---@return boolean
local function is_within(part, whole)
  for key, item in pairs(part) do
    if whole[key] ~= item then
      return false
    end
  end
  return true
end

---Whether two tables have the same entries. It does not look into those.
---@param a table
---@param b table
---@return boolean
function tables.same(a, b)
  return is_within(a, b) and is_within(b, a)
end

---Sorts by rising key. Unlike in `table.sort`, equals keep their order under every Lua.
---@generic T: table
---@param list T[]
---@param key_of fun(item: T): number
---@return T[] list
function tables.sort_by(list, key_of)
  local keys, places = {}, {}
  for place, item in ipairs(list) do
    keys[item], places[item] = key_of(item), place
  end
  table.sort(list, function(a, b)
    return keys[a] < keys[b] or (keys[a] == keys[b] and places[a] < places[b])
  end)
  return list
end

---@generic T
---@param rows T[] Each has a `name`.
---@return table<string, T>
function tables.by_name(rows)
  local found = {}
  for _, row in ipairs(rows) do
    found[row.name] = row
  end
  return found
end

---@param rows { name: string }[]
---@return table<string, integer> places By name.
function tables.places(rows)
  local places = {}
  for place, row in ipairs(rows) do
    places[row.name] = place
  end
  return places
end

---What each row holds under that key.
---@param rows table[]
---@param key string
---@return any[]
function tables.column(rows, key)
  local column = {}
  for i, row in ipairs(rows) do
    column[i] = row[key]
  end
  return column
end

---@param rows { name: string }[]
---@return string[]
function tables.names(rows)
  return tables.column(rows, "name")
end

return tables
