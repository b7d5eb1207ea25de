/* The calls of `core.world` that decide, and those that tell Lua which hooks to run. */
#include "base/strict.h"

#include "binding/world/world.h"

/* The arguments of `tick` and `explain`, after the handle and one of their own; then its programs.
 */
enum { CONTEXT = 3, REGISTRY, ALARMS, PROGRAMS };

/* LuaJIT does not guard the C stack, and a callback may tick another world. */
enum { DEEPEST = 16 };

static void open_frame(ut_lua_frame *frame, lua_State *L, ut_lua_world *handle) {
    if (*handle->depth >= DEEPEST)
        luaL_error(L, "callbacks may nest only %d worlds' decisions; is one recursing?", DEEPEST);
    lua_settop(L, ALARMS);
    ut_lua_getuservalue(L, 1);
    /* LuaJIT allocates when it first meets a region of memory, which must not be in a callback. */
    lua_pushlightuserdata(L, frame);
    *frame = (ut_lua_frame){.L = L,
                            .scratch = handle->world->hands[0].scratch,
                            .numbering = handle->has_ids ? NULL : &handle->numbering,
                            .direct = handle->direct,
                            .context = CONTEXT,
                            .registry = REGISTRY,
                            .programs = PROGRAMS};
    ut_lua_frame_open(frame, PROGRAMS + 1);
    lua_settop(L, frame->handler);
    ut_lua_stop_holding(frame);
}

/* A list of slot, error, slot, error...; or nil. */
static void push_faults(const ut_lua_frame *frame, const ut_world *world) {
    lua_State *L = frame->L;
    if (world->fault_count == 0) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < world->fault_count; i++) {
        lua_pushinteger(L, world->faults[i].slot);
        lua_rawseti(L, -2, (int)(2 * i + 1));
        ut_lua_push_fault(frame, &world->faults[i].fault);
        lua_rawseti(L, -2, (int)(2 * i + 2));
    }
}

/* Sets a field to the readings of the brain's own inputs, or of the advert's: names may clash. */
static void set_readings(lua_State *L, const char *field, const ut_candidate *candidate,
                         const ut_brain *brain, bool own) {
    lua_newtable(L);
    for (uint32_t i = 0; i < candidate->reading_count; i++) {
        const ut_reading *reading = &candidate->readings[i];
        bool is_own = reading->input < brain->declared_inputs &&
                      reading->name == brain->inputs[reading->input].name;
        if (is_own == own) {
            lua_pushnumber(L, reading->raw);
            lua_setfield(L, -2, reading->name);
        }
    }
    lua_setfield(L, -2, field);
}

/* Gives each advert among the candidates of the report on the stack its `advert_readings`. */
static void mark_adverts(lua_State *L, const ut_report *report, const ut_brain *brain) {
    lua_getfield(L, -1, "candidates");
    for (uint32_t i = 0; i < report->count; i++) {
        if (report->candidates[i].choice.action < brain->action_count)
            continue;
        lua_rawgeti(L, -1, (int)i + 1);
        set_readings(L, "readings", &report->candidates[i], brain, true);
        set_readings(L, "advert_readings", &report->candidates[i], brain, false);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void push_trace(const ut_lua_frame *frame, const ut_trace *trace, const ut_brain *brain) {
    lua_State *L = frame->L;
    lua_createtable(L, 0, 6);
    lua_pushinteger(L, trace->slot);
    lua_setfield(L, -2, "slot");
    ut_lua_push_report(frame, &trace->report, true);
    mark_adverts(L, &trace->report, brain);
    lua_setfield(L, -2, "report");
    lua_pushboolean(L, trace->current.sources && trace->current.sources->brain != brain);
    lua_setfield(L, -2, "advert");
    lua_pushstring(L, trace->current.name);
    lua_setfield(L, -2, "current");
    ut_lua_push_entity(frame, trace->current.target);
    lua_setfield(L, -2, "target");
    lua_pushboolean(L, trace->committed);
    lua_setfield(L, -2, "committed");
}

/* A list of traced decisions, or nil. */
static void push_traces(const ut_lua_frame *frame, const ut_world *world) {
    lua_State *L = frame->L;
    int count = 0;
    for (uint32_t i = 0; i < world->job_count; i++) {
        const ut_trace *trace = world->jobs[i].trace;
        if (!trace || !trace->slot)
            continue;
        if (count == 0)
            lua_newtable(L);
        push_trace(frame, trace, world->jobs[i].sources->brain);
        lua_rawseti(L, -2, ++count);
    }
    if (count == 0)
        lua_pushnil(L);
}

static void append(lua_State *L, int list, int *count, uint32_t slot) {
    lua_pushinteger(L, slot);
    lua_rawseti(L, list, ++*count);
}

/* Lists the agents whose actions need an update, in the order added, as the first and last slots of
 * runs: there is often just one run, however many agents. Pushes how many numbers that takes. */
static void push_alarms(lua_State *L, const ut_world *world, int list) {
    const uint32_t *order = world->order, *end = order + world->order_count;
    const ut_agenda *agendas = world->agendas;
    const double now = world->now;
    int count = 0;
    while (order < end) {
        const uint32_t first = *order++;
        uint32_t last = first;
        if (!ut_expired(now, agendas[first].alarm))
            continue;
        for (; order < end && *order == last + 1 && ut_expired(now, agendas[last + 1].alarm);
             order++)
            last++;
        append(L, list, &count, first);
        append(L, list, &count, last);
    }
    lua_pushinteger(L, count);
}

/* As lua/utility/world/tick.lua describes it. */
static void push_news(const ut_lua_frame *frame, const ut_world *world) {
    lua_State *L = frame->L;
    lua_newtable(L);
    push_faults(frame, world);
    lua_setfield(L, -2, "faults");
    push_traces(frame, world);
    lua_setfield(L, -2, "traces");
    lua_pushboolean(L, world->starved);
    lua_setfield(L, -2, "starved");
    if (frame->interrupted) {
        lua_newtable(L);
        lua_pushvalue(L, frame->interruption);
        lua_rawseti(L, -2, 1);
        lua_setfield(L, -2, "interruption");
    }
}

/* (handle, dt, context, registry, list) -> time, count as from list_alarms; or time, nil and
 * perhaps news, if there are events or news to take first. */
static int tick(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_world *world = handle->world;
    ut_lua_frame frame;
    open_frame(&frame, L, handle);
    const bool traced = world->tracing;
    ut_error error;
    uint32_t jobs;
    ++*handle->depth;
    ut_status status = ut_tick_begin(world, lua_tonumber(L, 2), &frame, &jobs, &error);
    if (status == UT_OK && handle->link.patron)
        handle->link.patron->run_jobs(handle->link.patron, world, jobs);
    if (status == UT_OK)
        ut_tick_end(world, NULL);
    --*handle->depth;
    ut_lua_raise_unless_ok(L, status, &error);
    lua_pushnumber(L, world->now);
    const bool has_news = traced || world->fault_count > 0 || world->starved || frame.interrupted;
    if (has_news || world->event_count > 0)
        lua_pushnil(L);
    else
        push_alarms(L, world, ALARMS);
    if (has_news)
        push_news(&frame, world);
    return 2 + has_news;
}

/* (handle, slot, context, registry) -> report; or nil, error */
static int explain(lua_State *L) {
    ut_lua_world *handle = ut_lua_checkworld(L);
    ut_world *world = handle->world;
    ut_lua_frame frame;
    open_frame(&frame, L, handle);
    ut_report report;
    ut_fault fault;
    ut_error error;
    ++*handle->depth;
    ut_status status =
        ut_world_report(world, ut_lua_toagent(L, world, 2), &frame, &report, &fault, &error);
    --*handle->depth;
    ut_lua_check_interruption(&frame);
    if (status == UT_BAD_INPUT) {
        lua_pushnil(L);
        ut_lua_push_fault(&frame, &fault);
        return 2;
    }
    ut_lua_raise_unless_ok(L, status, &error);
    ut_lua_push_report(&frame, &report, false);
    return 1;
}

/* (handle, slot or nil for all): their decisions in the coming tick get reports. */
static int trace(lua_State *L) {
    ut_world *world = ut_lua_checkworld(L)->world;
    uint32_t slot = ut_lua_toagent(L, world, 2).slot;
    if (slot)
        world->agendas[slot].flags |= UT_AGENT_TRACED;
    for (uint32_t i = 0; lua_isnoneornil(L, 2) && i < world->order_count; i++)
        world->agendas[world->order[i]].flags |= UT_AGENT_TRACED;
    world->tracing = true;
    return 0;
}

/* (handle) -> slot, reason of a stop; or slot, nil, program's key, action, target of a start; or
 * nothing if there are no more. */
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
    lua_pushnil(L);
    lua_pushlightuserdata(L, event.activity.sources->user);
    lua_pushinteger(L, (lua_Integer)event.activity.action + 1);
    ut_lua_push_entity_number(L, event.activity.target);
    return 5;
}

/* (handle, list) -> count */
static int list_alarms(lua_State *L) {
    const ut_world *world = ut_lua_checkworld(L)->world;
    luaL_checktype(L, 2, LUA_TTABLE);
    push_alarms(L, world, 2);
    return 1;
}

const luaL_Reg ut_lua_tick_functions[] = {
    {"tick", tick},
    {"explain", explain},
    {"trace", trace},
    {"next_event", next_event},
    {"list_alarms", list_alarms},
    {NULL, NULL},
};
