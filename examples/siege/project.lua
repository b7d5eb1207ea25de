-- All the brains and adverts, for the game and for the tools:
--
--   utility test project.lua scenarios.lua

---@type table<string, utility.Brain|utility.Action>
local project = {
  villager = require "ai.villager",
  guard = require "ai.guard",
  raider = require "ai.raider",
}
for key, advert in pairs(require "ai.adverts") do
  project[key] = advert
end
return project
