-- What more than one brain knows. A name such as "walls" is a grid or a list of the town, which is
-- the world's context. A range that falls, such as { 12, 0 }, makes less of a thing score higher.

local u = require "utility"

return {
  hurt = u.input("health", { range = { 100, 0 } }),
  safe = u.sample("danger there", { grid = "danger", at = "target", range = { 1.5, 0 } }),
  short_walk = u.distance("walk", { walls = "walls", range = { 12, 0 } }),
  near = u.distance("distance", { range = { 80, 0 } }),
  visible = u.sight("visible", { walls = "walls" }),
}
