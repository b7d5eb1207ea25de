/* The host of a trace's writer in a Lua world. It asks a recorder, as lua/utility/world/observe.lua
 * describes one, for all that only Lua knows. */
#ifndef UT_BINDING_WORLD_RECORD_H
#define UT_BINDING_WORLD_RECORD_H

#include "binding/world/world.h"

/* After a tick that has captures, writes them for each recorder in the list at a stack index. It
 * pushes the first error that one raised, or nil, and returns false if memory ran out. */
bool ut_lua_write_traces(ut_lua_call *call, const ut_lua_world *handle, int recorders);

/* core.world.layout(number, input count, action count, slots) gives a layout, as a userdata. Each
 * slot is three items of that list: an input, an action or 0, and 1 if it is per target or else 0.
 */
int ut_lua_new_layout(lua_State *L);

#endif
