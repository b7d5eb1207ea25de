---@meta
-- A plan is a checked brain, flattened: every number that is not a constant comes from an entry of
-- `inputs`. It is all that the core, a world and the tuning tools know of a definition.

---A constant, or the raw value of `plan.inputs[input]`.
---@alias utility.plan.Operand number | { input: integer }

---Either the keys to follow from an entity, or a table to index by it.
---@class utility.plan.Field
---@field keys? string[]
---@field table? table

---A declared input, or one implied by a gate, a goal, or a field or function given for a number.
---@class utility.plan.Input
---@field name string Unique in the plan: what a host binds and a situation sets.
---@field label string How an error names it: `input "health"`, `action "flee": when`.
---@field implied? boolean
---@field identity any With `kind` and `of`, the same in every plan for the same raw value.
---@field kind string The name of a row of input_kinds.lua.
---@field of "context"|"agent"|"target"|"pair"
---@field field? utility.plan.Field
---@field get? function A gate's result counts by its truth; a discontent gets the prediction.
---@field values? table<any, number>
---@field default? number
---@field cost number Of a callback, a gate or a spatial input; at least 0.
---@field space? utility.plan.Space Of a spatial input. A path is a `u.distance` that has one.
---@field lo utility.plan.Operand
---@field hi utility.plan.Operand
---@field action? string Of `since`; nil means the action that asks.
---@field is_boolean? true A trace shows it only as true or false.

---@class utility.plan.Curve
---@field kind string A constructor's name; `sampled` is stored as `points`.
---@field m? number
---@field k? number
---@field c? number
---@field b? number Also the y of `constant`.
---@field points? number[][]
---@field smooth? boolean
---@field sampled? boolean The points came from a function, so they are not parameters.
---@field invert? boolean

---A curve over an input, a curve over `terms[1]`, or an aggregator over `terms`.
---@class utility.plan.Term
---@field name string
---@field weight number
---@field curve? utility.plan.Curve
---@field input? integer
---@field lo? utility.plan.Operand With `hi`, overrides the input's range.
---@field hi? utility.plan.Operand
---@field aggregator? string
---@field terms? utility.plan.Term[]

---@class utility.plan.List
---@field name string Unique in the plan: its name in the context or its field's, else that of its first action.
---@field label string
---@field kind "table"|"context"|"function"|"field"|"around"
---@field value any Of a field, a `utility.plan.Field`; nil for an around.
---@field space? utility.plan.Space Of an around.

---As ut_space_def. Its names are those of the plan's `space`.
---@class utility.plan.Space
---@field grid? string
---@field walls? string
---@field cost? string
---@field from? string "agent", "target", or the field that holds an object. It is also an input's `at`.
---@field to? string
---@field facing? string[]
---@field list? integer What a count counts.
---@field radius? number Also a count's `within`.
---@field inner? number
---@field step? integer

---@class utility.plan.Grid
---@field name string
---@field label string
---@field value? utility.Grid Nil for the one of that name in the context.
---@field has_points? true Its cells are targets.

---A field that holds an object, or one of a facing.
---@class utility.plan.SpaceField
---@field name string
---@field label string
---@field of "agent"|"target" A held object's fields count as a target's.
---@field field utility.plan.Field
---@field is_object? true

---@alias utility.plan.SpaceSources { grids: utility.plan.Grid[], fields: utility.plan.SpaceField[] }

---@class utility.plan.Goal
---@field name string
---@field input integer
---@field rate utility.plan.Operand
---@field weight number
---@field power number
---@field discontent? integer

---@alias utility.plan.Condition { fact: string, value: boolean }

---@class utility.plan.Fact
---@field name string
---@field input integer It is read as a gate is.
---@field is_mapped? true By the brain's `facts`. Otherwise it is the agent's field of its name.

---Holds each option as it was given, or its default, or nil where the deciding brain's applies. One
---that may vary is an operand. These are the fields that differ from a definition's.
---@class utility.plan.Action: utility.ActionDefinition
---@field name string
---@field terms utility.plan.Term[]
---@field weight utility.plan.Operand
---@field rank utility.plan.Operand
---@field cutoff? utility.plan.Operand
---@field momentum? utility.plan.Operand
---@field within? utility.plan.Operand
---@field cooldown? utility.plan.Operand
---@field retry_after? utility.plan.Operand
---@field group? integer The innermost that it is in. It is then resolved, as groups.lua says.
---@field own? utility.plan.Action As declared, if it is in a group.
---@field when integer[]
---@field filter integer[]
---@field list? integer In place of `targets`.
---@field effects? { goal: string, amount: utility.plan.Operand }[] Sorted by goal.
---@field duration? utility.plan.Operand
---@field commit? utility.plan.Operand `math.huge` for true.
---@field claim? string Set whenever the action claims, also by `capacity` alone.
---@field capacity? utility.plan.Operand
---@field needs? utility.plan.Condition[] Sorted by fact, and never empty.
---@field gives? utility.plan.Condition[] The same.
---@field cost? utility.plan.Operand

---As declared, with the options of `options.group`. Its `group` is its parent.
---@class utility.plan.Group: utility.plan.Action

---@class utility.plan.Selector
---@field kind "best"|"weighted"|"softmax"|"custom"
---@field top? integer
---@field min_ratio? number
---@field temperature? number
---@field reroll? number
---@field per_action? boolean
---@field choose? function

---@class utility.Plan
---@field name? string
---@field has_namesakes? true A trace had other brains of its name.
---@field offered? boolean One action that objects advertise: it has a target but no list.
---@field inputs utility.plan.Input[]
---@field lists utility.plan.List[] Those of actions and groups, then those that are only counted.
---@field space? utility.plan.SpaceSources Nil unless an input or a list has a `space`.
---@field goals utility.plan.Goal[]
---@field facts? utility.plan.Fact[] Those that are mapped or needed, sorted by name. Nil if none is.
---@field actions utility.plan.Action[]
---@field groups? utility.plan.Group[] Each before those in it. Nil if it has none.
---@field aggregate string
---@field cutoff utility.plan.Operand
---@field momentum utility.plan.Operand
---@field fade? number
---@field select utility.plan.Selector
---@field position { name: string, field: utility.plan.Field }[]
---@field strategy "overall"|"urgent"
---@field speed? utility.plan.Operand
---@field travel? integer
---@field adverts? boolean
---@field simulate_goals? boolean
