-- Damages a file's content in a few seeded ways: by bytes, by words and by lines.

-- stylua: ignore
local WORDS = {
  "", "0", "1", "2", "-1", "0.5", "1e999", "-1e999", "1e-320", "99999999999999999999",
  "1,250", "inf", "\255", "\194\160",
  "null", "true", "false", "[]", "{}", "[1]", "[[]]", '""', '"when"', '"brain"', '"advert"', '"',
  "'", "#", "=", ",", ";", "\t", "\n", "\r", "\0", "\\", "%", "(", ")", ".", " ",
  "when", "filter", "max", "points", "constant", "pair", "since", "agent.x", "yes", "health",
}

local function spans(content, pattern)
  local found = {}
  for first, after in content:gmatch("()" .. pattern .. "()") do
    found[#found + 1] = { first, after }
  end
  return found[1] and found or { { 1, 1 } }
end

local function edit(random, content)
  local kind = random:integer(1, 10)
  local at = random:integer(1, #content + 1)
  local span, put = { at, at + random:integer(0, 1) }, random:pick(WORDS)
  if kind == 1 then
    put = string.char(random:integer(0, 255))
  elseif kind == 2 then
    span, put = { at, #content + 1 }, ""
  elseif kind <= 8 then
    local pattern = ({ "[^\n]*\n", "%b[]", '%b""', "[%w_.]+", "[%d.]+", "[%d.]+" })[kind - 2]
    local all = spans(content, pattern)
    local other = random:pick(all)
    span = random:pick(all)
    put = random:chance(0.5) and content:sub(other[1], other[2] - 1) or put
  end
  return content:sub(1, span[1] - 1) .. put .. content:sub(span[2])
end

return function(random, content)
  for _ = 1, random:pick { 1, 1, 1, 2, 4 } do
    content = edit(random, content)
  end
  return content
end
