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
  {
    "draw",
    "heat_map map_svg map_text plot replay_text why_not.obstacles why_not.plans why_not.text",
  },
  {
    "model",
    [[curves domains models ranges scenario scenario_edit scenario_file scene_scores settings
      siblings situation situation_text steps target_names variables]],
  },
  { "proof", "assumptions can_win decision prove why_unprovable" },
  { "trace", "definition load project reader rewinds stand_ins" },
  { "replay", "out_of_range owners recorded_report recording replayed_report replayer statistics" },
  { "fit", "change conflict free_params harm kept_trace refinement" },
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

-- The folders of src, lowest first. Where headers are named, the folders above include no other.
local C_FOLDERS = {
  { "include" },
  { "base" },
  { "kernels" },
  { "define" },
  { "space" },
  { "chain", "rules search" },
  { "proof", "search" },
  { "compile", "brain create eager variant" },
  { "fetch", "block fault fetcher places sources values" },
  { "grid", "" },
  { "score", "chains report scorer stages" },
  { "select", "select" },
  { "single", "single" },
  { "decide", "decide" },
  { "trace", "catalogue definition writer" },
  { "world", "save world" },
  { "binding" },
  { "host" },
  { "preload" },
  { "studio" },
}

describe("the C sources", function()
  it("include only the interfaces of the folders below", function()
    local height, wrong, count = {}, {}, 0
    for i, folder in ipairs(C_FOLDERS) do
      height[folder[1]] = i
    end
    for path in shell.output("find src -name '*.[ch]'"):gmatch("[^\n]+") do
      local own = assert(height[path:match("^src/(%w+)/")], path)
      local source = shell.read(shell.root .. "/" .. path)
      for folder, name in source:gmatch('#include "(%w+)/(%S+)%.h"') do
        local needed, headers = height[folder], C_FOLDERS[height[folder]][2]
        local is_private = headers and not (" " .. headers .. " "):find(" " .. name .. " ", 1, true)
        if needed > own or (needed < own and is_private) then
          wrong[#wrong + 1] = ("%s includes %s/%s.h"):format(path, folder, name)
        end
        count = count + 1
      end
    end
    assert.same({}, wrong)
    assert.is_true(count > 0)
  end)
end)
