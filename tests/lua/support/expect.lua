-- Assertions that specs share.
local assert = require "luassert"

local expect = {}

-- The default tolerance is the manual's bound on the error of a score.
function expect.near(wanted, got, tolerance, where)
  if not (type(got) == "number" and math.abs(wanted - got) <= (tolerance or 1e-4)) then
    error(("%s: wanted %.9g, got %s"):format(where or "number", wanted, tostring(got)), 2)
  end
end

-- Returns the message, which must hold each of the fragments.
function expect.raises(action, ...)
  local ok, message = pcall(action)
  assert.is_false(ok, "nothing was raised")
  for _, fragment in ipairs { ... } do
    assert.matches(fragment, tostring(message), 1, true)
  end
  return message
end

-- The candidate of a report, or of a list of them, for that action and target.
function expect.candidate(report, action, target)
  for _, candidate in ipairs(report.candidates or report) do
    if candidate.action == action and (target == nil or candidate.target == target) then
      return candidate
    end
  end
  error(("there is no candidate for %q"):format(action), 2)
end

return expect
