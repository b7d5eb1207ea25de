-- A studio on a source and a tuning file that a spec rewrites.
local shell = require "support.shell"

local Editing = {}
Editing.__index = Editing

local PRELUDE = [[
local u = require "utility"
local health = u.input("health", { range = { 0, 100 } })
local function line(m) return u.consider(health, u.linear { m = m }) end
local function points(...) return u.consider(health, u.points { ... }) end
local function brain(action, terms) return u.brain { u.action(action, terms) } end
return ]]

function Editing:start(arguments)
  self.studio = self.starter(arguments or { self.source, "--tuning", self.tuning })
  return self
end

function Editing:write(source)
  shell.write(self.source, PRELUDE .. source)
end

function Editing:rewrite(source)
  local shape = self:status().shape
  self:write(source)
  local status = self.studio:await(function(now)
    return now.shape ~= shape or now.brain.problem
  end)
  assert(not status.brain.problem, status.brain.problem)
  return self:changes()
end

function Editing:status()
  return self.studio:call("status")
end

-- After that command. One that is not applied is under its state and its path.
function Editing:changes(route, asked)
  local changes = {}
  for _, change in ipairs(self.studio:call(route or "view", asked).changes) do
    changes[(change.lost and change.lost .. " " or "") .. change.path] = change.to
  end
  return changes
end

function Editing:edit(numbers)
  return self:changes("edit", { numbers = numbers })
end

-- Returns the file without its header, once nothing is left to say about it.
function Editing:save()
  local tuning = self.studio:call("save").status.tuning
  assert(not (tuning.unsaved[1] or tuning.misread[1] or tuning.refusal or tuning.conflict))
  return (shell.read(self.tuning):gsub("^# utility tuning 1\n", ""))
end

-- Returns a function of the source and the tuning file's text, if any, that starts a studio.
return function(teardown, after_each)
  local folder, starter = require "support.folder"(teardown), require "support.studio"(after_each)
  return function(source, tuning)
    local self = setmetatable({ starter = starter, source = folder:fresh("game.lua") }, Editing)
    self.tuning = tuning and folder:write("game.tuning", tuning) or folder:fresh("game.tuning")
    self:write(source)
    return self:start()
  end
end
