local advert = require "utility.declare.advert"
local check = require "utility.declare.check"
local expect = require "support.expect"
local project = require "utility.declare.project"
local u = require "utility"

local function brain(name, action)
  return u.brain { name = name, adverts = true, u.action(action or "flee", { weight = 2 }) }
end

local tea = u.action("make tea", { duration = 2, u.consider(u.input("thirst")) })

local function names_of(given)
  local names = {}
  for i, member in ipairs(project.members(project.of("game", given))) do
    names[i] = member.is .. " " .. member.name
  end
  return names
end

local function refusal(call, ...)
  local result, message = check.try(call, ...)
  assert.is_nil(result)
  return message
end

describe("a project", function()
  it("names a member by its name, or else by its key", function()
    local given = { brain("wolf"), b = brain(), a = brain("guard"), tea = tea }
    assert.same({ "brain wolf", "brain guard", "brain b", "advert make tea" }, names_of(given))
  end)

  it("ignores other values, actions that cannot be advertised, and a second key", function()
    local guard, hunt = brain("guard"), u.action("hunt", { targets = "prey" })
    local given =
      { guard = guard, usual = guard, hunt = hunt, SPEED = 3, say = print, sizes = { 1 } }
    assert.same({ "brain guard" }, names_of(given))
    local tuned = project.value(project.with(project.of("game", given), { ["guard/cutoff"] = 1 }))
    assert.same({ 1, 3 }, { tuned.usual:params().cutoff, tuned.SPEED })
    assert.equal(tuned.guard, tuned.usual)
    assert.equal(hunt, tuned.hunt)
  end)

  it("refuses a table whose members it could not tell apart, or would miss", function()
    local guard, nameless = brain("guard"), brain()
    for fragment, given in pairs {
      ["has no brain or advert"] = { SPEED = 3 },
      ["the brain at 1 has no name"] = { nameless },
      ['"a" and "b" are both named "guard"'] = { a = guard, b = guard:with {} },
      ['are both named "make tea"'] = { tea = tea, ["make tea"] = nameless },
      ['"a" and "b" are one brain'] = { a = nameless, b = nameless },
      ['the table "adverts" holds'] = { guard = guard, adverts = { tea } },
    } do
      assert.matches(fragment, refusal(project.of, "game", given), 1, true)
    end
  end)

  it("gives the brain that is asked for, or the only one", function()
    local given = { guard = brain(), wolf = brain(), tea = tea }
    local whole, lone = project.of("game", given), project.of("game", given.wolf)
    assert.equal(given.wolf, project.brain(whole, "game", "wolf").value)
    assert.equal(given.wolf, project.brain(lone, "game").value)
    assert.matches('--brain.*"guard" or "wolf"', refusal(project.brain, whole, "game"))
    assert.matches('no brain "cat"; use "guard"', refusal(project.brain, whole, "game", "cat"))
    assert.matches("has no name", refusal(project.brain, lone, "game", "wolf"))
    assert.matches("only adverts", refusal(project.brain, project.of("game", { tea }), "game"))
  end)

  it("changes numbers by path, whatever the names hold, and keeps the other members", function()
    local given = { ["orc/1.5"] = brain(nil, "a/b.c"), orc = brain(), tea = tea }
    local changes = { ["orc/1.5/a/b.c.weight"] = 3, ["make tea/cooldown"] = 4 }
    local tuned, numbers = project.with(project.of("game", given), changes), {}
    for _, param in ipairs(project.list_params(tuned)) do
      numbers[param.path] = changes[param.path] and param.value
    end
    assert.same(changes, numbers)
    assert.equal(given.orc, project.value(tuned).orc)
  end)

  it("names the member or the nearest path when a change is wrong", function()
    local given = { guard = brain(nil, "a/b"), ["guard/a"] = brain(nil, "b"), tea = tea }
    for fragment, changes in pairs {
      ['did you mean "make tea/duration"'] = { ["make tea/duratoin"] = 1 },
      ['unknown parameter "make tea/select.top"'] = { ["make tea/select.top"] = 1 },
      ['advert "make tea": '] = { ["make tea/duration"] = -1 },
      ['brain "guard": "cutoff" must be'] = { ["guard/cutoff"] = -1 },
      ['both "guard" and "guard/a"'] = { ["guard/a/b.weight"] = 1 },
    } do
      assert.matches(fragment, refusal(project.with, project.of("game", given), changes), 1, true)
    end
  end)
end)

describe("a tuned advert", function()
  local strong = advert.with(tea, { ["make tea.weight"] = 8 })

  it("is advertised with its numbers", function()
    local world, agent = u.world(), { thirst = 0.5 }
    world:add(agent, brain())
    world:advertise("kettle", strong)
    world:tick(1)
    assert.same({ "make tea", "kettle", 4 }, { world:current(agent) })
  end)

  it("is refused by u.brain", function()
    expect.raises(function()
      u.brain { strong }
    end, "project_spec.lua:", '"make tea" is a tuned advert')
  end)
end)
