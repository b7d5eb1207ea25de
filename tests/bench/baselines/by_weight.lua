-- A copy of the actions with the heaviest first, and otherwise in their order.
return function(actions)
  local sorted, place = {}, {}
  for i, action in ipairs(actions) do
    sorted[i], place[action] = action, i
  end
  table.sort(sorted, function(a, b)
    return a.weight > b.weight or a.weight == b.weight and place[a] < place[b]
  end)
  return sorted
end
