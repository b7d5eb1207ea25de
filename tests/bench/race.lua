-- Times contenders against each other and prints a table. They take turns, so that a noisy moment
-- hits all alike, and each is judged by its best round of CPU time.
--
-- A contender has a `name` and `run()`, and perhaps:
--   choices()  what the last run chose, for the referee
--   versus     a list of { baseline contender, ratio to reach... }
--   count      units of work in one run, if not the race's
local referee = require "bench.referee"
local settings = require "bench.settings"

local race = {}

local shortest_round = 0.005 -- Seconds; a quicker contender is repeated within its round.
local fewest_rounds = 3

-- The seconds that one call takes, and its result.
function race.once(call, ...)
  local started = os.clock()
  local result = call(...)
  return os.clock() - started, result
end

local function time(contender, repeats)
  local run, clock = contender.run, contender.clock
  local started = clock()
  for _ = 1, repeats do
    run()
  end
  return (clock() - started) / repeats
end

local function warm_up(contenders, workload)
  local expected
  for _, contender in ipairs(contenders) do
    contender.best, contender.first = math.huge, time(contender, 1)
    if contender.choices then
      expected = expected or contender.choices()
      referee(workload, expected, contender.choices(), contender.name)
    end
  end
end

local function measure(contenders, seconds)
  local rounds, deadline = 0, os.clock() + seconds
  while rounds < fewest_rounds or os.clock() < deadline do
    for _, contender in ipairs(contenders) do
      local estimate = math.max(math.min(contender.best, contender.first), 1e-7)
      local repeats = math.ceil(shortest_round / estimate)
      contender.best = math.min(contender.best, time(contender, repeats))
    end
    rounds = rounds + 1
  end
  return rounds
end

local function comparison(contender, versus)
  local ratio = versus[1].ns / contender.ns
  local text = ("%7.2fx %-16s"):format(ratio, versus[1].name)
  for i = 2, #versus do
    text = text .. ("%5gx %-6s"):format(versus[i], ratio >= versus[i] and "met" or "MISSED")
  end
  return text
end

local function print_rows(contender)
  local left = ("  %-34s %10.2f"):format(contender.name, contender.ns)
  local printed = false
  for _, versus in ipairs(contender.versus or {}) do
    if versus[1].ns then
      print(((left .. " " .. comparison(contender, versus)):gsub(" +$", "")))
      left, printed = (" "):rep(#left), true
    end
  end
  if not printed then
    print(left)
  end
end

-- `event` lists the contenders, and has a `title`, a `unit` of work, the `count` of units in one
-- run, the `seconds` to spend, and the `workload` if the contenders have choices.
-- A `clock` replaces CPU time.
-- Afterwards each contender that was timed has `ns`, its time for one unit.
function race.run(event)
  local contenders = {}
  for _, contender in ipairs(event) do
    if not settings.only or contender.name:find(settings.only, 1, true) then
      contenders[#contenders + 1], contender.clock = contender, event.clock or os.clock
    end
  end
  if #contenders == 0 then
    return
  end
  if jit then
    jit.flush() -- Traces made for an earlier brain would slow the baselines that share its code.
  end
  collectgarbage()
  warm_up(contenders, event.workload)
  if settings.check then
    print(("%s: %d contenders ran, and their choices agree"):format(event.title, #contenders))
    return
  end
  local rounds = measure(contenders, event.seconds * settings.effort)
  print(("\n%s (ns per %s, best of %d)"):format(event.title, event.unit, rounds))
  for _, contender in ipairs(contenders) do
    contender.ns = contender.best * 1e9 / (contender.count or event.count)
  end
  for _, contender in ipairs(contenders) do
    print_rows(contender)
  end
end

return race
