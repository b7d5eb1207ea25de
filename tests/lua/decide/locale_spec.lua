local comma_locale = require "support.comma_locale"
local shell = require "support.shell"

local SCRIPT = [[
local u = require "utility"
local health = u.input("health", { range = { 0.5, 2.5 }, default = 1.25 })
local taste = u.input("taste", { values = { ["\228pfel"] = 0.75 } })
local brain = u.brain { u.action("rest", { weight = 1.5, u.consider(health), u.consider(taste) }) }
local agent = { taste = "\228pfel" }
print(brain:explain(agent))
print(math.floor(brain:decide_all({ agent }).score[1] * 2 ^ 24))
print(select(2, pcall(u.action, "rest", { weight = -0.5 })))
print(select(2, pcall(u.action, "rest", { Zeal = 1, ardour = 1 })))
local moody = u.brain { u.action("sulk", { weight = "mood" }) }
print(select(2, pcall(moody.decide, moody, { mood = -0.5 })))
]]

describe("a locale with a decimal comma", function()
  it("changes no decision, report or message", function()
    local plain = shell.output { shell.lua, "-e", SCRIPT }
    assert.matches("weight 1%.5.*%-0%.5.*%-0%.5", plain)
    assert.equal(plain, comma_locale(SCRIPT))
  end)
end)
