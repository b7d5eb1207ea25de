-- Plays one night and records it in night.jsonl. Run it from this folder.
local night = dofile "night.lua"

local metrics = night.run(dofile "guard.lua", 1, "night.jsonl")
print(
  ("The guard kills %d wolves and %s."):format(
    metrics.kills,
    metrics.survived and "lives" or "dies"
  )
)
