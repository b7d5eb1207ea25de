-- Utility AI for games: declare inputs, considerations and actions, and let a brain choose.
-- docs/reference.md describes every name here; utility/types.lua holds their types.

require "utility.core_guard"

local action = require "utility.declare.action"
local brain = require "utility.declare.brain"
local core = require "utility.core"
local curve = require "utility.declare.curve"
local fallible = require("utility.declare.check").fallible
local field = require "utility.declare.field"
local goal = require "utility.declare.goal"
local input = require "utility.declare.input"
local public = require("utility.declare.check").public
local routine = require "utility.world.routine"
local selector = require "utility.declare.selector"
local term = require "utility.declare.term"
local world = require "utility.world.world"

---@class utility
local u = {}

---The instruction set in use: "portable", "sse2", "avx2", "avx512" or "neon".
---@type string
u.simd = core.simd

---m(x - c) + b
---@type fun(parameters?: utility.LineParameters): utility.Curve
u.linear = public(curve.formula("linear"))

---m(x - c)^k + b
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.quadratic = public(curve.formula("quadratic"))

---An S: k / (1 + exp(-m(x - c))) + b
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.logistic = public(curve.formula("logistic"))

---The inverse of an S: steep at both ends.
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.logit = public(curve.formula("logit"))

---A bell of width m around c.
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.gaussian = public(curve.formula("gaussian"))

---k exp(m(x - c)) + b
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.exponential = public(curve.formula("exponential"))

---m / (x - c) + b, and 1 up to c.
---@type fun(parameters?: utility.LineParameters): utility.Curve
u.reciprocal = public(curve.formula("reciprocal"))

---k sin(2 pi m(x - c)) + b
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.sine = public(curve.formula("sine"))

---A smooth ramp of width m around c.
---@type fun(parameters?: utility.CurveParameters): utility.Curve
u.smoothstep = public(curve.formula("smoothstep"))

---k + b from c on, and b before it.
---@type fun(parameters?: utility.StepParameters): utility.Curve
u.step = public(curve.formula("step"))

---The same y for every x.
---@type fun(y: number): utility.Curve
u.constant = public(curve.constant)

---A curve through the points, flat beyond the ends.
---@type fun(points: utility.PointsDefinition): utility.Curve
u.points = public(curve.points)

---Your own function, sampled now at 257 even points.
---@type fun(sample: fun(x: number): number): utility.Curve
u.sampled = public(curve.sampled)

---Fetches a raw value and maps it onto 0..1.
---@type fun(name: string, options?: utility.InputOptions): utility.Input
u.input = public(input.new)

---The distance from the agent to the target, by the brain's `position`.
---@type fun(name: string, options: utility.RangeOptions): utility.Input
u.distance = public(input.distance)

---The time since an action last stopped; infinite if it never has.
---@type fun(name: string, options: utility.SinceOptions): utility.Input
u.since = public(input.since)

---How long the candidate has been running; 0 if it is not the current one.
---@type fun(name: string, options: utility.RangeOptions): utility.Input
u.running = public(input.running)

---A field of the agent that holds its list of targets: a key, a path, or a table indexed by it.
---@type fun(field: string|table): utility.DeclaredField
u.field = public(field.new)

---One axis of a decision: a curve over an input, or over another term.
---@type fun(source: utility.Input|utility.Term, curve?: utility.Curve, options?: utility.ConsiderOptions): utility.Term
u.consider = public(term.consider)

---The geometric mean. A zero vetoes.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.geomean = public(term.aggregator("geomean"))

---The product. A zero vetoes.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.product = public(term.aggregator("product"))

---A product that makes up for the number of terms. A zero vetoes.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.compensated = public(term.aggregator("compensated"))

---The smallest term. A zero vetoes.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.min = public(term.aggregator("min"))

---The largest term.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.max = public(term.aggregator("max"))

---The weighted mean.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.mean = public(term.aggregator("mean"))

---The weighted sum, at most 1.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.sum = public(term.aggregator("sum"))

---The weighted root mean square.
---@type fun(terms: utility.AggregatorDefinition): utility.Term
u.rms = public(term.aggregator("rms"))

---Something an agent can do, scored by its terms.
---@type fun(name: string, definition?: utility.ActionDefinition): utility.Action
u.action = public(action.new)

---A need, which the effects of actions satisfy.
---@type fun(name: string, options?: utility.GoalOptions): utility.Goal
u.goal = public(goal.new)

---Chooses the highest score; ties go to the earlier action, then the earlier target.
---@type fun(): utility.Selector
u.best = selector.public("best")

---Chooses at random, in proportion to score.
---@type fun(options?: utility.WeightedOptions): utility.Selector
u.weighted = selector.public("weighted")

---Chooses at random, in proportion to exp(score / temperature).
---@type fun(options?: utility.SoftmaxOptions): utility.Selector
u.softmax = selector.public("softmax")

---Compiles actions into a brain, which any number of agents may share.
---@type fun(definition: utility.BrainDefinition): utility.Brain
u.brain = public(brain.new)

---Runs agents over time: it decides for them, calls their hooks, and keeps timers and claims.
---@type fun(options?: utility.WorldOptions): utility.World
u.world = public(world.new)

---In an action's `run` or `steps`: sleeps for that long, or for one tick. Returns the time slept.
---@type fun(time?: number): number
u.wait = routine.wait

---Reads a brain from a Lua file that returns one, or from a spreadsheet.
---It gives nil and a message if a file is missing or wrong.
---@type fun(path: string, options?: utility.LoadOptions): utility.Brain?, string?
u.load = fallible(function(path, options)
  return require "utility.files.load"(path, options)
end)

return u
