local expect = require "support.expect"
local tune = require "utility.tune"
local u = require "utility"

local folder = require "support.folder"(teardown)
local loaded, refusal = require "support.sheets"(folder)

-- Also as it is read back from its export, which must then stay as it is.
local function expect_same(declared, brain, agent, context)
  local sheet = tune.export(brain)
  local copy = loaded(sheet.csv)
  assert.same({ {}, sheet.csv }, { sheet.omitted, tune.export(copy).csv })
  for _, each in ipairs { brain, copy, loaded(tune.export(declared).csv) } do
    assert.same(declared:params(), each:params())
    local options = { context = context }
    assert.same(declared:top(agent, nil, options), each:top(agent, nil, options))
  end
end

describe("a sheet with groups", function()
  local SHEET = [[
action,u.group,weight,input,max,curve,targets,within,when,u.fade,u.resume
combat,,2,health,100,linear,enemies,,armed,,
shoot,combat,,ammo,30,linear,,,,3,
melee,combat,,,,,,2,,,
stab,melee,,,,,,,,,yes
kick,melee,0.5,,,,,,,,
rest,,0.2,,,,,,,,
]]
  local declared = u.brain {
    u.group("combat", {
      when = u.input("armed"),
      weight = 2,
      targets = "enemies",
      u.consider(u.input("health", { range = { 0, 100 } })),
      u.action("shoot", { fade = 3, u.consider(u.input("ammo", { range = { 0, 30 } })) }),
      u.group("melee", {
        within = 2,
        u.action("stab", { resume = true }),
        u.action("kick", { weight = 0.5 }),
      }),
    }),
    u.action("rest", { weight = 0.2 }),
  }
  local agent = { x = 0, y = 0, armed = true, health = 60, ammo = 9 }
  local context = { enemies = { { x = 1, y = 0 }, { x = 5, y = 0 } } }

  for name, content in pairs {
    ["as written"] = SHEET,
    ["with the groups' rows last"] = SHEET:gsub(
      "\n(combat.-\n)(.-\n)(melee.-\n)(.*)",
      "\n%2%4%3%1"
    ),
    ["with a checkbox in every row"] = SHEET:gsub(",\n", ",FALSE\n"),
    ["with its headings in capitals"] = SHEET:gsub("^[^\n]*", string.upper),
  } do
    it("gives the declared brain " .. name, function()
      expect_same(declared, loaded(content), agent, context)
    end)
  end

  it("gives ties to the earlier action, with a group where its first action is", function()
    local brain = loaded "action,u.group,input,curve\ng\nh,g\na\nb,h\nc\nd,g\ne,h\n"
    local order = {}
    for i, candidate in ipairs(brain:top {}) do
      order[i] = candidate.action
    end
    assert.equal("a b e d c", table.concat(order, " "))
  end)

  it("leaves notes headed group, fade or resume as notes", function()
    local brain = loaded "action,Group,fade,resume,input,curve\na,b,soon,no\nb,,3,ask Kim\n"
    assert.same(u.brain({ u.action "a", u.action "b" }):params(), brain:params())
  end)

  it("takes a group's targets, gates and terms from Lua, and the selector", function()
    local far = { x = 9, y = 0 }
    local brain = loaded(SHEET, {
      groups = { Combat = { targets = { far, far }, u.consider(u.input("zeal")) } },
      brain = { select = u.weighted { per_action = true, top = 1 } },
    })
    local action, target, score =
      brain:decide { x = 0, y = 0, armed = 1, health = 100, ammo = 30, zeal = 0.125 }
    assert.same({ "shoot", far }, { action, target })
    expect.near(1, score)
  end)

  it("says in which row and column it is wrong", function()
    for _, case in ipairs {
      {
        "stab,melee",
        "stab,mele",
        'row 5, column B (u.group): the group "mele" has no row (did you',
      },
      { "stab,melee", "stab,brawl", "add a row that has this name as its action" },
      {
        "stab,melee",
        "stab,Melee",
        'row 5, column B (u.group): "Melee" is spelt "melee" in row 4',
      },
      { "combat,,", "combat,combat,", 'row 2, column B (u.group): "combat" in "combat" puts a' },
      { "combat,,", "combat,melee,", '"combat" in "melee" in "combat" puts a group in itself' },
      { "\nkick", "\n,combat\nkick", 'row 6, column B (u.group): action "stab" has group "melee"' },
      { "kick,melee", "kick,shoot", 'row 3, column J (u.fade): "shoot" is a group, as row 6 says' },
      { "enemies", "", 'row 5: action "stab", with what it has from group "melee": within needs' },
      { "u.group", "u.groups", 'unknown column "u.groups" (did you mean "u.group"?)' },
    } do
      assert.matches(case[3], refusal((SHEET:gsub(case[1], case[2], 1))), 1, true)
    end
    local rows = { "action,u.group,input,curve", "g0" }
    for i = 1, 40 do
      rows[i + 2] = ("g%d,g%d"):format(i, i - 1)
    end
    assert.matches("u.group.*levels of groups", refusal(table.concat(rows, "\n")))
  end)

  it("refuses to take an action's attachments for a group's, or the other way round", function()
    assert.matches("row 4: .*move it to opts.groups", refusal(SHEET, { actions = { melee = {} } }))
    assert.matches("row 7: .*nothing is in it", refusal(SHEET, { groups = { rest = {} } }))
    assert.matches('did you mean "melee"', refusal(SHEET, { groups = { mele = {} } }))
  end)

  it("is exported without defaults that would overrule a group, and with what does", function()
    local brain = u.brain {
      aggregate = "mean",
      u.group("g", {
        targets = "seats",
        claim = "seat",
        include_self = true,
        u.action("a", { u.consider(u.input("x")) }),
        u.group("h", { rank = 2, u.action("b", { rank = 0, include_self = false }) }),
      }),
    }
    assert.equal(
      "action,u.group,weight,rank,aggregate,input,min,max,curve,m,k,c,b,"
        .. "targets,include_self,claim\n"
        .. "g,,1,,mean,,,,,,,,,seats,yes,seat\n"
        .. "a,g,1,,,x,0,1,linear,1,,0,0,,,\n"
        .. "h,g,1,2,,,,,,,,,,,,\n"
        .. "b,h,1,0,,,,,,,,,,,no,\n",
      (tune.export(brain).csv:gsub("\r", ""))
    )
    local sitter = { x = 0.5 }
    expect_same(brain, brain, sitter, { seats = { sitter } })
  end)

  it("is exported with a note of what a group needs from Lua", function()
    local brain = u.brain { u.group("g", { targets = {}, start = print, u.action "a" }) }
    local omitted = tune.export(brain).omitted
    assert.same({ "its targets", "its start" }, { omitted[1].option, omitted[2].option })
    assert.same(
      { 'group "g"', "give it to u.load in opts.groups" },
      { omitted[2].owner, omitted[2].cure }
    )
  end)
end)

describe("a sheet with numbers that vary", function()
  local agent = { x = 0, y = 0, cruelty = 3, status = 1, hp = 5, armour = 4, mood = "calm" }
  local context = { enemies = { { x = 1, y = 0, hp = 3, max_hp = 4 } }, reload = 2, alert = 0.5 }

  it("reads fields of the agent and the target, and inputs that any row describes", function()
    local brain = loaded [[
action,weight,rank,cooldown,commit,targets,input,of,max,curve,values
finish,agent.cruelty,input.status,input.reload,Input.mood,enemies,hp,target,target.max_hp,linear,
,,,,,,reload,context,9,define,
,,,,,,mood,,,define,calm = 2
watch,input.alert,,,,,alert,context,,,
]]
    local alert = u.input("alert", { of = "context" })
    local most = u.input("max_hp", { of = "target" })
    local declared = u.brain {
      u.action("finish", {
        weight = "cruelty",
        rank = u.input("status"),
        cooldown = u.input("reload", { of = "context", range = { 0, 9 } }),
        commit = u.input("mood", { values = { calm = 2 } }),
        targets = "enemies",
        u.consider(u.input("hp", { of = "target", range = { 0, most } })),
      }),
      u.action("watch", { weight = alert, u.consider(alert) }),
    }
    expect_same(declared, brain, agent, context)
    assert.matches(",hp,0,target.max_hp,", tune.export(brain).csv, 1, true)
    assert.same(
      { "finish", context.enemies[1], 2.25 },
      { brain:decide(agent, { context = context }) }
    )
  end)

  it("lets two terms have each other's inputs as ends, and any name be one", function()
    local hp, armour = u.input("hp"), u.input("armour")
    local brain = u.brain {
      u.action("a", {
        weight = u.input("HP ", { field = "cruelty" }),
        u.consider(hp, u.logistic {}, { range = { 0, armour } }),
        u.consider(armour, u.linear {}, { range = { 0, hp } }),
      }),
    }
    expect_same(brain, brain, agent)
  end)

  it("keeps an end of an attached input's range that is an input", function()
    local hp = u.input("hp", { range = { 0, u.input("cap", { field = "armour" }) } })
    local brain = loaded("action,input,curve,min\na,hp,,\nb,hp,,2\n", { inputs = { hp = hp } })
    local top = brain:top { hp = 3, armour = 4 }
    assert.same({ 0.75, 0.5 }, { top[1].score, top[2].score })
  end)

  it("exports an option's field as a field, though a term reads it too", function()
    local brain = u.brain { u.action("a", { weight = "hp", u.consider(u.input("hp")) }) }
    assert.matches("\na,agent.hp,", tune.export(brain).csv, 1, true)
  end)

  it("has the current target as an input, and jumps", function()
    local brain = loaded [[
action,targets,input,of,curve,points
hit,enemies,same,current_target,points,(0 0.5) (0.5 0.5) (0.5 1) (1 1)
]]
    local jump = u.points { { 0, 0.5 }, { 0.5, 0.5 }, { 0.5, 1 }, { 1, 1 } }
    local hit = u.action("hit", { targets = "enemies", u.consider(u.current_target("same"), jump) })
    expect_same(u.brain { hit }, brain, agent, context)
    local options = { context = context, current = "hit", target = context.enemies[1] }
    assert.equal(1, (select(3, brain:decide(agent, options))))
  end)

  it("says in which row and column it is wrong", function()
    local HEADER = "action,targets,input,curve,of,max,rank,nearest,commit\n"
    for _, case in ipairs {
      { "a,,,,,,status", "column G (rank): it must be a number" },
      { "a,,,,,,status", "a field is agent.name, and an input is input.name" },
      { "a,foes,,,,,target.status", "column G (rank): rank is the same for all targets" },
      { "a,foes,x,,target,,input.x", 'row 2: action "a": rank is the same for all targets' },
      { "a,foes,,,,,,agent.sight", "column H (nearest): it must be a whole number" },
      { "a,,,,,,,,agnet.focus", "column I (commit): it must be a number" },
      { "a,,x,,,target.max", 'row 2: action "a": input "target.max" needs a target' },
      { "a,,x,,,,input.X", 'row 2, column C (input): "x" is spelt "X" in row 2' },
      { "a,,x,,,input.y\n,,y,when,,input.y", "its range depends on itself" },
      { "a,,x,when,,input.y\n,,y,define,,input.x", "its range depends on itself" },
      { "a\ninputs,,x,define", 'row 3, column A (action): "inputs" only defines an input' },
      { "a\n,,,define", "column C (input): it is empty; name the input that is defined" },
    } do
      assert.matches(case[2], refusal(HEADER .. case[1]), 1, true)
    end
  end)
end)

describe("a tuning file for a brain with groups", function()
  local SHEET =
    "action,u.group,input,curve\ncombat,,health,logistic\nmelee,combat\nstab,melee,reach\n"

  local function tuned(line)
    local options = { tuning = folder:write("a.tuning", line), brain = { name = "guard" } }
    return u.load(folder:write("brain.csv", SHEET), options)
  end

  it("sets a shared number once, and an option that a group leaves out", function()
    local numbers = assert(tuned "Combat.health.c = 0.25\nguard/melee.cooldown = 2"):params()
    assert.same({ 0.25, 2 }, { numbers["combat.health.c"], numbers["melee.cooldown"] })
  end)

  it("gives the new path of a term that has moved to a group", function()
    for line, path in pairs {
      ["stab.health.c"] = "combat.health.c",
      ["Melee . health.m"] = "combat.health.m",
      ["guard/stab.health.c"] = "guard/combat.health.c",
    } do
      local _, message = tuned(line .. " = 0.25")
      assert.matches("line 1: unknown parameter", message, 1, true)
      assert.matches(('its group has it, as "%s"'):format(path), message, 1, true)
    end
  end)
end)
