-- Each kind of thing and person. It gets the brain or the advert that has its key in project.lua.

---@class siege.Kind
---@field mark? string Its character in the level.
---@field size? number How many tiles it reaches to each side.
---@field lists? string[] The town's lists that it is in, besides `objects`.
---@field loaves? integer How many it starts with.

---@type table<string, siege.Kind>
return {
  wheat = { mark = "w", size = 1 },
  tree = { mark = "t" },
  mill = { mark = "m", size = 1 },
  well = { mark = "u", size = 1 },
  oven = { mark = "o", size = 1 },
  table = { mark = "=", size = 1 },
  fire = { mark = "f", size = 1 },
  house = { mark = "h", lists = { "houses" } },
  granary = { mark = "G", size = 1, lists = { "granaries" }, loaves = 100 },
  post = { mark = "p", lists = { "posts" } },
  camp = { mark = "x", size = 1, lists = { "camps" } },
  food = { size = 1, loaves = 12 },
  rubble = { size = 1 },
  villager = { lists = { "villagers", "townsfolk" } },
  guard = { lists = { "guards", "townsfolk" } },
  raider = { lists = { "raiders" } },
}
