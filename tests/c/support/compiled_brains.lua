-- The Lua half of lua_record_test.c, which gives it `trace_from_c`.

local brains = require "utility.declare.brain"
local definitions = require "utility.files.trace.definitions"
local dkjson = require "dkjson"
local json = require "utility.files.json"
local planning_game = require "support.planning_game"
local random_brain = require "support.random_brain"
local slots = require "utility.files.trace.slots"
local tables = require "utility.tables"
local tuning = require "utility.files.tuning"
local u = require "utility"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local trace_from_c = rawget(_G, "trace_from_c")

-- How a value is fetched stays behind in Lua.
local LEFT_BEHIND = { "field", "source", "values", "default", "cost" }
local FETCHED = { field = true, callback = true, gate = true, table = true, ["function"] = true }

local function forget_sources(list, kind)
  for _, item in ipairs(list) do
    for _, key in ipairs(item.space and {} or LEFT_BEHIND) do
      item[key] = nil
    end
    item.implied = item.kind ~= "gate" and item.implied or nil
    item.kind = FETCHED[item.kind] and kind or item.kind
  end
end

-- A C game records positions only if the brain needs them.
local function without_positions(list)
  local kept = {}
  for _, slot in ipairs(list) do
    kept[#kept + 1] = slot.kind ~= "position" and slot or nil
  end
  forget_sources(kept, "host")
  return kept
end

-- C has only the lists that its actions take, in their order.
local function name_lists(whole)
  local is_taken, groups = {}, whole.groups or {}
  for _, action in ipairs(whole.actions) do
    local giver = action
    while not giver.list and giver.group do
      giver = groups[giver.group]
    end
    is_taken[giver.list or 0] = true
  end
  for _, holders in ipairs { whole.actions, groups } do
    for _, holder in ipairs(holders) do
      holder.list = holder.list and is_taken[holder.list] and whole.lists[holder.list] or nil
    end
  end
  whole.lists = whole.groups and {} or whole.lists
end

local function comparable(text)
  local line = assert(dkjson.decode(text, 1, json.null))
  line.inputs, line.target_inputs =
    without_positions(line.inputs), without_positions(line.target_inputs)
  forget_sources(line.definition.inputs, "host")
  forget_sources(line.definition.position)
  forget_sources(line.definition.lists, "context")
  for key, named in pairs(line.definition.space or {}) do
    forget_sources(named)
    line.definition.space[key] = tables.by_name(named)
  end
  for _, fact in ipairs(line.definition.facts or {}) do -- In C each is an input like any other.
    fact.is_mapped, line.definition.inputs[fact.input].implied = nil, nil
  end
  name_lists(line.definition)
  line.brain, line.definition.simulate_goals = nil, nil -- Only a script's world simulates.
  return line
end

local function assert_same(wanted, got, path)
  if type(wanted) == "table" and type(got) == "table" then
    for key in pairs(tables.merged(wanted, got)) do
      assert_same(wanted[key], got[key], path .. "." .. key)
    end
  elseif wanted ~= got then
    error(("%s: %s in Lua, %s in C"):format(path, json.encode(wanted), json.encode(got)))
  end
end

-- C cannot tell an input that only stands for numbers, and has the usual range, from a field that does.
local function imply_operands(plan, inputs)
  local has_axis = {}
  for _, action in ipairs(plan.actions) do
    walk.inputs(plan, action, function(index, role)
      has_axis[index] = has_axis[index] or role == "term" or role == "gate"
    end)
  end
  for index, input in ipairs(inputs) do
    local is_plain = FETCHED[input.kind] and input.lo == 0 and input.hi == 1
    input.implied = input.implied or is_plain and not has_axis[index] or nil
  end
end

local function line_from_lua(brain)
  local plan = value.spec(brain).plan
  local line = definitions.brain(brain, slots.of(plan), function()
    return 1
  end)
  imply_operands(plan, line.definition.inputs)
  return comparable(json.encode(line))
end

local function line_from_c(brain, changes)
  return comparable(assert(trace_from_c(brain, changes)):match('{"type":"brain"[^\n]*'))
end

-- C cannot tell a timer or a `min_ratio` of 0 from one that is left out, and they mean the same.
local function without_zeros(brain)
  local changes = {}
  for _, param in ipairs(brains.list_params(brain)) do
    changes[param.path] = param.option.settable and param.value == 0 and 0.5 or nil
  end
  return brain:with(changes)
end

-- Another legal number for every path, also for those that are not set.
local function change_all(brain)
  local changes, numbers = {}, brain:params()
  for _, slot in ipairs(brains.layout(brain).slots) do
    local number = numbers[slot.path] or 1
    changes[slot.path] = slot.rule.whole and number + 1 or number * 0.75 + 0.015625
  end
  return changes
end

local function compare(given, place)
  local brain = without_zeros(given)
  assert_same(line_from_lua(brain), line_from_c(brain, {}), place)
  local changes = change_all(brain)
  local tuned = brain:with(changes)
  value.spec(tuned).tuned = { from = brain }
  assert_same(line_from_lua(tuned), line_from_c(brain, changes), place .. ", tuned")
  for _, action in ipairs(value.spec(brain).plan.actions) do
    for _, key in ipairs { "weight", "cutoff", "within", "nearest", "duration", "capacity" } do
      local path = action.name .. "." .. key
      assert(changes[path] or not trace_from_c(brain, { [path] = 1 }), place .. ": " .. path)
    end
  end
end

local comparisons = {}

function comparisons.random_brains()
  local selectors =
    { u.weighted { top = 3 }, u.softmax { reroll = 2 }, u.weighted { per_action = true } }
  for seed = 1, 40 do
    local scene = random_brain.scene(seed, { world = seed % 2 == 0, groups = seed % 4 < 2 })
    local variant = { select = selectors[seed % 5], smooth = seed % 3 == 0 }
    compare(random_brain.build(scene, variant), "seed " .. seed)
  end
end

function comparisons.planning_brains()
  for seed = 1, 12 do
    local brain = planning_game.new(seed).brain
    compare(brain, "seed " .. seed)
  end
end

function comparisons.awkward_names()
  local term = u.consider(u.input "b")
  local brain = u.brain {
    name = "caf\233",
    goals = { u.goal "x" },
    u.action("a", { term, term, u.consider(u.input "b#2"), u.consider(term), commit = true }),
    u.action("a.b", { aggregate = "mean", term, u.consider(u.input "c", u.sampled(math.sqrt)) }),
    u.action("goals", { u.mean { name = "x", term }, aggregate = "sum" }),
    u.action("select", { u.consider(u.since("rest", { range = { 0, 9 } }), u.constant(0.5)) }),
  }
  compare(brain, "awkward names")
  local rested = u.since("rested", { range = { 0, 9 } })
  local grouped = u.brain {
    adverts = true,
    cutoff = rested,
    u.group("a", {
      weight = rested,
      rank = "grade",
      commit = "span",
      include_self = true,
      targets = "unused",
      u.group("b", { targets = "near", u.action("c", { include_self = false, rank = 0 }) }),
    }),
    u.group("d", { rank = "other", u.action("e", { fallback = true }) }),
  }
  compare(grouped, "awkward groups")
end

function comparisons.spatial_brain()
  local shape = { width = 8, height = 8 }
  local walls, danger = u.grid(shape), u.grid(shape)
  local far = { 20, 0 }
  local brain = u.brain {
    u.action("hide", {
      targets = u.around { walls = walls, radius = 2 },
      u.consider(u.sight("exposed", { from = "enemy", walls = walls, default = 0 })),
      u.consider(u.distance("walk", { walls = walls, cost = "mud", range = far })),
      u.consider(u.sample("danger", { grid = danger, at = "target", default = -0.5 })),
      u.consider(u.count("crowd", { list = "allies", within = 0, at = "target" })),
    }),
    u.action("flank", {
      targets = u.around { grid = "mud", from = "enemy", radius = 3, inner = 1.5, step = 2 },
      u.consider(u.angle("ahead", { facing = { "dx", "dy" } })),
      u.consider(u.angle("behind", { facing = { "dx", "dy" }, from = "enemy", cost = 3 })),
    }),
    u.action("return", { u.consider(u.distance("away", { to = "home", range = far })) }),
  }
  compare(brain, "space")
end

function comparisons.loaded_brain()
  local brain = u.brain { u.action "flee" }
  value.spec(brain).key = "guard"
  local tuned = assert(tuning.parse(brain, "first", "flee.weight = 2")).brain
  tuned = assert(tuning.parse(tuned, "second", "flee.weight = 3")).brain
  local line = line_from_c(tuned, { ["guard/flee.cooldown"] = 4 })
  assert_same({ ["flee.weight"] = 1, ["flee.cooldown"] = json.null }, line.untuned, "untuned")
  assert_same({ "guard", 3 }, { line.name, line.params["flee.weight"] }, "line")
end

return comparisons
