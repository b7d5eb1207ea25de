---@meta
-- The types of the public API, for editors. docs/reference/ says what they mean.
-- Those of grids, spatial inputs and points are in space_types.lua.

---The constructors that `require "utility"` makes from the tables in utility/plan.
---@class utility
---@field linear (fun(parameters?: utility.LineParameters): utility.Curve) m(x - c) + b
---@field quadratic (fun(parameters?: utility.CurveParameters): utility.Curve) m(x - c)^k + b
---@field logistic (fun(parameters?: utility.CurveParameters): utility.Curve) An S: k / (1 + exp(-m(x - c))) + b
---@field logit (fun(parameters?: utility.CurveParameters): utility.Curve) The inverse of an S: steep at both ends.
---@field gaussian (fun(parameters?: utility.CurveParameters): utility.Curve) A bell of width m around c.
---@field exponential (fun(parameters?: utility.CurveParameters): utility.Curve) k exp(m(x - c)) + b
---@field reciprocal (fun(parameters?: utility.LineParameters): utility.Curve) m / (x - c) + b, and 1 up to c.
---@field sine (fun(parameters?: utility.CurveParameters): utility.Curve) k sin(2 pi m(x - c)) + b
---@field smoothstep (fun(parameters?: utility.CurveParameters): utility.Curve) A smooth ramp of width m around c.
---@field step (fun(parameters?: utility.StepParameters): utility.Curve) k + b from c on, and b before it.
---The distance from the agent to the target: straight, or with `walls` or `cost` along a path.
---@field distance fun(name: string, options: utility.DistanceOptions): utility.Input
---@field sample (fun(name: string, options: utility.SampleOptions): utility.Input) The cell of a grid under the agent or the target.
---@field sight (fun(name: string, options: utility.SightOptions): utility.Input) 1 if no wall stands between the agent and the target, and else 0.
---@field angle (fun(name: string, options: utility.AngleOptions): utility.Input) From 0 to pi: how far the agent must turn to face the target.
---@field count (fun(name: string, options: utility.CountOptions): utility.Input) How many of a list are near the agent or the target.
---@field since (fun(name: string, options: utility.SinceOptions): utility.Input) The time since an action last stopped; infinite if it never has.
---How long the candidate has been running; 0 if it is not the current one.
---@field running fun(name: string, options: utility.RangeOptions): utility.Input
---1 for a candidate whose target is that of the running action, and else 0.
---@field current_target fun(name: string, options?: { range: utility.Range? }): utility.Input
---The cost of the steps that must come before the action that asks; 0 if there are none.
---@field plan_cost fun(name: string, options: utility.RangeOptions): utility.Input
---@field geomean (fun(terms: utility.AggregatorDefinition): utility.Term) The geometric mean. A zero vetoes.
---@field product (fun(terms: utility.AggregatorDefinition): utility.Term) The product. A zero vetoes.
---@field compensated (fun(terms: utility.AggregatorDefinition): utility.Term) A product that makes up for the number of terms. A zero vetoes.
---@field min (fun(terms: utility.AggregatorDefinition): utility.Term) The smallest term. A zero vetoes.
---@field max (fun(terms: utility.AggregatorDefinition): utility.Term) The largest term.
---@field mean (fun(terms: utility.AggregatorDefinition): utility.Term) The weighted mean.
---@field sum (fun(terms: utility.AggregatorDefinition): utility.Term) The weighted sum, at most 1.
---@field rms (fun(terms: utility.AggregatorDefinition): utility.Term) The weighted root mean square.
---@field best (fun(): utility.Selector) Chooses the highest score; ties go to the earlier action, then the earlier target.
---@field weighted (fun(options?: utility.WeightedOptions): utility.Selector) Chooses at random, in proportion to score.
---@field softmax (fun(options?: utility.SoftmaxOptions): utility.Selector) Chooses at random, in proportion to exp(score / temperature).

---A key ("hp"), a path ("stats.hp"), or a table indexed by the entity.
---@alias utility.Field string|table|userdata

---A field as a value, made by `u.field`.
---@class utility.DeclaredField: userdata

---A number that may vary: a field of the agent, or an input, whose raw value is taken.
---@alias utility.Number number|utility.Field|utility.Input

---`{ lo, hi }`; lo above hi reverses the input.
---@alias utility.Range utility.Number[]

---@alias utility.Aggregator "geomean"|"product"|"compensated"|"min"|"max"|"mean"|"sum"|"rms"

---Maps 0..1 to 0..1. Call it to see a value.
---@class utility.Curve
---@overload fun(x: number): number
local Curve = {}

---The curve 1 - y.
---@return utility.Curve
function Curve:invert() end

---@class utility.Input
---@class utility.Term
---@class utility.Action
---@class utility.Group
---@class utility.Goal
---@class utility.Selector

---@class utility.LineParameters
---@field m? number Slope or scale.
---@field c? number Shift along x.
---@field b? number Shift along y.

---@class utility.CurveParameters: utility.LineParameters
---@field k? number Height; the exponent of `quadratic`.

---@class utility.StepParameters
---@field k? number Height.
---@field c? number Threshold.
---@field b? number Shift along y.

---@class utility.PointsDefinition
---@field [integer] number[] `{ x, y }`, by rising x. Two with one x make a jump.
---@field smooth? boolean Join the points by a monotone cubic.

---@class utility.SourceOptions
---@field field? utility.Field What to read; default is the name.
---@field get? fun(...): any A callback instead. Its last argument is the context.
---@field values? table<any, number> The raw number for each value that is not one.
---@field default? number|boolean The raw number for nil, or for a key that `values` lacks.
---@field cost? number Orders callbacks, cheapest first; default 1.

---@class utility.InputOptions: utility.SourceOptions
---@field of? "agent"|"target"|"pair"|"context" What it depends on; default "agent".
---@field range? utility.Range Default `{ 0, 1 }`.

---@class utility.RangeOptions
---@field range utility.Range

---@class utility.SinceOptions: utility.RangeOptions
---@field action? string Default is the action that asks.

---@class utility.ConsiderOptions
---@field name? string Default is the input's.
---@field range? utility.Range Overrides the input's.
---@field weight? number Only under `mean`, `sum` and `rms`.

---@class utility.AggregatorDefinition
---@field [integer] utility.Term
---@field name? string Default is the aggregator's.
---@field weight? number Only under `mean`, `sum` and `rms`.

---@alias utility.When utility.Input|fun(agent: any, context: any): any
---@alias utility.Filter utility.Input|fun(agent: any, target: any, context: any): any
---@alias utility.Amount utility.Number|fun(agent: any, target: any, context: any): number
---@alias utility.Step fun(agent: any, target: any, context: any): boolean?
---@alias utility.StopReason "done"|"failed"|"replaced"|"invalid"|"target_lost"|"cancelled"|"removed"|"error"

---@class utility.ActionDefinition
---@field [integer] utility.Term
---@field aggregate? utility.Aggregator Default is the brain's.
---@field weight? utility.Number Multiplies the score; default 1.
---@field cutoff? utility.Number A score at or below it is a veto; default is the brain's.
---@field rank? utility.Number Only the highest rank with a live candidate competes; default 0.
---@field when? utility.When|utility.When[] Gates on the agent.
---@field targets? utility.Objects|utility.Around A string names a list in the context.
---@field filter? utility.Filter|utility.Filter[] Gates on each target.
---@field include_self? boolean Lets an agent be its own target.
---@field within? utility.Number Only targets within this distance.
---@field nearest? integer Only this many of the nearest targets.
---@field fallback? boolean Chosen, with score 0, when all else is vetoed.
---@field effects? table<string, utility.Amount> The change to each goal; negative satisfies it.
---@field duration? utility.Amount
---@field needs? table<string, boolean> The facts that must be so first. Steps are planned that lead to them.
---@field gives? table<string, boolean> The facts that it brings about, which make it a step for others.
---@field means? boolean It is only ever a step.
---@field cost? utility.Amount As a step; default is its duration, or else 1.
---@field momentum? utility.Number Added to the current candidate's score; default is the brain's.
---@field fade? number Its momentum falls to 0 over this long; default is the brain's.
---@field commit? boolean|utility.Number Keeps it running until it ends, or for this long.
---@field cooldown? utility.Number Bars the action for this long after it stops.
---@field retry_after? utility.Number Bars the action and target for this long after a failure.
---@field claim? string Reserves the target under this name while the action runs.
---@field capacity? utility.Number How many may hold the claim; a field is the target's.
---@field start? fun(agent: any, target: any, context: any)
---@field update? fun(agent: any, target: any, dt: number, context: any): boolean? True when done, false on failure.
---@field done? fun(agent: any, target: any, context: any) Runs before `stop`, if the action was carried through.
---@field stop? fun(agent: any, target: any, reason: utility.StopReason, context: any)
---@field valid? fun(agent: any, target: any, context: any): any Asked before each update.
---@field approach? fun(agent: any, target: any, dt: number, context: any): boolean? True once there, false on failure.
---@field run? utility.Step A coroutine in place of `update`.
---@field steps? utility.Step[] Coroutines to run in turn.
---@field resume? boolean Once replaced, its next start on the same target begins at the same step.

---The options from `aggregate` on are for the actions in it that lack them.
---@class utility.GroupDefinition
---@field [integer] utility.Term|utility.Action|utility.Group
---@field weight? utility.Number Multiplies the weights of its actions; default 1.
---@field when? utility.When|utility.When[] Gates on the agent.
---@field filter? utility.Filter|utility.Filter[] Gates on each target.
---@field momentum? utility.Number Added to all its candidates while the agent is in it.
---@field cooldown? utility.Number Bars all its actions for this long after the agent leaves it.
---@field start? fun(agent: any, context: any) The agent enters it.
---@field stop? fun(agent: any, context: any) The agent leaves it.
---@field aggregate? utility.Aggregator
---@field cutoff? utility.Number
---@field rank? utility.Number
---@field targets? utility.Objects|utility.Around
---@field within? utility.Number
---@field nearest? integer
---@field include_self? boolean
---@field commit? boolean|utility.Number
---@field retry_after? utility.Number
---@field claim? string
---@field capacity? utility.Number

---@class utility.GoalOptions: utility.SourceOptions
---@field rate? number|utility.Field Growth per unit of time; default 0.
---@field weight? number Default 1.
---@field power? number Default 2.
---@field discontent? fun(prediction: number, context: any): number Replaces the power.

---@class utility.WeightedOptions
---@field top? integer Draw among this many of the best.
---@field min_ratio? number Draw among those that reach this share of the best score.
---@field reroll? number In a world, the time after which an agent draws anew.
---@field per_action? boolean Only each action's best target competes.

---@class utility.SoftmaxOptions
---@field temperature? number Default 0.1.
---@field reroll? number In a world, the time after which an agent draws anew.
---@field per_action? boolean Only each action's best target competes.

---@class utility.Candidate
---@field action string
---@field target any
---@field score number

---@alias utility.Choose fun(candidates: utility.Candidate[], agent: any, context: any): utility.Candidate

---@class utility.BrainDefinition
---@field [integer] utility.Action|utility.Group
---@field name? string
---@field aggregate? utility.Aggregator Default "geomean".
---@field cutoff? utility.Number Default 0.
---@field momentum? utility.Number Default 0.
---@field fade? number The time over which an action's momentum falls to 0.
---@field select? utility.Selector|utility.Choose Default `u.best()`.
---@field position? utility.Field[] Two or three fields; default `{ "x", "y" }`.
---@field goals? utility.Goal[]
---@field facts? table<string, utility.When> Those that are not the agent's field of their name.
---@field strategy? "overall"|"urgent" Default "overall".
---@field speed? number|utility.Field Turns the distance to a target into travel time.
---@field travel? fun(agent: any, target: any, context: any): number Travel time, in place of `speed`.
---@field adverts? boolean Also consider the actions that a world's objects offer.
---@field simulate_goals? boolean Let a world apply rates and effects to the goals' fields, and `gives` to the facts'.

---A table, or a value of the engine's that has a length and is indexed from 1.
---@alias utility.List any[]|userdata

---A list, its name in the context, a field of the agent that holds it, or a function that gives it.
---@alias utility.Objects utility.List|string|utility.DeclaredField|fun(agent: any, context: any): utility.List

---Gives a file's text, or nil and a message, as `love.filesystem.read` does.
---@alias utility.Read fun(path: string): string?, any

---Takes a trace's lines. Its `flush` method, if it has one, is called when a tick ends.
---@alias utility.Writer { write: fun(self: any, lines: string): any }|userdata

---All but `read` and `tuning` apply to a spreadsheet only.
---@class utility.LoadOptions
---@field read? utility.Read Reads every file, in place of `io`.
---@field tuning? string A tuning file to apply.
---@field inputs? table<string, utility.Input|utility.InputOptions|function> By name; a function is a `get`.
---@field actions? table<string, utility.ActionDefinition> Targets, gates and hooks, by name.
---@field groups? table<string, utility.GroupDefinition> The same for groups.
---@field brain? utility.BrainDefinition The brain's own options, such as `select`.

---@class utility.DecideOptions
---@field context? any The last argument of every callback.
---@field seed? integer For a random selector.
---@field id? fun(object: any): string|number Objects with one id are one object.
---@field current? string The running action, which gets its momentum.
---@field target? any The running action's target.

---@class utility.TopOptions: utility.DecideOptions
---@field per_action? boolean Only each action's best target is listed.

---One entry per agent; false for no action or no target.
---@class utility.Decisions
---@field action (string|false)[]
---@field target any[]
---@field score number[]

---@class utility.DecideAllOptions
---@field context? any The last argument of every callback.
---@field seed? integer For a random selector.
---@field id? fun(object: any): string|number Objects with one id are one object.
---@field current? utility.Decisions An earlier result, for momentum.
---@field out? utility.Decisions A result to reuse.

---@class utility.ReportTerm
---@field name string
---@field group? string The group that it comes from.
---@field raw? number
---@field x? number
---@field score? number
---@field error? string
---@field terms? utility.ReportTerm[]

---@alias utility.Status "chosen"|"lost"|"outranked"|"vetoed"|"when"|"filter"|"no targets"|"fallback"|utility.WorldStatus|utility.PlanStatus
---@alias utility.WorldStatus "cooldown"|"retry"|"capacity"|"committed"
---@alias utility.PlanStatus "means"|"no plan"|"over budget"

---A chain of steps, and then its purpose.
---@class utility.Chain
---@field [integer] { action: string, target: any }
---@field cost number Of all but the purpose.

---A value of a fact that no chain reaches, with the steps that give it and why each is no use.
---@alias utility.MissingFact { fact: string, value: boolean, steps: { action: string, status: utility.Status }[] }

---@class utility.ReportCandidate: utility.Candidate
---@field status utility.Status
---@field group? string The innermost that its action is in.
---@field terms utility.ReportTerm[]
---@field index? integer The target's place in its list.
---@field distance? number To the target, if it was measured.
---@field weight? number
---@field rank? number
---@field momentum? number The bonus that the score includes.
---@field error? string
---@field discontentment? number
---@field time? number
---@field goals? { name: string, now: number, predicted: number }[]
---@field plan? utility.Chain
---@field cost? number Of its plan.
---@field step_cost? number What it costs as a step of another's.
---@field missing? utility.MissingFact[] With the status "no plan".

---Plain data that prints as a table.
---@class utility.Report
---@field action? string If the chosen candidate is a purpose, its first step.
---@field target any
---@field score? number
---@field candidates utility.ReportCandidate[] The chosen one, then the rest by score, and means last.

---@class utility.Brain: userdata
local Brain = {}

---Makes one decision. Returns nil if nothing is chosen.
---@param agent any
---@param options? utility.DecideOptions
---@return string? action
---@return any target
---@return number? score
function Brain:decide(agent, options) end

---Decides for a list of agents at once.
---@param agents utility.List
---@param options? utility.DecideAllOptions
---@return utility.Decisions
function Brain:decide_all(agents, options) end

---The best candidates that compete, best first.
---@param agent any
---@param count? integer Default: all.
---@param options? utility.TopOptions
---@return utility.Candidate[]
function Brain:top(agent, count, options) end

---Scores every candidate and says what became of it.
---@param agent any
---@param options? utility.DecideOptions
---@return utility.Report
function Brain:explain(agent, options) end

---The steps of which `decide` would give the first, and then their purpose. Nil if nothing is chosen.
---@param agent any
---@param options? utility.DecideOptions
---@return utility.Chain?
function Brain:plan(agent, options) end

---The brain's numbers by path, such as "flee.health.m".
---@return table<string, number>
function Brain:params() end

---A new brain with those numbers changed.
---@param params table<string, number>
---@return utility.Brain
function Brain:with(params) end

---@class utility.WorldOptions
---@field seed? integer Of random selectors; default 0.
---@field context? any The last argument of every callback and hook.
---@field budget? integer The most agents that decide in one tick.
---@field on_error? fun(message: string, agent: any, context: any) Without it, a tick raises its first error.
---@field id? fun(object: any): string|number The identity of an agent or a target.

---@class utility.AgentOptions
---@field interval? number The time between decisions; default is every tick.
---@field paused? boolean A paused agent does not decide, and its time stands still.

---@class utility.AgentChanges: utility.AgentOptions
---@field brain? utility.Brain It takes over by the rules of `world:swap`.

---@class utility.TickOptions
---@field budget? integer The most agents that decide in this tick, which may be 0.

---@class utility.RecordOptions
---@field agents? any[]|fun(agent: any, context: any): any Whom to record; default is all.
---@field every? integer Record an agent at most once in so many ticks; default 1.
---@field candidates? integer Keep only so many of each action's best targets, and the current one.
---@field on_error? fun(message: string) Told if a write fails. The default prints a warning.

---@class utility.Recorder
---@field stop fun(self: utility.Recorder) Ends the recording and closes the file.
---@field error? string Why it stopped by itself.

---@class utility.WatchOptions
---@field read? utility.Read Reads the file, in place of `io`.
---@field on_error? fun(message: string) Told when the file is broken. The default prints a warning.

---@class utility.Watcher
---@field stop fun(self: utility.Watcher) Stops reading the file; agents keep their numbers.
---@field brain? utility.Brain The tuned brain that the agents now have, if it watches just one.
---@field error? string What is wrong with the file now.

---A world's whole state, for `world:rewind`.
---@class utility.Snapshot

---@class utility.World
local World = {}

---Adds an agent, which decides at the next tick.
---@param agent any
---@param brain utility.Brain
---@param options? utility.AgentOptions
function World:add(agent, brain, options) end

---Changes one agent's brain or interval, or pauses or resumes it.
---@param agent any
---@param changes utility.AgentChanges
function World:set(agent, changes) end

---Removes an agent, withdraws the object's adverts, and stops every action that targets it.
---@param object any
function World:remove(object) end

---@param agent any
---@return boolean
function World:has(agent) end

---The sum of every tick's `dt`.
---@return number
function World:time() end

---Advances the clock, decides for the agents that are due, then runs all stops, starts and updates.
---@param dt number
---@param options? utility.TickOptions
function World:tick(dt, options) end

---Decides for an agent now, whatever the budget, and runs the stops and starts that follow. From a
---hook it takes effect when the hook returns. It returns what `current` then would.
---@param agent any
---@return string? action
---@return any target
---@return number? score
function World:decide(agent) end

---What an agent is doing. Returns nil if nothing.
---@param agent any
---@return string? action
---@return any target
---@return number? score
function World:current(agent) end

---Ends an agent's action as done, or as failed.
---@param agent any
---@param ok? boolean Default true.
function World:finish(agent, ok) end

---Drops an agent's action, and any that was to be forced.
---@param agent any
function World:cancel(agent) end

---Makes an agent due at the next tick. Under a budget it waits its turn; `decide` does not.
---@param agent any
function World:wake(agent) end

---Starts an action in place of the next tick's decision, as if committed.
---@param agent any
---@param action string|utility.Action The brain's, or one that the target advertises.
---@param target? any
function World:force(agent, action, target) end

---Takes a further claim until the running action stops.
---@param agent any
---@param object any
---@param name string
---@return boolean granted False if another agent holds it, or no action is running.
function World:claim(agent, object, name) end

---Gives back a claim that `claim` took.
---@param agent any
---@param object any
---@param name string
---@return boolean released False if it does not hold it, or if it is the running action's own.
function World:release(agent, object, name) end

---The agents that hold a claim on an object, oldest first.
---@param object any
---@param name? string Default: any.
---@return any[]
function World:holders(object, name) end

---The time for which a cooldown still bars an action or a group, or 0.
---@param agent any
---@param action string|utility.Action|utility.Group
---@param time? number Sets it first, so 0 clears it.
---@return number left
function World:cooldown(agent, action, time) end

---What the agent would decide now, with momentum, timers, claims and commitment.
---@param agent any
---@return utility.Report
function World:explain(agent) end

---The plan of what the agent would decide now. Nil if that is nothing.
---@param agent any
---@return utility.Chain?
function World:plan(agent) end

---Moves every agent of one brain to another. State follows action names.
---@param old utility.Brain
---@param new utility.Brain
function World:swap(old, new) end

---Has an object offer an action, with itself as the target, to brains with `adverts = true`.
---@param object any
---@param action utility.Action
function World:advertise(object, action) end

---Withdraws one of an object's adverts, or all, and stops those who are at it.
---@param object any
---@param name? string|utility.Action
function World:withdraw(object, name) end

---Writes decisions to a trace, for `utility replay` and the studio.
---@param destination string|utility.Writer A path, or anything with a `write` method.
---@param options? utility.RecordOptions
---@return utility.Recorder? recorder Nil if the file cannot be written, or is something else.
---@return string? message
function World:record(destination, options) end

---Keeps a brain's agents on the numbers of a tuning file, which need not exist yet. Without a brain,
---it tunes every brain and advert that the world runs or comes to run.
---@param brain utility.Brain
---@param path string
---@param options? utility.WatchOptions
---@return utility.Watcher
---@overload fun(self: utility.World, path: string, options?: utility.WatchOptions): utility.Watcher
function World:watch(brain, path, options) end

---The clock, choices, timers, claims and random state, as versioned text.
---@return string
function World:save() end

---Returns to a save. Add the agents and adverts first.
---@param save string
---@param resolve? fun(id: string|number, context: any): any Gives a target, or nil if it is gone.
function World:restore(save, resolve) end

---The world's whole state, in memory. Call it between ticks.
---@param into? utility.Snapshot One of this world's, to refill.
---@return utility.Snapshot
function World:snapshot(into) end

---Puts the world back as it was at a snapshot, and runs no hook. Call it between ticks.
---@param snapshot utility.Snapshot
function World:rewind(snapshot) end
