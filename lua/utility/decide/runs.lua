-- Calls one callback for a run of entities that src/binding/fetch.c passes as arguments. A run that
-- keeps its results stores them, so that they outlast a later one's error; otherwise it returns
-- them, which is faster. The slot after the results counts the calls that are done, which tells who
-- raised. It is 0 between runs.

local core = require "utility.core"

local LENGTH = core.run_length

local runs = {}

---@param lists string[] The names of the arguments' lists, as the callback takes them.
---@param keeps boolean
---@return function
local function unrolled(lists, keeps)
  local parameters, lines, returned = { "get", "context", "results" }, {}, {}
  for _, list in ipairs(lists) do
    for i = 1, LENGTH do
      parameters[#parameters + 1] = list .. i
    end
  end
  for i = 1, LENGTH do
    local arguments = table.concat(lists, i .. ", ") .. i
    local result = (keeps and "results[%d]" or "local result%d"):format(i)
    local format = "%s = get(%s, context) results[%d] = %d"
    lines[i] = format:format(result, arguments, LENGTH + 1, i % LENGTH)
    returned[i] = "result" .. i
  end
  lines[#lines + 1] = not keeps and "return " .. table.concat(returned, ", ") or nil
  local format = "return function(%s)\n%s\nend"
  local source = format:format(table.concat(parameters, ", "), table.concat(lines, "\n"))
  return assert(load(source, "=(utility callbacks)", "t", {}))()
end

runs.kept = { unrolled({ "entity" }, true), unrolled({ "agent", "target" }, true) }
runs.returned = { unrolled({ "entity" }, false), unrolled({ "agent", "target" }, false) }

---@return any[]
function runs.new_results()
  local results = {}
  for i = 1, LENGTH + 1 do
    results[i] = 0
  end
  return results
end

return runs
