/* The calls of the public headers as Lua functions, for a test that decides in Lua what to call. */
#ifndef TEST_LUA_CALLS_H
#define TEST_LUA_CALLS_H

#include "test_lua.h"

#include "binding/values/compat.h"

/* Each adds its functions to the table on top of the stack. Objects of the library are light
 * userdata, an entity is a number or nil, and a call that fails raises its message. */
void test_add_source_calls(lua_State *L);
void test_add_world_calls(lua_State *L);
void test_add_report_calls(lua_State *L);

enum { TEST_MOST_ENTITIES = 512, TEST_MOST_WORKERS = 8 };

extern ut_error test_error;

static inline int test_raise_unless_ok(lua_State *L, ut_status status) {
    return status == UT_OK ? 0 : luaL_error(L, "%s", test_error.message);
}

static inline ut_entity test_to_entity(lua_State *L, int index) {
    return lua_toboolean(L, index) ? (ut_entity)luaL_checknumber(L, index) : UT_NONE;
}

static inline void test_push_entity(lua_State *L, ut_entity entity) {
    if (entity == UT_NONE)
        lua_pushnil(L);
    else
        lua_pushnumber(L, entity);
}

/* Of the world at index 1 and the entity at index 2. */
static inline ut_agent test_to_agent(lua_State *L) {
    return ut_world_find(lua_touserdata(L, 1), test_to_entity(L, 2));
}

/* Runs `work` on so many threads at once, each with its number. */
void test_on_threads(uint32_t workers, void (*work)(void *shared, uint32_t worker), void *shared);

#endif
