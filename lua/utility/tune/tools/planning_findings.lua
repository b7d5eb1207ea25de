-- What `check` finds in the needs and gives of a project: needs that nothing gives, means that
-- nothing needs, and `facts` that nothing names.

local models = require "utility.tune.model.models"
local steps = require "utility.tune.model.steps"
local text = require "utility.text"

local planning_findings = {}

---@class utility.tune.Finding
---@field fact? string Of a need that nothing gives, or one of `facts` that nothing names.
---@field value? boolean

local NO_ADVERTS = ". An advert may %s it; check a project or a trace that has the adverts"

---@param condition utility.plan.Condition
---@return string
local function condition_text(condition)
  return ("%s = %s"):format(text.quote(condition.fact), tostring(condition.value))
end

---The game may set such a fact itself, so it is only a note.
---@param model utility.tune.Model
---@param action utility.plan.Action
---@param need utility.plan.Condition
---@return utility.tune.Finding
local function need_finding(model, action, need)
  local only_given = {}
  for _, name in ipairs(text.sorted_keys(model.facts)) do
    only_given[#only_given + 1] = model.facts[name].field and name or nil
  end
  local cure = (text.did_you_mean(need.fact, only_given) or "")
    .. "; unless the game sets it, add it to the gives of a step"
    .. (models.lacks_adverts(model) and NO_ADVERTS:format("give") or "")
  local format = "%s %s needs %s, which no other action gives%s"
  local noun = action.called and "advert" or "action"
  return {
    kind = "need_not_given",
    is_note = true,
    action = action.name,
    fact = need.fact,
    value = need.value,
    message = format:format(noun, text.quote(action.name), condition_text(need), cure),
  }
end

---@param model utility.tune.Model
---@param action utility.plan.Action
---@return utility.tune.Finding
local function means_finding(model, action)
  local gives, is_open = {}, models.lacks_adverts(model)
  for i, condition in ipairs(action.gives) do
    gives[i] = condition_text(condition)
  end
  local cure = "; add that to an action's needs, or remove the means"
    .. (is_open and NO_ADVERTS:format("need") or "")
  local format = "means %s gives %s, which no purpose needs, even through other steps%s"
  return {
    kind = "means_not_needed",
    is_note = is_open or nil,
    action = action.name,
    message = format:format(text.quote(action.name), table.concat(gives, " and "), cure),
  }
end

---Adds what holds of some actions in each of the models.
---@param list utility.tune.Finding[]
---@param all utility.tune.Model[]
---@param actions_of fun(model: utility.tune.Model): utility.plan.Action[] The same ones of each.
function planning_findings.add(list, all, actions_of)
  local is_needed, is_given = {}, {}
  for _, model in ipairs(all) do
    local needed = steps.needed(model.plan)
    for place, action in ipairs(actions_of(model)) do
      is_needed[place], is_given[place] = is_needed[place] or needed[action], is_given[place] or {}
      for i, need in ipairs(action.needs or {}) do
        is_given[place][i] = is_given[place][i] or steps.giving(model.plan, need, action)[1]
      end
    end
  end
  for place, action in ipairs(actions_of(all[1])) do
    for i, need in ipairs(action.needs or {}) do
      list[#list + 1] = not is_given[place][i] and need_finding(all[1], action, need) or nil
    end
    list[#list + 1] = action.means and not is_needed[place] and means_finding(all[1], action) or nil
  end
end

---Adds each of a brain's `facts` that no action needs or gives. The one that was meant is a field.
---@param list utility.tune.Finding[]
---@param model utility.tune.Model
function planning_findings.add_unused_facts(list, model)
  local is_named, fields, is_open = {}, {}, models.lacks_adverts(model)
  for _, action in ipairs(model.plan.actions) do
    for _, conditions in ipairs { action.needs or {}, action.gives or {} } do
      for _, condition in ipairs(conditions) do
        is_named[condition.fact] = true
      end
    end
  end
  for _, fact in ipairs(model.plan.facts or {}) do
    fields[#fields + 1] = not fact.is_mapped and fact.name or nil
  end
  for _, fact in ipairs(model.plan.facts or {}) do
    if not is_named[fact.name] then
      local cure = (text.did_you_mean(fact.name, fields) or "; remove it from the brain's facts")
        .. (is_open and NO_ADVERTS:format("need") or "")
      list[#list + 1] = {
        kind = "fact_not_used",
        is_note = is_open or nil,
        fact = fact.name,
        message = ("no action needs or gives the fact %s%s"):format(text.quote(fact.name), cure),
      }
    end
  end
end

return planning_findings
