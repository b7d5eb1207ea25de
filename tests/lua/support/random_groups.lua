-- Puts the actions of a scene into groups, and lets its numbers vary. Like `support.random_scene`,
-- which lends it `draw`, it knows nothing of the library.
--
-- `scene.parts` is then the brain as declared. A number is a number, the name of a field, or { input = }.
local random_groups = {}

-- stylua: ignore
local INHERITED = {
  "aggregate", "cutoff", "rank", "list", "listed_by", "within", "nearest", "include_self", "commit",
  "retry_after", "claim", "capacity",
}
local WEIGHING = { "mean", "sum", "rms" }

local Drawer = {}
Drawer.__index = Drawer

-- A number from 0 to 1, for the agent.
function Drawer:share()
  local numbers = self.scene.numbers
  local shares = { "temper", { input = numbers.temper }, { input = numbers.weather } }
  shares[4] = self.scene.space and { input = self.scene.space.share }
  return self.random:pick(shares)
end

-- Each kind of variation is in only some scenes, since it chooses the code that scores them.
function Drawer:vary(holder, targeted)
  local random, varies, numbers = self.random, self.varies, self.scene.numbers
  local function vary(key, number)
    if varies[key] and random:chance(0.35) then
      holder[key] = number
    end
  end
  vary("weight", self:share())
  vary("cutoff", self:share())
  vary("momentum", self:share())
  vary("rank", random:pick { "grade", { input = numbers.grade } })
  vary("within", targeted and random:pick { "reach", { input = numbers.reach } } or nil)
  for _, term in ipairs(holder.terms) do
    if targeted and varies.range and term.input and term.input.type == "number" then
      term.range = random:maybe(0.4, { -1, { input = random:pick(self.ends) } }) or term.range
    end
    local points = term.curve and term.curve.points
    if points and points[3] and random:chance(0.5) then
      points[3][1] = points[2][1]
    end
  end
  if targeted and varies.current_target and random:chance(0.5) then
    local curve = { kind = "linear", m = 0.6, b = 0.4 }
    table.insert(holder.terms, { input = numbers.same_target, curve = curve })
  end
end

function Drawer:group(members, has_list)
  local random, scene, draw = self.random, self.scene, self.draw
  self.count = self.count + 1
  local group = { name = "group" .. self.count, terms = {}, filter = {} }
  local has_fallback = false
  for _, action in ipairs(members) do
    has_fallback = has_fallback or action.fallback
  end
  if not has_fallback and self.has_targets and random:chance(0.4) then
    draw.targeting(random, scene, group)
    group.rank = random:maybe(0.2, 1)
  end
  has_list = has_list or group.list
  group.when = draw.gates(random, self.own_inputs, 0.35)
  group.weight = random:maybe(0.5, random:pick { 2, 0.3, 1.5 })
  group.momentum = self.varies.group_momentum and random:maybe(0.6, random:between(0, 1)) or nil
  group.cutoff = random:maybe(0.15, random:between(0, 0.3))
  group.aggregate = random:maybe(0.15, random:pick(WEIGHING))
  if not has_fallback then
    local inputs = has_list and scene.inputs or self.own_inputs
    group.terms = random:chance(0.75) and draw.terms(random, inputs, "min", 1) or {}
    if scene.clocks then
      draw.clock_uses(random, scene, group)
    end
    self:vary(group, has_list)
  end
  if scene.for_world then
    draw.timers(random, group)
    group.commit = random:maybe(0.15, 0.5)
    if has_list and random:chance(0.3) then
      draw.claim(random, group)
    end
  end
  group.parts = self:parts(members, has_list, 0.25)
  return group
end

-- Runs of the actions become groups, so their order stays.
function Drawer:parts(actions, has_list, probability)
  local random, parts, next_place = self.random, {}, 1
  while actions[next_place] do
    local members = { actions[next_place] }
    local is_grouped = random:chance(probability)
    while is_grouped and actions[next_place + #members] and random:chance(0.7) do
      members[#members + 1] = actions[next_place + #members]
    end
    next_place = next_place + #members
    parts[#parts + 1] = is_grouped and self:group(members, has_list)
      or self:action(members[1], has_list)
  end
  return parts
end

function Drawer:action(action, has_list)
  local random = self.random
  if has_list and random:chance(0.7) then
    action.list, action.listed_by = nil, nil
    if random:chance(0.3) then
      action.rank, action.include_self = 0, false
    end
  end
  if not action.fallback then
    self:vary(action, has_list or action.list or action.advertised)
    action.fade = self.varies.fade and random:maybe(0.4, random:pick { 0.5, 2 }) or nil
  end
  return action
end

local function resolve(own, groups)
  local action = { groups = groups, own = own }
  for key, value in pairs(own) do
    action[key] = value
  end
  for _, key in ipairs(INHERITED) do
    for i = #groups, 1, -1 do
      if action[key] == nil then
        action[key] = groups[i][key]
      end
    end
  end
  for _, key in ipairs { "terms", "when", "filter" } do
    action[key] = {}
    for i = 1, #groups + 1 do
      for _, item in ipairs((groups[i] or own)[key] or {}) do
        table.insert(action[key], item)
      end
    end
  end
  return action
end

local function unfold(parts, groups, found)
  for _, part in ipairs(parts) do
    if part.parts then
      local inner = {}
      for i = 1, #groups + 1 do
        inner[i] = groups[i] or part
      end
      unfold(part.parts, inner, found)
    else
      found[#found + 1] = resolve(part, groups)
    end
  end
  return found
end

-- The actions as the manual says that they count: each has `groups`, outermost first, with their terms
-- and gates, and the options that it inherits.
function random_groups.unfold(parts)
  return unfold(parts, {}, {})
end

local function draw_numbers(random, has_targets)
  local numbers = {}
  for _, name in ipairs { "temper", "grade", "reach", "weather", has_targets and "bulk" or nil } do
    local of = name == "weather" and "context" or name == "bulk" and "target" or "agent"
    numbers[name] = { name = name, of = of, type = "number", callback = random:chance(0.5) }
  end
  numbers.same_target = has_targets and { name = "same_target", type = "current_target" } or nil
  return numbers
end

-- stylua: ignore
local VARIATIONS = {
  "weight", "cutoff", "momentum", "rank", "within", "range", "current_target",
  "group_momentum", "fade",
}

function random_groups.draw(random, scene, draw, own_inputs, has_targets)
  local self = { random = random, scene = scene, draw = draw, own_inputs = own_inputs, count = 0 }
  self.has_targets, self.varies = has_targets, {}
  for _, key in ipairs(VARIATIONS) do
    self.varies[key] = random:chance(key == "group_momentum" and 0.6 or 0.3)
  end
  scene.numbers = draw_numbers(random, has_targets)
  self.ends = { scene.numbers.reach, scene.numbers.bulk, has_targets and scene.inputs[1] or nil }
  setmetatable(self, Drawer)
  scene.cutoff = self.varies.cutoff and random:maybe(0.3, self:share()) or scene.cutoff
  scene.momentum = self.varies.momentum and random:maybe(0.5, self:share()) or scene.momentum
  scene.fade = self.varies.fade and random:maybe(0.5, 1) or nil
  scene.parts = self:parts(scene.actions, false, 0.6)
  for _, offer in ipairs(scene.offers or {}) do
    self:action(offer, false)
  end
end

return random_groups
