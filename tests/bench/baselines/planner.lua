-- Purposes, and A* to their needs, as a careful programmer writes them in Lua 5.4. A state is one
-- integer with a bit for each fact, the open list is a binary heap, and a purpose that cannot win
-- is not searched for.

-- A price packs a chain's cost, then its length, then its first step. So the lowest price breaks
-- ties as the library does. Costs must be whole numbers of 64ths.
local PER_STEP, PER_COST = 32, 32 * 64 * 64

-- It is a string because older Luas cannot read its operators.
local search = assert(load(
  [[
  local keys, states, open = {}, {}, 0

  local function push(key, state)
    open = open + 1
    local at = open
    while at > 1 and keys[at // 2] > key do
      keys[at], states[at], at = keys[at // 2], states[at // 2], at // 2
    end
    keys[at], states[at] = key, state
  end

  local function pop()
    local top, key, state, at = states[1], keys[open], states[open], 1
    open = open - 1
    while at * 2 <= open do
      local child = at * 2
      if child < open and keys[child + 1] < keys[child] then
        child = child + 1
      end
      if keys[child] >= key then
        break
      end
      keys[at], states[at], at = keys[child], states[child], child
    end
    keys[at], states[at] = key, state
    return top
  end

  -- The heuristic: each unmet need takes at least the cheapest step that gives it.
  local function estimate(wrong, needs)
    local most = 0
    for i = 1, #needs do
      local need = needs[i]
      if wrong & need.bit ~= 0 and need.cheapest > most then
        most = need.cheapest
      end
    end
    return most
  end

  -- The lowest price of a chain from a state to a purpose's needs, or nil.
  return function(start, purpose)
    local steps, needs, asked, wanted = purpose.steps, purpose.needs, purpose.asked, purpose.wanted
    local reached, closed = { [start] = 0 }, {}
    open = 0
    push(0, start)
    while open > 0 do
      local state = pop()
      if state & asked == wanted then
        return reached[state]
      end
      if not closed[state] then
        closed[state] = true
        local so_far = reached[state]
        for i = 1, #steps do
          local step = steps[i]
          if state & step.asked == step.wanted then
            local after = state & step.kept | step.given
            local price = so_far + step.price + (so_far == 0 and step.index or 0)
            local known = reached[after]
            if not known or price < known then
              reached[after] = price
              push(price + estimate(after ~ wanted, needs), after)
            end
          end
        end
      end
    end
  end
]],
  "=search"
))()

-- The bits of the facts that some conditions name, and of those that are true.
local function masks(bits, conditions)
  local named, truths = 0, 0
  for fact, value in pairs(conditions or {}) do
    named, truths = named + bits[fact], truths + (value and bits[fact] or 0)
  end
  return named, truths
end

local function price_of(cost)
  return math.floor(cost * PER_COST) + PER_STEP
end

local function new_step(bits, means, index)
  local step = { means = means, index = index, price = price_of(means.cost) }
  local changed, given = masks(bits, means.gives)
  step.asked, step.wanted = masks(bits, means.needs)
  step.kept, step.given = -1 - changed, given
  return step
end

local function giving(steps, fact, value)
  local found = {}
  for _, step in ipairs(steps) do
    found[#found + 1] = step.means.gives[fact] == value and step or nil
  end
  return found
end

-- The steps that give some conditions, those that give the needs of these, and so on.
local function leading_to(steps, conditions, taken)
  local found = {}
  for fact, value in pairs(conditions or {}) do
    for _, step in ipairs(giving(steps, fact, value)) do
      if not taken[step] then
        taken[step] = true
        leading_to(steps, step.means.needs, taken)
      end
    end
  end
  for _, step in ipairs(steps) do
    found[#found + 1] = taken[step] and step or nil
  end
  return found
end

local function find_cheapest(purpose)
  local needs = purpose.needs
  for i = 1, #needs do
    local givers, cheapest = needs[i].givers, math.maxinteger
    for j = 1, #givers do
      cheapest = math.min(cheapest, givers[j].price)
    end
    needs[i].cheapest = cheapest
  end
end

local function new_purpose(bits, action, steps, is_narrowed)
  local purpose = { name = action.name, desire = action.desire, needs = {} }
  purpose.asked, purpose.wanted = masks(bits, action.needs)
  purpose.steps = is_narrowed and leading_to(steps, action.needs, {}) or steps
  for fact, value in pairs(action.needs) do
    table.insert(purpose.needs, { bit = bits[fact], givers = giving(steps, fact, value) })
  end
  find_cheapest(purpose)
  return purpose
end

-- Gives decide(agent), which returns an action's name and its purpose's score. If `is_narrowed`,
-- each purpose is searched with only the steps that can lead to it, which are listed beforehand.
return function(workload, is_narrowed)
  local facts, patience, has_own_costs = workload.facts, workload.patience, workload.has_own_costs
  local bits, steps, purposes = {}, {}, {}
  for i, fact in ipairs(facts) do
    bits[fact] = math.floor(2 ^ (i - 1))
  end
  for i, means in ipairs(workload.means) do
    steps[i] = new_step(bits, means, i)
  end
  for i, action in ipairs(workload.purposes) do
    purposes[i] = new_purpose(bits, action, steps, is_narrowed)
  end

  local function read(agent)
    local state = 0
    for i = 1, #facts do
      state = agent[facts[i]] and state + bits[facts[i]] or state
    end
    for i = 1, has_own_costs and #steps or 0 do
      steps[i].price = price_of(agent[steps[i].means.cost_field])
    end
    return state
  end

  -- The purposes are tried by falling desire, until none can win.
  local tried = {}
  local function most_desired(agent, mark)
    local found, most = nil, 0
    for i = 1, #purposes do
      local desire = agent[purposes[i].desire]
      if tried[i] ~= mark and desire > most then
        found, most = i, desire
      end
    end
    return found, most
  end

  local decisions = 0
  return function(agent)
    decisions = decisions + 1
    local state, chosen, best = read(agent), "idle", 0
    while true do
      local index, desire = most_desired(agent, decisions)
      if desire <= best then
        return chosen, math.sqrt(best)
      end
      local purpose = purposes[index]
      tried[index] = decisions
      if has_own_costs then
        find_cheapest(purpose)
      end
      local price = search(state, purpose)
      local cost = price and math.floor(price / (PER_COST / 64)) / 64 or patience
      if desire * (1 - cost / patience) > best then
        best = desire * (1 - cost / patience)
        chosen = price == 0 and purpose.name or steps[price % PER_STEP].means.name
      end
    end
  end
end
