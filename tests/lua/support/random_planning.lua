-- Gives a scene facts, and its actions needs, gives and costs. Like `support.random_scene`, it knows
-- nothing of the library.
--
-- Each of `scene.facts` is { name =, gate =, is_mapped = }, and is true when its gate passes.
local random_planning = {}

-- Call it before any term or entity is drawn, so that those may use its inputs. A mapped fact hides a
-- field of its name, unless names must be `distinct`, as they must for a host that binds by them.
function random_planning.draw_facts(random, scene, own_inputs, distinct)
  scene.facts = {}
  for i = 1, random:integer(2, 5) do
    local field = { name = "fact" .. i, of = "agent", type = "boolean", truth = 0.35 }
    local mapped =
      random:pick { { input = random:pick(own_inputs) }, { salt = 40 + i, fails = 0.6 } }
    mapped = random:maybe(0.2, mapped)
    scene.facts[i] =
      { name = field.name, gate = mapped or { input = field }, is_mapped = mapped ~= nil }
    field.name = mapped and distinct and "flag" .. i or field.name
    table.insert(scene.inputs, field)
  end
  local effort = { name = "effort", of = "agent", type = "plan_cost" }
  effort.range = random:pick { { 9.87, 0 }, { 4.13, -1 }, { -2.1, 5.3 } }
  table.insert(scene.inputs, effort)
  table.insert(own_inputs, effort)
end

local function draw_conditions(random, scene, count)
  local conditions = {}
  for _ = 1, count do
    conditions[random:pick(scene.facts).name] = random:chance(0.8)
  end
  return conditions
end

local function draw_step(random, scene, action, draw_amount)
  action.gives = draw_conditions(random, scene, random:integer(1, 3))
  action.means = not action.fallback and random:maybe(0.7, true) or nil
  action.cost = random:maybe(0.6, random:pick { 0, 1, 2, "zeal", draw_amount(random, 0, 3) })
  if action.terms and random:chance(0.6) then -- Or too few would be usable.
    action.terms, action.when = { action.terms[1] }, {}
  end
end

function random_planning.draw_actions(random, scene, draw_amount)
  for _, actions in ipairs { scene.actions, scene.offers } do
    for _, action in ipairs(actions) do
      if random:chance(0.6) then
        draw_step(random, scene, action, draw_amount)
      end
      if random:chance(action.means and 0.4 or 0.75) then
        action.needs = draw_conditions(random, scene, random:integer(1, 2))
      end
    end
  end
  if not scene.goals then
    scene.speed = random:maybe(0.3, random:pick { 20, "reach" })
    scene.travel = not scene.speed and random:maybe(0.2, draw_amount(random, 0, 2)) or nil
  end
end

return random_planning
