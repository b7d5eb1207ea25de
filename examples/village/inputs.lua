-- What the village's brains and adverts read.
local u = require "utility"

return {
  health = u.input("health", { range = { 0, 100 } }),
  thirst = u.input("thirst", { range = { 0, 10 } }),
  danger = u.input("danger", { of = "context" }),
}
