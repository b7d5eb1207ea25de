-- An action's numbers that may vary, as a column brain reads them. Which of `slots.ON_DEMAND` a decision
-- needs depends on its course, so one that was not recorded counts against it only if the core asks.

local scoring = require "utility.tune.replay.scoring"
local slots = require "utility.files.trace.slots"

local numbers = {}

---Anything but a number is one that was not recorded.
---@alias utility.tune.ByRow table<integer, any>

---@alias utility.tune.Number number|utility.tune.ByRow|nil

---@param number utility.tune.Number
---@param row integer
---@return number? value Nil if it was not recorded.
function numbers.at(number, row)
  local raw = type(number) == "table" and number[row] or number
  return type(raw) == "number" and raw or nil
end

---@param part utility.tune.Part
---@param action integer Its index in the part.
---@param operand utility.plan.Operand?
---@return utility.tune.Number number Nil too if the action has no slot for it.
function numbers.of(part, action, operand)
  local slot = type(operand) == "table" and part.layout.by_action[action][operand.input]
  if slot then
    part.numbers[slot] = part.numbers[slot] or {}
  end
  return part.numbers[slot] or type(operand) == "number" and operand or nil
end

---An action's, with the brain's cutoff and momentum where those vary.
---@param brain utility.tune.Part
---@param part utility.tune.Part The same, or an advert.
---@param index integer
---@return table<string, utility.tune.Number> by_name
---@return utility.tune.ByRow? since For an advert's own, if that is what the brain has for one of them.
function numbers.of_action(brain, part, index)
  local action, found, since = part.plan.actions[index], {}, nil
  local place = part ~= brain and brain.layout.offered or index
  for _, name in ipairs(slots.ON_DEMAND) do
    found[name] = numbers.of(part, index, action[name])
    if not action[name] and type(brain.plan[name]) == "table" then
      found[name] = numbers.of(brain, place, brain.plan[name])
      if part ~= brain and not found[name] then
        since = since or {}
        found[name] = since
      end
    end
  end
  return found, since
end

---@param number utility.tune.Number
---@param lacking boolean[] By row. It is set where the number is asked for and was not recorded.
---@return number|nil|fun(row: integer): number
function numbers.reader(number, lacking)
  if type(number) ~= "table" then
    return number
  end
  return function(row)
    local raw = numbers.at(number, row)
    lacking[row] = lacking[row] or not raw
    return raw or 0
  end
end

---An action's weight times its groups'. A group's `since` is each action's own, so a column brain's
---groups cannot keep their weights.
---@param part utility.tune.Part
---@param index integer
---@return number|fun(row: integer): number
function numbers.weight(part, index)
  local action, slot_of, at = part.plan.actions[index], part.layout.by_action[index], 0
  local weights, constant = scoring.weights(part.plan, action)
  if constant or action.fallback then
    return constant or 0
  end
  local function read(operand)
    local slot = slot_of[operand.input]
    return part.columns[slot][slot.of == "context" and 1 or at]
  end
  return function(row)
    at = row
    return scoring.product(weights, read) --[[@as number]]
  end
end

return numbers
