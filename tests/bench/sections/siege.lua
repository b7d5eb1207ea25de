-- The frames of examples/siege without its drawing: the AI, the maps, the walking and the history.
local settings = require "bench.settings"
local ticks = require "bench.ticks"

package.path = "examples/siege/?.lua;" .. package.path

local History = require "game.history"
local Town = require "game.town"
local project = require "project"

local function run()
  local town = Town.new(project)
  local history, column = History.new(town), 0
  local function play()
    history:remember()
    town:step()
  end
  local function build_and_play()
    column = column + 1
    town:build_wall { x = column, y = 44 }
    play()
  end
  local function print_spread(name, frame, count)
    local median, worst = ticks.spread({ run = frame }, settings.check and 2 or count)
    print(("  %-44s median %.2f ms, worst %.2f ms"):format(name, median * 1e3, worst * 1e3))
  end
  play()
  print("\nA frame of the siege")
  print_spread("its first 70 seconds", play, 70 * 60)
  print_spread("with a new tile of wall in each, for a second", build_and_play, 59)
  print_spread("rewinding", function()
    history:rewind()
  end, 150)
end

return { luajit = true, run = run }
