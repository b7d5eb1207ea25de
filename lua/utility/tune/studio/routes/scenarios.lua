-- Scenarios: their list, the dialog that adds or edits one, and their fit.

local Decision = require "utility.tune.proof.decision"
local ScenarioList = require "utility.tune.studio.scenarios.list"
local attempt = require "utility.tune.studio.attempt"
local request = require "utility.tune.studio.request"
local scenario = require "utility.tune.model.scenario"
local scenario_draft = require "utility.tune.studio.scenarios.draft"
local scenario_form = require "utility.tune.studio.scenarios.form"
local tables = require "utility.tables"
local test = require "utility.tune.tools.test"
local view = require "utility.tune.studio.view"

---@type table<string, utility.studio.Route>
local routes = {}

---@param session utility.studio.Session
---@param item table
---@return utility.tune.Model? model Nil if the project has no such brain.
local function model_of(session, item)
  local name = session.scenarios:brain_of(item)
  session:brain(name) -- So that its names are known as the page spells them.
  return (attempt(scenario.model_of_item, session.edits.project, item, name))
end

---A new scenario about the situation that the page had when its dialog was opened. What a
---moment did not record is left free.
---@param session utility.studio.Session
---@param start table
---@return utility.Scenario
local function around(session, start)
  local brain = session:brain(start.brain)
  local given = scenario_draft.given_around(brain:model(), (request.scene(start, brain:model())))
  for _, name in ipairs(request.field(start, "unrecorded", "table", {})) do
    given[name] = nil
  end
  return { brain = not session.edits.source.is_lone and brain.name or nil, given = given }
end

---What a dialog holds: the scenario of an `id`, or else a new one from a `start`, with `changes`.
---@param session utility.studio.Session
---@param asked table
---@return utility.studio.Entry? entry
---@return table draft
---@return table item
local function draft_of(session, asked)
  local entry =
    session.scenarios.list:find(asked.id ~= nil and request.field(asked, "id", "string") or nil)
  local item = entry and entry.item
  if not entry then
    item = around(session, request.field(asked, "start", "table"))
  end
  return entry,
    scenario_draft.apply(item, request.field(asked, "changes", "table", {}), function(changed)
      return model_of(session, changed)
    end)
end

---Raises unless a scenario can be proved as it stands.
---@param session utility.studio.Session
---@param item table
---@return utility.tune.Decision
local function checked(session, item)
  local region = session.scenarios:check(item, 1)
  return Decision.new(scenario.model(session.edits.project, region), region)
end

function routes.scenario_form(session, asked)
  local entry, draft = draft_of(session, asked)
  if entry and not (asked.changes or {})[1] then
    session.scenarios.list:require_written(entry)
  end
  local model, decision, problem = model_of(session, draft), attempt(checked, session, draft)
  local answer = { problem = problem, brain = session.scenarios:brain_of(draft) }
  answer.name = type(draft.name) == "string" and draft.name or nil
  answer.claim, answer.brains =
    ScenarioList.claim_of(draft), tables.names(session.edits.source.brains)
  answer.assumed = decision and test.assumed(decision)
  answer.form = model and scenario_form.of(model, draft, decision)
  return answer
end

function routes.save_scenario(session, asked)
  local entry, _, item = draft_of(session, asked)
  checked(session, item)
  session.scenarios.list:change(entry, item)
  return view(session, asked)
end

function routes.remove_scenario(session, asked)
  local list = session.scenarios.list
  list:change(list:find(request.field(asked, "id", "string")), nil)
  return view(session, asked)
end

function routes.undo_scenario(session, asked)
  session.scenarios.list:travel("past", "future")
  return view(session, asked)
end

function routes.redo_scenario(session, asked)
  session.scenarios.list:travel("future", "past")
  return view(session, asked)
end

function routes.scenario_rows(session)
  return session.scenarios:rows()
end

function routes.scenario_text(session)
  return { text = session.scenarios.list:text() }
end

function routes.fit(session, asked)
  session.scenarios:start_fit(request.field(asked, "free", "table", {}), asked.keep ~= false)
  return view(session, asked)
end

function routes.cancel_fit(session, asked)
  session.scenarios:cancel_fit()
  return view(session, asked)
end

return routes
