-- Lua as one would unroll it by hand for a single brain: one function, no calls but to the maths
-- library, constants folded, each field of the agent read once, and its curves kept out of the
-- loop over targets. It is generated only so that it can follow any workload.
local by_weight = require "bench.baselines.by_weight"
local formula = require "bench.baselines.formula"

local lua = { exp = "exp(%s)", log = "log(%s)", step = "(%s >= %s and %s or %s)" }

function lua.number(n)
  return ("(%.17e)"):format(n)
end

local function normalise(emit, variable, raw, hi)
  emit("local %s = %s / %s", variable, raw, lua.number(hi))
  emit(
    "if %s < 0 then %s = 0.0 elseif %s > 1 then %s = 1.0 end",
    variable,
    variable,
    variable,
    variable
  )
end

local function multiply(emit, axis, x, on_zero)
  emit("y = %s", formula(axis.curve, x, lua))
  emit("if y < 1e-6 then goto %s elseif y < 1 then p = p * y end", on_zero)
end

local function root(count)
  return ({ "p", "sqrt(p)", [4] = "sqrt(sqrt(p))" })[count] or "p ^ " .. lua.number(1 / count)
end

local function target_loop(emit, workload, action)
  emit("for i = 1, #targets do do local t, p = targets[i], p")
  for _, axis in ipairs(action.axes) do
    local input = workload.inputs[axis.input]
    if input.of == "target" then
      normalise(emit, "x", "t." .. input.name, input.hi)
      multiply(emit, axis, "x", "next_target")
    elseif input.of == "pair" then
      emit("local dx, dy = ax - t.x, ay - t.y")
      normalise(emit, "x", "sqrt(dx * dx + dy * dy)", input.hi)
      multiply(emit, axis, "x", "next_target")
    end
  end
  emit("y = %s * %s", lua.number(action.weight), root(#action.axes))
  emit("if y > best then best, name, target = y, %q, t end", action.name)
  emit("end ::next_target:: end")
end

local function try_action(emit, workload, action)
  local weight, momentum = lua.number(action.weight), lua.number(workload.momentum)
  emit("if best >= %s + %s then return name, target, best end", weight, momentum)
  emit("do do local p, bonus = 1.0, current == %q and %s or 0.0", action.name, momentum)
  emit("if best >= %s + bonus then goto next_action end", weight)
  for _, axis in ipairs(action.axes) do
    if workload.inputs[axis.input].of == "agent" then
      multiply(emit, axis, "x" .. axis.input, "next_action")
    end
  end
  if workload.targets then
    target_loop(emit, workload, action)
  else
    emit("y = %s * %s + bonus", weight, root(#action.axes))
    emit("if y > best then best, name = y, %q end", action.name)
  end
  emit("end ::next_action:: end")
end

-- Returns decide(agent, current), as the idiomatic baseline does.
return function(workload)
  local lines = {}
  local function emit(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  emit("local targets, exp, log, sqrt = ..., math.exp, math.log, math.sqrt")
  emit("return function(agent, current) local best, name, target, y = 0.0")
  if workload.targets then
    emit("local ax, ay = agent.x, agent.y")
  end
  for index, input in ipairs(workload.inputs) do
    if input.of == "agent" then
      normalise(emit, "x" .. index, "agent." .. input.name, input.hi)
    end
  end
  for _, action in ipairs(by_weight(workload.actions)) do
    try_action(emit, workload, action)
  end
  emit("return name, target, best end")
  return assert(load(table.concat(lines, "\n"), "=unrolled"))(workload.targets)
end
