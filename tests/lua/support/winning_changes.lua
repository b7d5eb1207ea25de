-- What each input must become, by its name, in a result of `tune.why_not`.
return function(result)
  local by_input = {}
  for _, change in ipairs(result.changes) do
    by_input[change.input] = change.value == nil and change.to or change.value
  end
  return by_input
end
