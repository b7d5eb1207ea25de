/* A game that runs a script where `require` can find no file. It is compiled as C and as C++. */
#include <utility_lua.h>

#ifdef __cplusplus
#include <lua.hpp>
#else
#include <lauxlib.h>
#include <lualib.h>
#endif

#include <stdio.h>

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    ut_lua_preload(L);
    luaL_openlibs(L);
    bool failed =
        luaL_dostring(L, "package.path, package.cpath = '', ''") || luaL_dofile(L, argv[argc - 1]);
    if (failed)
        fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed;
}
