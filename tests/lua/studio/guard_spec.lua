local command = require "support.command"
local shell = require "support.shell"

local GUARD = shell.root .. "/examples/tuning/guard.lua"
local EDIT = '{"numbers":{"flee.weight":4}}'

describe("the studio's server", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  it("serves its page under a policy that allows nothing from elsewhere", function()
    local studio = start { GUARD }
    local status, body, head = studio:send("GET", "/")
    assert.equal(200, status)
    assert.matches("<title>utility studio", body)
    assert.matches("Content-Security-Policy: default-src 'self'", head, 1, true)
    assert.matches("text/javascript", (select(3, studio:send("GET", "/vendor/uplot.js"))))
  end)

  it("serves no file but the page's", function()
    local studio = start { GUARD }
    for _, path in ipairs {
      "/../server.lua",
      "/../page/main.js",
      "/%2e%2e/page/main.js",
      "/types.d.ts",
      "/vendor",
      "/missing.js",
      "/api/status",
      GUARD,
    } do
      assert.equal(404, (studio:send("GET", path)), path)
    end
  end)

  it("is bound to loopback alone", function()
    local studio = start { GUARD }
    local listing = shell.output { "ss", "-Hltn", "sport = :" .. studio.port }
    assert.matches("^LISTEN +%d+ +%d+ +127%.0%.0%.1:%d+ [^\n]*\n$", listing)
  end)

  it("refuses a foreign Host or Origin, and what a form can send, and changes nothing", function()
    local studio = start { GUARD }
    local own = "127.0.0.1:" .. studio.port
    for _, case in ipairs {
      { 403, { Host = "game.example:" .. studio.port } },
      { 403, { Host = "localhost.game.example" } },
      { 403, { Host = own .. "@game.example" } },
      { 403, { Host = "game.example", Origin = "http://game.example" } },
      { 403, { Origin = "http://game.example" } },
      { 403, { Host = "[::1].game.example" } },
      { 403, { Host = "[::2]:9000" } },
      { 403, { Host = "[::1]:9000", Origin = "http://[::1]:9001" } },
      { 403, { Origin = "null" } },
      { 403, { Origin = "http://" .. own .. "0" } },
      { 403, { origin = "http://" .. own, ORIGIN = "http://game.example" } },
      { 415, { ["Content-Type"] = "text/plain" } },
      { 415, { ["Content-Type"] = "text/plain; application/json" } },
      { 415, { ["Content-Type"] = false } },
    } do
      assert.equal(case[1], (studio:send("POST", "/api/edit", case[2], EDIT)))
    end
    assert.equal(403, (studio:send("GET", "/", { Host = "game.example" })))
    assert.equal(405, (studio:send("OPTIONS", "/api/edit")))
    assert.same({}, studio:call("view").changes)
  end)

  it("serves each name for loopback, at a forwarded port or none", function()
    local studio = start { GUARD }
    for _, host in ipairs { "localhost:9000", "LOCALHOST", "[::1]:9000", "[::1]", "127.0.0.1:8" } do
      local tunnel = { Host = host, Origin = "http://" .. host }
      assert.equal(200, (studio:send("GET", "/", { Host = host })), host)
      assert.equal(200, (studio:send("POST", "/api/edit", tunnel, EDIT)), host)
    end
  end)

  it("takes a request of 1 MB and no more, whether or not its size is announced", function()
    local studio, limit = start { GUARD }, 1024 * 1024
    assert.equal(200, (studio:send("POST", "/api/status", nil, "{}" .. (" "):rep(limit - 2))))
    assert.equal(413, (studio:send("POST", "/api/edit", { ["Content-Length"] = limit + 1 }, "")))
    local function chunked(body)
      local headers = { ["Content-Length"] = false, ["Transfer-Encoding"] = "chunked" }
      local chunks = ("%x\r\n%s\r\n0\r\n\r\n"):format(#body, body)
      return (studio:send("POST", "/api/edit", headers, chunks))
    end
    assert.is_nil(chunked(EDIT .. (" "):rep(limit)))
    assert.same({}, studio:call("view").changes)
    assert.equal(200, chunked(EDIT))
  end)

  it("answers while another connection has stalled", function()
    local studio = start { GUARD }
    local stalled = studio:connect()
    stalled:send("POST /api/edit HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{")
    assert.equal(GUARD, studio:call("status").brain.path)
    stalled:close()
  end)

  it("answers a malformed request with a message, and never with a place in its code", function()
    local studio = start { GUARD }
    local deep = ("["):rep(99) .. ("]"):rep(99)
    for _, body in ipairs { "", "{", "7", "null", ("["):rep(5000), deep } do
      assert.equal(400, (studio:send("POST", "/api/edit", nil, body)))
    end
    local keys =
      { "numbers", "keys", "shape", "gesture", "situation", "choice", "action", "x", "y", "wanted" }
    for route in pairs(require "utility.tune.studio.routes") do
      for _, junk in ipairs { true, 1e308, "os.exit()", { 1, { 2 } }, { health = "x" } } do
        local asked = { agent = junk, span = junk, t = junk, scenario = junk, free = junk }
        for _, key in ipairs(keys) do
          asked[key] = junk
        end
        local _, message = studio:try(route, asked)
        assert.not_matches("%.lua:%d", message or "")
      end
    end
    assert.same({}, studio:call("view").changes)
  end)

  it("writes a scenario's name as text, and no file that a request names", function()
    local own, other = folder:fresh("scenarios.lua"), folder:fresh("other")
    local studio = start { GUARD, "--scenarios", own, "--tuning", folder:fresh("a.tuning") }
    local name = '" .. error("ran") .. "\n]]--\\'
    local changes = { { path = { "name" }, value = name }, { path = { "expect" }, value = "flee" } }
    studio:call("save_scenario", { start = {}, changes = changes, path = other })
    studio:call("save", { path = other })
    assert.same({ { name = name, expect = "flee", given = dofile(own)[1].given } }, dofile(own))
    assert.is_nil(io.open(other))
  end)

  it("exits with 2 and the cure when it cannot start", function()
    local taken = tostring(start({ GUARD }).port)
    local function refusal(...)
      local result = command.run { "studio", "--no-open", ... }
      assert.equal(2, result.status, result.stderr)
      return result.stderr
    end
    assert.matches(
      "cannot listen on port " .. taken .. ".*%-%-port 0",
      refusal(GUARD, "--port", taken)
    )
    assert.matches("from 0 to 65535", refusal(GUARD, "--port", "70000"))
    assert.matches("missing.lua", refusal("missing.lua"))
    assert.matches("both the brain and the tuning", refusal(GUARD, "--tuning", GUARD))
    assert.matches(
      "line 1.*flee.weight",
      refusal(GUARD, "--tuning", folder:write("t", "flee.weight = -2"))
    )
  end)

  it("says how to get the server when it was not built", function()
    local hide = 'require "utility.core"; package.cpath = ""'
    local result = shell.run { shell.lua, "-e", hide, "scripts/lib/command.lua", "studio", GUARD }
    assert.equal(2, result.status)
    assert.matches("libmicrohttpd.*%-Dstudio=enabled", result.stderr)
  end)
end)
