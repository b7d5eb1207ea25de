#include "base/strict.h"

#include "binding/decide/method.h"

#include "binding/values/opaque.h"

/* A method's upvalues. A call from inside a callback finds the first desk busy. */
enum { METHOD = 1, SUPPORT, DEPTH, BODY, DESK_METATABLE, DESK, OTHER_DESK };

/* LuaJIT does not guard the C stack, and each call from a callback takes up to 30 KB of it. */
enum { DEEPEST = 16 };

static void destroy_desk(ut_lua_desk *desk) {
    ut_scratch_destroy(desk->scratch);
    ut_arena_free(&desk->arena);
    ut_lua_numbering_free(&desk->numbering);
    desk->scratch = NULL;
}

static int finalise_desk(lua_State *L) {
    ut_lua_desk *desk = lua_touserdata(L, 1);
    desk->doomed = true;
    if (!desk->busy)
        destroy_desk(desk);
    return 0;
}

void ut_lua_leave_desk(ut_lua_desk *desk, const ut_lua_frame *frame, int registry) {
    if (frame->numbering)
        ut_lua_end_numbering(frame, registry);
    desk->busy = false;
    if (desk->doomed)
        destroy_desk(desk);
}

/* Its user value is a registry. */
static ut_lua_desk *push_new_desk(lua_State *L) {
    ut_lua_desk *desk = lua_newuserdata(L, sizeof *desk);
    ut_allocator allocator = ut_lua_allocator(L);
    *desk = (ut_lua_desk){.numbering.allocator = allocator,
                          .arena.allocator = allocator,
                          .depth = lua_touserdata(L, lua_upvalueindex(DEPTH))};
    lua_pushvalue(L, lua_upvalueindex(DESK_METATABLE));
    lua_setmetatable(L, -2);
    lua_getfield(L, lua_upvalueindex(SUPPORT), "new_registry");
    lua_pushvalue(L, -2);
    lua_call(L, 1, 1);
    ut_lua_setuservalue(L, -2);
    if (ut_scratch_create(&desk->arena.allocator, &desk->scratch, NULL) != UT_OK)
        luaL_error(L, "not enough memory");
    return desk;
}

static ut_lua_desk *push_desk(lua_State *L) {
    for (int slot = DESK; slot <= OTHER_DESK; slot++) {
        ut_lua_desk *desk = lua_touserdata(L, lua_upvalueindex(slot));
        if (ut_lua_desk_is_free(desk)) {
            lua_pushvalue(L, lua_upvalueindex(slot));
            return desk;
        }
    }
    ut_lua_desk *desk = push_new_desk(L);
    lua_pushvalue(L, -1);
    lua_replace(L, lua_upvalueindex(lua_isnil(L, lua_upvalueindex(DESK)) ? DESK : OTHER_DESK));
    return desk;
}

int ut_lua_refuse(lua_State *L, ut_lua_call *call, const char *name, int count) {
    lua_pushstring(L, call->method->name);
    lua_insert(L, -count - 1);
    lua_getfield(L, UT_AT_SUPPORT, name);
    lua_insert(L, -count - 2);
    lua_call(L, count + 1, 1);
    call->blames_caller = true;
    return lua_error(L);
}

ut_entity ut_lua_register(lua_State *L, ut_lua_call *call, int index) {
    ut_entity entity = ut_lua_number_value(&call->frame, index);
    if (entity != UT_NONE)
        return entity;
    lua_getfield(L, UT_AT_REGISTRY, "enter");
    lua_pushvalue(L, UT_AT_REGISTRY);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
    entity = (ut_entity)lua_tonumber(L, -1);
    lua_pop(L, 1);
    return entity;
}

/* Puts the place in the batch of the agent that failed before the message on top of the stack. */
static void name_agent(lua_State *L, const ut_query *query, ut_entity agent) {
    for (uint32_t i = 0; i < query->count && lua_type(L, -1) == LUA_TSTRING; i++) {
        if ((query->agents ? query->agents[i] : query->first + i) == agent) {
            lua_pushfstring(L, "agents[%d]: ", (int)i + 1);
            lua_insert(L, -2);
            lua_concat(L, 2);
            return;
        }
    }
}

void ut_lua_check_status(lua_State *L, ut_lua_call *call, ut_status status, const ut_error *error) {
    ut_lua_check_interruption(&call->frame);
    if (status == UT_OK)
        return;
    if (status == UT_BAD_INPUT)
        ut_lua_push_fault(&call->frame, &call->desk->scratch->fault);
    else
        lua_pushstring(L, error->message);
    if (status == UT_BAD_INPUT && call->method->batch)
        name_agent(L, &call->query, call->desk->scratch->fault.agent);
    call->blames_caller = status != UT_NO_MEMORY;
    lua_error(L);
}

static bool read_seed(lua_State *L, ut_lua_call *call) {
    double seed = lua_tonumber(L, -1);
    if (lua_type(L, -1) != LUA_TNUMBER || ut_is_nan(seed) || seed < -0x1p63 || seed > 0x1p63)
        return false;
    int64_t whole = seed < 0x1p63 ? (int64_t)seed : INT64_MAX;
    call->seeded = true;
    call->query.seed = (uint64_t)whole;
#if LUA_VERSION_NUM >= 503
    call->query.seed = lua_isinteger(L, -1) ? (uint64_t)lua_tointeger(L, -1) : call->query.seed;
#endif
    lua_pop(L, 1);
    return (double)whole == seed;
}

/* Pops the value of an option, whose key is below it. False if it is wrong. */
static bool read_option(lua_State *L, ut_lua_call *call) {
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    bool batch = call->method->batch;
    int slot = strcmp(key, "current") == 0                  ? UT_AT_CURRENT
               : strcmp(key, "context") == 0                ? UT_AT_CONTEXT
               : strcmp(key, batch ? "out" : "target") == 0 ? (batch ? UT_AT_OUT : UT_AT_TARGET)
                                                            : 0;
    if (slot)
        lua_replace(L, slot);
    return slot || (strcmp(key, "seed") == 0 && read_seed(L, call));
}

static void read_options(lua_State *L, ut_lua_call *call) {
    bool ok = lua_istable(L, UT_AT_OPTIONS);
    lua_pushnil(L);
    while (ok && lua_next(L, UT_AT_OPTIONS))
        ok = read_option(L, call);
    if (!ok) {
        lua_pushvalue(L, UT_AT_OPTIONS);
        ut_lua_refuse(L, call, "bad_options", 1);
    }
}

static int run_body(lua_State *L) {
    ut_lua_call *call = lua_touserdata(L, UT_AT_CALL);
    lua_settop(L, UT_AT_OUT);
    if (!lua_isnil(L, UT_AT_OPTIONS))
        read_options(L, call);
    ut_lua_frame *frame = &call->frame;
    *frame = (ut_lua_frame){.L = L,
                            .program = call->program,
                            .scratch = call->desk->scratch,
                            .numbering = &call->desk->numbering,
                            .strict = true,
                            .direct = call->program->direct,
                            .context = UT_AT_CONTEXT,
                            .registry = UT_AT_REGISTRY};
    ut_lua_frame_open(frame, UT_AT_OUT);
    ut_lua_getuservalue(L, UT_AT_SELF);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_STRICT_HANDLER);
    ut_lua_stop_holding(frame);
    call->query.context = frame;
    call->query.draw = call->seeded ? 0 : call->program->draw;
    ut_arena_reset(&call->desk->arena);
    return call->method->body(L, call);
}

int ut_lua_blame_caller(lua_State *L) {
    if (lua_type(L, -1) == LUA_TSTRING) {
        luaL_where(L, 1);
        lua_insert(L, -2);
        lua_concat(L, 2);
    }
    return lua_error(L);
}

void ut_lua_check_depth(lua_State *L, int depth, const char *method) {
    if (depth >= DEEPEST)
        luaL_error(L, "brain:%s: callbacks may nest only %d decisions; is one recursing?", method,
                   DEEPEST);
}

static int call_method(lua_State *L) {
    enum { ARGUMENTS = 4, AT_DESK, AT_REGISTRY };
    ut_lua_call call = {.method = lua_touserdata(L, lua_upvalueindex(METHOD))};
    int *depth = lua_touserdata(L, lua_upvalueindex(DEPTH));
    ut_lua_check_depth(L, *depth, call.method->name);
    lua_settop(L, ARGUMENTS);
    call.desk = push_desk(L);
    call.program = ut_lua_toprogram(L, 1);
    void *finalised;
    if (!call.program && ut_lua_tobox(L, 1, &finalised) == UT_LUA_PROGRAM)
        return luaL_error(L, "brain:%s: the brain has been finalised", call.method->name);
    if (!call.program)
        return luaL_error(L, "brain:%s: self must be a brain; call it with a colon",
                          call.method->name);
    ut_lua_getuservalue(L, AT_DESK);
    lua_pushvalue(L, lua_upvalueindex(BODY));
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_pushvalue(L, call.method->options);
    lua_pushlightuserdata(L, &call);
    lua_pushvalue(L, lua_upvalueindex(SUPPORT));
    lua_pushvalue(L, AT_REGISTRY);
    call.desk->busy = true;
    ut_lua_program_hold(call.program);
    ++*depth;
    int failed = lua_pcall(L, UT_AT_REGISTRY, LUA_MULTRET, 0);
    --*depth;
    ut_lua_program_release(call.program);
    ut_lua_leave_desk(call.desk, &call.frame, AT_REGISTRY);
    if (!failed)
        return lua_gettop(L) - AT_REGISTRY;
    return call.blames_caller ? ut_lua_blame_caller(L) : lua_error(L);
}

static int call_decide(lua_State *L) {
    int results = ut_lua_decide_one(L, lua_upvalueindex(DEPTH), lua_upvalueindex(DESK));
    return results >= 0 ? results : call_method(L);
}

void ut_lua_push_method(lua_State *L, const ut_lua_method *method, int support, int depth) {
    ut_lua_method *copy = lua_newuserdata(L, sizeof *copy);
    *copy = *method;
    lua_pushvalue(L, support);
    lua_pushvalue(L, depth);
    lua_pushcfunction(L, run_body);
    lua_createtable(L, 0, 1);
    ut_lua_set_function(L, "__gc", finalise_desk);
    lua_pushnil(L);
    lua_pushnil(L);
    lua_pushcclosure(L, method->has_short_cut ? call_decide : call_method, OTHER_DESK);
}
