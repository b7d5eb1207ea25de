-- `tune.load`: what `u.load` gives, or the project that a trace describes.

local load_file = require "utility.files.load"

---A wrong argument is thrown, as by `check.fail`; a wrong file gives nil and a message.
---@param path string
---@param options? utility.LoadOptions
---@return utility.Brain|utility.Project|nil loaded
---@return string? message
return function(path, options)
  return load_file(path, options)
end
