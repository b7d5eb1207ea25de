local project = require "utility.declare.project"
local shell = require "support.shell"
local tuning = require "utility.files.tuning"
local u = require "utility"

local function brain(name, ...)
  local definition = { name = name }
  for i, action in ipairs { ... } do
    definition[i] = u.action(action)
  end
  return u.brain(definition)
end

local guard = brain("guard", "flee", "patrol")
local game =
  { guard = guard, wolf = brain(nil, "flee"), tea = u.action("make tea", { duration = 2 }) }

local function changes_of(subject, content)
  return assert(tuning.parse(subject, "t", content)).changes
end

local function refusal(subject, content)
  local tuned, message = tuning.parse(subject, "t", content)
  assert.is_nil(tuned)
  return message
end

describe("one tuning file for a project", function()
  it("sets each member's numbers after its name, in any case", function()
    local wanted = { ["guard/flee.weight"] = 2, ["wolf/cutoff"] = 0.5, ["make tea/duration"] = 3 }
    local content = "guard/flee.weight = 2\nWolf / Cutoff = 0.5\nmaketea/duration = 3"
    assert.same(wanted, changes_of(game, content))
  end)

  it("gives a line without a name to every brain that has no line of its own", function()
    local wanted =
      { ["guard/flee.weight"] = 2, ["wolf/flee.weight"] = 3, ["guard/patrol.rank"] = 1 }
    assert.same(wanted, changes_of(game, "guard/flee.weight = 2\nflee.weight = 3\npatrol.rank = 1"))
  end)

  it("names the line of a mistake", function()
    for content, fragment in pairs {
      ["gaurd/flee.weight = 1"] = 'no brain or advert "gaurd" (did you mean "guard"?)',
      ["dragon/flee.weight = 1"] = 'use "guard", "wolf" or "make tea"',
      ["wolf/flee.wieght = 1"] = 'did you mean "wolf/flee.weight"',
      ["make tea.duration = 1"] = 'did you mean "make tea/duration"',
      ["make tea/duration = -1"] = '"make tea/duration" must be',
      ["guard/cutoff = 0.5"] = '"guard/cutoff" was set to 1 on line 1',
    } do
      local message = refusal(game, "guard/cutoff = 1\n" .. content)
      assert.matches("t: line 2: ", message, 1, true)
      assert.matches(fragment, message, 1, true)
    end
  end)

  it("refuses what could mean two things", function()
    local odd = { a = brain(nil, "b/c"), b = brain(nil, "c") }
    assert.matches("could mean two numbers", refusal(odd, "b/c.weight = 2"))
    assert.matches("cannot tell", refusal({ Guard = brain(nil, "a"), guard = guard }, ""))
  end)

  it("lets a project that is known only in part pass over other names", function()
    local part = project.partial { guard = guard }
    assert.same({ ["guard/cutoff"] = 1 }, changes_of(part, "guard/cutoff = 1\nwolf/cutoff = 2"))
  end)
end)

describe("a project's tuning file for one brain", function()
  it("gives it its own lines", function()
    local content = "guard/flee.weight = 2\nwolf/flee.weight = 3\nmake tea/duration = 1\n"
      .. "guard2/flee.weight = 4\nguards/flee.weight = 5\nguard/captain/flee.weight = 6"
    assert.same({ ["flee.weight"] = 2 }, changes_of(guard, content))
  end)

  it("catches a slip in its own lines and in its name", function()
    for _, path in ipairs { "guard/flee.wieght", "gaurd/flee.weight", "gard/flee.weight" } do
      assert.matches('did you mean "guard/flee.weight"', refusal(guard, path .. " = 1"))
    end
  end)

  it("is refused if a line may be for a brain that has no name", function()
    assert.matches("has no name", refusal(game.wolf, "wolf/flee.weight = 3"))
    assert.same({}, changes_of(game.wolf, "make tea/duration = 3"))
  end)

  it("reads an action with a slash in its name as before, slips included", function()
    local odd = brain("eat", "eat/drink", "drink")
    assert.same({ ["eat/drink.weight"] = 2 }, changes_of(odd, "eat/drink.weight = 2"))
    for _, path in ipairs { "eat/drink.wieght", "aet/drink.weight", "eat/sleep.weight" } do
      assert.matches("unknown parameter", refusal(brain(nil, "eat/drink"), path .. " = 2"))
    end
  end)
end)

describe("writing a project's tuning file", function()
  local folder = require "support.folder"(teardown)

  local function rewritten(subject, old, changes)
    local path = folder:write("t", old)
    assert(tuning.write(path, subject, changes))
    assert.same(changes, changes_of(subject, shell.read(path)))
    return shell.read(path)
  end

  it("edits lines where they stand, and adds new ones with their names", function()
    local changes = { ["wolf/cutoff"] = 2, ["guard/patrol.rank"] = 3, ["make tea/duration"] = 4 }
    local new = "Wolf/Cutoff = 2 # why\npatrol.rank = 3\n# cat/cutoff = 1\nmake tea/duration = 4\n"
    assert.equal(
      new,
      rewritten(game, "Wolf/Cutoff = 1 # why\npatrol.rank = 1\ncat/cutoff = 1", changes)
    )
  end)

  it("does not move two brains by a line that they share", function()
    local changes = { ["guard/flee.weight"] = 5, ["wolf/flee.weight"] = 3 }
    local old = "flee.weight = 3\n"
    assert.equal(old .. "guard/flee.weight = 5\n", rewritten(game, old, changes))
    local new = "# flee.weight = 3\nwolf/flee.weight = 3\n"
    assert.equal(new, rewritten(game, old, { ["wolf/flee.weight"] = 3 }))
  end)

  it("leaves the lines of others in force when it has only one brain", function()
    local old = "wolf/cutoff = 1\nflee.weight = 3\n"
    local new = old .. "guard/flee.weight = 4\nguard/cutoff = 2\n"
    assert.equal(new, rewritten(guard, old, { ["flee.weight"] = 4, cutoff = 2 }))
  end)

  it("writes nothing that would be read as another number", function()
    local path, odd = folder:fresh("t"), { eat = brain(nil, "eat/drink", "drink") }
    local _, message = tuning.write(path, odd, { ["eat/drink.weight"] = 2 })
    assert.matches("could mean two numbers", message)
    assert.is_nil((io.open(path)))
  end)

  it("keeps each line of a file that it does not build on as a comment, once", function()
    local path =
      folder:write("t", "# ours\nflee.weight = 3 # brave\npatrol.cooldown = 2\ncutoff=1.0\n")
    local changes = { ["flee.weight"] = 4, cutoff = 1 }
    assert.same(
      { "flee.weight = 3", "patrol.cooldown = 2" },
      tuning.write(path, guard, changes, "")
    )
    local new = "# utility tuning 1\nflee.weight = 4\ncutoff = 1\n# What this file held before:\n"
      .. "# ours\n# flee.weight = 3 # brave\n# patrol.cooldown = 2\n# cutoff=1.0\n"
    assert.equal(new, shell.read(path))
    assert.same({}, tuning.write(path, guard, changes, ""))
    assert.equal(new, shell.read(path))
  end)
end)
