-- Hooks and callbacks that change the world under the action that they belong to.
local LoggedWorld = require "support.logged_world"
local folder = require "support.folder"(teardown)
local u = require "utility"

local logged, world

before_each(function()
  logged = LoggedWorld()
  world = logged.world
end)

local function restore()
  world:restore(world:save())
end

describe("a start that restores", function()
  it("leaves every agent with one stop between two starts", function()
    local function start(agent)
      if not agent.has_restored then
        agent.has_restored = true
        restore()
      end
    end
    local brain = u.brain { logged:action("sit", { start = start }) }
    logged:add("a", brain)
    logged:add("b", brain)
    assert.equal(
      "a start sit, a stop sit cancelled, a start sit, b start sit, "
        .. "a stop sit cancelled, b stop sit cancelled, a start sit, b start sit",
      logged:tick()
    )
  end)
end)

describe("a stop that a restore causes", function()
  it("can cancel the restored action before its turn, even if it has no start hook", function()
    local function stop(agent, _, reason)
      logged:note(agent, "stop", reason)
      world:cancel(agent)
    end
    logged:add("a", u.brain { u.action("sit", { update = function() end, stop = stop }) })
    logged:tick()
    restore()
    assert.equal("a stop cancelled", logged:take_log())
  end)
end)

describe("an update that restores", function()
  it("has its result ignored, even a wrong one, as if it had cancelled", function()
    local function update()
      restore()
      return "soon"
    end
    logged:add("a", u.brain { logged:action("sit", { update = update }) })
    assert.equal("a start sit, a stop sit cancelled, a start sit", logged:tick())
    assert.same({}, logged.errors)
  end)
end)

describe("a valid that swaps the brain", function()
  for _, hook in ipairs { "update", "run" } do
    it("is followed by the new " .. hook .. " in the same tick", function()
      local old, new
      local function declare(version)
        local function valid()
          world:swap(old, new)
          return true
        end
        local function body()
          logged:note(version)
        end
        return u.brain { u.action("sit", { valid = valid, [hook] = body }) }
      end
      old, new = declare "old", declare "new"
      logged:add("a", old)
      assert.equal("new", logged:tick())
    end)
  end
end)

describe("a run that swaps the brain and then waits", function()
  it("is checked meanwhile by the valid that it has gained", function()
    local new, old = u.brain { logged:action("sit", { valid = function() end, run = error }) }, nil
    local function run()
      world:swap(old, new)
      u.wait(100)
    end
    old = u.brain { logged:action("sit", { run = run }) }
    logged:add("a", old)
    assert.same({ "a start sit", "a stop sit invalid" }, { logged:tick(), logged:tick() })
  end)
end)

describe("a stop that the swap of a watched brain causes", function()
  it("can swap again, and the watch follows", function()
    local second = u.brain { logged:action("sit"), logged:action("walk", { weight = 0.5 }) }
    local third = u.brain { logged:action("sit"), logged:action("run", { weight = 0.5 }) }
    local function stop()
      world:swap(second, third)
    end
    local first =
      u.brain { logged:action("sit"), logged:action("lie", { weight = 0.5, stop = stop }) }
    world:watch(first, folder:write("brain.tuning", "sit.weight = 0.1\n"))
    logged:add("a", first)
    assert.equal("a start lie", logged:tick())
    world:swap(first, second)
    assert.equal("a stop lie cancelled, a start run", logged:tick())
  end)
end)

describe("an id function", function()
  it("cannot give away the slot of an agent that is being forced", function()
    local brain, refusal = u.brain { u.action("go", { targets = {} }) }, nil
    world = u.world {
      id = function(object)
        if object == "home" and not refusal then
          refusal = select(2, pcall(world.remove, world, "a")) or "none"
          pcall(world.add, world, "b", brain)
        end
        return object
      end,
    }
    world:add("a", brain)
    world:force("a", "go", "home")
    world:tick(1)
    assert.same({ nil, "go" }, { world:current("b"), (world:current("a")) })
    assert.matches("may not change the world", refusal)
  end)
end)
