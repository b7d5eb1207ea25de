function love.conf(settings)
  settings.window.title = "Pasture: the mouse is a wolf"
  settings.modules.audio = false
end
