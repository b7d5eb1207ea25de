-- Calls one callback for a run of entities that src/binding/fetch/callbacks.c passes as arguments.

local core = require "utility.core"

local LENGTH, SHORT_LENGTH = core.run_length, core.short_run_length

local runs = {}

---@param prefix string
---@param count integer
---@return string list Such as "target1, target2".
local function numbered(prefix, count)
  local names = {}
  for i = 1, count do
    names[i] = prefix .. i
  end
  return table.concat(names, ", ")
end

---@param parameters string
---@param lines string[]
---@return function
local function compile(parameters, lines)
  local source = ("return function(%s)\n%s\nend"):format(parameters, table.concat(lines, "\n"))
  return assert(load(source, "=(utility callbacks)", "t", {}))()
end

---A full run stores its results, so that they outlast a later one's error. The slot after them counts
---the calls that are done, which tells who raised. It is 0 between runs.
---@param parameters string
---@param arguments string The callback's, with `@` for the place in the run.
---@return function
local function full(parameters, arguments)
  local lines = {}
  for i = 1, LENGTH do
    local format = "results[%d] = get(%s, context) results[%d] = %d"
    lines[i] = format:format(i, (arguments:gsub("@", i)), LENGTH + 1, i % LENGTH)
  end
  return compile("get, context, results, " .. parameters, lines)
end

---A short run has as many of one agent's targets as it is given, and returns its results.
---@param arguments string
---@return function
local function short(arguments)
  local lines = {}
  for i = 1, SHORT_LENGTH do
    local format = "local result%d = get(%s, context) if not target%d then return %s end"
    lines[i] = format:format(i, (arguments:gsub("@", i)), i + 1, numbered("result", i))
  end
  return compile("get, context, agent, " .. numbered("target", SHORT_LENGTH + 1), lines)
end

runs.of_entities = full(numbered("entity", LENGTH), "entity@")
runs.of_pairs =
  full(numbered("agent", LENGTH) .. ", " .. numbered("target", LENGTH), "agent@, target@")
runs.of_own_targets, runs.of_own_pairs = short "target@", short "agent, target@"

---It has all its slots from the start, so that storing a result needs no memory.
---@type fun(): any[]
runs.new_results = compile("", { "return {", ("0, "):rep(LENGTH + 1), "}" })

return runs
