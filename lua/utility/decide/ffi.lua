-- LuaJIT's FFI, or false. There the C API is slow and compiled Lua is fast, so values cross in
-- buffers that Lua reads and writes. With the compiler off, each use of one would make garbage.

local jit = package.loaded.jit
if not (jit and jit.status()) then
  return false
end
local found, ffi = pcall(require, "ffi")
return found and ffi
