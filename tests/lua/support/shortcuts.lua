-- luassert parses the name of an assertion, walks the stack and drafts its messages on each call,
-- even one that passes. So the plain cases pass here, and all others go to luassert to be judged.
-- `.busted` names this file as its helper.
local assert = require "luassert"
local util = require "luassert.util"

-- Debian 12's LuaJIT now and then compiles this recursive loop over `next` into code that crashes.
if jit then
  jit.off(util.deepcompare)
end

local function shortcut(name, passes)
  assert[name] = function(...)
    if passes(select("#", ...), ...) then
      return ...
    end
    return assert.state()[name](...)
  end
end

shortcut("equal", function(count, wanted, got)
  return count >= 2 and wanted == got
end)

shortcut("same", function(count, wanted, got)
  return count >= 2 and util.deepcompare(wanted, got, true)
end)

shortcut("is_true", function(_, got)
  return got == true
end)

shortcut("is_false", function(_, got)
  return got == false
end)

shortcut("is_nil", function(count, got)
  return count >= 1 and got == nil
end)

shortcut("near", function(_, wanted, got, tolerance)
  return type(wanted) == "number"
    and type(got) == "number"
    and type(tolerance) == "number"
    and got >= wanted - tolerance
    and got <= wanted + tolerance
end)
