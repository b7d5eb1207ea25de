-- Counts the decisions in which each feature, and each pair of them, took part.
local tables = require "utility.tables"

local features = {}

-- stylua: ignore
local NAMES = {
  "group", "varying", "space", "plan", "advert", "claim", "draw", "pause", "swap", "approach",
}

local function varies(action)
  for _, key in ipairs { "weight", "rank", "cutoff", "within" } do
    if action[key] and type(action[key]) ~= "number" then
      return true
    end
  end
end

local function has_spatial_term(terms)
  for _, term in ipairs(terms) do
    if term.input and term.input.type == "spatial" or has_spatial_term(term.terms or {}) then
      return true
    end
  end
end

local function note_step(found, action)
  found.group = found.group or action.groups and action.groups[1]
  found.varying = found.varying or varies(action)
  found.space = found.space or action.listed_by == "around" or has_spatial_term(action.terms or {})
  found.advert = found.advert or action.advertised
end

-- A feature of an action takes part if the action competes, or is a step of one that does. A claim does if
-- it bars a candidate, and a draw if it picks one that is not the best. `found` starts with what has
-- happened to the agent since it was last asked about.
function features.count(game, report, found)
  local actions =
    tables.merged(tables.by_name(game.scene.actions), tables.by_name(game.scene.offers))
  for _, candidate in ipairs(report.candidates) do
    found.claim = found.claim or candidate.status == "capacity"
    if candidate.status == "chosen" or candidate.status == "lost" then
      found.plan = found.plan or candidate.plan and candidate.plan[2]
      found.draw = found.draw or candidate.score > report.score
      for _, step in ipairs(candidate.plan or { candidate }) do
        note_step(found, actions[step.action])
      end
    end
  end
  for i, first in ipairs(NAMES) do
    for j = i, found[first] and #NAMES or 0 do
      if found[NAMES[j]] then
        game:count(i == j and first or first .. " with " .. NAMES[j])
      end
    end
  end
end

-- The name of each count.
function features.list()
  local names = {}
  for i, first in ipairs(NAMES) do
    for j = i, #NAMES do
      names[#names + 1] = i == j and first or first .. " with " .. NAMES[j]
    end
  end
  return names
end

return features
