-- How each kind of person starts out. Each draws its own value of a field from the range here. The
-- brains read the `traits`, so those are its personality.

---@class siege.People
---@field interval number The time between its decisions.
---@field traits { [1]: string, [2]: number, [3]: number }[]
---@field goals { [1]: string, [2]: number, [3]: number }[]

---@type table<string, siege.People>
return {
  villager = {
    interval = 0.5,
    traits = {
      { "pace", 2.6, 3.6 },
      { "nerve", 0.3, 1.5 },
      { "appetite", 0.04, 0.09 },
      { "sociability", 0.02, 0.08 },
      { "diligence", 0.02, 0.1 },
    },
    goals = { { "hunger", 0, 7 }, { "fatigue", 0, 7 }, { "loneliness", 0, 7 }, { "duty", 0, 8 } },
  },
  guard = {
    interval = 0.25,
    traits = { { "pace", 3, 3.6 }, { "bow_range", 7, 10 }, { "reload_time", 0.7, 1.2 } },
    goals = {},
  },
  raider = {
    interval = 0.25,
    traits = { { "pace", 2.2, 3.2 }, { "caution", 0.8, 2.6 }, { "fury", 0.4, 1.6 } },
    goals = {},
  },
}
