/* A world's handle: making and freeing it, and the programs and objects that it keeps. */
#include "base/strict.h"

#include "binding/world/world.h"

ut_lua_world *ut_lua_checkworld_at(lua_State *L, int index) {
    ut_lua_world *handle = lua_touserdata(L, index);
    if (!handle || !lua_getmetatable(L, index) ||
        !lua_rawequal(L, -1, lua_upvalueindex(UT_HANDLE_METATABLE)) || !handle->world)
        luaL_error(L, "the world has been finalised, so it cannot be used");
    lua_pop(L, 1);
    return handle;
}

int ut_lua_raise_unless_ok(lua_State *L, ut_status status, const ut_error *error) {
    if (status == UT_OK)
        return 0;
    lua_pushstring(L, error->message);
    return lua_error(L);
}

ut_agent ut_lua_checkagent(lua_State *L, const ut_world *world) {
    ut_agent agent = ut_world_agent(world, (uint64_t)lua_tointeger(L, 2));
    luaL_argcheck(L, agent.slot, 2, "no such slot");
    return agent;
}

ut_lua_program *ut_lua_checkprogram(lua_State *L, int index) {
    ut_lua_program *program = ut_lua_toprogram(L, index);
    if (!program)
        luaL_error(L, "the brain has been finalised, so it cannot be used");
    return program;
}

void ut_lua_give_host(lua_State *L, const ut_lua_attachment *attachment, ut_lua_program *program) {
    ut_error error;
    if (ut_lua_share_host(attachment, program, &error) != UT_OK)
        luaL_error(L, "%s", error.message);
}

/* (seed, budget, programs, id function) -> handle */
static int world_create(lua_State *L) {
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 4);
    ut_world_def def = ut_default_world_def();
    def.seed = (uint64_t)ut_lua_towhole(L, 1);
    def.budget = (uint32_t)ut_lua_towhole(L, 2);
    def.durations = false;
    ut_allocator allocator = ut_lua_allocator(L);
    ut_lua_world *handle = lua_newuserdata(L, sizeof *handle);
    *handle = (ut_lua_world){.depth = lua_touserdata(L, lua_upvalueindex(UT_WORLD_DEPTH)),
                             .numbering = {.allocator = allocator, .lasting = true},
                             .has_ids = lua_toboolean(L, 4),
                             .direct = lua_toboolean(L, lua_upvalueindex(UT_IS_DIRECT))};
    lua_createtable(L, UT_WORLD_REFS, 0);
    lua_pushvalue(L, 3);
    lua_rawseti(L, -2, UT_WORLD_PROGRAMS);
    lua_newtable(L);
    lua_newtable(L);
    UT_LUA_SET(L, "__mode", lua_pushstring, "v");
    lua_setmetatable(L, -2);
    lua_rawseti(L, -2, UT_WORLD_REFS);
    ut_lua_setuservalue(L, -2);
    lua_pushvalue(L, lua_upvalueindex(UT_HANDLE_METATABLE));
    lua_setmetatable(L, -2);
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_world_create(&def, &allocator, &handle->world, &error), &error);
    handle->scratch = ut_world_scratch(handle->world);
    handle->result = ut_world_tick_result(handle->world);
    return 1;
}

void ut_lua_drop_program(ut_lua_program *program) {
    UT_ASSERT(program->worlds > 0);
    program->worlds--;
    ut_lua_free_if_unused(program);
}

static int world_finalise(lua_State *L) {
    ut_lua_world *handle = lua_touserdata(L, 1);
    ut_lua_detach(&handle->attachment);
    ut_world_destroy(handle->world);
    ut_free(&handle->numbering.allocator, handle->unseen.slots, handle->unseen.capacity,
            sizeof(bool));
    ut_lua_numbering_free(&handle->numbering);
    handle->world = NULL;
    ut_lua_push_world_table(L, UT_WORLD_PROGRAMS);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ut_lua_drop_program(ut_lua_toprogram(L, -1));
    return 0;
}

/* (handle, program) -> the program's key. Until it is dropped, it outlives its own finaliser. */
static int world_keep(lua_State *L) {
    const ut_lua_world *handle = ut_lua_checkworld(L);
    ut_lua_program *program = ut_lua_checkprogram(L, 2);
    ut_lua_push_world_table(L, UT_WORLD_REFS);
    lua_pushlightuserdata(L, program->base);
    ut_lua_push_refs(L, program, 2);
    lua_rawset(L, -3);
    ut_lua_push_world_table(L, UT_WORLD_PROGRAMS);
    lua_pushlightuserdata(L, program);
    if (ut_lua_rawget(L, -2) == LUA_TNIL) {
        ut_lua_give_host(L, &handle->attachment, program);
        lua_pushlightuserdata(L, program);
        lua_pushvalue(L, 2);
        lua_rawset(L, -4);
        program->worlds++;
    }
    lua_pushlightuserdata(L, program);
    return 1;
}

/* (handle, program) */
static int world_drop(lua_State *L) {
    ut_lua_checkworld(L);
    ut_lua_program *program = ut_lua_checkprogram(L, 2);
    ut_lua_push_world_table(L, UT_WORLD_PROGRAMS);
    lua_pushlightuserdata(L, program);
    if (ut_lua_rawget(L, -2) != LUA_TNIL) {
        lua_pushlightuserdata(L, program);
        lua_pushnil(L);
        lua_rawset(L, -4);
        ut_lua_drop_program(program);
    }
    return 0;
}

/* (handle, entity) -> whether nothing refers to it, and no list has had it since this last asked */
static int world_is_unused(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_lua_unseen *unseen = &handle->unseen;
    const ut_entity entity = ut_lua_toentity(L, 2);
    const uint32_t slot = entity - UT_LUA_REGISTERED, had = unseen->capacity;
    if (slot >= had) {
        if (!ut_grow(&handle->numbering.allocator, (void *)&unseen->slots, &unseen->capacity,
                     (size_t)slot + 1, sizeof(bool)))
            return luaL_error(L, "not enough memory");
        memset(unseen->slots + had, 0, (unseen->capacity - had) * sizeof(bool));
    }
    lua_pushboolean(L, unseen->slots[slot] && !ut_world_refers_to(handle->world, entity));
    unseen->slots[slot] = true;
    return 1;
}

/* (handle, entity, value): its registry is about to let go of them. */
static int world_forget(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    const ut_entity entity = ut_lua_toentity(L, 2);
    ut_lua_forget_address(&handle->numbering, lua_topointer(L, 3), entity - UT_LUA_REGISTERED);
    ut_lua_see(&handle->unseen, &entity, 1);
    return 0;
}

/* (handle) -> time */
static int world_time(lua_State *L) {
    lua_pushnumber(L, ut_world_time(ut_lua_checkworld(L)->world));
    return 1;
}

static const luaL_Reg world_functions[] = {
    {"new", world_create},
    {"keep", world_keep},
    {"drop", world_drop},
    {"is_unused", world_is_unused},
    {"forget", world_forget},
    {"time", world_time},
    {NULL, NULL},
};

void ut_lua_open_world(lua_State *L, bool direct) {
    const luaL_Reg *const lists[] = {world_functions,
                                     ut_lua_tick_functions,
                                     ut_lua_save_functions,
                                     ut_lua_copy_functions,
                                     ut_lua_stop_functions,
                                     ut_lua_agent_functions,
                                     NULL};
    const int module = lua_gettop(L);
    ut_lua_push_finaliser(L, world_finalise);
    UT_LUA_SET(L, "__metatable", lua_pushboolean, false);
    *(int *)lua_newuserdata(L, sizeof(int)) = 0;
    lua_pushboolean(L, direct);
    lua_pushcfunction(L, ut_lua_reserve_copy);
    lua_pushcfunction(L, ut_lua_push_stop_result);
    lua_newtable(L);
    UT_LUA_SET(L, "time_margin", lua_pushnumber, UT_TIME_MARGIN);
    for (size_t i = 0; lists[i]; i++) {
        for (int upvalue = 1; upvalue <= UT_PUSH_STOP_RESULT; upvalue++)
            lua_pushvalue(L, module + upvalue);
        ut_lua_setfuncs(L, lists[i], UT_PUSH_STOP_RESULT);
    }
    lua_setfield(L, module, "world");
    lua_settop(L, module);
}
