-- The `space` of a plan under construction: it names the grids and the fields that spatial inputs
-- and lists of points use, since the core, a host and a trace know them by name.

local check = require "utility.declare.check"
local fields = require "utility.plan.fields"
local space = require "utility.declare.space"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local space_list = {}

---An input or a list of the plan, with its space as declared.
---@alias utility.declare.SpaceUser { entry: utility.plan.Input|utility.plan.List, space: utility.declare.Space }

---@param users utility.declare.SpaceUser[]
---@param visit fun(given: utility.Grid|string, option: string, user: utility.declare.SpaceUser)
local function each_grid(users, visit)
  for _, user in ipairs(users) do
    for _, option in ipairs(space.GRIDS) do
      if user.space[option] then
        visit(user.space[option], option, user)
      end
    end
  end
end

---A grid that is given itself is named after its option, or else after its user.
---@param users utility.declare.SpaceUser[]
---@return utility.plan.Grid[]
local function plan_grids(users)
  local grids, by_given, unique, taken = {}, {}, text.namer()
  each_grid(users, function(given)
    taken[given] = type(given) == "string" and 1 or nil
  end)
  each_grid(users, function(given, option, user)
    local entry = user.entry
    if not by_given[given] then
      local is_name = type(given) == "string"
      by_given[given] = {
        name = is_name and given or unique(option == "grid" and entry.name or option),
        label = entry.label .. ": " .. option,
        value = not is_name and given or nil,
      }
      grids[#grids + 1] = by_given[given]
    end
    entry.space[option] = by_given[given].name
    if entry.kind == "around" and (option == "grid" or not user.space.grid) then
      by_given[given].has_points = true
    end
  end)
  return grids
end

---@param users utility.declare.SpaceUser[]
---@return utility.plan.SpaceField[]
local function plan_fields(users)
  local planned, names, known, unique, taken = {}, {}, {}, text.namer()
  taken.agent, taken.target = 1, 1
  local function name_of(given, option, of, entry)
    if type(given) ~= "table" then
      return given
    end
    local identity, path = fields.identity(given), fields.path(given)
    names[identity] = names[identity] or unique(path or entry.name .. "." .. option)
    local name, label = names[identity], entry.label .. ": " .. option
    if not known[of .. " " .. name] then
      known[of .. " " .. name] = true
      planned[#planned + 1] = {
        name = name,
        label = label,
        of = of,
        field = given,
        is_object = option ~= "facing" or nil,
      }
    end
    return name
  end
  for _, user in ipairs(users) do
    local declared, entry = user.space, user.entry
    entry.space.from = name_of(declared.from, "from", "agent", entry)
    entry.space.to = name_of(declared.to, "to", "agent", entry)
    entry.space.facing = declared.facing and {}
    for i, given in ipairs(declared.facing or {}) do
      local of = declared.from == "agent" and "agent" or "target"
      entry.space.facing[i] = name_of(given, "facing", of, entry)
    end
  end
  return planned
end

---Gives each user's entry its `space`, but for the `list` of a count.
---@param users utility.declare.SpaceUser[]
---@return utility.plan.SpaceSources? # Nil if there are no users.
function space_list.plan(users)
  for _, user in ipairs(users) do
    local declared = user.space
    user.entry.space = tables.merged(
      user.entry.space or {},
      { radius = declared.radius, inner = declared.inner, step = declared.step }
    )
  end
  return users[1] and { grids = plan_grids(users), fields = plan_fields(users) }
end

---The position of the first grid that is given itself.
---@param sources? utility.plan.SpaceSources
---@return utility.plan.Field[]?
function space_list.position(sources)
  for _, grid in ipairs(sources and sources.grids or {}) do
    if grid.value then
      return value.spec(grid.value).position
    end
  end
end

---@param position utility.plan.Field[]
---@return string
local function show_position(position)
  local shown = {}
  for i, each in ipairs(position) do
    shown[i] = each.keys and text.quote(fields.path(each)) or "a table"
  end
  return "{ " .. table.concat(shown, ", ") .. " }"
end

---The core makes these checks as it decides, for an advert and for a grid of the context.
---@param plan utility.Plan Of a brain.
---@param position utility.plan.Field[]
function space_list.check_position(plan, position)
  local is_coordinate = {}
  for _, each in ipairs(position) do
    is_coordinate[fields.identity(each)] = true
  end
  for _, grid in ipairs(plan.space and plan.space.grids or {}) do
    local own = grid.value and value.spec(grid.value).position
    if
      own
      and not (is_coordinate[fields.identity(own[1])] and is_coordinate[fields.identity(own[2])])
    then
      local format = "its position is %s, but the brain's is %s; give the grid two of the brain's"
      check.fail(grid.label, format, show_position(own), show_position(position))
    end
  end
  for _, input in ipairs(plan.inputs) do
    local facing = input.space and input.space.facing
    if facing and math.max(#facing, 2) ~= #position then
      local format = "the brain's position is %s, so facing needs %s"
      local wanted = #position == 3 and "the 3 fields of a vector" or "radians, or 2 fields"
      check.fail(input.label, format, show_position(position), wanted)
    end
  end
end

return space_list
