-- What `world:record` and `world:watch` give the game. A file's troubles must not stop a game, so
-- they are not raised: they go to `on_error`, or else to standard error.

---@class utility.world.Handle
---@field error? string
---@field stop fun()
---@field brain? utility.Brain

local handle = {}

---@param given utility.world.Handle
---@param on_error? fun(message: string)
---@param message string
function handle.complain(given, on_error, message)
  given.error = message
  if on_error then
    on_error(message)
  else
    io.stderr:write("utility: ", message, "\n")
  end
end

return handle
