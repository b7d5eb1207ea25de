---@param settings table
function love.conf(settings)
  settings.window.title = "Siege"
  settings.window.width, settings.window.height = 1280, 720
  settings.modules.audio = false
end
