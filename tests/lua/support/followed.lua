-- A studio's session in this process, for specs that need no server.
local Session = require "utility.tune.studio.session"
local routes = require "utility.tune.studio.routes"

local Followed = {}
Followed.__index = Followed

-- Looks at the files and reads on in very short slices. Flips are left uncounted.
function Followed:catch_up(looks)
  for _ = 1, looks or 3 do
    self.now = self.now + 1
    self.session:watch_files(self.now)
    for _, follower in ipairs(self.session.game.followers) do
      repeat
      until not follower:work(function() end)
    end
  end
  return self
end

function Followed:call(route, asked)
  return routes[route](self.session, asked or {})
end

-- Takes BRAIN and any more traces.
return function(brain, ...)
  local session = assert(Session.open { brain = brain, traces = { ... } })
  return setmetatable({ session = session, now = 0 }, Followed):catch_up()
end
