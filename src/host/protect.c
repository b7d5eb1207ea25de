/* Runs C on one of the script's values, for callers that expect a status in place of a Lua error.
 */
#include "host/host.h"

typedef struct protected_call {
    ut_protected_fn *body;
    void *data;
    ut_error *error;
    ut_status status;
} protected_call;

static int call_protected_body(lua_State *L) {
    protected_call *self = lua_touserdata(L, 2);
    lua_settop(L, 1);
    self->status = self->body(L, self->data, self->error);
    return 0;
}

#if LUA_VERSION_NUM >= 502

static bool push_protected_body(lua_State *L) {
    lua_pushcfunction(L, call_protected_body);
    return true;
}

#else

static const char BODY_KEY = 0;

/* Lua 5.1 allocates to push a C function, and LuaJIT also for the first light userdata of a region.
 */
static int store_protected_body(lua_State *L) {
    lua_pushlightuserdata(L, (void *)&BODY_KEY);
    lua_pushcfunction(L, call_protected_body);
    lua_rawset(L, LUA_REGISTRYINDEX);
    return 0;
}

static bool push_protected_body(lua_State *L) {
    if (lua_cpcall(L, store_protected_body, (void *)&L) != 0)
        return false;
    lua_pushlightuserdata(L, (void *)&BODY_KEY);
    lua_rawget(L, LUA_REGISTRYINDEX);
    return true;
}

#endif

ut_status ut_protect(lua_State *L, int index, ut_protected_fn *body, void *data, ut_error *error) {
    protected_call self = {body, data, error, UT_NO_MEMORY};
    int top = lua_gettop(L);
    if (!lua_checkstack(L, 4))
        return ut_out_of_memory(error);
    bool is_pseudo = index <= LUA_REGISTRYINDEX;
    if (is_pseudo || (index != 0 && index >= -top && index <= top))
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
    if (push_protected_body(L)) {
        lua_insert(L, -2);
        lua_pushlightuserdata(L, &self);
        (void)lua_pcall(L, 2, 0, 0);
    }
    lua_settop(L, top);
    return self.status == UT_NO_MEMORY ? ut_out_of_memory(error) : self.status;
}

bool ut_push_contents_if(lua_State *L, const char *kind) {
    if (!ut_lua_push_contents(L))
        return false;
    lua_getfield(L, -1, "is");
    bool matches = lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), kind) == 0;
    lua_pop(L, 1);
    return matches;
}

ut_status ut_refuse_value(lua_State *L, const char *wanted, ut_error *error) {
    const bool is_foreign = lua_type(L, 1) == LUA_TUSERDATA && !ut_lua_push_contents(L);
    const char *hint = is_foreign ? "; it must come from the module of ut_lua_preload" : "";
    return ut_fail(error, UT_BAD_ARGUMENT, "%s, got %s%s", wanted, luaL_typename(L, 1), hint);
}
