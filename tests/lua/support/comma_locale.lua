-- Runs Lua in a subprocess under a locale with a decimal comma, which few machines have installed.
local shell = require "support.shell"

local NAME = "de_DE.ISO-8859-1"

-- Returns what the source prints. Its first step is to set the locale, as a host might.
return function(source)
  local directory = shell.tempdir()
  shell.output { "localedef", "-i", "de_DE", "-f", "ISO-8859-1", directory .. "/" .. NAME }
  local result = shell.run(
    { shell.lua, "-e", ("assert(os.setlocale(%q))"):format(NAME), "-e", source },
    { env = { LOCPATH = directory } }
  )
  shell.remove(directory)
  assert(result.status == 0, result.stderr)
  return result.stdout
end
