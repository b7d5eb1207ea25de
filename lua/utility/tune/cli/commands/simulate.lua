local decode_json = require "utility.tune.base.decode_json"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local projects = require "utility.declare.project"
local search = require "utility.tune.simulate.search"
local shards = require "utility.tune.simulate.shards"
local simulate = require "utility.tune.tools.simulate"
local sweep = require "utility.tune.simulate.sweep"
local text = require "utility.text"

local RUN_OPTIONS = { "seeds", "shard", "maximise", "minimise", "budget", "output", "tuning" }

---@param source string
---@param separator string
---@return number[]?
local function numbers_in(source, separator)
  local numbers = {}
  for piece in (source .. separator):gmatch("(.-)" .. separator) do
    local number = text.parse_number(piece)
    if not number then
      return nil
    end
    numbers[#numbers + 1] = number
  end
  return numbers
end

---@param word string
---@return utility.tune.Vary?
---@return string? message
local function read_vary(word)
  local path, source = word:match("^(.+)=(.*)$")
  local range, list = numbers_in(source or "", ":"), numbers_in(source or "", ",")
  if list then
    return { path = path, values = list }
  elseif range and #range <= 3 then
    return { path = path, from = range[1], to = range[2], count = range[3] }
  end
  local format = "--vary %s must be PATH=A:B:N or PATH=A,B,C, such as flee.weight=1:5:9"
  return nil, format:format(text.quote(word))
end

---@param word string
---@return number[]?
---@return string? message
local function read_shard(word)
  return numbers_in(word, "/"), ("--shard %s must be I/N, such as 1/4"):format(text.quote(word))
end

---Reads shards, one to a line, so that the output of several processes may be joined.
---@param paths string[]
---@param call utility.tune.Call
---@return utility.tune.Shard[]
local function read_shards(paths, call)
  local list = {}
  for _, path in ipairs(paths) do
    local source = path == "-" and (io.stdin:read("*a") or "") or call.need(disk.read(path))
    local number = 0
    source = encoding.without_utf16(source) -- PowerShell redirects in UTF-16.
    for line in (source .. "\n"):gmatch("([^\n]*)\n") do
      number = number + 1
      if line:find("%S") then
        local place = path == "-" and "standard input" or path
        list[#list + 1] = shards.check(place, "line " .. number, (decode_json(line)))
      end
    end
  end
  return list
end

---@param args table
---@param call utility.tune.Call
local function merge(args, call)
  for _, name in ipairs(RUN_OPTIONS) do
    if args[name] or args.vary[1] then
      call.fail("--merge takes only shards, and not --%s", args[name] and name or "vary")
    end
  end
  call:show(shards.merge(read_shards(args.files[1] and args.files or { "-" }, call)), sweep.render)
end

---Refuses now an `-o` that would replace something else, and not after hours of runs.
---@param args table
---@param call utility.tune.Call
local function check_output(args, call)
  if args.shard then
    local old = call.old_content(args.output)
    if
      old:find("%S") and not encoding.without_utf16(old):find('^[^\n]*"format":"utility%-shard"')
    then
      call.fail("%s is not a shard; remove it, or choose another name", args.output)
    end
  elseif args.maximise or args.minimise then
    call:check_tuning_output(args.output)
  else
    call.fail("-o writes a search's tuning file or a shard; add --maximise or --shard")
  end
end

---@type utility.tune.Command
return {
  summary = "Run your own world headless and compare its metrics across values",
  without_brain = true,

  configure = function(parser)
    local function option(names, argname, help, convert)
      return parser:option(names, help, nil, convert):argname(argname)
    end
    parser
      :argument("SIM.lua", "A Lua file that returns { brain =, run = }; with --merge, the shards.")
      :target("files")
      :argname("SIM.lua")
      :args("*")
    option("--vary", "PATH=A:B:N", "N values from A to B, or a list A,B,C.", read_vary):count("*")
    option("--seeds", "N", "Runs for each set of values; default 20.")
    option("--maximise --maximize", "METRIC", "Search for the highest mean.")
    option("--minimise --minimize", "METRIC", "Search for the lowest mean.")
    option("--budget", "N", "Sets of values that a search may try; default 200.")
    option("-o --output", "FILE", "Write a search's result as a tuning file, or a shard.")
    option("--shard", "I/N", "Make only every Nth run, and print a line for --merge.", read_shard)
    parser:flag("--merge", "Join shards from files or standard input.")
  end,

  run = function(args, call)
    local is_search = args.maximise or args.minimise
    if args.brain_name then
      call.fail(
        "simulate runs the whole project, so it takes no --brain; write --vary BRAIN/PATH=..."
      )
    elseif args.merge then
      return merge(args, call)
    elseif #args.files ~= 1 then
      call.fail("simulate takes one SIM.lua, got %d", #args.files)
    elseif args.output then
      check_output(args, call)
    end
    local options = { vary = args.vary, progress = call:progress("simulating") }
    for _, name in ipairs(RUN_OPTIONS) do
      options[name] = name ~= "output" and args[name] or nil
    end
    options.seeds, options.budget = call.number(args.seeds), call.number(args.budget)
    local result, runner = simulate.run(args.files[1], options)
    result = call.need(result, runner)
    if args.shard and args.output then
      call.write(args.output, tostring(result) .. "\n")
    elseif args.shard then
      call:print(tostring(result))
    else
      call:show(result, is_search and search.render or sweep.render)
      if args.output then
        call:write_tuning(args.output, projects.value(runner.project), result.params)
      end
    end
  end,
}
