-- What more than one brain knows. In all of these files:
--
-- - A string for a grid or a list, such as "walls", names one of the town, the world's context.
-- - A string for a number names a field of the agent. For a `capacity`, it is the target's.
-- - An input scores 0 at the start of its range, and 1 at the end. So { 12, 0 } prefers less, and
--   rules out 12 or more. A range that starts beyond any real value prefers, but rules nothing out.

local u = require "utility"

return {
  hurt = u.input("health", { range = { 100, 0 } }),
  safe = u.sample("danger there", { grid = "danger", at = "target", range = { 1.5, 0 } }),
  short_walk = u.distance("walk", { walls = "walls", range = { 12, 0 } }),
  near = u.distance("distance", { range = { 80, 0 } }),
  visible = u.sight("visible", { walls = "walls" }),
}
