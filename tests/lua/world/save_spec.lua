local LoggedWorld = require "support.logged_world"
local comma_locale = require "support.comma_locale"
local expect = require "support.expect"
local garrison = require "support.garrison"
local market = require "support.market"
local shell = require "support.shell"
local u = require "utility"

local function fixture()
  return shell.read(shell.root .. "/tests/lua/fixtures/v1/market.save")
end

local function restored(saved)
  local copy = market(99, true)
  copy.run(3)
  copy.world:restore(saved, copy.resolve)
  copy:take_log()
  return copy
end

describe("a restored world", function()
  it("continues exactly as the saved one does, from any tick", function()
    for ticks = 0, 24 do
      local original = market(ticks)
      original.run(ticks)
      original.world:force(original.agents[ticks % 6 + 1], "stroll")
      original:take_log()
      local saved = original.world:save()
      local copy = restored(saved)
      assert.equal(saved, copy.world:save())
      assert.same(original.run(30), copy.run(30))
    end
  end)

  it("can come from a file of version 1, even one that was rewritten as Windows text", function()
    local original = market(1)
    original.run(15)
    local wanted = original.run(30)
    assert.same(wanted, restored(fixture()).run(30))
    local rewritten = "\239\187\191" .. fixture():gsub("\n", " \r\n") .. "\r\n"
    assert.same(wanted, restored(rewritten).run(30))
  end)

  it("can come from a file of version 2, which has every line that version 1 lacks", function()
    local original, copy = garrison(), garrison()
    local saved = shell.read(shell.root .. "/tests/lua/fixtures/v2/garrison.save")
    original.muster()
    assert.equal(saved, original.world:save())
    for word in ("inside commit step cooled barred paused holder"):gmatch("%S+") do
      assert.matches("\n" .. word .. " ", saved)
    end
    copy.world:restore(saved)
    assert.equal(saved, copy.world:save())
    assert.same(original.run(), copy.run())
  end)

  it("cancels what was running, starts what was saved, and resumes steps at their step", function()
    local logged = LoggedWorld()
    local function step(name)
      return function()
        logged:note(name)
        u.wait(2)
      end
    end
    local brain = u.brain {
      logged:field_action("cook", { steps = { step("chop"), step("fry"), step("serve") } }),
      logged:field_action("sing", { run = step("verse") }),
    }
    logged:add("a", brain, { cook = 1 })
    local b = logged:add("b", brain)
    logged:tick()
    b.sing = 1
    logged:tick(2)
    local saved = logged.world:save()
    assert.equal("serve, b stop sing done", logged:tick(2))
    logged.world:restore(saved)
    assert.equal("a stop cook cancelled, a start cook, b start sing", logged:take_log())
    assert.equal(3, logged.world:time())
    assert.equal("fry, verse", logged:tick())
  end)

  it("drops the choices whose targets or agents are gone", function()
    local function build(ids)
      local logged = LoggedWorld()
      local brain =
        u.brain { logged:action("sit", { targets = { { id = 1 }, { id = 2 } }, capacity = 1 }) }
      for _, id in ipairs(ids) do
        logged:add(id, brain)
      end
      return logged
    end
    local original, copy = build { 1, 2, 3 }, build { 2, 1, 4 }
    original:tick()
    copy.world:restore(original.world:save(), function(id)
      return id == 2 and { id = "chair" } or nil
    end)
    assert.equal("2 start sit chair", copy:take_log())
  end)

  it("finds numbers and strings without help, and other objects through the id function", function()
    for _, target in ipairs { 7, -2.5, 2 ^ 53, "7", "" } do
      local world = u.world()
      world:add(1, u.brain { u.action("go", { targets = { target } }) })
      world:tick(1)
      world:restore(world:save())
      assert.equal(target, (select(2, world:current(1))))
    end
    local world = u.world {
      id = function(object)
        return object[1]
      end,
    }
    world:add({ "a" }, u.brain { u.action("go", { targets = { { "home" } } }) })
    world:tick(1)
    world:restore(world:save(), function(id)
      return { id, "anew" }
    end)
    assert.same({ "home", "anew" }, (select(2, world:current { "a" })))
  end)

  it("is not ended by the result of the hook that restored it", function()
    local logged, saved = LoggedWorld(), nil
    local function update()
      local rewind = saved
      saved = logged.world:save()
      if rewind then
        logged.world:restore(rewind)
        return true
      end
    end
    logged:add("a", u.brain { logged:action("sit", { update = update }) })
    logged:tick()
    assert.equal("a stop sit cancelled, a start sit", logged:tick())
  end)
end)

describe("a save", function()
  it("that is damaged, cut off or newer raises and changes nothing", function()
    local logged, saved = market(5), fixture()
    logged.run(5)
    local before = logged.world:save()
    for wanted, text in pairs {
      ["not a save"] = "os.exit(3)",
      ["cut off"] = saved:sub(1, -2),
      ["checksum does not match"] = saved:gsub("bea", "bee"),
      ["version 3, newer"] = saved:gsub("save 1", "save 3"),
    } do
      expect.raises(function()
        logged.world:restore(text, logged.resolve)
      end, "save_spec.lua", "world:restore", wanted)
    end
    expect.raises(function()
      logged.world:restore(saved)
    end, "has a target with the id", "pass a function")
    expect.raises(function()
      logged.world:restore(saved, function()
        error("no such stall")
      end)
    end, "no such stall")
    assert.same({ before, "" }, { logged.world:save(), logged:take_log() })
  end)

  it("needs an id, and a different one, for each agent and target", function()
    local world, brain = u.world(), u.brain { u.action("go", { targets = { {} } }) }
    local twin = { id = 1 }
    world:add({ id = 1 }, brain)
    world:add(twin, brain)
    local function save()
      world:save()
    end
    expect.raises(save, "save_spec.lua", "two agents have the id 1")
    world:remove(twin)
    world:tick(1)
    expect.raises(save, "a target has no id")
  end)

  it("is the same under a locale with a decimal comma", function()
    local source = [[
      local u = require "utility"
      local world = u.world()
      world:add(0.5, u.brain { u.action("go", { targets = { 2.25 }, weight = 0.5 }) })
      world:tick(0.1)
      world:restore(world:save())
      io.write(world:save())]]
    assert.equal(shell.output { shell.lua, "-e", source }, comma_locale(source))
  end)
end)
