-- A logged world in which a meal is picked, cooked and eaten at a table for one. The steps run until
-- the spec ends them, and `simulate_goals` applies what they give.
local LoggedWorld = require "support.logged_world"
local assert = require "luassert"
local expect = require "support.expect"
local planning = require "support.planning"
local tables = require "utility.tables"
local u = require "utility"

local kitchens = {}

local function build(logged, changes)
  local function action(name, definition)
    local change = changes[name]
    return change ~= false and logged:action(name, tables.merged(definition, change or {}))
  end
  local function desire(name)
    return u.consider(u.input(name, { default = 0 }))
  end
  local definition = tables.merged({ simulate_goals = true }, changes.brain or {})
  for _, part in ipairs {
    action(
      "eat",
      planning.rule("meal -> !meal", { desire "hunger", targets = logged.seats, claim = "seat" })
    ),
    action("cook", planning.means "food -> meal !food"),
    action("pick", planning.means("-> food", { targets = logged.bushes })),
    action("buy", planning.means "coin -> meal !coin"),
    action("nap", { desire "sleepy" }),
    action("flee", { desire "fear", rank = 1 }),
  } do
    definition[#definition + 1] = part or nil
  end
  return u.brain(definition)
end

-- `changes` has further options for the `brain` and for each action, or false to leave that out.
function kitchens.new(changes, options)
  local logged = LoggedWorld(options)
  logged.seats, logged.bushes = { "table" }, { "bush", "tree" }
  logged.brain = build(logged, changes or {})

  -- The same but for `other`, which takes the place of `changes`.
  function logged.brain_with(other)
    return build(logged, other)
  end

  function logged.hungry(id, fields, how)
    return logged:add(id, logged.brain, tables.merged({ hunger = 0.5 }, fields or {}), how)
  end

  -- Ends the agent's action, and gives the log of the next tick.
  function logged.after(agent, ok)
    logged.world:finish(agent, ok)
    logged:take_log()
    return logged:tick()
  end

  function logged.holders(object)
    local ids = {}
    for i, holder in ipairs(logged.world:holders(object or "table")) do
      ids[i] = holder.id
    end
    return table.concat(ids, " ")
  end

  function logged.status(agent, action)
    return expect.candidate(logged.world:explain(agent), action).status
  end

  return logged
end

-- Gives a kitchen, its one agent, who has begun to pick, and its world.
function kitchens.under_way(changes, how)
  local kitchen = kitchens.new(changes)
  local al = kitchen.hungry("al", nil, how)
  assert.equal("al start pick bush", kitchen:tick())
  return kitchen, al, kitchen.world
end

return kitchens
