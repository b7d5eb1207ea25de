local expect = require "support.expect"
local shell = require "support.shell"
local u = require "utility"

local function new_brain(weight, hooks)
  hooks = hooks or {}
  hooks.weight = weight
  return u.brain { u.action("work", hooks), u.action("play", { weight = 1 }) }
end

describe("world:watch", function()
  local folder = require "support.folder"(teardown)
  local world, agent, brain, path, errors, watcher

  local function ticked(who)
    world:tick(0.1)
    local action, _, score = world:current(who or agent)
    return ("%s %g"):format(action, score)
  end

  local function watch(what)
    watcher = world:watch(what, path, {
      on_error = function(message)
        errors[#errors + 1] = message
      end,
    })
  end

  before_each(function()
    world, agent, brain, path, errors = u.world {}, {}, new_brain(2), folder:fresh("tuning"), {}
    world:add(agent, brain)
  end)

  it("waits for the file, applies each edit at the next tick, and undoes a deleted line", function()
    watch(brain)
    assert.equal("work 2", ticked())
    shell.write(path, "play.weight = 3")
    assert.equal("play 3", ticked())
    shell.write(path, "play.weight = 4")
    assert.equal("play 4", ticked())
    assert.equal(4, watcher.brain:params()["play.weight"])
    shell.write(path, "# play.weight = 4")
    assert.equal("work 2", ticked())
    assert.same({}, errors)
  end)

  it("keeps the last good values while the file is broken, and says so once", function()
    shell.write(path, "work.weight = 3")
    watch(brain)
    assert.equal("work 3", ticked())
    shell.write(path, "work.weight = 5\nplay.wieght = 9")
    assert.equal("work 3", ticked())
    assert.equal("work 3", ticked())
    assert.same({ watcher.error }, errors)
    assert.matches('line 2: unknown parameter "play.wieght"', watcher.error)
    shell.write(path, "work.weight = 5")
    assert.equal("work 5", ticked())
    assert.is_nil(watcher.error)
  end)

  it("rides out an editor that empties or removes the file as it saves", function()
    shell.write(path, "work.weight = 3")
    watch(brain)
    ticked()
    os.remove(path)
    assert.equal("work 3", ticked())
    shell.write(path, "")
    assert.equal("work 3", ticked())
    assert.equal("work 2", ticked())
  end)

  it("warns on standard error by default", function()
    local code = ([[local u = require "utility"
      local world = u.world {}
      world:watch(u.brain { u.action "sit" }, %q)
      world:tick(1)]]):format(shell.write(path, "nonsense"))
    local result = shell.run { shell.lua, "-e", code }
    assert.equal(0, result.status)
    assert.matches("^utility: .*line 1: .*last good values\n$", result.stderr)
  end)

  it("does not restart a running action", function()
    local starts = 0
    local counting = new_brain(2, {
      start = function()
        starts = starts + 1
      end,
    })
    world:swap(brain, counting)
    watch(counting)
    ticked()
    shell.write(path, "work.weight = 3")
    assert.same({ "work 3", 1 }, { ticked(), starts })
  end)

  it("tunes agents that are added later, but not those of another brain", function()
    shell.write(path, "work.weight = 3")
    watch(brain)
    ticked()
    local late, other = {}, {}
    world:add(late, brain)
    world:add(other, new_brain(2))
    assert.same({ "work 3", "work 2" }, { ticked(late), ticked(other) })
  end)

  it("follows world:swap to the new brain", function()
    shell.write(path, "play.weight = 3")
    watch(brain)
    ticked()
    world:swap(brain, new_brain(2.5))
    assert.equal("play 3", ticked())
    shell.write(path, "play.weight = 0")
    assert.equal("work 2.5", ticked())
    world:swap(watcher.brain, u.brain { u.action "work" })
    assert.equal("work 1", ticked())
    assert.matches("unknown parameter", errors[1])
  end)

  it("goes back to the source's number for a brain that was loaded with the same file", function()
    local options = { tuning = shell.write(path, "work.weight = 3") }
    local loaded = assert(u.load(folder:write("a.csv", "action,input,curve\nwork"), options))
    world:swap(brain, loaded)
    watch(loaded)
    assert.equal("work 3", ticked())
    shell.write(path, "# none")
    assert.equal("work 1", ticked())
  end)

  it("keeps the numbers that it had when it is stopped, or when a new watch takes over", function()
    shell.write(path, "work.weight = 3")
    watch(brain)
    ticked()
    local first = path
    path = folder:write("tuning", "work.weight = 4")
    watch(brain)
    assert.equal("work 4", ticked())
    shell.write(first, "work.weight = 5")
    assert.equal("work 4", ticked())
    watcher:stop()
    shell.write(path, "work.weight = 6")
    assert.equal("work 4", ticked())
  end)

  it("raises at the caller's line when it is misused", function()
    expect.raises(function()
      world:watch(path, brain)
    end, "watch_spec.lua:", "the brain must be")
  end)
end)
