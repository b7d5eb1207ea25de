-- Which adverts are on offer in a scenario. Mistakes are thrown by `check.fail`.

local check = require "utility.declare.check"
local models = require "utility.tune.model.models"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local offers = {}

---The actions in a scenario's `adverts` whose names the project lacks. Any other stands for the
---project's advert of its name, which may have been tuned.
---@param project utility.declare.Project
---@param given any
---@return utility.Action[]
function offers.beyond(project, given)
  local others, known = {}, tables.by_name(project.adverts)
  for _, item in ipairs(type(given) == "table" and given or {}) do
    local spec = value.spec(item, "action")
    others[#others + 1] = spec and not known[spec.name] and item or nil
  end
  return others
end

---@param model utility.tune.Model
---@param place string
---@param given any
---@return table<string, true> names
local function check_list(model, place, given)
  local names, is_known, is_listed = {}, {}, {}
  for i, action in ipairs(models.advert_actions(model)) do
    names[i], is_known[action.called] = action.called, true
  end
  check.plain_list(place, "adverts", given, function(_, what, item)
    local name = (value.spec(item, "action") or { name = item }).name
    if type(name) ~= "string" then
      check.refuse(place, what, "an action, or the name of one of the project's adverts", item)
    elseif not model.plan.adverts then
      check.fail(place, "the brain takes no adverts; give it adverts = true, or remove them here")
    elseif not is_known[name] then
      local cure = text.did_you_mean(name, names)
        or "; add it to the project, or give the action itself"
      check.fail(place, "adverts: unknown advert %s%s", text.quote(name), cure)
    end
    is_listed[name] = true
    return name
  end)
  return is_listed
end

---Sets a region's `offered`. An advert that is not on offer gets an empty list of targets.
---@param model utility.tune.Model
---@param region utility.tune.Region
---@param place string
---@param given any The scenario's `adverts`.
function offers.check(model, region, place, given)
  local is_listed = given ~= nil and check_list(model, place, given)
  region.offered = (is_listed or not models.lacks_adverts(model)) and {} or nil
  for _, action in ipairs(models.advert_actions(model)) do
    local name = action.name
    if not is_listed or is_listed[action.called] then
      table.insert(region.offered, name)
    elseif (region.targets[name] or {})[1] or region.current == name then
      check.fail(place, "given needs %s to be on offer; add it to adverts", text.quote(name))
    else
      region.targets[name] = {}
    end
  end
end

return offers
