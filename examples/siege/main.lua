-- A town under siege. This file joins the game to LÖVE: the clock, the mouse and the keys.

local History = require "game.history"
local Town = require "game.town"
local board = require "view.board"
local panel = require "view.panel"
local read_options = require "options"

---What the player has chosen to see. A rewind leaves it alone.
---@class siege.View
---@field picked? siege.Person
---@field report? utility.Report Its reasons.
---@field map integer Which of `board.MAPS` is shown, or 0.
---@field is_paused boolean
---@field is_rewinding boolean
---@field step_time number What a frame of the town has taken of late, in seconds.
local view = { map = 1, is_paused = false, is_rewinding = false, step_time = 0 }

local MOST_STEPS_AT_ONCE, TIME_BETWEEN_REPORTS = 3, 0.1

local town = Town.new(require "project")
local history = History.new(town)
local options ---@type siege.Options
local screenshot ---@type file*?
local is_dragging = false
local started, time_owed, report_age, total_step_time = 0, 0, 0, 0

---As `assert`, but for a player's slip, so without a traceback.
---@param value any
---@param message? string
---@return any value
local function or_exit(value, message)
  if not value then
    io.stderr:write("siege: ", message, "\n")
    os.exit(2)
  end
  return value
end

---@param person siege.Person
---@return boolean
local function is_recorded(person)
  return person == view.picked or person.id % 20 == 0
end

---@param arguments string[]
function love.load(arguments)
  options = or_exit(read_options(arguments))
  screenshot = options.screenshot and or_exit(io.open(options.screenshot, "wb"))
  if options.trace then
    or_exit(town.world:record(options.trace, { agents = is_recorded, candidates = 8 }))
  end
  if options.tuning then
    town.world:watch(options.tuning)
  end
  if options.frames then
    love.window.setVSync(0)
    love.errorhandler = function(message) -- Nobody may be there to close LÖVE's error screen.
      or_exit(nil, debug.traceback(message))
    end
  end
  view.picked, started = town.villagers[1], love.timer.getTime()
end

local function step()
  local before = love.timer.getTime()
  history:remember()
  town:step()
  local taken = love.timer.getTime() - before
  view.step_time, total_step_time = view.step_time * 0.98 + taken * 0.02, total_step_time + taken
end

local function finish()
  local format = "%d frames at %.0f a second, with %.2f ms of each in the town and its AI"
  local frames, seconds = options.frames, love.timer.getTime() - started
  print(format:format(frames, frames / seconds, total_step_time / frames * 1000))
  print(panel.summary(town))
  if screenshot then
    love.graphics.captureScreenshot(function(image)
      screenshot:write(image:encode("png"):getString())
      screenshot:close()
    end)
  end
  love.event.quit()
end

---@param dt number
function love.update(dt)
  view.is_rewinding = love.keyboard.isDown("r")
  if view.is_rewinding then
    history:rewind()
  elseif options.frames then
    step()
  elseif not view.is_paused then
    time_owed = math.min(time_owed + dt / Town.FRAME_TIME, MOST_STEPS_AT_ONCE)
    while time_owed > 0.5 do
      step()
      time_owed = time_owed - 1
    end
  end
  report_age = report_age + dt
  if not (view.picked and town.world:has(view.picked)) then
    view.report = nil
  elseif not view.report or report_age > TIME_BETWEEN_REPORTS then
    view.report, report_age = town.world:explain(view.picked), 0
  end
  if town.frame == options.frames then
    finish()
  end
end

function love.draw()
  board.draw(town, view)
  panel.draw(town, view)
end

---The right button builds a wall, or with Shift pulls one down.
---@param x number
---@param y number
local function work_on_wall(x, y)
  if love.keyboard.isDown("lshift", "rshift") then
    town:break_wall(board.place_at(x, y))
  else
    town:build_wall(board.place_at(x, y))
  end
end

---@type fun(x: number, y: number, button: integer)
function love.mousepressed(x, y, button)
  if button == 1 then
    view.picked, view.report = town:person_near(board.place_at(x, y)), nil
  elseif button == 2 then
    is_dragging = true
    work_on_wall(x, y)
  end
end

---@type fun(x: number, y: number, button: integer)
function love.mousereleased(_, _, button)
  is_dragging = is_dragging and button ~= 2
end

---A quick drag passes several tiles, and the wall is to have no gaps.
---@type fun(x: number, y: number, dx: number, dy: number)
function love.mousemoved(x, y, dx, dy)
  if is_dragging then
    local count = math.max(math.abs(dx), math.abs(dy), 1)
    for i = 0, count do
      work_on_wall(x - dx * i / count, y - dy * i / count)
    end
  end
end

---@param key string
function love.keypressed(key)
  if key == "f" then
    town:drop_food(board.place_at(love.mouse.getPosition()))
  elseif key == "m" then
    view.map = (view.map + 1) % (#board.MAPS + 1)
  elseif key == "space" then
    view.is_paused = not view.is_paused
  elseif key == "escape" then
    love.event.quit()
  end
end
