-- Subprocesses and temporary files for specs. scripts/test says where the checkout and build are.
local shell = {}

local function setting(name)
  return os.getenv(name) or error(name .. " is not set: run specs through scripts/test")
end

shell.root = setting("UTILITY_ROOT")
shell.build = setting("UTILITY_BUILD")

-- The interpreter under test, set up to find this checkout's module from any directory.
shell.lua = shell.build .. "/bin/lua"

function shell.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

-- A line of shell with those words.
function shell.join(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = shell.quote(word)
  end
  return table.concat(quoted, " ")
end

function shell.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

function shell.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
  return path
end

local function command_line(command, options)
  command = type(command) == "table" and shell.join(command) or command
  for name, value in pairs(options.env or {}) do
    command = ("export %s=%s; %s"):format(name, shell.quote(value), command)
  end
  return ("cd %s || exit; %s"):format(shell.quote(options.cwd or shell.root), command)
end

-- Runs a list of words, or a line of shell, and returns { status =, stdout =, stderr = }.
-- `options` may hold `cwd` (default: the checkout) and `env`, a table of variables to add.
function shell.run(command, options)
  local errors = os.tmpname()
  local line = command_line(command, options or {})
  -- LuaJIT's close does not give a pipe's exit status, so the shell prints it.
  local pipe = assert(io.popen(("(%s\n) 2>%s </dev/null; printf '\\n%%d' $?"):format(line, errors)))
  local stdout, status = pipe:read("*a"):match("^(.*)\n(%d+)$")
  pipe:close()
  local stderr = shell.read(errors)
  os.remove(errors)
  return { status = tonumber(status), stdout = stdout, stderr = stderr }
end

-- As `run`, but returns the standard output, and raises with all the output on a failure.
function shell.output(command, options)
  local result = shell.run(command, options)
  if result.status ~= 0 then
    local line = type(command) == "table" and table.concat(command, " ") or command
    error(("%s\nexit status %d\n%s%s"):format(line, result.status, result.stdout, result.stderr), 2)
  end
  return result.stdout
end

-- A new directory outside the checkout. Give it to `remove` afterwards.
function shell.tempdir()
  return (shell.output("mktemp -d"):gsub("\n$", ""))
end

function shell.remove(path)
  shell.output { "rm", "-rf", path }
end

return shell
