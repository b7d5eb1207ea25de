-- Usage: scripts/lua scripts/tuning_session.lua
-- What the guides do with the guard, as a script: from a wrong decision to a proven fix.
local tune = require "utility.tune"
local u = require "utility"

local folder = (arg[0]:match "^.*[/\\]" or "./") .. "../examples/tuning/"

local function show(heading, result)
  print(("== %s\n%s\n"):format(heading, tostring(result)))
  return result
end

local guard = assert(u.load(folder .. "guard.lua"))
local trace = os.tmpname()
dofile(folder .. "night.lua").run(guard, 1, trace)

local hurt = { health = 12, distance = 4 }
show("Why does he attack?", tune.explain(guard, hurt))
show("Why not flee?", tune.why_not(guard, "flee", hurt))
show("How far does it go?", tune.map(guard, { x = "health", situation = { distance = 4 } }))

local scenarios = folder .. "scenarios.lua"
show("What holds now?", assert(tune.test(guard, scenarios)))
local fit = show("What is the smallest fix?", assert(tune.fit(guard, scenarios)))
local tuned = guard:with(fit.params)
show("Is anything amiss?", tune.check(tuned))

show("What would have gone differently?", assert(tune.replay(tuned, trace)))
os.remove(trace)
local weights = { path = "attack.weight", from = 2, to = 1.4, count = 3 }
local options = { vary = { weights }, seeds = 40 }
show("Does he live longer?", assert(tune.simulate(folder .. "night.lua", options)))

os.exit(fit.passed and tune.explain(tuned, hurt).action == "flee" and 0 or 1)
