/* Attaches a script's brain or world to a host. */
#include "host/host.h"

/* Prepares, or else attaches, each program of the table on top of the stack. */
static ut_status visit_programs(lua_State *L, ut_lua_host *host, bool attach, ut_error *error) {
    int table = lua_gettop(L);
    ut_status status = UT_OK;
    for (lua_pushnil(L); status == UT_OK && lua_next(L, table); lua_pop(L, 1)) {
        ut_lua_program *program = ut_lua_toprogram(L, -1);
        if (program)
            status = attach ? ut_attach_program(&host->base, program, error)
                            : ut_prepare_program(host, program, error);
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
    if (handle->attachment.host && handle->attachment.host != &host->base)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: the world has another host");
    if (ut_world_is_busy(handle->world))
        return ut_fail(error, UT_BUSY, "ut_lua_attach: the world is in the middle of a decision");
    UT_RETURN_UNLESS_OK(visit_programs(L, host, false, error));
    if (!handle->attachment.host)
        ut_lua_attach_after(&handle->attachment, &host->worlds, handle);
    return visit_programs(L, host, true, error);
}

static ut_status attach_value(lua_State *L, void *data, ut_error *error) {
    ut_lua_host *host = data;
    lua_pushlightuserdata(L, host);
    lua_rawget(L, LUA_REGISTRYINDEX);
    if (!host->sentinel || lua_touserdata(L, -1) != (void *)host->sentinel)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_lua_attach: the host was made for another Lua state");
    if (ut_push_contents_if(L, "world"))
        return attach_world(L, host, error);
    ut_lua_program *program = ut_push_contents_if(L, "brain") ? ut_lua_toprogram(L, 1) : NULL;
    return program
               ? ut_attach_program(&host->base, program, error)
               : ut_refuse_value(L, "ut_lua_attach: the value must be a brain or a world", error);
}

ut_status ut_lua_attach(ut_lua_host *host, lua_State *L, int index, ut_error *error) {
    if (!host || !L)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: host and L must not be NULL");
    return ut_protect(L, index, attach_value, host, error);
}
