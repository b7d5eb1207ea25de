/* Takes a script's brains and worlds from the Lua stack. */
#include "binding/plan.h"
#include "binding/values/opaque.h"
#include "host/host.h"

/* Pushes the private table of the value at index 1, and tells whether it is of that kind. */
static bool push_spec(lua_State *L, const char *kind) {
    void *pointer;
    ut_lua_kind box = ut_lua_tobox(L, 1, &pointer);
    if (box == UT_LUA_FOREIGN)
        return false;
    ut_lua_getuservalue(L, 1);
    if (box == UT_LUA_PROGRAM)
        lua_rawgeti(L, -1, UT_RUNTIME_PAYLOAD);
    lua_getfield(L, -1, "is");
    bool matches = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), kind) == 0;
    lua_pop(L, 1);
    return matches;
}

static ut_status refuse(lua_State *L, const char *wanted, ut_error *error) {
    const char *hint =
        lua_type(L, 1) == LUA_TUSERDATA ? "; it must come from the module of ut_lua_preload" : "";
    return ut_fail(error, UT_BAD_ARGUMENT, "%s, got %s%s", wanted, luaL_typename(L, 1), hint);
}

typedef struct order {
    const ut_allocator *allocator;
    ut_brain **brain;
} order;

static ut_status compile(lua_State *L, void *data, ut_error *error) {
    const order *wanted = data;
    if (!push_spec(L, "brain"))
        return refuse(L, "ut_lua_compile: the value must be a brain", error);
    lua_getfield(L, -1, "plan");
    ut_brain_def def = ut_lua_read_plan(L, lua_gettop(L));
    return ut_brain_create(&def, wanted->allocator, wanted->brain, error);
}

ut_status ut_lua_compile(lua_State *L, int index, const ut_allocator *allocator, ut_brain **brain,
                         ut_error *error) {
    if (brain)
        *brain = NULL;
    if (!L || !brain)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_compile: L and brain must not be NULL");
    return ut_protect(L, index, compile, &(order){allocator, brain}, error);
}

/* Checks, or else adopts, each program of the table on top of the stack. */
static ut_status visit_programs(lua_State *L, ut_lua_host *host, bool adopt, ut_error *error) {
    int table = lua_gettop(L);
    ut_status status = UT_OK;
    for (lua_pushnil(L); status == UT_OK && lua_next(L, table); lua_pop(L, 1)) {
        ut_lua_program *program = ut_lua_toprogram(L, -1);
        if (program)
            status = adopt ? ut_adopt_program(&host->patron, program, error)
                           : ut_check_program(host, program, error);
    }
    lua_settop(L, table);
    return status;
}

/* Its state (lua/utility/world/state.lua) is on top of the stack. */
static ut_status attach_world(lua_State *L, ut_lua_host *host, ut_error *error) {
    lua_getfield(L, -1, "programs");
    lua_getfield(L, -2, "handle");
    ut_lua_world *handle = lua_touserdata(L, -1);
    lua_insert(L, -2);
    if (!handle || !handle->world || !lua_istable(L, -1))
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: the world has been collected");
    if (handle->link.patron && handle->link.patron != &host->patron)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: the world has another host");
    if (handle->world->phase != UT_IDLE)
        return ut_fail(error, UT_BUSY, "ut_lua_attach: the world is in the middle of a decision");
    ut_status status = visit_programs(L, host, false, error);
    if (status == UT_OK && !handle->link.patron)
        ut_lua_link_after(&handle->link, &host->worlds, handle);
    return status == UT_OK ? visit_programs(L, host, true, error) : status;
}

static ut_status attach(lua_State *L, void *data, ut_error *error) {
    ut_lua_host *host = data;
    lua_pushlightuserdata(L, host);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!host->sentinel || lua_touserdata(L, -1) != (void *)host->sentinel)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_attach: the host was made for another Lua state");
    if (push_spec(L, "world"))
        return attach_world(L, host, error);
    ut_lua_program *program = push_spec(L, "brain") ? ut_lua_toprogram(L, 1) : NULL;
    return program ? ut_adopt_program(&host->patron, program, error)
                   : refuse(L, "ut_lua_attach: the value must be a brain or a world", error);
}

ut_status ut_lua_attach(ut_lua_host *host, lua_State *L, int index, ut_error *error) {
    if (!host || !L)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: host and L must not be NULL");
    return ut_protect(L, index, attach, host, error);
}
