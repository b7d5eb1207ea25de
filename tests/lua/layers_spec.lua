local shell = require "support.shell"

-- Each may require itself and those before it, as docs/architecture.md says.
local LAYERS = { "plan", "decide", "declare", "files", "world", "tune" }

describe("the Lua layers", function()
  local height = {}
  for i, layer in ipairs(LAYERS) do
    height[layer] = i
  end

  it("depend only on those below, and need only Lua in what a game ships", function()
    local wrong, count = {}, 0
    for path in shell.output("find lua/utility -name '*.lua'"):gmatch("[^\n]+") do
      local own = height[path:match("^lua/utility/([%w_]+)")] or 0
      local source = shell.read(shell.root .. "/" .. path):gsub("%-%-[^\n]*", "")
      for name in source:gmatch('require[ (]"([%w_.]+)"') do
        local layer = name:match("^utility%.([%w_]+)")
        local needed = layer and (height[layer] or 0) or height.tune
        wrong[#wrong + 1] = needed > own and path .. " requires " .. name or nil
        count = count + 1
      end
    end
    assert.same({}, wrong)
    assert.is_true(count > 0)
  end)
end)

-- The folders of lua/utility/tune, each with the modules that the folders after it may require.
local TUNE_FOLDERS = {
  { "base", "decode_json job numerics" },
  { "output", "display terminal" },
  { "draw", "map_svg map_text plot replay_text why_not_text" },
  { "model", "curves scenario scenario_file situation situation_text variables" },
  { "proof", "can_win decision prove why_unprovable" },
  { "fit", "conflict free_params refinement" },
  { "trace", "reader" },
  { "replay", "batch match out_of_range statistics" },
  { "simulate", "runner search shards sweep" },
  { "tools", "check explain export fit map plot replay simulate test why_not" },
  { "studio", "server session" },
  { "cli", "" },
}

describe("the folders of the tuning tools", function()
  local height, is_interface = {}, {}
  for i, folder in ipairs(TUNE_FOLDERS) do
    height[folder[1]] = i
    for module in folder[2]:gmatch("%S+") do
      is_interface[folder[1] .. "." .. module] = true
    end
  end

  it("hold every file, and use only the interfaces of those before them", function()
    local wrong, is_used = {}, {}
    for path in shell.output("find lua/utility/tune -name '*.lua'"):gmatch("[^\n]+") do
      local own = assert(height[path:match("^lua/utility/tune/([%w_]+)/")], path)
      for name in shell.read(shell.root .. "/" .. path):gmatch('"utility%.tune%.([%w_.]+)"') do
        local needed = height[name:match("^[%w_]+")]
        if needed ~= own then
          is_used[name] = true
          local is_allowed = is_interface[name] and needed < own
          wrong[#wrong + 1] = not is_allowed and path .. " requires " .. name or nil
        end
      end
    end
    assert.same({}, wrong)
    assert.same(is_interface, is_used)
  end)
end)
