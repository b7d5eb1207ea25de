-- What every Lua has, and the few names that the source tests for before use.
std = "min"
read_globals = {
  "jit",
  "loadstring",
  "newproxy",
  "rawlen",
  "setfenv",
  "unpack",
  "utf8",
  coroutine = { fields = { "close", "isyieldable" } },
  debug = { fields = { "getuservalue", "setuservalue" } },
  math = { fields = { "maxinteger", "mininteger", "tointeger", "type" } },
  package = { fields = { "loaders", "searchers", "searchpath" } },
  string = { fields = { "pack", "unpack" } },
  table = { fields = { "move", "pack", "unpack" } },
}
max_line_length = 100
max_comment_line_length = 150 -- An annotation cannot be wrapped.
exclude_files = { "build", "**/node_modules" }

files["tests"] = { std = "+busted" }
files["lua/utility/globals.lua"] = { read_globals = { "love" } }
files["examples/siege"] = { globals = { "love" } }
files["tests/install/love"] = { globals = { "love" } }
files["lua/**/*types.lua"] = { unused = false, unused_args = false }
