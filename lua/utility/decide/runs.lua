-- Calls one callback for a run of entities that src/binding/fetch.c passes as arguments. After the
-- results comes the count of those that are done, which tells who raised. It is 0 between runs.

local core = require "utility.core"

local LENGTH = core.run_length

local runs = {}

---@param lists string[] The names of the arguments' lists, as the callback takes them.
---@return function
local function unrolled(lists)
  local parameters, lines = { "get", "context", "results" }, {}
  for _, list in ipairs(lists) do
    for i = 1, LENGTH do
      parameters[#parameters + 1] = list .. i
    end
  end
  for i = 1, LENGTH do
    local arguments = table.concat(lists, i .. ", ") .. i
    local format = "results[%d] = get(%s, context) results[%d] = %d"
    lines[i] = format:format(i, arguments, LENGTH + 1, i % LENGTH)
  end
  local format = "return function(%s)\n%s\nend"
  local source = format:format(table.concat(parameters, ", "), table.concat(lines, "\n"))
  return assert(load(source, "=(utility callbacks)", "t", {}))()
end

runs.of_entities = unrolled { "entity" }
runs.of_pairs = unrolled { "agent", "target" }

---@return any[]
function runs.new_results()
  local results = {}
  for i = 1, LENGTH + 1 do
    results[i] = 0
  end
  return results
end

return runs
