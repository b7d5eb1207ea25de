/* A world's handle, and the calls that pass straight to the core. Agents go by slot. */
#include "base/strict.h"

#include "binding/world/world.h"

#include "binding/fetch/program.h"

ut_lua_world *ut_lua_checkworld(lua_State *L) {
    ut_lua_world *handle = lua_touserdata(L, 1);
    if (!handle || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, lua_upvalueindex(1)) ||
        !handle->world)
        luaL_error(L, "the world has been finalised, so it cannot be used");
    lua_pop(L, 1);
    return handle;
}

static ut_world *check_world(lua_State *L) {
    return ut_lua_checkworld(L)->world;
}

void ut_lua_raise_unless_ok(lua_State *L, ut_status status, const ut_error *error) {
    if (status == UT_OK)
        return;
    lua_pushstring(L, error->message);
    lua_error(L);
}

static int conclude(lua_State *L, ut_status status, const ut_error *error) {
    ut_lua_raise_unless_ok(L, status, error);
    return 0;
}

ut_agent ut_lua_toagent(lua_State *L, const ut_world *world, int index) {
    lua_Integer slot = lua_tointeger(L, index);
    if (slot < 1 || (uint64_t)slot > world->last_slot)
        return (ut_agent){0, 0};
    return (ut_agent){(uint32_t)slot, world->members[slot].generation};
}

static const ut_sources *check_sources(lua_State *L, int index) {
    const ut_lua_program *program = ut_lua_toprogram(L, index);
    if (!program)
        luaL_error(L, "the brain has been finalised, so it cannot be used");
    return ut_lua_program_sources(program);
}

/* Has the program at an index, which has been checked, join a link's host. */
static void share_host(lua_State *L, const ut_lua_link *link, int index) {
    ut_error error;
    if (ut_lua_follow(link, ut_lua_toprogram(L, index), &error) != UT_OK)
        luaL_error(L, "%s", error.message);
}

static uint64_t to_whole(lua_State *L, int index) {
#if LUA_VERSION_NUM >= 503
    if (lua_isinteger(L, index))
        return (uint64_t)lua_tointeger(L, index);
#endif
    double number = lua_tonumber(L, index);
    return (uint64_t)(number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MAX);
}

/* (seed, budget, programs, id function) -> handle */
static int create(lua_State *L) {
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 4);
    ut_world_def def = ut_default_world_def();
    def.seed = to_whole(L, 1);
    def.budget = (uint32_t)to_whole(L, 2);
    def.durations = false;
    ut_allocator allocator = ut_lua_allocator(L);
    lua_getfield(L, lua_upvalueindex(1), "depth");
    int *depth = lua_touserdata(L, -1);
    lua_getfield(L, lua_upvalueindex(1), "direct");
    bool direct = lua_toboolean(L, -1);
    ut_lua_world *handle = lua_newuserdata(L, sizeof *handle);
    *handle = (ut_lua_world){.depth = depth,
                             .numbering = {.allocator = allocator, .lasting = true},
                             .has_ids = lua_toboolean(L, 4),
                             .direct = direct};
    lua_pushvalue(L, 3);
    ut_lua_setuservalue(L, -2);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_world_create(&def, &allocator, &handle->world, &error), &error);
    handle->world->polled = true;
    return 1;
}

static int finalise(lua_State *L) {
    ut_lua_world *handle = lua_touserdata(L, 1);
    ut_lua_unlink(&handle->link);
    ut_world_destroy(handle->world);
    ut_lua_numbering_free(&handle->numbering);
    handle->world = NULL;
    ut_lua_getuservalue(L, 1);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        ut_lua_program_drop(ut_lua_toprogram(L, -1));
    return 0;
}

/* Pushes the world's programs and the key of the one at index 2; true if it is among them. */
static bool push_key(lua_State *L) {
    ut_lua_getuservalue(L, 1);
    lua_pushlightuserdata(L, check_sources(L, 2)->user);
    lua_pushvalue(L, -1);
    bool is_kept = ut_lua_rawget(L, -3) != LUA_TNIL;
    lua_pop(L, 1);
    return is_kept;
}

/* (handle, program) -> the program's key. It outlives its own finaliser until it is dropped. */
static int keep(lua_State *L) {
    const ut_lua_world *handle = ut_lua_checkworld(L);
    if (!push_key(L)) {
        share_host(L, &handle->link, 2);
        lua_pushvalue(L, -1);
        lua_pushvalue(L, 2);
        lua_rawset(L, -4);
        ut_lua_program_keep(ut_lua_toprogram(L, 2));
    }
    return 1;
}

/* (handle, program) */
static int drop(lua_State *L) {
    ut_lua_checkworld(L);
    if (push_key(L)) {
        lua_pushnil(L);
        lua_rawset(L, -3);
        ut_lua_program_drop(ut_lua_toprogram(L, 2));
    }
    return 0;
}

/* (handle, entity, program, interval, id) -> slot */
static int add(lua_State *L) {
    ut_world *world = check_world(L);
    ut_agent_def def = ut_default_agent_def(check_sources(L, 3), ut_lua_toentity(L, 2));
    def.interval = lua_tonumber(L, 4);
    def.id = to_whole(L, 5);
    ut_agent agent;
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_world_add(world, &def, &agent, &error), &error);
    lua_pushinteger(L, agent.slot);
    return 1;
}

/* (handle, entity) -> slot or nothing */
static int find(lua_State *L) {
    uint32_t slot = ut_slot_of(check_world(L), ut_lua_toentity(L, 2));
    lua_pushinteger(L, slot);
    return slot ? 1 : 0;
}

/* (handle, entity) -> whether the world refers to it */
static int holds(lua_State *L) {
    const ut_world *world = check_world(L);
    ut_entity entity = ut_lua_toentity(L, 2);
    lua_pushboolean(L, ut_slot_of(world, entity) || ut_records_about(&world->records, entity));
    return 1;
}

/* (handle, entity) */
static int remove_object(lua_State *L) {
    ut_error error;
    return conclude(L, ut_world_remove(check_world(L), ut_lua_toentity(L, 2), &error), &error);
}

/* (handle): its registry is about to let go of a value, whose address may then be another's. */
static int forget_addresses(lua_State *L) {
    ut_lua_numbering_empty(&ut_lua_checkworld(L)->numbering);
    return 0;
}

/* (handle) -> time */
static int clock_time(lua_State *L) {
    lua_pushnumber(L, check_world(L)->now);
    return 1;
}

/* (handle, slot) -> score, the end of its duration, step */
static int progress(lua_State *L) {
    const ut_world *world = check_world(L);
    uint32_t slot = ut_lua_toagent(L, world, 2).slot;
    if (!slot)
        return 0;
    lua_pushnumber(L, world->members[slot].score);
    lua_pushnumber(L, world->members[slot].ends);
    lua_pushnumber(L, world->members[slot].step);
    return 3;
}

/* (handle, slot, step) */
static int set_step(lua_State *L) {
    ut_world *world = check_world(L);
    uint32_t slot = ut_lua_toagent(L, world, 2).slot;
    if (slot)
        world->members[slot].step = (uint32_t)to_whole(L, 3);
    return 0;
}

/* (handle, slot, time): the running action needs no update before then. */
static int set_alarm(lua_State *L) {
    ut_world *world = check_world(L);
    uint32_t slot = ut_lua_toagent(L, world, 2).slot;
    if (slot && world->members[slot].doing)
        world->agendas[slot].alarm = lua_tonumber(L, 3);
    return 0;
}

/* (handle, slot, reason) */
static int finish(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    ut_reason reason = (ut_reason)lua_tointeger(L, 3);
    return conclude(L, ut_world_finish(world, ut_lua_toagent(L, world, 2), reason, &error), &error);
}

/* (handle, slot) */
static int wake(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    return conclude(L, ut_world_wake(world, ut_lua_toagent(L, world, 2), &error), &error);
}

/* (handle, slot, action, target) -> nothing, or why it cannot be done */
static int force(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    ut_status status = ut_world_force(world, ut_lua_toagent(L, world, 2), luaL_checkstring(L, 3),
                                      ut_lua_toentity(L, 4), &error);
    if (status != UT_BAD_ARGUMENT)
        return conclude(L, status, &error);
    lua_pushstring(L, error.message);
    return 1;
}

/* (handle, slot, entity, name) -> granted */
static int claim(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    bool granted;
    ut_status status = ut_world_claim(world, ut_lua_toagent(L, world, 2), ut_lua_toentity(L, 3),
                                      luaL_checkstring(L, 4), 1, &granted, &error);
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushboolean(L, granted);
    return 1;
}

/* (handle, program, program) */
static int swap(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    const ut_sources *from = check_sources(L, 2), *to = check_sources(L, 3);
    share_host(L, &ut_lua_toprogram(L, 2)->link, 3);
    return conclude(L, ut_world_swap(world, from, to, &error), &error);
}

/* (handle, entity, program) */
static int advertise(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    ut_status status =
        ut_world_advertise(world, ut_lua_toentity(L, 2), check_sources(L, 3), 0, &error);
    return conclude(L, status, &error);
}

/* (handle, entity, name or nil) */
static int withdraw(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    const char *name = luaL_optstring(L, 3, NULL);
    return conclude(L, ut_world_withdraw(world, ut_lua_toentity(L, 2), name, &error), &error);
}

static const luaL_Reg functions[] = {
    {"new", create},
    {"keep", keep},
    {"drop", drop},
    {"add", add},
    {"find", find},
    {"holds", holds},
    {"remove", remove_object},
    {"forget_addresses", forget_addresses},
    {"time", clock_time},
    {"progress", progress},
    {"set_step", set_step},
    {"set_alarm", set_alarm},
    {"finish", finish},
    {"wake", wake},
    {"force", force},
    {"claim", claim},
    {"swap", swap},
    {"advertise", advertise},
    {"withdraw", withdraw},
    {NULL, NULL},
};

static void add_functions(lua_State *L, const luaL_Reg *list) {
    for (; list->name; list++) {
        lua_pushvalue(L, -1);
        lua_pushcclosure(L, list->func, 1);
        lua_setfield(L, -3, list->name);
    }
}

void ut_lua_open_world(lua_State *L, bool direct) {
    lua_newtable(L);
    lua_createtable(L, 0, 4);
    lua_pushboolean(L, direct);
    lua_setfield(L, -2, "direct");
    *(int *)lua_newuserdata(L, sizeof(int)) = 0;
    lua_setfield(L, -2, "depth");
    lua_pushcfunction(L, finalise);
    lua_setfield(L, -2, "__gc");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    add_functions(L, functions);
    add_functions(L, ut_lua_tick_functions);
    add_functions(L, ut_lua_save_functions);
    lua_pop(L, 1);
    lua_setfield(L, -2, "world");
}
