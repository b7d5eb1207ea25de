-- A project: all of a game's brains and adverts. docs/projects.md tunes it.
local inputs = require "inputs"
local u = require "utility"

return {
  guard = require "guard",
  villager = require "villager",
  tea = u.action("make tea", { duration = 3, cooldown = 10, u.consider(inputs.thirst) }),
}
