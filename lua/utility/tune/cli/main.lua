-- The `utility` command. Each subcommand is a file in commands/, listed here.

local Call = require "utility.tune.cli.call"
local argparse = require "argparse"
local core = require "utility.core"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local cli = {}

---@class utility.tune.Command
---@field summary string One line of help.
---@field without_brain? boolean Its first argument is not BRAIN.
---@field configure? fun(parser: table) Adds argparse arguments to BRAIN and the common options.
---@field run fun(args: table, call: utility.tune.Call): integer? 1 for a finding. An error gives 2.

-- In the order of the help.
local COMMANDS = {
  "explain",
  "plot",
  "map",
  "check",
  "test",
  "fit",
  "replay",
  "simulate",
  "export",
  "studio",
}

local WRONG_CALL, INTERRUPTED = 2, 130
local BRAIN = "A Lua file that returns a brain or a project, a spreadsheet, or a trace."
local EPILOG = "Exit status: 0; 1 for a finding or a failed scenario; 2 for a wrong call or file."

---Replaces argparse's own, which exits with 1.
---@param parser table
---@param message string
local function refuse(parser, message)
  error(("%s\n\n%s"):format(message, parser:get_usage()), 0)
end

---@return table parser
---@return table<string, utility.tune.Command>
local function build_parser()
  local parser = argparse("utility", "Explains, draws, checks and tunes utility-AI brains.", EPILOG)
  parser:command_target("command"):help_max_width(100)
  parser.error = refuse
  parser:flag("--version", "Print the version and the instruction set in use."):action(function()
    io.write(("utility %s (%s)\n"):format(core.version, core.simd))
    os.exit(0)
  end)
  local commands = {}
  for _, name in ipairs(COMMANDS) do
    local command = require("utility.tune.cli.commands." .. name)
    local own = parser:command(name, command.summary .. ".", EPILOG):summary(command.summary)
    if not command.without_brain then
      own:argument("brain", BRAIN):argname("BRAIN")
    end
    if command.configure then
      command.configure(own)
    end
    own:option("--brain", "Which of a project's brains."):target("brain_name"):argname("NAME")
    own:option("--tuning", "A tuning file that overrides the brain's numbers."):argname("FILE")
    own:flag("--json", "Print the result as JSON.")
    own.error, commands[name] = refuse, command
  end
  return parser, commands
end

---An error as the user should see it: without a position inside the tools.
---@param problem any
---@return string
local function describe(problem)
  local metatable = getmetatable(problem)
  local has_text = type(problem) == "string"
    or (type(metatable) == "table" and metatable.__tostring)
  local message = has_text and tostring(problem) or "an error was raised: " .. text.quote(problem)
  if os.getenv("UTILITY_TRACEBACK") then
    return debug.traceback(message, 2)
  end
  message = message:gsub("\nstack traceback:.*", "")
  return (message:gsub("^[^\n:]*tune[/\\][%w_/\\]+%.lua:%d+: ", ""))
end

---Sends what the designer's own files print to standard error, so that it cannot spoil a result.
local function divert_printing()
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    local items = { ... }
    for i = 1, select("#", ...) do
      items[i] = tostring(items[i])
    end
    io.stderr:write(table.concat(items, "\t"), "\n")
  end)
end

---Runs a command line and returns its exit status.
---@param arguments string[]
---@return integer
function cli.main(arguments)
  local call
  local ok, result = xpcall(function()
    local parser, commands = build_parser()
    local args = parser:parse(arguments)
    call = Call.new(args)
    divert_printing()
    return commands[args.command].run(args, call) or 0
  end, describe)
  if call then
    call:finish()
  end
  if ok then
    return result
  elseif tostring(result):find("interrupted!") then
    return INTERRUPTED
  end
  io.stderr:write("utility: ", (tostring(result):gsub("[^\n]+", terminal.safe)), "\n")
  return WRONG_CALL
end

return cli
