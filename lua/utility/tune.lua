-- The tuning tools, for scripts. The `utility` command is a thin layer over them, and
-- docs/reference/tune.md describes them. Results are plain data that print as the command does.

require "utility"

local fallible = require("utility.declare.check").fallible
local public = require("utility.declare.check").public
local with_scenarios = require("utility.tune.model.scenario_file").public

---@class utility.tune
local tune = {}

---What `u.load` gives, or the project that a trace describes.
---@type fun(path: string, options?: utility.LoadOptions): utility.Subject?, string?
tune.load = fallible(require "utility.tune.trace.load")

---Scores a situation, with no game behind it.
---@type fun(brain: utility.Subject, situation?: utility.Situation, options?: utility.tune.ExplainOptions): utility.tune.Report
tune.explain = public(require("utility.tune.tools.explain").run)

---Proves each scenario, or finds a counterexample. A file that cannot be read gives nil and why.
---@type fun(brain: utility.Subject, scenarios: utility.Scenario[]|string, options?: utility.tune.TestOptions): utility.tune.TestResult?, string?
tune.test = with_scenarios(require("utility.tune.tools.test").start)

---Finds a small change of the brain's numbers with which the scenarios hold, and proves it.
---@type fun(brain: utility.Subject, scenarios: utility.Scenario[]|string, options?: utility.tune.FitOptions): utility.tune.FitResult?, string?
tune.fit = with_scenarios(require("utility.tune.tools.fit").start)

---The brain as a spreadsheet, with a list of what a sheet cannot hold.
---@type fun(brain: utility.Subject, options?: utility.tune.BrainOptions): utility.tune.Sheet
tune.export = public(require("utility.tune.tools.export").run)

---Which recorded decisions the brain would change, and how the recorded agents behaved.
---It gives nil and a message if the trace is missing or wrong.
---@type fun(brain: utility.Subject, trace: string, options?: utility.tune.ReplayOptions): utility.tune.Replay?, string?
tune.replay = fallible(require("utility.tune.tools.replay").run)

---The smallest change of each input, and of the weight, that would make an action the best.
---@type fun(brain: utility.Subject, action: string, situation?: utility.Situation, options?: utility.tune.BrainOptions): utility.tune.WhyNot
tune.why_not = public(require("utility.tune.tools.why_not").run)

---Every curve in raw units. The situation gives the ends of ranges that are fields.
---@type fun(brain: utility.Subject, situation?: utility.Situation, options?: utility.tune.BrainOptions): utility.tune.Plot
tune.plot = public(require("utility.tune.tools.plot").run)

---Scores along one input, or the best action over two.
---@type fun(brain: utility.Subject, options: utility.tune.MapOptions): utility.tune.Map
tune.map = public(require("utility.tune.tools.map").run)

---A grid as it is now, for `:svg()` to draw in shades. It may have 512 × 512 cells.
---@type fun(grid: utility.Grid, options?: utility.tune.HeatMapOptions): utility.tune.HeatMap
tune.heat_map = public(require("utility.tune.tools.heat_map").run)

---Looks for actions that cannot win, curves that do little, and near ties.
---@type fun(brain: utility.Subject, options?: utility.tune.CheckOptions): utility.tune.Findings
tune.check = public(require("utility.tune.tools.check").run)

---Runs the designer's own world headless, over seeds and values of the brain's numbers.
---It gives nil and a message if the simulation, its brain or the tuning file cannot be loaded.
---@type fun(simulation: string|utility.Simulation, options?: utility.tune.SimulateOptions): table?, string?
tune.simulate = fallible(require("utility.tune.tools.simulate").run)

---Joins the shards of a sweep into what one process would have given.
---@type fun(shards: utility.tune.Shard[]): utility.tune.Sweep
tune.merge = public(require("utility.tune.simulate.shards").merge)

return tune
