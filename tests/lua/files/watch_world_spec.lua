local expect = require "support.expect"
local shell = require "support.shell"
local u = require "utility"

local function new_brain(name)
  return u.brain { name = name, adverts = true, u.action("work", { weight = 2 }), u.action "play" }
end

describe("world:watch without a brain", function()
  local folder = require "support.folder"(teardown)
  local world, path, errors, log, guard, tea

  local function added(brain)
    local agent = { id = #log + 1 }
    log[#log + 1] = "added"
    world:add(agent, brain)
    return agent
  end

  local function ticked(...)
    world:tick(1)
    local seen = {}
    for i, agent in ipairs { ... } do
      local action, _, score = world:current(agent)
      seen[i] = action and ("%s %g"):format(action, score) or "nothing"
    end
    return table.concat(seen, ", ")
  end

  local function watch(content)
    return world:watch(shell.write(path, content), {
      on_error = function(message)
        errors[#errors + 1] = message
      end,
    })
  end

  before_each(function()
    world, path, errors, log, guard = u.world(), folder:fresh("t"), {}, {}, new_brain("guard")
    tea = u.action("make tea", {
      weight = 3,
      duration = 10,
      claim = "kettle",
      start = function()
        log[#log + 1] = "start"
      end,
      stop = function(_, _, reason)
        log[#log + 1] = reason
      end,
    })
  end)

  it("tunes a group, and says where a term that has moved to it now is", function()
    local zeal = u.consider(u.input("zeal", { default = 0.5 }))
    local agent = added(u.brain { name = "monk", u.group("duty", { zeal, u.action "pray" }) })
    watch("duty.weight = 4\nmonk/duty.zeal.b = 0.25")
    assert.equal("pray 3", ticked(agent))
    watch("pray.zeal.b = 0.5")
    ticked(agent)
    assert.matches('line 1: .*its group has it, as "duty.zeal.b"', errors[1])
  end)

  it("tunes the brains that the world runs and comes to run, and undoes a deleted line", function()
    local first = added(guard)
    watch("guard/work.weight = 3\nwolf/play.weight = 4")
    assert.equal("work 3", ticked(first))
    local wolf, variant = added(new_brain("wolf")), added(guard:with { ["play.weight"] = 2.5 })
    assert.equal(4, world:explain(wolf).score)
    assert.equal("work 3, play 4, work 3", ticked(first, wolf, variant))
    shell.write(path, "wolf/play.weight = 5")
    assert.equal("work 2, play 5, play 2.5", ticked(first, wolf, variant))
    assert.same({}, errors)
  end)

  it("knows a brain by its key, and undoes lines that u.load applied", function()
    local source = [[local u = require "utility"
        local cat = u.brain { adverts = true, u.action "nap" }
        return { cat = cat, bowl = u.action("eat", { weight = 2 }) }]]
    shell.write(path, "cat/nap.weight = 7\neat/weight = 0.5")
    local game = assert(u.load(folder:write("game.lua", source), { tuning = path }))
    local cat = added(game.cat)
    world:advertise("bowl", game.bowl)
    watch("cat/nap.weight = 3\neat/weight = 0.5")
    assert.equal("nap 3", ticked(cat))
    shell.write(path, "# none")
    assert.equal("eat 2", ticked(cat))
  end)

  it(
    "gives a line without a name to every brain that has it, also if it is watching first",
    function()
      watch("work.weight = 5")
      ticked()
      assert.equal("work 5, work 5", ticked(added(guard), added(new_brain())))
      assert.same({}, errors)
    end
  )

  it("lets a running advert carry on with its claim and a new duration", function()
    local first, second = added(guard), added(guard)
    world:advertise("kettle", tea)
    watch("")
    assert.equal("make tea 3, work 2", ticked(first, second))
    shell.write(path, "make tea/weight = 4\nmake tea/duration = 3")
    world:advertise("kettle", tea)
    assert.equal("make tea 4, work 2", ticked(first, second))
    world:advertise("kettle", tea)
    assert.equal("nothing, work 2", ticked(first, second))
    assert.same({ "added", "added", "start", "done" }, log)
  end)

  it("forces, saves, restores and withdraws an advert by the game's own value", function()
    watch("make tea/weight = 0.5\nmake tea/cooldown = 9")
    local agent = added(guard)
    world:advertise("kettle", tea)
    assert.equal("work 2", ticked(agent))
    world:force(agent, tea, "kettle")
    assert.equal("make tea 0", ticked(agent))
    local saved = world:save()
    shell.write(path, "make tea/weight = 6")
    ticked()
    world:restore(saved)
    assert.equal("make tea", (world:current(agent)))
    world:withdraw("kettle", tea)
    assert.same({ "work 2", "target_lost" }, { ticked(agent), log[#log] })
  end)

  it("tunes each advert of a name, where it has the number", function()
    local first, second = added(guard), added(guard)
    watch("make tea/weight = 4\nmake tea/duration = 5")
    world:advertise("urn", u.action("make tea", { claim = "kettle" }))
    world:advertise("kettle", tea)
    assert.equal("make tea 4, make tea 4", ticked(first, second))
    assert.same({}, errors)
  end)

  it("follows world:swap, and holds the new brain to its lines", function()
    local agent, new = added(guard), new_brain("guard")
    watch("guard/play.weight = 3")
    world:swap(guard, new)
    assert.equal("play 3", ticked(agent))
    world:swap(new, u.brain { name = "guard", u.action "work" })
    assert.equal("work 1", ticked(agent))
    assert.matches('unknown parameter "guard/play.weight"', errors[1])
  end)

  it(
    "applies none of a broken file, gives newcomers the last good one, and says so once",
    function()
      for _, slip in ipairs { "guard/play.wieght", "play.wieght" } do
        world, errors = u.world(), {}
        local agent, watcher = added(guard), watch("guard/work.weight = 3\nwolf/work.weight = 4")
        shell.write(path, "guard/work.weight = 5\nwolf/work.weight = 6\n" .. slip .. " = 1")
        assert.equal("work 3", ticked(agent))
        assert.equal("work 3, work 4", ticked(agent, added(new_brain("wolf"))))
        assert.same({ watcher.error }, errors)
        assert.matches("line 3: unknown parameter.*last good values", watcher.error)
      end
    end
  )

  it("finds a slip in a member's lines when that member comes", function()
    local agent = added(guard)
    watch("guard/work.weight = 3\nwolf/work.weight = 4\nwolf/wrok.rank = 1")
    assert.same({ "work 3", {} }, { ticked(agent), errors })
    assert.equal("work 3, work 2", ticked(agent, added(new_brain("wolf"))))
    assert.matches('line 3: .*did you mean "wolf/work.rank"', errors[1])
  end)

  it("warns of a line that may be for a brain that it runs, and applies the rest", function()
    local agent, watcher = added(guard), watch("gaurd/play.weight = 9\nguard/work.weight = 3")
    assert.equal("work 3", ticked(agent))
    assert.matches('line 1: .*did you mean "guard/play.weight"', watcher.error)
    shell.write(path, "wolf/work.weight = 3")
    assert.equal("work 2", ticked(added(new_brain())))
    assert.matches("a brain that has no name", watcher.error)
  end)

  it("leaves a brain to a watcher of its own, and hands over to a later watcher", function()
    local wolf = new_brain("wolf")
    local first, second = added(guard), added(wolf)
    watch("work.weight = 3")
    world:watch(wolf, folder:write("wolf", "work.weight = 4"))
    assert.equal("work 3, work 4", ticked(first, second))
    local old = path
    path = folder:fresh("t")
    local watcher = watch("play.weight = 5")
    shell.write(old, "work.weight = 9")
    assert.equal("play 5, work 4", ticked(first, second))
    watcher:stop()
    shell.write(path, "play.weight = 6")
    assert.equal("play 5, play 5", ticked(first, added(guard)))
  end)

  it("lets go of brains that the world no longer runs", function()
    local stays, gone = added(guard), setmetatable({}, { __mode = "k" })
    watch("guard/work.weight = 3")
    for _ = 1, 300 do
      local variant = guard:with {}
      gone[variant] = true
      world:remove(added(variant))
    end
    collectgarbage()
    collectgarbage()
    local count = 0
    for _ in pairs(gone) do
      count = count + 1
    end
    assert.is_true(count < 100)
    shell.write(path, "guard/work.weight = 4")
    assert.equal("work 4", ticked(stays))
  end)

  it("raises at the caller's line for a project, or an action that is no advert", function()
    expect.raises(function()
      world:watch({ guard = guard }, path)
    end, "watch_world_spec.lua:", "give only the path")
    watch("")
    expect.raises(function()
      world:advertise("kettle", u.action("hunt", { targets = "prey" }))
    end, "watch_world_spec.lua:", "remove targets")
  end)
end)
