-- Asks each form the same thing, and compares what comes back, value by value.
local answers = {}

local function translate(form, game, given)
  if form.declared[given] then
    return form.declared[given]
  elseif type(given) ~= "table" or given == game.scene.context then
    return given
  elseif given.id then
    return form.has_entities and given.id or given
  end
  local copy = {}
  for key, item in pairs(given) do
    copy[key] = translate(form, game, item)
  end
  return copy
end

-- Calls a method with the form's own brains, adverts and objects in place of the game's.
function answers.call(form, game, receiver, method, first, second, third)
  return receiver[method](
    receiver,
    translate(form, game, first),
    translate(form, game, second),
    translate(form, game, third)
  )
end

local KEYS = {
  "action",
  "score",
  "status",
  "group",
  "weight",
  "rank",
  "momentum",
  "step_cost",
  "cost",
  "error",
}

local function add_terms(values, terms)
  for _, term in ipairs(terms) do
    local count = #values
    values[count + 1], values[count + 2], values[count + 3] =
      term.name, term.raw or false, term.score
    add_terms(values, term.terms or {})
  end
end

local function add(values, game, answer)
  if type(answer) ~= "table" or answer.id then
    values[#values + 1] = type(answer) == "string" and answer or game:id_of(answer) or false
    return
  end
  for _, key in ipairs(KEYS) do
    if answer[key] then
      values[#values + 1] = key
      add(values, game, answer[key])
    end
  end
  add(values, game, answer.target)
  add(values, game, answer.plan)
  add_terms(values, answer.terms or {})
  for _, item in ipairs(answer.candidates or answer) do
    add(values, game, item)
  end
end

-- A list of plain values for up to three results: choices, candidates, plans, reports or lists of those.
function answers.flatten(game, first, second, third)
  local values = {}
  add(values, game, first)
  add(values, game, second)
  add(values, game, third)
  return values
end

local function show(values, place)
  local words = {}
  for i = math.max(1, place - 6), math.min(#values, place + 3) do
    local item = values[i]
    local word = type(item) == "number" and ("%.17g"):format(item) or tostring(item)
    words[#words + 1] = i == place and "<" .. word .. ">" or word
  end
  return table.concat(words, " | ")
end

function answers.expect_same(wanted, got, what, whose)
  for i = 1, math.max(#wanted, #got) do
    if wanted[i] ~= got[i] then
      local format = "%s, from %s:\nwanted %s\n   got %s"
      error(format:format(what, whose, show(wanted, i), show(got, i)), 0)
    end
  end
end

return answers
