local inputs = require "inputs"
local u = require "utility"

return u.brain {
  name = "villager",
  adverts = true,
  u.action("flee", { weight = 2, u.consider(inputs.danger) }),
  u.action("work", { weight = 0.5 }),
}
