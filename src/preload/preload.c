/* Serves `require "utility"` from inside the library. */
#include "utility_lua.h"

#include "preload/lua_files.h"

#include <lauxlib.h>
#include <lua.h>

int luaopen_utility_core(lua_State *L);

static int load_file(lua_State *L) {
    const ut_lua_file *file = &ut_lua_files[lua_tointeger(L, lua_upvalueindex(1))];
    if (luaL_loadbuffer(L, (const char *)file->text, file->size, file->chunk_name) != 0)
        return lua_error(L);
    lua_pushstring(L, file->module);
    lua_call(L, 1, 1);
    return 1;
}

/* The table that becomes package.preload, whether or not that library is open yet. */
static void push_preload_table(lua_State *L) {
#if LUA_VERSION_NUM >= 503
    luaL_checkversion(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "_PRELOAD");
#else
    luaL_findtable(L, LUA_REGISTRYINDEX, "_PRELOAD", 0);
#endif
}

void ut_lua_preload(lua_State *L) {
    luaL_checkstack(L, 4, "ut_lua_preload");
    push_preload_table(L);
    lua_pushcfunction(L, luaopen_utility_core);
    lua_setfield(L, -2, "utility.core");
    for (int i = 0; ut_lua_files[i].module; i++) {
        lua_pushinteger(L, i);
        lua_pushcclosure(L, load_file, 1);
        lua_setfield(L, -2, ut_lua_files[i].module);
    }
    lua_pop(L, 1);
}
