/* Making and freeing a host. */
#include "host/host.h"

static void detach_all(ut_lua_host *host) {
    while (host->programs.next != &host->programs)
        ut_detach_program(host->programs.next->owner);
    while (host->worlds.next != &host->worlds) {
        ut_lua_world *handle = host->worlds.next->owner;
        ut_world_remove_workers(handle->world);
        ut_lua_detach(&handle->attachment);
    }
    if (host->sentinel)
        *host->sentinel = NULL;
    host->sentinel = NULL;
}

/* A closing state frees what its last finalisers make without finalising it, so from here on
 * nothing may be attached. */
static int finalise_sentinel(lua_State *L) {
    ut_lua_host **sentinel = lua_touserdata(L, 1);
    if (*sentinel)
        detach_all(*sentinel);
    return 0;
}

/* The registry keeps it under the host's address. */
static ut_status add_sentinel(lua_State *L, void *data, ut_error *error) {
    ut_lua_host *host = data;
    (void)error;
    lua_pushlightuserdata(L, host);
    ut_lua_host **sentinel = lua_newuserdata(L, sizeof(ut_lua_host *));
    *sentinel = NULL;
    ut_lua_push_finaliser(L, finalise_sentinel);
    lua_setmetatable(L, -2);
    lua_rawset(L, LUA_REGISTRYINDEX);
    *sentinel = host;
    host->sentinel = sentinel;
    return UT_OK;
}

ut_status ut_lua_host_create(lua_State *L, const ut_allocator *allocator, ut_lua_host **host,
                             ut_error *error) {
    if (host)
        *host = NULL;
    if (!L || !host)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_host_create: L and host must not be NULL");
    ut_allocator chosen = ut_allocator_or_default(allocator);
    ut_lua_host *made = ut_allocate(&chosen, 1, sizeof *made);
    if (!made)
        return ut_out_of_memory(error);
    made->base = (ut_lua_host_interface){ut_attach_program, ut_detach_program, ut_run_native_jobs};
    made->allocator = chosen;
    made->programs = (ut_lua_attachment){&made->base, &made->programs, &made->programs, NULL};
    made->worlds = (ut_lua_attachment){&made->base, &made->worlds, &made->worlds, NULL};
    ut_status status = ut_protect(L, 0, add_sentinel, made, error);
    if (status == UT_OK)
        *host = made;
    else
        ut_lua_host_destroy(made);
    return status;
}

void ut_lua_host_destroy(ut_lua_host *host) {
    if (!host)
        return;
    ut_allocator allocator = host->allocator;
    detach_all(host);
    ut_free_host_sources(host);
    ut_free(&allocator, host, 1, sizeof *host);
}

ut_status ut_host_ready(const ut_lua_host *host, const char *caller, ut_error *error) {
    if (!host)
        return ut_fail(error, UT_BAD_ARGUMENT, "%s: host must not be NULL", caller);
    bool busy = false;
    UT_EACH_ATTACHMENT (each, host->programs)
        busy = busy || ((const ut_lua_program *)each->owner)->calls > 0;
    UT_EACH_ATTACHMENT (each, host->worlds)
        busy = busy || ut_world_is_busy(((const ut_lua_world *)each->owner)->world);
    if (busy)
        return ut_fail(error, UT_BUSY, "%s: a decision is under way; call it before, or in a hook",
                       caller);
    return UT_OK;
}
