-- What is probably not meant: actions that cannot be chosen, curves that do little, and near ties.
-- Random situations clear most actions at once; the prover settles the rest.

local can_win = require "utility.tune.proof.can_win"
local check = require "utility.declare.check"
local curve_kinds = require "utility.plan.curves"
local curves = require "utility.tune.model.curves"
local display = require "utility.tune.output.display"
local models = require "utility.tune.model.models"
local numerics = require "utility.tune.base.numerics"
local planning_findings = require "utility.tune.tools.planning_findings"
local projects = require "utility.declare.project"
local ranges = require "utility.tune.model.ranges"
local scene_scores = require "utility.tune.model.scene_scores"
local settings = require "utility.tune.model.settings"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local findings = {}

---@class utility.tune.Finding
---@field kind "never_wins"|"unreachable_fallback"|"flat_curve"|"clipped_curve"|"near_tie"|"need_not_given"|"means_not_needed"|"fact_not_used"
---@field is_note? true It may well be meant, and does not fail the check.
---@field brain? string If the project has several, and it is not about an advert.
---@field action? string
---@field group? string In place of `action`, for a shared curve.
---@field message string
---@field path? string Of a curve.
---@field rival? string In a near tie.
---@field share? number Of the range that is clipped, or of the situations that are near ties.
---@field situation? utility.Situation One near tie.

---@class utility.tune.Findings
---@field ok boolean
---@field findings utility.tune.Finding[]
---@field undecided string[] Actions for which neither a win nor a proof of none was found.

---@class utility.tune.CheckOptions
---@field brain? string Default: all of a project's.
---@field progress? fun(done: number, total: number, action: string)

local PLACE = "tune.check"
local SAMPLES, CURVE_STEPS = 1000, 256
local FLAT = 0.02 -- A curve is flat if it varies by less than this share of its height.
local MOSTLY = 2 / 3
local NEAR, OFTEN = 0.02, 0.1 -- Scores within 2% of each other, in a tenth of all situations.

local Findings = {}

local check_options = check.options { brain = check.name, progress = check.callback }

---The shares of 0..1 over which the formula is below 0 and above 1. The core clamps what it gives,
---so it is asked about the same curve squeezed into 0.25..0.75.
---@param shape utility.plan.Curve
---@param scale string The parameter that multiplies its result.
---@return number below
---@return number above
local function clipped_shares(shape, scale)
  local squeezed = { kind = shape.kind, m = shape.m, k = shape.k, c = shape.c }
  squeezed[scale], squeezed.b = shape[scale] / 2, shape.b / 2 + 0.25
  local evaluate, below, above = curves.compile(squeezed), 0, 0
  for i = 1, CURVE_STEPS do
    local y = evaluate((i - 0.5) / CURVE_STEPS)
    below, above = below + (y < 0.2499 and 1 or 0), above + (y > 0.7501 and 1 or 0)
  end
  return below / CURVE_STEPS, above / CURVE_STEPS
end

---@param curve utility.tune.Curve
---@return utility.tune.Finding?
local function curve_finding(curve)
  local shape, least, most = curve.shape, 1, 0
  local evaluate, scale = curves.compile(shape), curve_kinds.by_name[shape.kind].scaled_by
  for _, x in ipairs(curves.grid(0, 1, CURVE_STEPS, curves.landmarks(shape))) do
    least, most = math.min(least, evaluate(x)), math.max(most, evaluate(x))
  end
  local finding = { action = curve.action, group = curve.group, path = curve.path }
  local name = "curve " .. text.quote(curve.path)
  if shape.kind ~= "constant" and most - least <= FLAT * most then
    local format = "%s is flat at %s, so its input makes no difference"
    finding.kind, finding.message = "flat_curve", format:format(name, display.score(most))
    return finding
  elseif not scale then
    return nil
  end
  local below, above = clipped_shares(shape, scale)
  local format = "%s is clipped over %s of its range; narrow the range, or ease the curve"
  finding.kind, finding.share = "clipped_curve", below + above
  finding.message = format:format(name, display.percent(finding.share))
  return finding.share > MOSTLY and finding or nil
end

---@param model utility.tune.Model
---@param curve utility.tune.Curve
---@return boolean
local function is_of_advert(model, curve)
  return curve.action ~= nil and situation.action(model, curve.action).called ~= nil
end

---Returns a function that gives the same uniformly random scenes in every run. The ends of ranges
---stay as they are assumed, so that they never meet.
---@param model utility.tune.Model
---@return fun(): utility.tune.Scene
local function scene_source(model)
  local usual, random, draws = situation.check(model, {}), numerics.random_from(20240229), {}
  for i, setting in ipairs(settings.list(model, usual)) do
    local variable = setting.variable
    local lo, hi = ranges.whole(model, variable, usual.values)
    if (variable.roles.lo or variable.roles.hi) and variable.span then
      lo, hi = settings.get(usual, setting), settings.get(usual, setting)
    end
    local raws = variable.kind == "gate" and { 0, 1 } or ranges.listed(variable)
    draws[i] = { setting = setting, lo = lo, hi = hi, raws = raws }
  end
  return function()
    local scene = settings.copy(usual)
    for _, draw in ipairs(draws) do
      local share, raws = random:unit(), draw.raws
      local raw = raws[math.floor(share * #raws) + 1] or draw.lo + share * (draw.hi - draw.lo)
      raw = draw.setting.variable.is_whole and numerics.round(raw) or raw
      settings.set(model, scene, draw.setting, raw)
    end
    return scene
  end
end

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return utility.Situation
local function situation_of(model, scene)
  local function spelt(values)
    local given = {}
    for name, raw in pairs(values) do
      given[name] = siblings.spell(model.by_name[name], raw)
    end
    return given
  end
  local given = spelt(scene.values)
  for action, targets in pairs(scene.targets or {}) do
    given.targets = given.targets or {}
    given.targets[action] = { spelt(targets[1].values) }
  end
  return given
end

---Whether something holds an agent to an action against that rival. A group that has both does not.
---@param model utility.tune.Model
---@param name string
---@param rival string
---@return boolean
local function is_steady(model, name, rival)
  local plan, action = model.plan, situation.action(model, name)
  for _, group in ipairs(models.groups_with(plan, action, "momentum")) do
    if not models.is_within(model, situation.action(model, rival), group.name) then
      return true
    end
  end
  return models.may_count(action.momentum or plan.momentum) or models.may_count(action.commit)
end

---@param model utility.tune.Model
---@return table<string, boolean> winners
---@return table<string, table<string, { count: integer, scene: utility.tune.Scene }>> ties By both actions.
local function sample(model)
  local next_scene, winners, ties = scene_source(model), {}, {}
  for _ = 1, SAMPLES do
    local scene = next_scene()
    local top = check.try(scene_scores.top, model, scene) or {}
    local best = top[1] and top[1].action or scene_scores.try_decide(model, scene)
    winners[best or false] = true
    for i = 2, #top do
      if top[i].score < (1 - NEAR) * top[1].score or top[1].score == 0 then
        break
      end
      local first, second = top[1].action, top[i].action
      if model.action_index[second] < model.action_index[first] then
        first, second = second, first
      end
      ties[first] = ties[first] or {}
      local tie = ties[first][second] or { count = 0, scene = scene }
      ties[first][second], tie.count = tie, tie.count + 1
    end
  end
  return winners, ties
end

---@param list utility.tune.Finding[]
---@param model utility.tune.Model
---@param action string
---@param ties table<string, { count: integer, scene: utility.tune.Scene }>
local function add_ties(list, model, action, ties)
  for _, rival in ipairs(text.sorted_keys(ties)) do
    local share = ties[rival].count / SAMPLES
    if
      share >= OFTEN and not (is_steady(model, action, rival) or is_steady(model, rival, action))
    then
      local format = "actions %s and %s nearly tie in %s of situations, and neither has momentum"
      list[#list + 1] = {
        kind = "near_tie",
        action = action,
        rival = rival,
        share = share,
        situation = situation_of(model, ties[rival].scene),
        message = format:format(text.quote(action), text.quote(rival), display.percent(share)),
      }
    end
  end
end

---One brain's part of a check.
---@class utility.tune.CheckedBrain
---@field name? string Set if the project has several.
---@field model utility.tune.Model
---@field can_win fun(name: string): boolean?
---@field ties table

---@param project utility.declare.Project
---@param member utility.declare.Member
---@return utility.tune.CheckedBrain
local function open_brain(project, member)
  local model = models.of(project, member)
  local winners, ties = sample(model)
  local brain = { name = project.brains[2] and member.name, model = model, ties = ties }
  function brain.can_win(name)
    return winners[name] or situation.action(model, name).means or can_win(model, name)
  end
  return brain
end

---@param result utility.tune.Findings
---@param action utility.plan.Action
---@param can boolean?
---@param brain string?
local function add_unchosen(result, action, can, brain)
  local format = action.fallback and "fallback %s is unreachable: something else always comes first"
    or (action.called and "advert" or "action") .. " %s can never win, whatever its inputs"
  if can == false then
    table.insert(result.findings, {
      kind = action.fallback and "unreachable_fallback" or "never_wins",
      action = action.name,
      message = format:format(text.quote(action.name)),
    })
  elseif can == nil then
    table.insert(result.undecided, (brain and brain .. "/" or "") .. action.name)
  end
end

---@param result utility.tune.Findings
---@param brain utility.tune.CheckedBrain
---@param progress? fun(done: number, total: number, action: string)
local function add_brain(result, brain, progress)
  local model, list, before = brain.model, result.findings, #result.findings
  local actions = model.plan.actions
  for i, action in ipairs(models.own_actions(model)) do
    if progress then
      progress(i - 1, #actions, action.name)
    end
    add_unchosen(result, action, brain.can_win(action.name), brain.name)
  end
  planning_findings.add(list, { model }, models.own_actions)
  planning_findings.add_unused_facts(list, model)
  for _, curve in ipairs(curves.list(model)) do
    list[#list + 1] = not is_of_advert(model, curve) and curve_finding(curve) or nil
  end
  for _, action in ipairs(model.plan.select.kind == "best" and actions or {}) do
    add_ties(list, model, action.name, brain.ties[action.name] or {})
  end
  for i = before + 1, #list do
    list[i].brain = brain.name
  end
end

---An advert need only win with one of the brains that take it.
---@param result utility.tune.Findings
---@param takers utility.tune.CheckedBrain[]
local function add_adverts(result, takers)
  local model, list = takers[1].model, result.findings
  for place, action in ipairs(models.advert_actions(model)) do
    local can = false ---@type boolean?
    for _, taker in ipairs(takers) do
      local own = can or taker.can_win(models.advert_actions(taker.model)[place].name)
      if own ~= false then
        can = own
      end
    end
    add_unchosen(result, action, can)
  end
  planning_findings.add(list, tables.column(takers, "model"), models.advert_actions)
  for _, curve in ipairs(curves.list(model)) do
    list[#list + 1] = is_of_advert(model, curve) and curve_finding(curve) or nil
  end
end

---@param given utility.Subject
---@param options? utility.tune.CheckOptions
---@return utility.tune.Findings
function findings.run(given, options)
  local project, checked = projects.of(PLACE, given), check_options(PLACE, options)
  local members = checked.brain and { projects.brain(project, PLACE, checked.brain) }
  local result, takers = { findings = {}, undecided = {} }, {}
  for _, member in ipairs(members or project.brains) do
    local brain = open_brain(project, member)
    add_brain(result, brain, checked.progress)
    takers[#takers + 1] = brain.model.adverts[1] and brain
  end
  if takers[1] then
    add_adverts(result, takers)
  end
  result.ok = true
  for _, finding in ipairs(result.findings) do
    result.ok = result.ok and finding.is_note == true
  end
  return setmetatable(result, Findings)
end

---@param result utility.tune.Findings
---@param style? utility.tune.Style
---@return string
function findings.render(result, style)
  local lines = {}
  for i, finding in ipairs(result.findings) do
    local message = (finding.brain and finding.brain .. ": " or "") .. finding.message
    local label = finding.is_note and "note: " or terminal.paint(style, "warning", "warning: ")
    lines[i] = label .. terminal.safe(message)
  end
  for _, action in ipairs(result.undecided) do
    local format = "note: found no situation that chooses %s, but no proof that there is none"
    lines[#lines + 1] = format:format(terminal.safe(text.quote(action)))
  end
  lines[#lines + 1] = result.ok and (result.findings[1] and "No warnings." or "No findings.")
    or display.count(#result.findings, "finding") .. "."
  return table.concat(lines, "\n")
end

Findings.__tostring = findings.render

return findings
