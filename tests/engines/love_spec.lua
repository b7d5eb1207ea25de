local command = require "support.command"
local install = require "support.install"
local manual = require "support.manual"
local shell = require "support.shell"

local FILES = "fight\nflee\n2 decisions\n"

-- Ends the manual's game at its first frame, and prints what it draws.
local ONE_FRAME = [[
function love.graphics.print(text)
  print(text)
  love.event.quit()
end
]]

-- Added to the siege's main.lua, it does one thing in each of the first frames.
local SIEGE_PLAYER = [[
local update, frames, is_rewinding = love.update, 0, false
local function count_walls()
  local count = 0
  for x = 20, 39 do
    count = count + town.palisade:get(x, 19)
  end
  return count
end
local moves = {
  function()
    love.mousepressed(town.guards[1].x * 16, town.guards[1].y * 16, 1)
    print("picked " .. view.picked.kind)
  end,
  function()
    love.mousemoved(22 * 16, 19 * 16, 2 * 16, 0)
    love.mousepressed(22 * 16, 19 * 16, 2)
    love.mousemoved(32 * 16, 19 * 16, 10 * 16, 0)
    love.mousereleased(32 * 16, 19 * 16, 2)
    love.mousemoved(39 * 16, 19 * 16, 7 * 16, 0)
    print("built " .. count_walls())
  end,
  function()
    love.keypressed("f")
    print("dropped " .. town:thing_at({ x = 5, y = 2 }).kind)
  end,
  function() love.keypressed("m") end,
  function() end,
  function()
    love.keypressed("m")
    print("map " .. view.map)
    is_rewinding = true
  end,
  function() end,
  function()
    is_rewinding = false
    print(("rewound %d %s"):format(count_walls(), town:thing_at({ x = 5, y = 2 }) or "none"))
  end,
}
function love.mouse.getPosition() return 5 * 16, 2 * 16 end
function love.keyboard.isDown(key) return key == "r" and is_rewinding end
function love.update(dt)
  update(dt)
  frames = frames + 1
  if moves[frames] then moves[frames]() end
end
]]

describe("the folder of scripts/love #slow", function()
  local workspace, probe
  local games = 0

  -- A new folder with the folders `game`, which has the library in `place`, and `elsewhere`.
  local function new_game(place, source)
    games = games + 1
    local home = ("%s/jeu à %d"):format(workspace, games)
    shell.output { "mkdir", "-p", home .. "/elsewhere", home .. "/game/" .. place }
    shell.output { "cp", "-R", workspace .. "/utility", home .. "/game/" .. place }
    source = source or install.games .. "/love"
    shell.output { "cp", "-R", source .. "/.", install.probe, home .. "/game" }
    return home
  end

  -- As `new_game`, but the game is in game.love, and its library is beside that.
  local function new_archive(place)
    local home = new_game(place)
    install.output(home .. "/game", "zip -qr ../game.love . && mv " .. place .. "/utility/*.so ..")
    shell.remove(home .. "/game")
    return home
  end

  local function under_xvfb(line)
    local homes = ("HOME=%s XDG_DATA_HOME=%s"):format(
      shell.quote(workspace),
      shell.quote(workspace)
    )
    return ("%s timeout 60 xvfb-run -a %s"):format(homes, line)
  end

  local function play(home, line)
    return install.output(home .. "/elsewhere", under_xvfb(line))
  end

  local function refusal(home, line)
    local result = install.run(home .. "/elsewhere", under_xvfb(line))
    assert.equal(1, result.status)
    return result.stdout .. result.stderr
  end

  setup(function()
    workspace, probe = shell.tempdir(), shell.output { shell.lua, install.probe }
    shell.output({ "scripts/love", workspace, "linux" }, { env = { CFLAGS = "-O0" } })
  end)

  teardown(function()
    shell.remove(workspace)
  end)

  it("gives a game the same bits as here, and reads and writes its files", function()
    assert.equal(probe .. FILES, play(new_game("."), "love ../game utility probe files"))
  end)

  it("works under a prefix, and in a thread", function()
    local printed = play(new_game("lib"), "love ../game lib.utility probe files lua_file thread")
    assert.equal(probe .. FILES .. "flee\nwave\n", printed)
  end)

  it("works under a prefix that is written with slashes", function()
    assert.equal(FILES, play(new_game("a/b"), "love ../game/ a/b/utility files"))
  end)

  it("leaves the name `utility` to a module of the game's own", function()
    local home = new_game("lib")
    shell.write(home .. "/game/utility.lua", 'return "mine"')
    shell.write(home .. "/game/probe.lua", 'print((require "utility"))')
    assert.equal("mine\n" .. FILES, play(home, "love ../game lib.utility probe files"))
  end)

  it("works in an archive, with the library beside it", function()
    assert.equal(probe .. FILES, play(new_archive("."), "love ../game.love utility probe files"))
    local printed = play(new_archive("lib"), "love ../game.love lib.utility probe files lua_file")
    assert.equal(probe .. FILES .. "flee\n", printed)
  end)

  it("works when the game is started from the folder of its archive and library", function()
    local line = under_xvfb("love game.love lib.utility probe")
    assert.equal(probe, install.output(new_archive("lib"), line))
  end)

  it("works in a fused game, with the library beside it", function()
    local home = new_archive("lib")
    install.output(home, 'cat "$(command -v love)" game.love >game && chmod +x game && rm *.love')
    assert.equal(probe .. FILES, play(home, "../game lib.utility probe files"))
  end)

  it("says where to put a library that is only inside the archive", function()
    local home = new_archive("lib")
    shell.remove(home .. "/utility.so")
    local message = refusal(home, "love ../game.love lib.utility")
    assert.matches(
      "Put utility.so in the folder lib/utility, or beside the game's",
      message,
      1,
      true
    )
    assert.matches("/../utility.so: cannot open", message, 1, true)
  end)

  it("says what is wrong with a library that cannot be loaded", function()
    local home = new_game(".")
    shell.write(home .. "/game/utility/utility.so", ("not a library\n"):rep(10))
    assert.matches(
      "utility/utility.so: invalid ELF",
      refusal(home, "love ../game utility"),
      1,
      true
    )
  end)

  it("tells a game that forgets `read` to add it", function()
    local printed = play(new_game("lib"), "love ../game lib.utility forgetful")
    local cure = ": only LÖVE can find it; add the option read = love%.filesystem%.read"
    assert.matches(
      "^cannot read ai/guard.csv" .. cure .. "\ncannot read ai/guard.tuning" .. cure,
      printed
    )
  end)

  it("runs the game of docs/love.md, whose brain and trace the command reads", function()
    local home, files = new_game("lib"), { ["main.lua"] = ONE_FRAME }
    for _, sample in ipairs(manual.samples(shell.read("docs/love.md"))) do
      local path = sample.code:match("^%-%- (%S+)")
      files[path] = (files[path] or "") .. sample.code .. "\n"
      shell.write(home .. "/game/" .. path, files[path])
    end
    shell.write(home .. "/game/ai/guard.tuning", "")
    assert.equal("flee\n", play(home, "love ../game"))

    shell.write(home .. "/game/ai/guard.tuning", "fight.weight = 2\n")
    local trace = workspace .. "/love/watchtower/game.jsonl"
    local replay = { "replay", "ai/guard.lua", trace, "--tuning", "ai/guard.tuning" }
    assert.equal(1, command.json(replay, { cwd = home .. "/game" }).changed)
  end)

  it("lets the command read a brain from the game's folder, and says so elsewhere", function()
    local home = new_game("lib")
    local result = command.run({ "check", "ai/guard.lua" }, { cwd = home .. "/game" })
    assert.equal("No findings.\n", result.stdout)
    local message = command.run({ "check", "game/ai/guard.lua" }, { cwd = home }).stderr
    assert.matches("'lib.utility' not found; [^\n]*from the game's folder[^\n]*\n$", message)
  end)

  it("runs the siege, which answers the mouse and the keys", function()
    local home = new_game(".", shell.root .. "/examples/siege")
    local main = home .. "/game/main.lua"
    shell.write(main, shell.read(main) .. SIEGE_PLAYER)
    local printed = play(home, "love ../game --frames 24 --screenshot last.png --trace game.jsonl")
    assert.matches(
      "^picked guard\nbuilt 11\ndropped food\nmap 3\nrewound 0 none\n24 frames",
      printed
    )
    assert.equal("PNG", shell.read(home .. "/elsewhere/last.png"):sub(2, 4))

    local replay = { "replay", "project.lua", home .. "/elsewhere/game.jsonl" }
    local result = command.json(replay, { cwd = home .. "/game" })
    assert.same({ true, 0 }, { result.decisions > 10, result.changed })
  end)
end)

describe("scripts/siege #slow", function()
  it("stops after so many frames, and names an option that it lacks", function()
    local printed = shell.output "xvfb-run -a scripts/siege --frames 5"
    assert.matches("5 frames at %d+ a second.*\n200 villagers, 30 guards, 0 raiders", printed)
    local result = shell.run "xvfb-run -a scripts/siege --frame 5"
    assert.matches("there is no option --frame;", result.stdout .. result.stderr, 1, true)
    assert.equal(2, result.status)
  end)
end)
