/* The calls of `core.world` about agents that run no callback, and so pass straight to the core. */
#include "base/strict.h"

#include "binding/world/world.h"

static ut_world *check_world(lua_State *L) {
    return ut_lua_checkworld(L)->world;
}

/* (handle, entity, program, interval, id) -> slot */
static int world_add(lua_State *L) {
    ut_world *world = check_world(L);
    ut_agent_def def =
        ut_default_agent_def(ut_lua_checkprogram(L, 3)->sources, ut_lua_toentity(L, 2));
    def.interval = lua_tonumber(L, 4);
    def.id = (uint64_t)ut_lua_towhole(L, 5);
    ut_agent agent;
    ut_error error;
    ut_lua_raise_unless_ok(L, ut_world_add(world, &def, &agent, &error), &error);
    lua_pushinteger(L, agent.slot);
    return 1;
}

/* (handle, entity) -> slot or nothing */
static int world_find(lua_State *L) {
    uint32_t slot = ut_world_find(check_world(L), ut_lua_toentity(L, 2)).slot;
    lua_pushinteger(L, slot);
    return slot ? 1 : 0;
}

/* (handle, slot) -> score, the end of its duration, steps done */
static int world_progress(lua_State *L) {
    const ut_world *world = check_world(L);
    const ut_running *running = ut_world_running(world, ut_lua_checkagent(L, world).slot);
    lua_pushnumber(L, running->score);
    lua_pushnumber(L, running->ends);
    lua_pushnumber(L, running->progress);
    return 3;
}

/* (handle, slot, steps) */
static int world_set_steps_done(lua_State *L) {
    ut_world *world = check_world(L);
    ut_world_set_progress(world, ut_lua_checkagent(L, world), (uint32_t)ut_lua_towhole(L, 3), NULL);
    return 0;
}

/* (handle, slot, depth from 1) -> the group that the agent is in there, or nothing */
static int world_group_at(lua_State *L) {
    const ut_world *world = check_world(L);
    const uint32_t group = ut_world_group_at(world, ut_lua_checkagent(L, world).slot,
                                             (uint32_t)lua_tointeger(L, 3) - 1);
    if (group == UT_NONE)
        return 0;
    lua_pushinteger(L, (lua_Integer)group + 1);
    return 1;
}

/* (handle, slot, time): the running action needs no update before then. */
static int world_sleep_until(lua_State *L) {
    ut_world *world = check_world(L);
    ut_world_sleep_until(world, ut_lua_checkagent(L, world).slot, lua_tonumber(L, 3));
    return 0;
}

/* (handle, slot, time) */
static int world_extend(lua_State *L) {
    ut_world *world = check_world(L);
    ut_world_extend(world, ut_lua_checkagent(L, world), lua_tonumber(L, 3), NULL);
    return 0;
}

/* (handle, slot) */
static int world_wake(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    return ut_lua_raise_unless_ok(L, ut_world_wake(world, ut_lua_checkagent(L, world), &error),
                                  &error);
}

/* (handle, slot, action, target) -> nothing, or why it cannot be done */
static int world_force(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    ut_status status = ut_world_force(world, ut_lua_checkagent(L, world), luaL_checkstring(L, 3),
                                      ut_lua_toentity(L, 4), &error);
    if (status != UT_BAD_ARGUMENT)
        return ut_lua_raise_unless_ok(L, status, &error);
    lua_pushstring(L, error.message);
    return 1;
}

/* (handle, slot, entity, name) -> granted */
static int world_claim(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    bool granted;
    ut_status status = ut_world_claim(world, ut_lua_checkagent(L, world), ut_lua_toentity(L, 3),
                                      luaL_checkstring(L, 4), 1, &granted, &error);
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushboolean(L, granted);
    return 1;
}

/* (handle, slot, entity, name) -> released */
static int world_release(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    bool released;
    ut_status status = ut_world_release(world, ut_lua_checkagent(L, world), ut_lua_toentity(L, 3),
                                        luaL_checkstring(L, 4), &released, &error);
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushboolean(L, released);
    return 1;
}

/* (handle, entity or nil, name or nil) -> their slots */
static int world_holders(lua_State *L) {
    ut_world *world = check_world(L);
    const ut_entity object = ut_lua_toentity(L, 2);
    const char *name = luaL_optstring(L, 3, NULL);
    const uint32_t room = ut_world_holders(world, object, name, NULL, 0);
    ut_entity *holders = lua_newuserdata(L, room * sizeof *holders);
    lua_createtable(L, (int)room, 0);
    /* Either of those may have run a finaliser. */
    const uint32_t count = ut_world_holders(check_world(L), object, name, holders, room);
    for (uint32_t i = 0; i < count && i < room; i++) {
        lua_pushinteger(L, ut_world_find(world, holders[i]).slot);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

/* (handle, slot, name, time to set or nil) -> the time left; or nil, why there is no such timer */
static int world_cooldown(lua_State *L) {
    ut_world *world = check_world(L);
    const ut_agent agent = ut_lua_checkagent(L, world);
    const char *name = luaL_checkstring(L, 3);
    ut_error error;
    double left = lua_tonumber(L, 4);
    ut_status status = lua_isnoneornil(L, 4)
                           ? ut_world_cooldown(world, agent, name, &left, &error)
                           : ut_world_set_cooldown(world, agent, name, left, &error);
    if (status == UT_BAD_ARGUMENT) {
        lua_pushnil(L);
        lua_pushstring(L, error.message);
        return 2;
    }
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushnumber(L, left);
    return 1;
}

/* (handle, slot, interval) */
static int world_set_interval(lua_State *L) {
    ut_world *world = check_world(L);
    ut_error error;
    return ut_lua_raise_unless_ok(
        L, ut_world_set_interval(world, ut_lua_checkagent(L, world), lua_tonumber(L, 3), &error),
        &error);
}

/* (handle, slot, paused) -> the agent's own time before */
static int world_set_paused(lua_State *L) {
    ut_world *world = check_world(L);
    const ut_agent agent = ut_lua_checkagent(L, world);
    const bool paused = lua_toboolean(L, 3);
    ut_error error;
    lua_pushnumber(L, ut_world_agent_time(world, agent.slot));
    ut_lua_raise_unless_ok(L, ut_world_set_paused(world, agent, paused, &error), &error);
    return 1;
}

/* (handle, slot) -> boolean */
static int world_is_paused(lua_State *L) {
    const ut_world *world = check_world(L);
    lua_pushboolean(L, ut_world_is_paused(world, ut_lua_checkagent(L, world)));
    return 1;
}

/* (handle, program) -> the slots of its agents */
static int world_slots_of(lua_State *L) {
    const ut_world *world = check_world(L);
    const ut_sources *sources = ut_lua_checkprogram(L, 2)->sources;
    int count = 0;
    lua_newtable(L);
    for (uint32_t slot = 0; (slot = ut_world_next_of_brain(world, sources, slot)) != 0;) {
        lua_pushinteger(L, slot);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

const luaL_Reg ut_lua_agent_functions[] = {
    {"add", world_add},
    {"find", world_find},
    {"progress", world_progress},
    {"set_steps_done", world_set_steps_done},
    {"group_at", world_group_at},
    {"sleep_until", world_sleep_until},
    {"extend", world_extend},
    {"wake", world_wake},
    {"force", world_force},
    {"claim", world_claim},
    {"release", world_release},
    {"holders", world_holders},
    {"cooldown", world_cooldown},
    {"set_interval", world_set_interval},
    {"set_paused", world_set_paused},
    {"is_paused", world_is_paused},
    {"slots_of", world_slots_of},
    {NULL, NULL},
};
