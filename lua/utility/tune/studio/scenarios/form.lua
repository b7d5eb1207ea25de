-- The dialog's view of a draft: a row for each value that a proof could vary. What a row `covers` is
-- read from the checked region, so it is what will be proved. A draft that fails its check has rows
-- too, to be mended in, but they claim to cover nothing.

local check = require "utility.declare.check"
local domains = require "utility.tune.model.domains"
local models = require "utility.tune.model.models"
local outline = require "utility.tune.studio.brain.outline"
local ranges = require "utility.tune.model.ranges"
local scenario = require "utility.tune.model.scenario"
local scenario_file = require "utility.tune.model.scenario_file"
local siblings = require "utility.tune.model.siblings"
local situation = require "utility.tune.model.situation"
local tables = require "utility.tables"
local text = require "utility.text"

local scenario_form = {}

---@class utility.studio.Form
---@field model utility.tune.Model
---@field given table
---@field region? utility.tune.Region
---@field unknowns? utility.tune.Unknowns Of its proof.
---@field is_overridden table<string, true>

---@param path (string|integer)[]
---@param key string|integer
---@return (string|integer)[]
local function below(path, key)
  return tables.merged(path, { [#path + 1] = key })
end

---@param item any
---@return table
local function table_or_none(item)
  return type(item) == "table" and item or {}
end

---The name under which a variable is given, which may be an alias.
---@param holder table
---@param variable utility.tune.Variable
---@return string
local function key_in(holder, variable)
  for _, alias in ipairs(holder[variable.name] == nil and variable.aliases or {}) do
    if holder[alias] ~= nil then
      return alias
    end
  end
  return variable.name
end

---What there is to tick for a variable that takes only some values.
---@param variable utility.tune.Variable
---@return { label: string, value: any, raw: number, is_ticked: boolean? }[]?
local function choices_of(variable)
  local choices = {}
  if not variable.values and (outline.is_switch(variable) or variable.is_boolean) then
    local no, yes = "false", "true"
    if variable.kind == "gate" then
      no, yes = "fails", "passes"
    end
    return { { label = no, value = false, raw = 0 }, { label = yes, value = true, raw = 1 } }
  end
  for _, key in ipairs(variable.values and siblings.contents(variable) or {}) do
    local item = key == siblings.UNLISTED and "other" or key
    local raw = domains.is_label(item) and siblings.raw(variable, key)
    choices[#choices + 1] = raw and { label = tostring(item), value = item, raw = raw } or nil
  end
  return choices[1] and choices or nil
end

---@param variable utility.tune.Variable
---@param domain utility.tune.Domain
---@return string
local function domain_text(variable, domain)
  local words = {}
  for i, raw in ipairs(domain.choices or {}) do
    local labels = {}
    for _, choice in ipairs(choices_of(variable) or {}) do
      labels[#labels + 1] = choice.raw == raw and choice.label or nil
    end
    words[i] = labels[1] and table.concat(labels, " or ") or text.number(raw)
  end
  local span = text.number(domain.lo) .. " to " .. text.number(domain.hi)
  if variable.is_whole and #words > 3 then
    return "whole numbers, " .. span
  end
  return words[1] and table.concat(words, " or ")
    or domain.lo == domain.hi and text.number(domain.lo)
    or span
end

---What a variable that the scenario does not give is in the proof.
---@param form utility.studio.Form
---@param variable utility.tune.Variable
---@param own? table<string, utility.tune.Domain> A target's.
---@return string
local function left_out_text(form, variable, own)
  local model, region = form.model, form.region --[[@as utility.tune.Region]]
  local giver, input = siblings.giver(variable, region.stated, own), model.by_input[variable.reads]
  if giver or input then
    return "follows " .. (giver or input).name
  elseif variable.kind == "current_target" then
    return "follows what it is doing"
  end
  local domain, odd = region.domains[variable.name], variable.odd_default
  local reading = not (domain.choices or odd) and form.unknowns:read(variable)
  local words = domain_text(variable, reading and { lo = reading.lo, hi = reading.hi } or domain)
  words = odd and words .. ", or its default" or words
  for _, fact in ipairs(model.mapped_facts) do
    if region.stated[fact.name] and model.by_input[fact.reads].siblings == variable.siblings then
      words = words .. ", as far as " .. fact.name .. " allows"
    end
  end
  return (variable.kind == "gate" and "assumed: " or "free: ") .. words
end

---@param form utility.studio.Form
---@param variable utility.tune.Variable
---@param own? table<string, utility.tune.Domain> A target's.
---@return string
local function covers(form, variable, own)
  local domain = siblings.given(variable, assert(form.region).stated, own)
  if not own and form.is_overridden[variable.name] then
    return "plays no part: all that read it have their own"
  end
  return domain and domain_text(variable, domain) or left_out_text(form, variable, own)
end

---@param form utility.studio.Form
---@param variable utility.tune.Variable
---@param holder table `given`, or a target in it.
---@param path (string|integer)[] Of that.
---@param own? table<string, utility.tune.Domain> The target's, if the draft is good.
---@return table
local function value_row(form, variable, holder, path, own)
  local key = key_in(holder, variable)
  local row = { name = variable.name, path = below(path, key), choices = choices_of(variable) }
  local domain = holder[key] ~= nil and check.try(domains.check, variable, holder[key], "")
  local whole = domain or form.region and form.region.domains[variable.name]
  row.is_given, row.covers = holder[key] ~= nil, form.region and covers(form, variable, own)
  row.ends = whole and { whole.lo, whole.hi } or { ranges.whole(form.model, variable, {}) }
  row.is_overridden = not own and form.is_overridden[variable.name] or nil
  for _, choice in ipairs(row.choices or {}) do
    choice.is_ticked = not domain or domains.overlap(domain, { lo = choice.raw, hi = choice.raw })
  end
  return row
end

---Rows for the keys of a table that mean nothing to the brain, which can only be dropped.
---@param rows table[] Gets them.
---@param holder table
---@param path (string|integer)[]
---@param is_known fun(key: string): any
local function add_strays(rows, holder, path, is_known)
  for _, key in ipairs(text.sorted_keys(holder)) do
    rows[#rows + 1] = not is_known(key)
        and { name = key, path = below(path, key), is_given = true, is_stray = true }
      or nil
  end
end

---The paths at which targets have their own value of something.
---@param given table
---@param key_of fun(target: table): string
---@return (string|integer)[][]
local function paths_in_targets(given, key_of)
  local paths, lists = {}, table_or_none(given.targets)
  for _, action in ipairs(text.sorted_keys(lists)) do
    for place, target in ipairs(table_or_none(lists[action])) do
      local key = key_of(table_or_none(target))
      paths[#paths + 1] = table_or_none(target)[key] ~= nil
          and { "given", "targets", action, place, key }
        or nil
    end
  end
  return paths
end

---The paths of the values that would override one for all.
---@param form utility.studio.Form
---@param variable utility.tune.Variable
---@return (string|integer)[][]
local function overriding(form, variable)
  local paths = paths_in_targets(form.given, function(target)
    return key_in(target, variable)
  end)
  for _, action in ipairs(variable.by_action and variable.actions or {}) do
    table.insert(paths, { "given", variable.by_action[action].name })
  end
  for _, fact in ipairs(form.model.mapped_facts) do
    paths[#paths + 1] = form.model.by_input[fact.reads] == variable
        and { "given", key_in(form.given, fact) }
      or nil
  end
  return paths
end

---@param form utility.studio.Form
---@return table[]
local function agent_rows(form)
  local model, given, rows = form.model, form.given, {}
  local function add(variable)
    local row = value_row(form, variable, given, { "given" })
    row.overriding, row.is_own = overriding(form, variable), variable.parent and true
    if not row.is_given and variable.per_target and row.overriding[1] and form.region then
      row.covers = "each target's own, or else " .. row.covers
    end
    rows[#rows + 1] = row
  end
  for _, variable in ipairs(model.list) do
    if variable.actions[1] or next(variable.roles) or given[key_in(given, variable)] ~= nil then
      add(variable)
    end
    for _, action in ipairs(variable.by_action and variable.actions or {}) do
      add(variable.by_action[action])
    end
  end
  add_strays(rows, given, { "given" }, function(key)
    return model.by_name[key] or key == "current" or key == "targets"
  end)
  return rows
end

---@param form utility.studio.Form
---@param list { action: string, actions: string[], path: table }
---@param target table
---@param place integer
---@return table
local function target_section(form, list, target, place)
  local model, path, rows, is_member =
    form.model, below(list.path, place), {}, tables.set(list.actions)
  local own = form.region and form.region.targets[list.action][place].domains
  for _, variable in ipairs(model.list) do
    local counts = target[key_in(target, variable)] ~= nil
    for _, action in ipairs(variable.actions) do
      counts = counts or is_member[action]
    end
    if variable.per_target and counts then
      table.insert(rows, value_row(form, variable, target, path, own))
    end
  end
  add_strays(rows, target, path, function(key)
    return (model.by_name[key] or {}).per_target or key == "name" or key == "current"
  end)
  local name = type(target.name) == "string" and target.name or nil
  return { name = name, is_current = target.current == true, path = path, rows = rows }
end

---Each list of targets with the actions that have it: those that are given, and those left free.
---@param form utility.studio.Form
---@return table[]
local function list_sections(form)
  local model, given, lists, by_owner = form.model, table_or_none(form.given.targets), {}, {}
  local owners, is_offered = {}, tables.set(form.region and form.region.offered or {})
  local function list_of(owner, name)
    if not by_owner[owner] then
      by_owner[owner] = { action = name, actions = {}, path = { "given", "targets", name } }
      table.insert(lists, by_owner[owner])
    end
    return by_owner[owner]
  end
  for _, name in ipairs(text.sorted_keys(given)) do
    local list = list_of(name, name)
    owners[name], list.is_stray = name, not (models.named(model, name) or {}).list
  end
  situation.share_targets(model, owners)
  for _, action in ipairs(model.plan.actions) do
    local is_absent = action.called and form.region and not is_offered[action.name]
    if action.list and (given[action.name] or not is_absent) then
      table.insert(list_of(owners[action.name] or action.list, action.name).actions, action.name)
    end
  end
  for _, list in ipairs(lists) do
    list.targets = given[list.action] and {}
    for place, target in ipairs(table_or_none(given[list.action])) do
      list.targets[place] = target_section(form, list, table_or_none(target), place)
    end
  end
  return lists
end

---@param form utility.studio.Form
---@return table? current Nil if an input has taken that name.
local function current_of(form)
  local model, given = form.model, form.given
  if model.by_name.current and not models.named(model, given.current) then
    return nil
  end
  local flags = paths_in_targets(given, function()
    return "current"
  end)
  local name = given.current or flags[1] and flags[1][3]
  return { name = type(name) == "string" and name or nil, overriding = flags }
end

---@param model utility.tune.Model
---@param draft table
---@param decision utility.tune.Decision? Of its proof; nil if it fails its check.
---@return table
function scenario_form.of(model, draft, decision)
  local region = decision and decision.region
  local form = { model = model, given = table_or_none(draft.given), region = region }
  form.unknowns = decision and decision.unknowns
  form.is_overridden = tables.set(region and scenario.overridden(model, region) or {})
  local result =
    { rows = agent_rows(form), lists = list_sections(form), current = current_of(form) }
  result.actions, result.groups =
    tables.names(model.plan.actions), tables.names(model.plan.groups or {})
  result.targeted = {}
  for _, action in ipairs(model.plan.actions) do
    result.targeted[#result.targeted + 1] = action.list and action.name or nil
  end
  add_strays(result.rows, draft, {}, function(key)
    return scenario_file.KEYS[key]
  end)
  result.offered = model.plan.adverts and region and region.offered or nil
  return result
end

return scenario_form
