-- Stands in for a game's world. It passes each call to several worlds, which must all give the same
-- answers, run the same hooks and write the same saves as the first, a plain one in Lua.
local answers = require "support.together.answers"
local save_lines = require "support.together.save_lines"
local tables = require "utility.tables"

local Panel = {}
Panel.__index = Panel

-- Gives what the call gave, or { refused = }, and the hooks that it ran. Only the first world's hooks
-- change the game.
function Panel:ask(member, method, ...)
  local game = self.game
  local log, done = game.log, game.done
  game.log, game.done = {}, member == self.members[1] and done or {}
  local ok, first, second, third = pcall(answers.call, member.form, game, member.world, method, ...)
  local hooks = game.log
  game.log, game.done = log, done
  return { first, second, third, refused = not ok and first }, hooks
end

function Panel:order(member, method, ...)
  local result = self:ask(member, method, ...)
  assert(not result.refused, result.refused)
  return result[1]
end

-- Lua holds back the starts of a paused agent, and a restore owes it some.
local function without_paused(hooks, paused)
  local kept = {}
  for _, line in ipairs(hooks) do
    kept[#kept + 1] = not paused[tonumber(line:match "%d+")] and line or nil
  end
  return kept
end

function Panel:compare(method, ...)
  self.sources:update()
  local game, wanted, wanted_values, wanted_hooks = self.game, nil, nil, nil
  for _, member in ipairs(self.members) do
    local result, hooks = self:ask(member, method, ...)
    local values = result.refused and { "refused" }
      or answers.flatten(game, result[1], result[2], result[3])
    wanted, wanted_values, wanted_hooks =
      wanted or result, wanted_values or values, wanted_hooks or hooks
    local what = "world:" .. method .. " " .. (result.refused or wanted.refused or "")
    answers.expect_same(wanted_values, values, what, member.name)
    local paused = (member.form.is_c or member.is_restored) and self.paused or {}
    answers.expect_same(
      without_paused(wanted_hooks, paused),
      without_paused(hooks, paused),
      "the hooks of " .. what,
      member.name
    )
  end
  -- The third brain lacks some names.
  assert(not wanted.refused or method == "force" or method == "cooldown", wanted.refused)
  return wanted[1], wanted[2], wanted[3]
end

-- What a restore needs the game to remember, and what has happened to each agent.
local NOTES = {}

function NOTES.add(self, agent, brain)
  self.agents[agent] = { brain = brain, interval = 0 }
end

function NOTES.set(self, agent, options)
  local noted = self.agents[agent]
  noted.is_swapped = noted.is_swapped or options.brain and options.brain ~= noted.brain
  noted.brain, noted.interval = options.brain or noted.brain, options.interval or noted.interval
  if options.paused ~= nil then
    noted.is_resumed = noted.is_resumed or self.paused[agent.id] and not options.paused
    self.paused[agent.id] = options.paused
  end
end

function NOTES.swap(self, old, new)
  for agent, noted in pairs(self.agents) do
    NOTES.set(self, agent, { brain = noted.brain == old and new or nil })
  end
end

function NOTES.force(self, agent)
  self.agents[agent].is_forced = true
end

function NOTES.tick(self)
  for agent, noted in pairs(self.agents) do
    noted.is_forced = noted.is_forced and self.paused[agent.id]
  end
end

function NOTES.advertise(self, object, action)
  self.adverts[object.id] = self.adverts[object.id] or {}
  self.adverts[object.id][self.advert_names[action]] = action
end

function NOTES.withdraw(self, object, name)
  local offered = name and self.adverts[object.id] or {}
  offered[name or ""], self.adverts[object.id] = nil, offered
end

function NOTES.remove(self, object)
  self.adverts[object.id], self.paused[object.id] = nil, nil
end

-- stylua: ignore
local METHODS = {
  "add", "remove", "set", "swap", "advertise", "withdraw", "has", "current", "tick", "decide",
  "wake", "finish", "cancel", "force", "cooldown", "claim", "release", "holders", "explain", "plan",
}

for _, method in ipairs(METHODS) do
  Panel[method] = function(self, ...)
    if method == "advertise" then
      self.sources:add_target((...))
    end
    local first, second, third = self:compare(method, ...)
    if NOTES[method] then
      NOTES[method](self, ...)
    end
    return first, second, third
  end
end

function Panel:compare_saves()
  local wanted
  self:holders(self.game.agents[1]) -- From then on, a save of either version has the order of claims.
  for _, member in ipairs(self.members) do
    local lines = save_lines(self:order(member, "save"), self.game.scene)
    wanted = wanted or lines
    answers.expect_same(wanted, lines, "world:save", member.name)
  end
end

-- Puts a new world in the member's place, from its save alone.
function Panel:restore(member)
  local game, saved = self.game, self:order(member, "save")
  member.world = member.form:new_world(tables.merged(self.settings, { seed = 0 }), member.workers)
  for id = #game.agents, 1, -1 do
    local noted = self.agents[game.by_id[id]]
    self:order(member, "add", game.by_id[id], noted.brain, { interval = noted.interval })
  end
  for id = #game.by_id, 1, -1 do
    for _, offer in ipairs(game.scene.offers) do
      if (self.adverts[id] or {})[offer.name] then
        self:order(member, "advertise", game.by_id[id], game.adverts[offer])
      end
    end
  end
  self:order(member, "restore", saved, function(id)
    return member.form.has_entities and id or game.by_id[id]
  end)
end

-- Has the member's world go astray, and then rewinds it.
function Panel:rewind(member)
  local game, random = self.game, member.random
  member.snapshot = member.world:snapshot(member.snapshot)
  for _ = 1, random:integer(1, 2) do
    local target = random:pick(random:pick(game.scene.lists))
    self:order(member, "tick", random:pick { 0.25, 0.5 })
    self:order(member, "swap", random:pick(game.brains), random:pick(game.brains))
    self:ask(member, "set", random:pick(game.agents), { paused = random:chance(0.5) })
    self:ask(member, "decide", random:pick(game.agents))
    self:order(member, "remove", random:chance(0.5) and target or random:pick(game.agents))
  end
  member.world:rewind(member.snapshot)
end

-- Restores and rewinds the worlds that are there for that.
function Panel:disturb()
  self.sources:update()
  for _, member in ipairs(self.members) do
    if member.is_restored then
      self:restore(member)
    end
    if member.is_rewound then
      self:rewind(member)
    end
  end
end

-- Each member has a `name`, a `form` and its `world`, and may be `is_restored`, or `is_rewound` by its own
-- `random`.
return function(game, settings, sources, members)
  local self = { game = game, settings = settings, sources = sources, members = members }
  self.agents, self.paused, self.adverts, self.advert_names = {}, {}, {}, {}
  for offer, action in pairs(game.adverts) do
    self.advert_names[action] = offer.name
  end
  return setmetatable(self, Panel)
end
