/* Checks that this Lua lays its tables out as table_layout.h expects. */
#include "base/strict.h"

#include "binding/values/table_layout.h"

#include "base/doubles.h"

#include <stdlib.h>

enum { SAMPLES = 8 };

static const char *const KEYS[SAMPLES] = {"x", "y", "hp", "id", "armed", "asleep", "foes", "name"};

static void push_sample(lua_State *L, int index) {
    if (index < 2)
        lua_pushnumber(L, index == 0 ? 0.1 : -UT_INFINITY);
    else if (index < 4)
        lua_pushinteger(L, index == 2 ? 100 : -7);
    else if (index < 6)
        lua_pushboolean(L, index == 4);
    else if (index == 6)
        lua_newtable(L);
    else
        lua_pushliteral(L, "sample");
}

/* Whether a cell holds the value on top of the stack. */
static bool cell_holds_top(lua_State *L, const ut_lua_cell *cell) {
    int type = lua_type(L, -1);
    double number;
    if (!cell || ut_cell_is_nil(cell) || ut_cell_number(cell, &number) != (type == LUA_TNUMBER))
        return false;
    if (type == LUA_TNUMBER)
        return number == lua_tonumber(L, -1);
    if (type == LUA_TBOOLEAN)
        return ut_cell_tag(cell) == (lua_toboolean(L, -1) ? UT_TAG_TRUE : UT_TAG_FALSE);
    return ut_cell_tag(cell) == (type == LUA_TTABLE ? UT_TAG_TABLE : UT_TAG_STRING) &&
           ut_cell_address(cell) == lua_topointer(L, -1);
}

/* It follows no pointer, so a Lua that differs is found out before one could lead astray. */
static bool has_known_header(const ut_lua_table *empty, const void *metatable) {
    return ut_table_metatable(empty) == metatable && ut_table_node_mask(empty) == SAMPLES - 1 &&
           ut_table_array_size(empty) == SAMPLES + 1 - UT_FIRST_INDEX &&
           ut_word_at(empty, UT_NODES_END_AT) - ut_word_at(empty, UT_NODES_AT) ==
               (uint64_t)SAMPLES * UT_NODE_SIZE;
}

/* Of the empty table on top of the stack. */
static bool has_known_cells(lua_State *L, const ut_lua_table *table) {
    const int top = lua_gettop(L);
    bool known = ut_cell_is_nil(ut_table_item(table, 1));
    for (int i = 0; i < SAMPLES; i++) {
        push_sample(L, i);
        lua_pushvalue(L, -1);
        lua_rawseti(L, top, i + 1);
        lua_setfield(L, top, KEYS[i]);
    }
    for (int i = 0; known && i < SAMPLES; i++, lua_settop(L, top)) {
        lua_pushstring(L, KEYS[i]);
        const ut_lua_string *key = lua_topointer(L, -1);
        lua_rawgeti(L, top, i + 1);
        known = key && cell_holds_top(L, ut_table_item(table, (uint32_t)i + 1)) &&
                cell_holds_top(L, ut_table_field(table, key));
    }
    if (!known)
        return false;
    ut_cell_clear(ut_table_item(table, 1));
    known = ut_lua_rawgeti(L, top, 1) == LUA_TBOOLEAN && !lua_toboolean(L, -1);
    lua_pop(L, 1);
    return known;
}

bool ut_lua_layout_is_known(lua_State *L) {
    const char *wanted = getenv("UTILITY_TABLES");
    if (sizeof(void *) != sizeof(uint64_t) || (LUA_VERSION_NUM != 504 && LUA_VERSION_NUM != 501) ||
        (wanted && strcmp(wanted, "api") == 0))
        return false;
    lua_createtable(L, SAMPLES, SAMPLES);
    lua_newtable(L);
    const void *metatable = lua_topointer(L, -1);
    lua_setmetatable(L, -2);
    const ut_lua_table *table = lua_topointer(L, -1);
    bool known = has_known_header(table, metatable) && has_known_cells(L, table);
    lua_pop(L, 1);
    return known;
}
