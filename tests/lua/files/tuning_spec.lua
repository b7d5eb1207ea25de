local shell = require "support.shell"
local tuning = require "utility.files.tuning"
local u = require "utility"

local health = u.input("health", { range = { 0, 100 } })

local function brain_with(name)
  return u.brain {
    u.action(name, {
      weight = 5,
      u.consider(health, u.logistic { m = -12 }),
      u.consider(health, u.points { { 0, 0 }, { 0.5, 1 }, { 1, 1 } }),
    }),
  }
end

local brain = brain_with("flee")

local function changes_of(content, of)
  return assert(tuning.parse(of or brain, "t.txt", content)).changes
end

local function refusal(content)
  local tuned, message = tuning.parse(brain, "t.txt", content)
  assert.is_nil(tuned)
  return message
end

describe("reading a tuning file", function()
  it("gives the numbers of version 1", function()
    local fixture = "tests/lua/fixtures/v1/guard"
    local numbers = assert(u.load(fixture .. ".csv", { tuning = fixture .. ".tuning" })):params()
    assert.equal(-14, numbers["flee.health.m"])
    assert.equal(2, numbers["attack.cooldown"])
    assert.equal(2.5, numbers["heal.hurt.weight"])
    assert.equal(0.05, numbers.momentum)
    assert.equal(5, numbers["flee.weight"])
  end)

  it("forgives how a line is typed", function()
    for _, line in ipairs {
      "flee.health.m=-14.5",
      "\t flee.health.m \t=\t -14,5 \r\n\r\n",
      "# flee.weight = 1\rflee.health.m = -14.5 # was = 3",
      "flee.health.m = -14.5#steep",
      "-- a\n// b\n; c\nflee.health.m = -14.5 -- steep",
      "Flee . Health . M = −14.5",
      "flee.health.m: -14.5 # was = 3",
      "flee.health.m\t-14,5\t\t",
      "flee.health.m -14.5 # was: 3",
      "flee.health.m;-14,5;;\n;;",
      'flee.health.m,"-14,5"\n,,',
      '["flee.health.m"] = -14.5,',
      "“flee.health.m” = -1.45e1;",
      "\239\187\191flee.health.m\194\160=\194\160-14.5",
      "\255\254" .. ("flee.health.m = -14.5\r\n"):gsub(".", "%0\0"),
      "# caf\233\nflee.health.m = -14.5\nflee.health.m = -14.50",
    } do
      assert.same({ ["flee.health.m"] = -14.5 }, changes_of(line))
    end
  end)

  it("takes the # of a repeated term for part of its path", function()
    assert.same({ ["flee.health#2.y1"] = 0.5 }, changes_of("flee.health#2.y1 = 0.5 # up"))
  end)

  it("changes nothing if it is empty", function()
    assert.same({}, changes_of(""))
  end)

  it("names the line and the nearest path", function()
    local wanted = 't.txt: line 3: unknown parameter "flee.helth.m" (did you mean "flee.health.m"?)'
    assert.equal(wanted, refusal("# a\r\n\r\nflee.helth.m = 1"))
  end)

  it("names the line of anything else that is wrong", function()
    for content, fragment in pairs {
      ["flee.weight = five"] = '"flee.weight" must be a number such as -1.5, got "five"',
      ["flee.weight ="] = "must be a number",
      ["flee.weight = # 3"] = "must be a number",
      ["flee.weight = 1 2"] = 'got "1 2"',
      ["flee.weight = 3--2"] = 'got "3--2"',
      ["flee.weight = 3;5"] = 'got "3;5"',
      ["flee.weight = 1e999"] = "must be a number",
      ["flee.weight = -1"] = "from 0 to 1e15, got -1",
      ["flee.weight"] = "is not a setting",
      ["flee.rank = 2"] = "was set to 1 on line 1",
      ["flee.weight = 1,250"] = "could mean 1.25 or 1250",
      ["flee.health#2.x2 = 2"] = "out of order",
      ["# utility tuning 2"] = "newer version",
      [("x"):rep(5000)] = "exceed the limit",
    } do
      local message = refusal("flee.rank = 1\n" .. content)
      assert.matches("t.txt: line 2: ", message, 1, true)
      assert.matches(fragment, message, 1, true)
    end
  end)

  it("lets other lines settle what 1,250 and 1.250 mean", function()
    assert.equal(1.25, changes_of("flee.weight = 1,250\nflee.rank = 0,5")["flee.weight"])
    assert.equal(1.25, changes_of("flee.weight = 1.250")["flee.weight"])
    assert.matches("could mean", refusal("flee.weight = 1.250\nflee.rank = 0,5"))
  end)
end)

describe("writing a tuning file", function()
  local folder = require "support.folder"(teardown)

  local function rewritten(old, changes)
    local path = folder:write("t.txt", old)
    assert(tuning.write(path, brain, changes))
    assert.same(changes, changes_of(shell.read(path)))
    return shell.read(path)
  end

  it("lists the numbers in the brain's order, exactly", function()
    local path, changes = folder:fresh("new"), { ["flee.health.m"] = 1 / 3, ["flee.weight"] = 2 }
    assert(tuning.write(path, brain, changes))
    local wanted = "# utility tuning 1\nflee.weight = 2\nflee.health.m = 0.3333333333333333\n"
    assert.equal(wanted, shell.read(path))
  end)

  it("keeps comments, order, spelling and line ends", function()
    local old = "# Ours\r\n  Flee.Rank  =  1  # why\r\n\r\nflee.weight=2.50\r\ncutoff = 0.1\r\n"
      .. "momentum = 1 # sticky\r\ngone.weight = 3\r\n"
    local new = "# Ours\r\n  Flee.Rank  =  3  # why\r\n\r\nflee.weight=2.50\r\n"
      .. "# momentum = 1 # sticky\r\n# gone.weight = 3\r\nflee.commit = 4\r\n"
    local changes = { ["flee.rank"] = 3, ["flee.weight"] = 2.5, ["flee.commit"] = 4 }
    assert.equal(new, rewritten(old, changes))
  end)

  it("writes no number that decimal commas would put in doubt", function()
    rewritten("flee.rank = 0,5\n", { ["flee.rank"] = 0.5, ["flee.weight"] = 1.125 })
    rewritten("flee.rank = 0,5\nflee.weight = 1,125\n", { ["flee.weight"] = 1.125 })
  end)

  it("writes any name so that it reads back", function()
    local names =
      { "#1", "a = 1", "a # b", " a", "a\nb", '"a"', "a\\n", "--", "é", "\233", "[a]", ";" }
    for _, name in ipairs(names) do
      local odd, changes = brain_with(name), { [name .. ".weight"] = 2 }
      assert.same(changes, changes_of(tuning.format(odd, changes), odd))
    end
  end)

  it("leaves alone a file that is something else, and any file if the numbers are wrong", function()
    for _, old in ipairs {
      'local u = require "utility"\nreturn u.brain {}\n',
      "action,input,curve\nflee,health,linear\n",
      '{"format":"utility trace"}\n',
      "PK\3\4",
    } do
      local path = folder:write("other", old)
      assert.matches("not a tuning file", select(2, tuning.write(path, brain, {})))
      assert.equal(old, shell.read(path))
    end
    local path = folder:write("t.txt", "flee.rank = 1\n")
    assert.matches("unknown parameter", select(2, tuning.write(path, brain, { nothing = 1 })))
    assert.equal("flee.rank = 1\n", shell.read(path))
  end)
end)
