-- The palette.

local PALETTE = {
  grass = 0x5d8a4e,
  tuft = 0x69975a,
  shadow = 0x1c2418,
  rock = 0x7d8187,
  rock_top = 0xa3a8ad,
  wood = 0x5e3f24,
  wood_top = 0x9a6c3e,
  wheat = 0xe0bd55,
  soil = 0x8a6d35,
  leaves = 0x2c5a35,
  leaves_top = 0x3e7645,
  roof = 0xa8513a,
  plaster = 0xe8dcc0,
  water = 0x58a8e0,
  flame = 0xffa030,
  tent = 0x4a2530,
  flour = 0xffffff,
  bread = 0xd98a3a,
  villager = 0xfff3d6,
  afraid = 0xffe14a,
  guard = 0x3d8bff,
  raider = 0xff3b30,
  danger = 0x46104f,
  panel = 0x1b1e24,
  track = 0x30353f,
  text = 0xe8e6e0,
  faint = 0x9299a6,
  chosen = 0x7ddc8a,
}

---Draws in one of those colours from now on.
---@param name string
---@param opacity? number
return function(name, opacity)
  local rgb = PALETTE[name]
  local red, green, blue = math.floor(rgb / 65536), math.floor(rgb / 256) % 256, rgb % 256
  love.graphics.setColor(red / 255, green / 255, blue / 255, opacity or 1)
end
