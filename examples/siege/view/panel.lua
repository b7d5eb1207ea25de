-- Draws the panel: the state of the town, the picked person's reasons, and the keys.

local board = require "view.board"
local colour = require "view.colours"
local people = require "game.people"

local panel = {}

local graphics = love.graphics
local LEFT, WIDTH, LINE = board.WIDTH + 14, 292, 16
local MOST_ACTIONS, MOST_ACTIONS_IN_FULL = 11, 4
local large, small = graphics.newFont(17), graphics.newFont(12)

local KEYS = [[
Click: see someone's reasons
Right drag: build a wall (Shift: remove)
F: drop food      M: show the maps
Hold R: rewind      Space: pause]]

---Plainer words for some of a report's statuses.
local WORDS = {
  capacity = "all taken",
  committed = "too busy",
  filter = "out of reach",
  means = "only a step",
  retry = "just failed",
  when = "not now",
}

local y = 0 -- Of the next line.

---@param text string
---@param name string Its colour.
---@param font? table
local function write(text, name, font)
  font = font or small
  local _, lines = font:getWrap(text, WIDTH)
  colour(name)
  graphics.setFont(font)
  graphics.printf(text, LEFT, y, WIDTH)
  y = y + #lines * font:getHeight() + 3
end

---@param label string
---@param figure string
---@param share number How much of the bar to fill.
---@param name string Its colour.
local function write_bar(label, figure, share, name)
  colour("track")
  graphics.rectangle("fill", LEFT + 200, y + 3, 92, 9)
  colour(name)
  graphics.rectangle("fill", LEFT + 200, y + 3, 92 * math.min(share, 1), 9)
  graphics.print(label, LEFT, y)
  graphics.printf(figure, LEFT, y, 192, "right")
  y = y + LINE
end

---@param candidate utility.ReportCandidate
local function write_details(candidate)
  for _, goal in ipairs(candidate.goals or {}) do
    if goal.predicted < goal.now then
      write_bar(
        "    " .. goal.name,
        ("%.1f to %.1f"):format(goal.now, goal.predicted),
        goal.now / 12,
        "faint"
      )
    end
  end
  for _, term in ipairs(candidate.terms or {}) do
    write_bar(
      "    " .. term.name,
      term.raw and ("%.3g"):format(term.raw) or "",
      term.score or 0,
      "faint"
    )
  end
  if candidate.plan and #candidate.plan > 1 then
    local steps = {}
    for i, step in ipairs(candidate.plan) do
      steps[i] = step.action
    end
    write("    plan: " .. table.concat(steps, ", "), "faint")
  end
end

---Each action's best candidate. A report has the chosen one first, and then the rest by score.
---@param report utility.Report
local function write_reasons(report)
  local seen, count, best = {}, 0, math.max(report.score or 0, 1)
  for _, candidate in ipairs(report.candidates) do
    if not seen[candidate.action] and count < MOST_ACTIONS then
      seen[candidate.action], count, y = true, count + 1, y + 4
      local competes = candidate.status == "chosen" or candidate.status == "lost"
      local score = count == 1 and report.score or candidate.score
      local figure = competes and ("%.2f"):format(score)
        or WORDS[candidate.status]
        or candidate.status
      write_bar(candidate.action, figure, score / best, count == 1 and "chosen" or "text")
      if count <= MOST_ACTIONS_IN_FULL then
        write_details(candidate)
      end
    end
  end
end

---@param town siege.Town
---@param person siege.Person
local function write_person(town, person)
  local traits = {}
  for i, trait in ipairs(people[person.kind].traits) do
    traits[i] = ("%s %.2f"):format(trait[1]:gsub("_", " "), person[trait[1]])
  end
  write(
    ("%s %d: %s"):format(person.kind, person.id, town.world:current(person) or ""),
    person.kind,
    large
  )
  write(table.concat(traits, ", "), "faint")
end

---@param town siege.Town
---@return string
function panel.summary(town)
  local format = "%d villagers, %d guards, %d raiders, %d loaves"
  return format:format(#town.villagers, #town.guards, #town.raiders, town.granaries[1].loaves)
end

---@param town siege.Town
---@param view siege.View
function panel.draw(town, view)
  colour("panel")
  graphics.rectangle(
    "fill",
    board.WIDTH,
    0,
    graphics.getWidth() - board.WIDTH,
    graphics.getHeight()
  )
  y = 12
  local state = view.is_rewinding and ", rewinding" or view.is_paused and ", paused" or ""
  write(("Siege, %d:%02d%s"):format(town.frame / 3600, town.frame / 60 % 60, state), "text", large)
  write(panel.summary(town), "text")
  write(("The town and its AI take %.1f ms a frame"):format(view.step_time * 1000), "faint")
  local map = board.MAPS[view.map]
  write(map and map.title or " ", "afraid")
  y = y + 10
  if view.report then
    write_person(town, view.picked)
    write_reasons(view.report)
  end
  y = graphics.getHeight() - 70
  write(KEYS, "faint")
end

return panel
