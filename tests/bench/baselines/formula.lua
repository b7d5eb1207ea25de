-- A curve as an expression in x with its numbers folded in, for the generated baselines.
-- `language` has `number(n)`, and the formats `exp`, `log` and `step`.
return function(curve, x, language)
  local p, number = curve.options, language.number
  local function times(factor, term)
    return factor == 1 and term or number(factor) .. " * " .. term
  end
  local t = p.c == 0 and x or ("(%s - %s)"):format(x, number(p.c))
  local y
  if curve.kind == "linear" then
    y = times(p.m, t)
  elseif curve.kind == "quadratic" then
    assert(p.k == 2, "only squares are unrolled")
    y = times(p.m, t .. " * " .. t)
  elseif curve.kind == "logistic" then
    y = ("%s / (%s + %s)"):format(number(p.k), number(1), language.exp:format(times(-p.m, t)))
  elseif curve.kind == "gaussian" then
    y = times(p.k, language.exp:format(times(-1 / (2 * p.m * p.m), t .. " * " .. t)))
  elseif curve.kind == "logit" then
    assert(p.c == 0, "only unshifted logits are unrolled")
    local odds = ("(%s + %s) / (%s - %s)"):format(t, number(1e-6), number(1 + 1e-6), t)
    y = times(p.k / p.m, language.log:format(odds))
  else
    y = language.step:format(x, number(p.c), number(p.k), number(0))
  end
  return p.b == 0 and y or y .. " + " .. number(p.b)
end
