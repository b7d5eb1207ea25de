-- Feeds the studio damaged requests, traces and drafts. It must answer in words and carry on.
-- UTILITY_FUZZ sets the number of rounds, for a longer run.
local Session = require "utility.tune.studio.session"
local dkjson = require "dkjson"
local fuzz = require "support.fuzz"
local json = require "utility.files.json"
local rounds = require "support.rounds"
local routes = require "utility.tune.studio.routes"
local shell = require "support.shell"
local spoil = require "support.spoil"
local text = require "utility.text"

local ROUNDS = rounds.fuzz(160)

-- A sound request for each route that reads any, about the game that `call` answers for.
local function sound_requests(call)
  local agent = call("agents", {}).agents[1].id
  local moment = call("moment", { agent = agent })
  local line, situation, brain = moment.line, moment.situation, moment.brain
  local outline, status = call("outline", {}).outline, call("status", {})
  local action, x, y = outline.actions[1].name, outline.inputs[1].name, outline.inputs[2].name
  local path = (brain and brain .. "/" or "") .. action .. ".weight"
  local start = { brain = brain, situation = situation, unrecorded = { y } }
  local changes = {
    { path = { "expect" }, value = action },
    { path = { "given", y }, from = { "given", x } },
    { path = { "given", x }, value = { 0, 1 } },
  }
  local id = (call("scenario_rows", {}).rows[1] or {}).id
  -- stylua: ignore
  return {
    above = { moment = line, done = 0 },
    agents = { wanted = "a", t = 1, trace = 1, agent = agent },
    discard = { keys = { [path] = true } },
    edit = { numbers = { [path] = 3 }, gesture = "drag", shape = status.shape, moment = line },
    fit = { free = { path }, keep = false },
    follow_suggestion = {
      revision = status.revision, situation = situation, changes = { { input = x, value = 1 } },
    },
    map = { x = x, y = y, situation = situation },
    moment = { line = line, step = -1, t = 1 },
    next_moment = { doing = { brain = brain, action = action }, line = line, back = true },
    outline = { brain = brain },
    overview = {},
    remove_scenario = { id = id },
    save_scenario = { start = start, changes = changes },
    scenario_form = { id = id, start = start, changes = changes },
    timeline = { trace = 1, agent = agent, span = 5, to = 2, action = action },
    view = { brain = brain, situation = situation, moment = line, picked = "0 :" .. action },
    why_not = { action = action, situation = situation, moment = line },
  }
end

-- Gives an empty answer for a refusal.
local function ask(session, route, asked)
  local ok, answer = pcall(routes[route], session, asked)
  fuzz.expect_words(ok and json.encode(answer) or tostring(answer), route)
  return ok and answer or {}
end

describe("#slow the studio, given a damaged", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)
  local recordings
  setup(function()
    recordings = fuzz.recordings(folder)
  end)

  it("request, answers it or refuses it in words", function()
    for _, place in ipairs { 5, 7 } do
      local trace = folder:write("game.jsonl", recordings[place].trace)
      local studio = start { trace, "--scenarios", folder:fresh("scenarios.lua") }
      studio:await(function(status)
        return status.flips and status.flips.decisions > 0
      end)
      local function call(route, asked)
        return studio:call(route, asked)
      end
      call("save_scenario", sound_requests(call).save_scenario)
      local sound
      fuzz.run(ROUNDS / 2, function(random, seed)
        sound = seed % 50 == 1 and sound_requests(call) or sound
        local route = random:pick(text.sorted_keys(sound))
        local body = json.encode(spoil(random, sound[route]))
        local status, answer = studio:send("POST", "/api/" .. route, nil, body)
        assert(status == 200 or status == 400, route .. " " .. body)
        fuzz.expect_words(answer, route .. " " .. body)
        call(route == "fit" and "cancel_fit" or "status")
        return status == 200
      end)
    end
  end)

  it("trace, shows what it can of it and says the rest in words", function()
    local path = folder:fresh("game.jsonl")
    fuzz.run(ROUNDS / 10, function(random, seed)
      local recording = recordings[seed % #recordings + 1]
      shell.write(path, fuzz.json_lines(random, recording.trace))
      local session, message = Session.open { brain = path }
      if not session then
        return fuzz.expect_words(message)
      end
      for now = 1, 2 do
        session:watch_files(now)
        repeat
        until not session:work(function() end)
      end
      local follower, is_shown = session.game.followers[1], false
      for _, track in ipairs(follower.tracks) do
        ask(session, "timeline", { agent = track.id, span = 9 })
        for _, offset in ipairs(track.offsets) do
          local asked = { moment = session.game:line(1, offset) }
          is_shown = ask(session, "view", asked).scores or is_shown
          ask(session, "above", asked)
        end
      end
      for _, route in ipairs { "overview", "agents", "status" } do
        ask(session, route, {})
      end
      return is_shown and not follower.problem
    end)
  end)

  it("draft, restores all of it or none, and can then save", function()
    local source = folder:write("game.lua", shell.read("tests/lua/fixtures/grouped.lua"))
    local arguments = { brain = source, tuning = folder:fresh("game.tuning") }
    local function open()
      return assert(Session.open(arguments))
    end
    shell.write(arguments.tuning, "rest.weight = 1\n")
    local first = open()
    routes.edit(first, { numbers = { ["combat.weight"] = 3, ["combat.health.y2"] = 0.25 } })
    first.draft:keep(math.huge)
    local path = first.draft.path
    local sound = dkjson.decode(shell.read(path))
    fuzz.run(ROUNDS / 10, function(random)
      shell.write(arguments.tuning, "rest.weight = 1\n")
      shell.write(path, json.encode(spoil(random, sound)))
      local session = open()
      local restored = session.draft:status().restored
      assert(restored or not session.tuning:has_own_edits())
      for _, route in ipairs { "view", "undo", "redo", "save" } do
        ask(session, route, {})
      end
      session:watch_files(math.huge)
      return restored
    end)
  end)
end)
