/* The module `bench_tcod`: libtcod's Dijkstra, as a baseline for a flood. */
#include <lauxlib.h>
#include <libtcod/fov.h>
#include <libtcod/path.h>

typedef struct search {
    TCOD_map_t map;
    TCOD_dijkstra_t dijkstra;
} search;

static search *check_search(lua_State *L) {
    return luaL_checkudata(L, 1, "bench.tcod");
}

/* (column, row), from 0 */
static int flood(lua_State *L) {
    TCOD_dijkstra_compute(check_search(L)->dijkstra, (int)luaL_checkinteger(L, 2),
                          (int)luaL_checkinteger(L, 3));
    return 0;
}

/* (column, row) -> its distance, which is negative if there is no path */
static int distance(lua_State *L) {
    lua_pushnumber(L, TCOD_dijkstra_get_distance(check_search(L)->dijkstra,
                                                 (int)luaL_checkinteger(L, 2),
                                                 (int)luaL_checkinteger(L, 3)));
    return 1;
}

static int collect(lua_State *L) {
    TCOD_dijkstra_delete(check_search(L)->dijkstra);
    TCOD_map_delete(check_search(L)->map);
    return 0;
}

/* (side, a list of cells, row after row, that are true for a wall) -> search */
static int new_search(lua_State *L) {
    const int side = (int)luaL_checkinteger(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    search *self = lua_newuserdata(L, sizeof *self);
    self->map = TCOD_map_new(side, side);
    for (int cell = 0; cell < side * side; cell++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, cell + 1);
        TCOD_map_set_properties(self->map, cell % side, cell / side, true, !lua_toboolean(L, -1));
    }
    self->dijkstra = TCOD_dijkstra_new(self->map, 1.41F);
    luaL_setmetatable(L, "bench.tcod");
    return 1;
}

int luaopen_bench_tcod(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"flood", flood}, {"distance", distance}, {"__gc", collect}, {NULL, NULL}};
    luaL_newmetatable(L, "bench.tcod");
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, new_search);
    return 1;
}
