/* The calls of `core.world` that decide, and those that tell Lua which hooks to run. */
#include "base/strict.h"

#include "binding/decide/report.h"
#include "binding/world/record.h"

/* The arguments of `tick` and `explain` after their first two; then the world's programs. */
enum { TICK_CONTEXT = 3, TICK_REGISTRY, TICK_RANGES, TICK_RECORDERS, TICK_PROGRAMS };

/* `tick` takes this out before the programs take its place. */
enum { TICK_BUDGET = TICK_PROGRAMS };

void ut_lua_open_world_call(ut_lua_call *call, lua_State *L, ut_lua_world *handle) {
    if (*handle->depth >= UT_LUA_MOST_NESTED)
        luaL_error(L, "callbacks may nest only %d worlds' decisions; is one recursing?",
                   UT_LUA_MOST_NESTED);
    lua_settop(L, TICK_RECORDERS);
    ut_lua_push_world_table(L, UT_WORLD_REFS);
    /* LuaJIT allocates when it first meets a region of memory, which must not be in a callback. */
    lua_pushlightuserdata(L, call);
    *call = (ut_lua_call){.L = L,
                          .scratch = handle->scratch,
                          .numbering = handle->has_ids ? NULL : &handle->numbering,
                          .unseen = &handle->unseen,
                          .direct = handle->direct,
                          .context = TICK_CONTEXT,
                          .registry = TICK_REGISTRY,
                          .programs = TICK_PROGRAMS};
    ut_lua_open_call(call, TICK_PROGRAMS + 1);
    lua_settop(L, call->handler);
    ut_lua_stop_holding(call);
}

/* A list of slot, error, slot, error... */
static void push_faults(const ut_lua_call *call, const ut_tick_result *result) {
    lua_State *L = call->L;
    lua_newtable(L);
    for (uint32_t i = 0; i < result->fault_count; i++) {
        lua_pushinteger(L, result->faults[i].slot);
        lua_rawseti(L, -2, (int)(2 * i + 1));
        ut_lua_push_fault(call, &result->faults[i].fault);
        lua_rawseti(L, -2, (int)(2 * i + 2));
    }
}

static bool has_lines(const ut_lua_call *call, const ut_tick_result *result) {
    return (result->captures || result->has_forced) && lua_istable(call->L, TICK_RECORDERS);
}

static bool has_result(const ut_lua_call *call, const ut_tick_result *result) {
    return has_lines(call, result) || result->fault_count > 0 || result->out_of_memory ||
           call->interrupted;
}

/* Writes the traces, and pushes what lua/utility/world/errors.lua describes. */
static void push_result(ut_lua_call *call, const ut_lua_world *handle) {
    lua_State *L = call->L;
    const ut_tick_result *result = handle->result;
    bool out_of_memory = result->out_of_memory;
    lua_newtable(L);
    if (has_lines(call, result)) {
        out_of_memory |= !ut_lua_write_traces(call, handle, TICK_RECORDERS);
        lua_setfield(L, -2, "recorder_error");
    }
    /* One that strikes as a point is made halts the core as a lack of memory does. */
    UT_LUA_SET(L, "out_of_memory", lua_pushboolean, out_of_memory && !call->interrupted);
    push_faults(call, result);
    lua_setfield(L, -2, "faults");
    if (call->interrupted) {
        lua_newtable(L);
        lua_pushvalue(L, call->interruption);
        lua_rawseti(L, -2, 1);
        lua_setfield(L, -2, "interruption");
    }
}

int ut_lua_push_world_result(ut_lua_call *call, const ut_lua_world *handle) {
    if (!has_result(call, handle->result))
        return 0;
    push_result(call, handle);
    return 1;
}

/* Puts the first and last slots of each range that is due in a list, and pushes their count. */
static void push_due_updates(lua_State *L, const ut_world *world, int list) {
    int count = 0;
    for (ut_slot_range range = {0}; ut_world_next_due(world, &range);) {
        lua_pushinteger(L, range.first);
        lua_rawseti(L, list, ++count);
        lua_pushinteger(L, range.last);
        lua_rawseti(L, list, ++count);
    }
    lua_pushinteger(L, count);
}

/* (handle, dt, context, registry, list, recorders, budget) -> time, count as from due_updates; or
 * time, nil and perhaps a result, if there are events or a result to take first. */
static int world_tick(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_world *world = handle->world;
    const ut_tick_result *result = handle->result;
    const uint32_t budget = lua_type(L, TICK_BUDGET) == LUA_TNUMBER
                                ? (uint32_t)ut_lua_towhole(L, TICK_BUDGET)
                                : UT_NONE;
    ut_lua_call call;
    ut_lua_open_world_call(&call, L, handle);
    ut_error error;
    if (budget != UT_NONE)
        ut_world_set_tick_budget(world, budget, NULL);
    ++*handle->depth;
    ut_status status = ut_tick_begin(world, lua_tonumber(L, 2), &call, NULL, &error);
    if (status == UT_OK && handle->attachment.host)
        handle->attachment.host->run_jobs(handle->attachment.host, world);
    if (status == UT_OK)
        ut_tick_end(world, NULL);
    --*handle->depth;
    UT_ASSERT(lua_gettop(L) == call.top);
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushnumber(L, ut_world_time(world));
    const bool has_more = has_result(&call, result);
    if (has_more || result->has_events)
        lua_pushnil(L);
    else
        push_due_updates(L, world, TICK_RANGES);
    if (has_more)
        push_result(&call, handle);
    return 2 + has_more;
}

/* (handle, slot, context, registry, nil, recorders) -> perhaps a result. It must not be paused. */
static int world_decide(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    const ut_agent agent = ut_lua_checkagent(L, handle->world);
    ut_lua_call call;
    ut_lua_open_world_call(&call, L, handle);
    ut_error error;
    ++*handle->depth;
    const ut_status status = ut_world_decide(handle->world, agent, &call, &error);
    --*handle->depth;
    if (status != UT_BAD_INPUT && status != UT_NO_MEMORY)
        ut_lua_raise_unless_ok(L, status, &error);
    return ut_lua_push_world_result(&call, handle);
}

/* (handle, slot, context, registry, whether only the plan is wanted) -> true, report or plan; or
 * false, error */
static int world_explain(lua_State *L) {
    const bool only_plan = lua_toboolean(L, TICK_RANGES);
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_world *world = handle->world;
    ut_agent agent = ut_lua_checkagent(L, world);
    ut_lua_call call;
    ut_lua_open_world_call(&call, L, handle);
    ut_report report;
    ut_plan plan;
    ut_error error;
    ++*handle->depth;
    ut_status status = only_plan ? ut_world_plan(world, agent, &call, &plan, &error)
                                 : ut_world_explain(world, agent, &call, &report, &error);
    --*handle->depth;
    ut_lua_check_interruption(&call);
    lua_pushboolean(L, status != UT_BAD_INPUT);
    if (status == UT_BAD_INPUT) {
        ut_lua_push_fault(&call, &handle->scratch->fault);
        return 2;
    }
    ut_lua_raise_unless_ok(L, status, &error);
    if (only_plan)
        ut_lua_push_plan(&call, &plan);
    else
        ut_lua_push_report(&call, &report);
    ut_lua_check_interruption(&call); /* By a point in it. */
    return 2;
}

/* (handle, list, nil, registry) -> whether it is a plain list of values that the world knows */
static int see_list(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_lua_call call;
    ut_lua_open_world_call(&call, L, handle);
    UT_ASSERT(!handle->scratch->busy);
    ut_arena *arena = &handle->scratch->scoring_arena;
    uint32_t count = 0;
    ut_arena_reset(arena);
    const ut_entity *entities = ut_lua_number_list(&call, 2, arena, &count);
    ut_lua_see(&handle->unseen, entities, count);
    lua_pushboolean(L, entities != NULL);
    return 1;
}

/* (handle, dt) -> boolean */
static int is_anyone_due(lua_State *L) {
    lua_pushboolean(L, ut_world_is_anyone_due(ut_lua_checkworld(L)->world, lua_tonumber(L, 2)));
    return 1;
}

/* (handle, slot or nil for all): their decisions in the coming tick are captured. */
static int world_trace(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    ut_world_trace(world, lua_isnoneornil(L, 2) ? 0 : ut_lua_checkagent(L, world).slot);
    return 0;
}

/* (handle) -> slot, reason of a stop; or slot, nil, program's key, action, target of a start; or
 * slot alone for entering a group; or slot, nil, program's key, nil, nil, group, its depth from 1
 * for leaving one; or nothing if there are no more. */
static int next_event(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    ut_event event;
    do {
        if (ut_world_events(world, &event, 1) == 0)
            return 0;
    } while (event.type == UT_FAULT);
    lua_pushinteger(L, event.agent.slot);
    if (event.type == UT_STOP) {
        lua_pushinteger(L, event.reason);
        return 2;
    }
    if (event.type == UT_ENTER)
        return 1;
    lua_pushnil(L);
    lua_pushlightuserdata(L, event.activity.sources->user);
    if (event.type == UT_LEAVE) {
        lua_settop(L, lua_gettop(L) + 2);
        lua_pushinteger(L, (lua_Integer)event.activity.action + 1);
        lua_pushinteger(
            L, (lua_Integer)event.activity.sources->brain->groups[event.activity.action].depth + 1);
        return 7;
    }
    lua_pushinteger(L, (lua_Integer)event.activity.action + 1);
    ut_lua_push_entity_number(L, event.activity.target);
    return 5;
}

/* (handle, list) -> count */
static int due_updates(lua_State *L) {
    const ut_world *world = ut_lua_checkworld(L)->world;
    luaL_checktype(L, 2, LUA_TTABLE);
    push_due_updates(L, world, 2);
    return 1;
}

const luaL_Reg ut_lua_tick_functions[] = {
    {"tick", world_tick},       {"explain", world_explain},
    {"trace", world_trace},     {"layout", ut_lua_new_layout},
    {"next_event", next_event}, {"due_updates", due_updates},
    {"see_list", see_list},     {"is_anyone_due", is_anyone_due},
    {"decide", world_decide},   {NULL, NULL},
};
