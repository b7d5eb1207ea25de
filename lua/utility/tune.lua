-- The tuning tools, for scripts. The `utility` command is a thin layer over them, and
-- docs/tuning.md describes both. Results are plain data that print as the command prints them.

local fallible = require("utility.declare.check").fallible
local public = require("utility.declare.check").public

---@class utility.tune
local tune = {}

---Scores a situation, with no game behind it.
---@type fun(brain: utility.Brain, situation?: utility.Situation): utility.tune.Report
tune.explain = public(require("utility.tune.explain").run)

---The brain as a spreadsheet, with a list of what a sheet cannot hold.
---@type fun(brain: utility.Brain): utility.tune.Sheet
tune.export = public(require("utility.tune.export").run)

---Which recorded decisions the brain would change, and how the recorded agents behaved.
---It gives nil and a message if the trace is missing or wrong.
---@type fun(brain: utility.Brain, trace: string, options?: utility.tune.ReplayOptions): utility.tune.Replay?, string?
tune.replay = fallible(require("utility.tune.replay").run)

return tune
