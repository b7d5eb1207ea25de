/* Takes a script's brains and worlds from the Lua stack. */
#include "binding/plan.h"
#include "compile/create.h"
#include "host/host.h"

/* Pushes the contents of the value at index 1, and tells whether it is of that kind. */
static bool push_contents_if(lua_State *L, const char *kind) {
    if (!ut_lua_push_contents(L))
        return false;
    lua_getfield(L, -1, "is");
    bool matches = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), kind) == 0;
    lua_pop(L, 1);
    return matches;
}

static ut_status refuse_value(lua_State *L, const char *wanted, ut_error *error) {
    const bool is_foreign = lua_type(L, 1) == LUA_TUSERDATA && !ut_lua_push_contents(L);
    const char *hint = is_foreign ? "; it must come from the module of ut_lua_preload" : "";
    return ut_fail(error, UT_BAD_ARGUMENT, "%s, got %s%s", wanted, luaL_typename(L, 1), hint);
}

typedef struct compile_arguments {
    const ut_allocator *allocator;
    ut_brain **brain;
} compile_arguments;

/* Of the brain whose contents are at an index. It leaves more on the stack. */
static ut_brain_def read_brain(lua_State *L, int contents) {
    lua_getfield(L, contents, "plan");
    return ut_lua_read_plan(L, lua_gettop(L));
}

/* Pushes the contents of what a brain was before any tuning file, and returns their index. */
static int push_untuned(lua_State *L, int contents) {
    for (;;) {
        luaL_checkstack(L, 8, "too many tuning files");
        lua_getfield(L, contents, "tuned");
        if (!lua_istable(L, -1))
            return contents;
        lua_getfield(L, -1, "from");
        lua_replace(L, 1);
        if (!push_contents_if(L, "brain"))
            return contents;
        contents = lua_gettop(L);
    }
}

static const char *string_field(lua_State *L, int table, const char *key) {
    lua_getfield(L, table, key);
    return lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
}

static ut_status compile_value(lua_State *L, void *data, ut_error *error) {
    const compile_arguments *wanted = data;
    if (!push_contents_if(L, "brain"))
        return refuse_value(L, "ut_lua_compile: the value must be a brain", error);
    const int contents = lua_gettop(L), source = push_untuned(L, contents);
    const char *name = string_field(L, contents, "name");
    ut_brain_def def = read_brain(L, contents);
    def.name = name ? name : string_field(L, contents, "key");
    const ut_brain_def untuned = source == contents ? def : read_brain(L, source);
    const ut_origin origin = {&def, source == contents ? NULL : &untuned};
    return ut_brain_create_from(origin, wanted->allocator, wanted->brain, error);
}

ut_status ut_lua_compile(lua_State *L, int index, const ut_allocator *allocator, ut_brain **brain,
                         ut_error *error) {
    if (brain)
        *brain = NULL;
    if (!L || !brain)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_compile: L and brain must not be NULL");
    return ut_protect(L, index, compile_value, &(compile_arguments){allocator, brain}, error);
}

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
    if (push_contents_if(L, "world"))
        return attach_world(L, host, error);
    ut_lua_program *program = push_contents_if(L, "brain") ? ut_lua_toprogram(L, 1) : NULL;
    return program ? ut_attach_program(&host->base, program, error)
                   : refuse_value(L, "ut_lua_attach: the value must be a brain or a world", error);
}

ut_status ut_lua_attach(ut_lua_host *host, lua_State *L, int index, ut_error *error) {
    if (!host || !L)
        return ut_fail(error, UT_BAD_ARGUMENT, "ut_lua_attach: host and L must not be NULL");
    return ut_protect(L, index, attach_value, host, error);
}
