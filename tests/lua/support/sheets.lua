-- Loads spreadsheets from their text: `local loaded, refusal = require "support.sheets"(folder)`.
local assert = require "luassert"
local u = require "utility"

return function(folder)
  local function loaded(content, options)
    return assert(u.load(folder:write("brain.csv", content), options))
  end

  local function refusal(content, options)
    local brain, message = u.load(folder:write("brain.csv", content), options)
    assert.is_nil(brain)
    return message
  end

  return loaded, refusal
end
