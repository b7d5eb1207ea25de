-- The options of actions, brains and goals. A row says all that the checker, `params`, sheets,
-- traces and the tuning tools know of one. Rows are in the order in which those list them.

local aggregators = require "utility.plan.aggregators"
local core = require "utility.core"
local fields = require "utility.plan.fields"
local limits = require "utility.plan.limits"
local tables = require "utility.tables"

local options = {}

---@alias utility.plan.Affects
---| "list" Which objects are offered as targets. A trace holds the outcome.
---| "candidates" Which of the action's candidates take part.
---| "score" Its score, so a fallback has no use for it.
---| "goals" Its score, if the brain has goals.
---| "planning" The chains that lead to it, and those that it is a step of.
---| "world" Timers and claims. Replay takes their outcome from the trace.
---| "hooks" What it does once it is chosen.

---@class utility.plan.Option
---@field name string
---@field kind string "number", "flag", "name", "choice", "function", or one with a check of its own.
---@field affects? utility.plan.Affects Of an action's.
---@field default? any What a plan holds if it is left out.
---@field brain_default? any The brain has it too, for actions that leave it out. False is no default.
---@field of_group? "inherited"|"own" A group has it too: for actions that leave it out, or for itself.
---@field needs_targets? true
---@field choices? string[]
---@field noun? string What one of those is called.
---@field rule? utility.plan.Rule Of a number, like all that follow.
---@field varies_with? "agent"|"pair" A field may stand for it, or an input that depends on no more.
---@field field_of? "target" Whose field that is, if not the agent's.
---@field field_only? true No input may.
---@field takes_function? true A function of the pair may too.
---@field endless? true True may stand for it, and means `math.huge`.
---@field settable? true `with` can set it where the definition leaves it out.
---@field only_with? string It has no use without that option.
---@field fit? "always"|"if above 0"|"on request" When a fit may change it; nil is never.
---@field fit_step? number What a large change adds; by default its own size, or 0.5 if that is more.
---@field fit_whole? true A fit moves it by whole steps.
---@field multiplies? true While it is above 0, a large change doubles or halves it instead.
---@field studio? "slider"|"folded" In a card's header; or under More while at its default or unset.
---@field studio_step? number What an arrow key adds; by default a few percent.
---@field meaning? string For the studio's tooltip.

local SIGNED, UNSIGNED, POSITIVE = limits.signed, limits.unsigned, limits.positive

---@type utility.plan.Option[]
-- stylua: ignore
options.action = {
  { name = "aggregate", kind = "choice", affects = "score", brain_default = "geomean",
    of_group = "inherited", choices = tables.names(aggregators.list), noun = "aggregator" },
  { name = "weight", kind = "number", affects = "score", rule = UNSIGNED, default = 1,
    of_group = "own", varies_with = "agent", fit = "always", multiplies = true, studio = "slider" },
  { name = "rank", kind = "number", affects = "score", rule = SIGNED, default = 0,
    of_group = "inherited", varies_with = "agent",
    fit = "on request", fit_step = 1, fit_whole = true, studio = "folded", studio_step = 1 },
  { name = "cutoff", kind = "number", affects = "score", rule = UNSIGNED, brain_default = 0,
    of_group = "inherited", varies_with = "agent",
    settable = true, fit = "if above 0", fit_step = 0.2, studio = "folded" },
  { name = "momentum", kind = "number", affects = "score", rule = UNSIGNED, brain_default = 0,
    of_group = "own", varies_with = "agent",
    settable = true, fit = "if above 0", fit_step = 0.2, studio = "folded" },
  { name = "fade", kind = "number", affects = "score", rule = POSITIVE, brain_default = false,
    settable = true },

  { name = "commit", kind = "number", affects = "world", rule = UNSIGNED, endless = true,
    of_group = "inherited", varies_with = "agent", settable = true },
  { name = "cooldown", kind = "number", affects = "world", rule = UNSIGNED,
    of_group = "own", varies_with = "agent", settable = true, studio = "folded" },
  { name = "retry_after", kind = "number", affects = "world", rule = UNSIGNED,
    of_group = "inherited", varies_with = "pair", settable = true },
  { name = "resume", kind = "flag", affects = "world" },

  { name = "fallback", kind = "flag", affects = "candidates" },
  { name = "when", kind = "gates", affects = "candidates", of_group = "own" },
  { name = "filter", kind = "gates", affects = "candidates", of_group = "own" },
  { name = "within", kind = "number", affects = "candidates", rule = UNSIGNED, needs_targets = true,
    of_group = "inherited", varies_with = "agent", fit = "on request", multiplies = true },
  { name = "nearest", kind = "number", affects = "candidates", rule = limits.count,
    of_group = "inherited", needs_targets = true },
  { name = "include_self", kind = "flag", affects = "list", of_group = "inherited",
    needs_targets = true },
  { name = "claim", kind = "name", affects = "world", of_group = "inherited",
    needs_targets = true },
  { name = "capacity", kind = "number", affects = "world", rule = limits.count,
    of_group = "inherited", varies_with = "pair", field_of = "target", needs_targets = true },
  { name = "targets", kind = "targets", affects = "list", of_group = "inherited" },

  { name = "duration", kind = "number", affects = "goals", rule = UNSIGNED, varies_with = "pair",
    takes_function = true, fit = "on request" },
  { name = "effects", kind = "effects", affects = "goals" },

  { name = "needs", kind = "conditions", affects = "planning" },
  { name = "gives", kind = "conditions", affects = "planning" },
  { name = "means", kind = "flag", affects = "planning" },
  { name = "cost", kind = "number", affects = "planning", rule = UNSIGNED, varies_with = "pair",
    takes_function = true, settable = true, only_with = "gives", fit = "always",
    multiplies = true },

  { name = "start", kind = "function", affects = "hooks", of_group = "own" },
  { name = "update", kind = "function", affects = "hooks" },
  { name = "done", kind = "function", affects = "hooks" },
  { name = "stop", kind = "function", affects = "hooks", of_group = "own" },
  { name = "valid", kind = "function", affects = "hooks" },
  { name = "approach", kind = "function", affects = "hooks" },
  { name = "run", kind = "function", affects = "hooks" },
  { name = "steps", kind = "steps", affects = "hooks" },
}

---Those of the rows above that a group has.
---@type utility.plan.Option[]
options.group = {}
for _, option in ipairs(options.action) do
  options.group[#options.group + 1] = option.of_group and option or nil
end

---One of an action's `effects`.
---@type utility.plan.Option
-- stylua: ignore
options.effect = { name = "amount", kind = "number", rule = SIGNED, varies_with = "pair",
  takes_function = true, fit = "on request" }

---A term's, under an aggregator that weighs.
---@type utility.plan.Option
-- stylua: ignore
options.term_weight = { name = "weight", kind = "number", rule = UNSIGNED,
  fit = "always", multiplies = true, meaning = "Share in its group" }

---Beside those that say how its input is fetched.
---@type utility.plan.Option[]
-- stylua: ignore
options.goal = {
  { name = "rate", kind = "number", rule = SIGNED, default = 0, varies_with = "agent",
    field_only = true, fit = "on request" },
  { name = "weight", kind = "number", rule = UNSIGNED, default = 1,
    fit = "always", multiplies = true },
  { name = "power", kind = "number", rule = POSITIVE, default = 2,
    fit = "on request", multiplies = true },
  { name = "discontent", kind = "function" },
}

---Those that actions inherit are put first, below.
---@type utility.plan.Option[]
-- stylua: ignore
options.brain = {
  { name = "name", kind = "name" },
  { name = "goals", kind = "goals" },
  { name = "facts", kind = "facts" },
  { name = "select", kind = "selector", default = { kind = "best" } },
  { name = "position", kind = "position", default = fields.POSITION },
  { name = "strategy", kind = "choice", choices = core.names.strategies, default = "overall" },
  { name = "speed", kind = "number", rule = POSITIVE, varies_with = "agent", field_only = true,
    fit = "on request", multiplies = true },
  { name = "travel", kind = "function" },
  { name = "adverts", kind = "flag" },
  { name = "simulate_goals", kind = "flag" },
}

for i = #options.action, 1, -1 do
  local option = tables.copy(options.action[i])
  if option.brain_default ~= nil then
    option.default, option.studio = option.brain_default or nil, nil
    table.insert(options.brain, 1, option)
  end
end

---The options of an action that affect those things, one thing after another.
---@param ... utility.plan.Affects
---@return utility.plan.Option[]
function options.affecting(...)
  local found = {}
  for _, affects in ipairs { ... } do
    for _, option in ipairs(options.action) do
      found[#found + 1] = option.affects == affects and option or nil
    end
  end
  return found
end

---What a table holds for those options, with the defaults of any that it leaves out.
---@param rows utility.plan.Option[]
---@param holder table
---@return table
function options.values(rows, holder)
  local values = {}
  for _, option in ipairs(rows) do
    values[option.name] = holder[option.name] or option.default
  end
  return values
end

return options
