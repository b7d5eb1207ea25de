-- Finds the best chain of steps by visiting every state that can be reached, with no estimate, no
-- pruning and none of the library's code.
local exempt = require "support.exempt"

local reference_chain = {}

-- A state is a number, with a bit for each fact. This gives conditions as { bit, value } pairs.
local function encode(conditions, bits)
  local pairs_of = {}
  for fact, value in pairs(conditions or {}) do
    pairs_of[#pairs_of + 1] = { bits[fact], value }
  end
  return pairs_of
end

local function holds(state, conditions)
  for i = 1, #conditions do
    local bit = conditions[i][1]
    if (state % (2 * bit) >= bit) ~= conditions[i][2] then
      return false
    end
  end
  return true
end

local function apply(state, conditions)
  for i = 1, #conditions do
    local bit = conditions[i][1]
    state = state - (state % (2 * bit) >= bit and bit or 0) + (conditions[i][2] and bit or 0)
  end
  return state
end

-- A route is { cost =, places = }, with a character for the place of each of its steps.
local function is_better(cost, places, other)
  if not other or cost ~= other.cost then
    return not other or cost < other.cost
  end
  return #places < #other.places or (#places == #other.places and places < other.places)
end

local function visit_all(start, moves)
  local routes, queue, is_queued, head = { [start] = { cost = 0, places = "" } }, { start }, {}, 1
  while queue[head] do
    local state = queue[head]
    local route = routes[state]
    head, is_queued[state] = head + 1, nil
    for _, move in ipairs(moves) do
      local after = holds(state, move.needs) and apply(state, move.gives)
      local cost, known = route.cost + move.cost, routes[after]
      local may_win = after and not (known and known.cost < cost)
      if may_win and is_better(cost, route.places .. move.place, known) then
        routes[after] = { cost = cost, places = route.places .. move.place }
        queue[#queue + 1], is_queued[after] = not is_queued[after] and after or nil, true
      end
    end
  end
  return routes
end

-- `facts` maps each fact to its value now. Each step has `needs`, `gives` and a `cost` that adds up
-- exactly, and they are in the order that breaks ties.
--
-- The result has `chain`, the list of steps with its `cost`, if there is one; and `nearer`, how many
-- states cost less to reach.
function reference_chain.search(facts, steps, needs)
  local bits, next_bit, moves = {}, 1, {}
  for fact in pairs(facts) do
    bits[fact], next_bit = next_bit, 2 * next_bit
  end
  for i, step in ipairs(steps) do
    moves[i] = { needs = encode(step.needs, bits), gives = encode(step.gives, bits) }
    moves[i].cost, moves[i].place = step.cost, string.char(i)
  end
  local routes, wanted, best =
    visit_all(apply(0, encode(facts, bits)), moves), encode(needs, bits), nil
  for state, route in pairs(routes) do
    best = holds(state, wanted) and is_better(route.cost, route.places, best) and route or best
  end
  local result = { chain = best and { cost = best.cost }, nearer = 0 }
  for i = 1, best and #best.places or 0 do
    result.chain[i] = steps[best.places:byte(i)]
  end
  for _, route in pairs(routes) do
    result.nearer = result.nearer + ((not best or route.cost < best.cost) and 1 or 0)
  end
  return result
end

exempt(reference_chain, { "search" })

return reference_chain
