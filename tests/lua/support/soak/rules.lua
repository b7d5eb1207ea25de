-- The soak's actions as plain data, which both its brains and its model read. There are three
-- versions of each, so that a swap adds and drops actions, `valid` hooks and kinds of body.
local rules = { CAPACITY = 2, DT = 0.25, GROWTH = 2, brains = {}, adverts = {} }

local function by_name(list)
  for _, rule in ipairs(list) do
    list[rule.name], rule.rank = rule, rule.rank or 0
  end
  return list
end

for version = 1, 3 do
  rules.brains[version] = by_name {
    adverts = version < 3,
    is_random = version == 1,
    { name = "rest", duration = version / 2, cooldown = 0.5, valid = version == 2, relief = 1 },
    {
      name = "work",
      targets = true,
      body = version < 3 and "update" or "run",
      valid = version > 1,
      retry_after = 1,
    },
    {
      name = "job" .. version % 2,
      targets = true,
      body = "steps",
      valid = version == 3,
      commit = 1,
      cooldown = 0.75,
    },
    { name = "flee", rank = 1, body = "update", cooldown = 1, retry_after = 2 },
  }
  rules.adverts[version] =
    { name = "use" .. version % 2, rank = 0, is_advert = true, body = "run", valid = version > 1 }
end

return rules
