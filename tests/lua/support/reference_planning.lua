-- The part of `support.reference` that turns candidates into steps, and gives each purpose its chain.
local reference_chain = require "support.reference_chain"
local tables = require "utility.tables"

local reference_planning = { NO_CHAIN = { cost = math.huge } }

local function is_usable(candidate)
  return candidate.status == "lost" or candidate.status == "fallback"
end

-- The step at its best target, if it is usable, and whether single precision may rightly differ.
local function find_step(candidates, memory)
  local best, unsure
  for _, candidate in ipairs(candidates) do
    if is_usable(candidate) then
      local lead = best and candidate.score - best.score or 1
      best, unsure = lead > 0 and candidate or best, unsure or (lead ~= 0 and math.abs(lead) < 1e-6)
    end
    unsure = unsure or candidate.unsure
  end
  if not best then
    return nil, unsure
  end
  local step = { action = best.action, target = best.target, definition = best.definition }
  step.is_running = memory.current == best.action and memory.target == best.target
  step.cost = step.is_running and 0 or best.step_cost
  step.needs, step.gives = best.definition.needs, best.definition.gives
  return step, unsure
end

-- A step that its own commitment holds comes first, whatever else is cheaper.
local function find_chain(action, facts, steps, memory)
  local is_held = memory.keeps == "action" and memory.purpose and memory.purpose.action == action
  local start = is_held and tables.merged(facts, memory.running.gives) or facts
  local chain = reference_chain.search(start, steps, action.needs).chain
  if chain and is_held then
    table.insert(chain, 1, { action = memory.current, target = memory.target })
  end
  return chain or reference_planning.NO_CHAIN
end

-- Each offer has an action's case as `alone`, which gets its `chain`, and its candidates `as_step`.
-- Returns whether the result is unsure.
function reference_planning.find_chains(offers, facts, memory)
  local steps, any_unsure = {}, false
  for _, offer in ipairs(offers) do
    local step, unsure = find_step(offer.as_step, memory)
    any_unsure = any_unsure or unsure
    if step then
      table.insert(steps, step.is_running and 1 or #steps + 1, step)
    end
  end
  for _, offer in ipairs(offers) do
    local others, action = {}, offer.alone.action
    for _, step in ipairs(steps) do
      others[#others + 1] = step.definition ~= action and step or nil
    end
    if action.needs and not action.means then
      offer.alone.chain = find_chain(action, facts, others, memory)
    end
  end
  return any_unsure
end

return reference_planning
