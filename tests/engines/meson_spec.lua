local install = require "support.install"
local shell = require "support.shell"

describe("meson install #slow", function()
  local workspace
  local start_studio = require "support.studio"(after_each)
  local c, cpp = "cc -std=c11", "c++ -std=c++11 -x c++"
  local abi =
    shell.read(shell.root .. "/src/include/utility.h"):match("define UT_ABI_VERSION (%d+)")

  local function output(line)
    return install.output(workspace, line)
  end

  -- Each source is compiled twice, so none is optimised; rock_spec.lua has an optimised module.
  setup(function()
    workspace = install.workspace()
    output('meson setup build utility --prefix "$PWD/prefix" --libdir lib -Dbuildtype=plain')
    output("meson install -C build")
    output('meson configure build --prefix "$PWD/luajit/prefix" --libdir lib -Dlua=luajit')
    output("meson install -C build && rm -r build utility")
  end)

  teardown(function()
    shell.remove(workspace)
  end)

  it("puts the module where Lua 5.4 looks", function()
    install.assert_probe(workspace, install.lua_paths("5.4") .. "lua5.4")
  end)

  it("leaves out the assertions", function()
    assert.not_matches("__assert_fail", output("nm -D prefix/lib/lua/5.4/utility/core.so"))
  end)

  it("installs a command that finds its own module", function()
    assert.matches("explain", output("prefix/bin/utility --help"))
  end)

  it("installs the studio with its page, and links its server into nothing else", function()
    local guard = shell.root .. "/examples/tuning/guard.lua"
    local studio = start_studio({ guard }, shell.quote(workspace .. "/prefix/bin/utility"))
    assert.equal(200, (studio:send("GET", "/vendor/uplot.js")))
    assert.equal("prefix/lib/lua/5.4/utility/http.so\n", output("grep -rl MHD_ prefix"))
  end)

  it("links a C game to the shared library by its soname", function()
    install.compile(workspace, c, "host.c", "$(pkg-config --cflags --libs utility)")
    assert.equal("flee 0.75\n", output("./game"))
    local libraries = output("readelf -d game prefix/lib/libutility.so")
    assert.matches("NEEDED[^\n]*%[libutility%.so%." .. abi .. "%]", libraries)
    assert.not_matches("lua", libraries:gsub(workspace, ""))
  end)

  it("links a C++ game statically", function()
    install.compile(
      workspace,
      cpp,
      "host.c",
      "-static $(pkg-config --static --cflags --libs utility)"
    )
    assert.equal("flee 0.75\n", output("./game"))
  end)

  it("gives a C game the Lua module with no files, from the shared library", function()
    install.compile(workspace, c, "lua_host.c", "$(pkg-config --cflags --libs utility-lua lua5.4)")
    assert.matches("%[libutility%-lua%.so%." .. abi .. "%]", output("readelf -d game"))
    install.assert_probe(workspace, "./game")
  end)

  it("gives a C++ game the Lua module with no files, from the static library", function()
    local flags = "-static $(pkg-config --static --cflags --libs utility-lua lua5.4)"
    install.compile(workspace, cpp, "lua_host.c", flags)
    install.assert_probe(workspace, "./game")
  end)

  it("has all of the C API in utility-lua", function()
    install.compile(workspace, c, "host.c", "$(pkg-config --cflags --libs utility-lua lua5.4)")
    assert.equal("flee 0.75\n", output("./game"))
  end)

  it("brings no second copy of Lua into a host", function()
    local dynamic =
      output("readelf -d prefix/lib/libutility-lua.so prefix/lib/lua/5.4/utility/core.so")
    assert.not_matches("NEEDED[^\n]*liblua", dynamic)
    local pkg_config = "PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config utility-lua "
    assert.not_matches("%-llua", output(pkg_config .. "--static --libs"))
    assert.matches("%-idirafter%S*lua", output(pkg_config .. "--cflags"))
    assert.equal("lua5.4\n", output(pkg_config .. "--variable=lua"))
  end)

  it("lets the exceptions of Debian's Lua for C++ through the shared library", function()
    local flags = "$(pkg-config --cflags --libs utility-lua lua5.4-c++)"
    install.compile(workspace, cpp, "cxx_host.cpp", flags)
    install.assert_exceptions(workspace, "./game")
  end)

  it("has static libraries that add nothing to what a game's own library exports", function()
    local plugin = "-shared -fPIC $(pkg-config --cflags utility-lua) prefix/lib/libutility-lua.a"
    install.compile(workspace, c, "lua_host.c", plugin)
    assert.matches(" ut_lua_preload\n", output("nm --defined-only game"))
    assert.equal("main\n", output("nm -Dj --defined-only game"))
    assert.equal(
      "luaopen_utility_core\n",
      output("nm -Dj --defined-only prefix/lib/lua/5.4/utility/core.so")
    )
  end)

  it("serves CMake's find_package", function()
    install.assert_cmake_package(workspace)
  end)

  it("prefixes every symbol that a linker can see", function()
    local symbols = output(
      "nm -gj --defined-only prefix/lib/*.a && "
        .. "nm -Dj --defined-only prefix/lib/*.so $(find prefix/lib/lua -name '*.so')"
    )
    assert.matches("\nut_decide\n", symbols)
    local strays = {}
    for symbol in ("\n" .. symbols):gmatch("\n([%w_]+)%f[\n]") do
      if not (symbol:match("^ut_") or symbol:match("^luaopen_utility_")) then
        strays[#strays + 1] = symbol
      end
    end
    assert.same({}, strays)
  end)

  it("exports from libutility what utility.h declares, and no more", function()
    local declared = {}
    for name in
      shell.read(shell.root .. "/src/include/utility.h"):gmatch("\nUT_API [^(]-([%w_]+)%(")
    do
      declared[#declared + 1] = name .. "\n"
    end
    table.sort(declared)
    local exported = output("nm -Dj --defined-only prefix/lib/libutility.so | LC_ALL=C sort")
    assert.equal(table.concat(declared), exported)
  end)

  it("tells LuaJIT that the module was built for another Lua", function()
    local result =
      install.run(workspace, install.lua_paths("5.4") .. "luajit -e 'require \"utility\"'")
    assert.equal(1, result.status)
    assert.matches("core%.so was built for another version of Lua.*%-Dlua=luajit", result.stderr)
  end)

  describe("for LuaJIT", function()
    local folder

    setup(function()
      folder = workspace .. "/luajit"
    end)

    it("puts the module under lua/5.1, where it gives the bits of Lua 5.4", function()
      install.assert_probe(folder, install.lua_paths("5.1") .. "luajit")
    end)

    it("gives a C game the Lua module with no files", function()
      install.compile(
        folder,
        "cc",
        "lua_host.c",
        "$(pkg-config --cflags --libs utility-lua luajit)"
      )
      install.assert_probe(folder, "./game")
    end)

    it("tells Lua 5.4 that the module was built for another Lua", function()
      local result =
        install.run(folder, install.lua_paths("5.1") .. "lua5.4 -e 'require \"utility\"'")
      assert.equal(1, result.status)
      assert.matches("core%.so was built for another version of Lua.*%-Dlua=lua5%.4", result.stderr)
    end)
  end)
end)
