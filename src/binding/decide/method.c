#include "base/strict.h"

#include "binding/decide/method.h"

/* A method's upvalues. A call from inside a callback finds the first memory busy. */
enum { METHOD = 1, SUPPORT, DEPTH, BODY, MEMORY_METATABLE, MEMORY, OTHER_MEMORY };

static void destroy_memory(ut_lua_memory *memory) {
    ut_scratch_destroy(memory->scratch);
    ut_arena_free(&memory->arena);
    ut_lua_numbering_free(&memory->numbering);
    memory->scratch = NULL;
}

static int finalise_memory(lua_State *L) {
    ut_lua_memory *memory = lua_touserdata(L, 1);
    memory->finalised = true;
    if (!memory->busy)
        destroy_memory(memory);
    return 0;
}

void ut_lua_release_memory(ut_lua_memory *memory, const ut_lua_call *call, int registry) {
    if (call->numbering)
        ut_lua_end_numbering(call, registry);
    memory->busy = false;
    if (memory->finalised)
        destroy_memory(memory);
}

/* Its user value is a registry. */
static ut_lua_memory *push_new_memory(lua_State *L) {
    ut_lua_memory *memory = lua_newuserdata(L, sizeof *memory);
    ut_allocator allocator = ut_lua_allocator(L);
    *memory = (ut_lua_memory){.numbering.allocator = allocator,
                              .arena.allocator = allocator,
                              .depth = lua_touserdata(L, lua_upvalueindex(DEPTH))};
    lua_pushvalue(L, lua_upvalueindex(MEMORY_METATABLE));
    lua_setmetatable(L, -2);
    lua_getfield(L, lua_upvalueindex(SUPPORT), "new_registry");
    lua_pushvalue(L, -2);
    lua_call(L, 1, 1);
    ut_lua_setuservalue(L, -2);
    if (ut_scratch_create(&memory->arena.allocator, &memory->scratch, NULL) != UT_OK)
        luaL_error(L, "not enough memory");
    return memory;
}

static ut_lua_memory *push_memory(lua_State *L) {
    for (int slot = MEMORY; slot <= OTHER_MEMORY; slot++) {
        ut_lua_memory *memory = lua_touserdata(L, lua_upvalueindex(slot));
        if (ut_lua_memory_is_free(memory)) {
            lua_pushvalue(L, lua_upvalueindex(slot));
            return memory;
        }
    }
    ut_lua_memory *memory = push_new_memory(L);
    lua_pushvalue(L, -1);
    lua_replace(L,
                lua_upvalueindex(lua_isnil(L, lua_upvalueindex(MEMORY)) ? MEMORY : OTHER_MEMORY));
    return memory;
}

int ut_lua_refuse(lua_State *L, ut_lua_method_call *method, const char *argument, int index) {
    lua_getfield(L, UT_AT_SUPPORT, "refusal");
    lua_pushstring(L, method->def->name);
    lua_pushstring(L, argument);
    lua_pushvalue(L, index);
    ut_lua_push_refs(L, method->program, UT_AT_SELF);
    lua_rawgeti(L, -1, UT_REF_NAMES);
    lua_remove(L, -2);
    lua_call(L, 4, 1);
    method->blames_caller = true;
    return lua_error(L);
}

ut_entity ut_lua_register(lua_State *L, ut_lua_method_call *method, int index) {
    ut_entity entity = method->has_id ? UT_NONE : ut_lua_number_value(&method->call, index);
    if (entity != UT_NONE)
        return entity;
    lua_getfield(L, UT_AT_REGISTRY, "enter_old");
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

void ut_lua_check_status(lua_State *L, ut_lua_method_call *method, ut_status status) {
    ut_lua_check_interruption(&method->call);
    if (status == UT_OK)
        return;
    if (status == UT_BAD_INPUT)
        ut_lua_push_fault(&method->call, &method->memory->scratch->fault);
    else
        lua_pushstring(L, method->memory->error.message);
    if (status == UT_BAD_INPUT && method->def->batch)
        name_agent(L, &method->query, method->memory->scratch->fault.agent);
    method->blames_caller = status != UT_NO_MEMORY;
    lua_error(L);
}

void ut_lua_decide_query(lua_State *L, ut_lua_method_call *method, ut_choice *choices) {
    ut_status status =
        ut_decide_through(method->program->sources, method->memory->scratch, &method->query,
                          method->decide, choices, &method->memory->error);
    ut_lua_check_status(L, method, status);
    method->program->draw += method->seeded ? 0 : method->query.count;
}

static bool read_seed(lua_State *L, ut_lua_method_call *method) {
    const int64_t seed = ut_lua_towhole(L, -1);
    method->seeded = lua_type(L, -1) == LUA_TNUMBER && (double)seed == lua_tonumber(L, -1);
    method->query.seed = (uint64_t)seed;
    lua_pop(L, 1);
    return method->seeded;
}

static bool read_id(lua_State *L, ut_lua_method_call *method) {
    method->has_id = lua_type(L, -1) == LUA_TFUNCTION;
    lua_getfield(L, UT_AT_SUPPORT, "new_registry_with_id");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    lua_replace(L, UT_AT_REGISTRY);
    return method->has_id;
}

static bool read_per_action(lua_State *L, ut_lua_method_call *method) {
    const bool is_flag = lua_isboolean(L, -1) && strcmp(method->def->name, "top") == 0;
    method->query.per_action = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_flag;
}

/* Pops the value of an option, whose key is below it. False if it is wrong. */
static bool read_option(lua_State *L, ut_lua_method_call *method) {
    const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
    bool batch = method->def->batch;
    int slot = strcmp(key, "current") == 0                  ? UT_AT_CURRENT
               : strcmp(key, "context") == 0                ? UT_AT_CONTEXT
               : strcmp(key, batch ? "out" : "target") == 0 ? (batch ? UT_AT_OUT : UT_AT_TARGET)
                                                            : 0;
    if (slot)
        lua_replace(L, slot);
    return slot || (strcmp(key, "seed") == 0 && read_seed(L, method)) ||
           (strcmp(key, "id") == 0 && read_id(L, method)) ||
           (strcmp(key, "per_action") == 0 && read_per_action(L, method));
}

static void read_options(lua_State *L, ut_lua_method_call *method) {
    bool ok = lua_istable(L, UT_AT_OPTIONS);
    lua_pushnil(L);
    while (ok && lua_next(L, UT_AT_OPTIONS))
        ok = read_option(L, method);
    if (!ok)
        ut_lua_refuse(L, method, "options", UT_AT_OPTIONS);
}

static int run_body(lua_State *L) {
    ut_lua_method_call *method = lua_touserdata(L, UT_AT_CALL);
    lua_settop(L, UT_AT_OUT);
    if (!lua_isnil(L, UT_AT_OPTIONS))
        read_options(L, method);
    ut_lua_call *call = &method->call;
    *call = (ut_lua_call){.L = L,
                          .scratch = method->memory->scratch,
                          .numbering = method->has_id ? NULL : &method->memory->numbering,
                          .context = UT_AT_CONTEXT,
                          .registry = UT_AT_REGISTRY};
    ut_lua_open_strict_call(call, method->program, UT_AT_OUT);
    ut_lua_stop_holding(call);
    method->query.context = call;
    method->query.draw = method->seeded ? 0 : method->program->draw;
    ut_arena_reset(&method->memory->arena);
    const int results = method->def->body(L, method);
    ut_lua_check_interruption(call); /* By a point among them. */
    return results;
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
    if (depth >= UT_LUA_MOST_NESTED)
        luaL_error(L, "brain:%s: callbacks may nest only %d decisions; is one recursing?", method,
                   UT_LUA_MOST_NESTED);
}

static int call_method(lua_State *L) {
    enum { ARGUMENTS = 4, AT_MEMORY, AT_REGISTRY };
    ut_lua_method_call method = {.def = lua_touserdata(L, lua_upvalueindex(METHOD))};
    int *depth = lua_touserdata(L, lua_upvalueindex(DEPTH));
    ut_lua_check_depth(L, *depth, method.def->name);
    lua_settop(L, ARGUMENTS);
    method.memory = push_memory(L);
    method.program = ut_lua_toprogram(L, 1);
    if (!method.program && ut_lua_program_at(L, 1))
        return luaL_error(L, "brain:%s: the brain has been finalised", method.def->name);
    if (!method.program)
        return luaL_error(L, "brain:%s: self must be a brain; call it with a colon",
                          method.def->name);
    ut_lua_getuservalue(L, AT_MEMORY);
    lua_pushvalue(L, lua_upvalueindex(BODY));
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_pushvalue(L, method.def->options);
    lua_pushlightuserdata(L, &method);
    lua_pushvalue(L, lua_upvalueindex(SUPPORT));
    lua_pushvalue(L, AT_REGISTRY);
    method.memory->busy = true;
    ut_lua_enter_program(method.program, depth);
    int failed = lua_pcall(L, UT_AT_REGISTRY, LUA_MULTRET, 0);
    ut_lua_leave_program(method.program, depth);
    ut_lua_release_memory(method.memory, &method.call, AT_REGISTRY);
    if (!failed)
        return lua_gettop(L) - AT_REGISTRY;
    return method.blames_caller ? ut_lua_blame_caller(L) : lua_error(L);
}

static int call_decide(lua_State *L) {
    int results = ut_lua_decide_one(L, lua_upvalueindex(DEPTH), lua_upvalueindex(MEMORY));
    return results >= 0 ? results : call_method(L);
}

int ut_lua_push_methods(lua_State *L, const ut_lua_method_def *defs) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    *(int *)lua_newuserdata(L, sizeof(int)) = 0;
    lua_newtable(L);
    for (const ut_lua_method_def *def = defs; def->name; def++) {
        lua_pushlightuserdata(L, (void *)def);
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 2);
        lua_pushcfunction(L, run_body);
        ut_lua_push_finaliser(L, finalise_memory);
        lua_pushnil(L);
        lua_pushnil(L);
        lua_pushcclosure(L, def->has_fast_path ? call_decide : call_method, OTHER_MEMORY);
        lua_setfield(L, -2, def->name);
    }
    return 1;
}
