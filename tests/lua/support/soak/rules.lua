-- The soak's actions as plain data, which both its brains and its model read. There are three
-- versions of each, so that a swap adds and drops actions, groups, `valid` hooks and kinds of body.
-- An action is `inside` its groups, outermost first. Where a brain `varies`, inputs give its timers.
local rules = { CAPACITY = 2, DT = 0.25, GROWTH = 2, brains = {}, adverts = {} }

rules.groups = { duty = { name = "duty", cooldown = 0.25 }, shift = { name = "shift" } }
local WORK_INSIDE = { { "duty", "shift" }, { "duty" }, { "shift" } }
local JOB_INSIDE = { { "duty" }, { "duty", "shift" }, {} }

local function by_name(list)
  for _, rule in ipairs(list) do
    list[rule.name], rule.rank, rule.inside = rule, rule.rank or 0, rule.inside or {}
  end
  return list
end

-- The first two brains of a soak that `plans` have these too. The step serves only that purpose, so
-- a decision shows it.
rules.planned = by_name {
  {
    name = "dine",
    targets = true,
    claim = "seat",
    body = "update",
    commit = 1,
    needs = { laid = true },
  },
  { name = "lay", body = "update", valid = true, gives = { laid = true } },
}

for version = 1, 3 do
  rules.brains[version] = by_name {
    adverts = version < 3,
    is_random = version == 1,
    varies = version == 2,
    { name = "rest", duration = version / 2, cooldown = 0.5, valid = version == 2, relief = 1 },
    {
      name = "work",
      targets = true,
      body = version < 3 and "update" or "run",
      valid = version > 1,
      retry_after = 1,
      inside = WORK_INSIDE[version],
    },
    {
      name = "job" .. version % 2,
      targets = true,
      body = "steps",
      valid = version == 3,
      commit = 1,
      cooldown = 0.75,
      resume = version < 3,
      inside = JOB_INSIDE[version],
    },
    { name = "flee", rank = 1, body = "update", cooldown = 1, retry_after = 2 },
  }
  for _, rule in ipairs(version < 3 and rules.planned or {}) do
    rules.brains[version][rule.name] = rule
  end
  rules.adverts[version] = {
    name = "use" .. version % 2,
    rank = 0,
    is_advert = true,
    body = "run",
    valid = version > 1,
    inside = {},
  }
end

return rules
