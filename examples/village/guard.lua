local inputs = require "inputs"
local u = require "utility"

return u.brain {
  name = "guard",
  u.action("fight", { weight = 2, u.consider(inputs.danger), u.consider(inputs.health) }),
  u.action("flee", {
    u.consider(inputs.danger),
    u.consider(inputs.health, u.linear { m = -1, b = 1 }),
  }),
  u.action("patrol", { fallback = true }),
}
