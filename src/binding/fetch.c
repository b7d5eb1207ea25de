/* Serves the core's requests from the script, always under protection. */
#include "binding/prefetch.h"
#include "binding/program.h"

/* The raw number for the value of that type on top of the stack, or NaN. */
static double convert(const ut_lua_frame *frame, const ut_lua_input *input, int type) {
    lua_State *L = frame->L;
    if (input->reading == UT_READ_GATE)
        return lua_toboolean(L, -1);
    double raw = ut_failed_value(0);
    if (input->has_values) {
        lua_rawgeti(L, frame->runtime, UT_RUNTIME_VALUES);
        lua_rawgeti(L, -1, input->slot);
        lua_pushvalue(L, -3);
        bool known = ut_lua_rawget(L, -2) == LUA_TNUMBER;
        raw = known ? lua_tonumber(L, -1) : input->has_default ? input->fallback : raw;
        lua_pop(L, 3);
    } else if (type == LUA_TNUMBER) {
        raw = lua_tonumber(L, -1);
    } else if (type == LUA_TBOOLEAN) {
        raw = lua_toboolean(L, -1);
    } else if (type == LUA_TNIL && input->has_default) {
        raw = input->fallback;
    }
    return raw;
}

/* Pops what an input gave, and returns its raw number or a failure. */
static inline double accept(ut_lua_frame *frame, const ut_lua_input *input, int type) {
    double raw = type == LUA_TNUMBER && input->is_plain ? lua_tonumber(frame->L, -1)
                                                        : convert(frame, input, type);
    if (ut_is_nan(raw))
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_GAVE));
    lua_pop(frame->L, 1);
    return raw;
}

static double call_reader(ut_lua_frame *frame, const ut_lua_input *input, const ut_request *request,
                          uint32_t i) {
    lua_State *L = frame->L;
    lua_rawgeti(L, frame->runtime, ut_lua_reader_slot(input));
    if (input->reading == UT_READ_DISCONTENT) {
        lua_pushnumber(L, request->values[i]);
    } else if (request->agents && ut_lua_push_entity(frame, request->agents[i]) == LUA_TNIL) {
        lua_remove(L, -2);
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_NO_AGENT));
    }
    if (request->targets)
        ut_lua_push_entity(frame, request->targets[i]);
    lua_pushvalue(L, frame->context);
    if (!ut_lua_try(frame, 1 + (request->agents != NULL) + (request->targets != NULL), 1))
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_RAISED));
    return accept(frame, input, lua_type(L, -1));
}

/* A key that a table has of its own needs no call. Returns false if this entity is otherwise. */
static bool read_key(ut_lua_frame *frame, const ut_lua_input *input, int key, ut_entity entity,
                     double *raw) {
    lua_State *L = frame->L;
    int type = LUA_TNIL;
    if (ut_lua_push_entity(frame, entity) == LUA_TTABLE) {
        lua_pushvalue(L, key);
        type = ut_lua_rawget(L, -2);
    }
    if (type == LUA_TNUMBER && !input->has_values && !ut_is_nan(*raw = lua_tonumber(L, -1))) {
        lua_settop(L, key);
        return true;
    }
    if (type != LUA_TNIL)
        *raw = accept(frame, input, type);
    lua_settop(L, key);
    return type != LUA_TNIL;
}

static void push_slot(const ut_lua_frame *frame, int table, int slot) {
    lua_rawgeti(frame->L, frame->runtime, table);
    lua_rawgeti(frame->L, -1, slot);
}

static void fetch_fields(ut_lua_frame *frame, const ut_lua_input *input,
                         const ut_request *request) {
    const ut_entity *entities = request->agents ? request->agents : request->targets;
    lua_rawgeti(frame->L, frame->runtime, ut_lua_reader_slot(input) + 1);
    int key = lua_gettop(frame->L);
    for (uint32_t i = 0; i < request->count; i++)
        if (!input->has_key || !entities ||
            !read_key(frame, input, key, entities[i], &request->values[i]))
            request->values[i] = call_reader(frame, input, request, i);
    lua_pop(frame->L, 1);
}

/* False if one is missing from its list. */
static inline bool push_run(lua_State *L, int objects, const ut_entity *entities, bool warms) {
    bool whole = true;
    for (uint32_t i = 0; i < UT_RUN; i++) {
        int type = ut_lua_push_object(L, objects, entities[i]);
        whole &= type != LUA_TNIL;
        if (warms && type == LUA_TTABLE)
            ut_lua_prefetch(lua_topointer(L, -1));
    }
    return whole;
}

static void read_kept(ut_lua_frame *frame, const ut_lua_input *input, uint32_t count,
                      double *values) {
    for (uint32_t i = 0; i < count; i++) {
        int type = ut_lua_rawgeti(frame->L, frame->results, i + 1);
        if (type != LUA_TNUMBER || !input->is_plain ||
            ut_is_nan(values[i] = lua_tonumber(frame->L, -1)))
            values[i] = accept(frame, input, type);
    }
}

static void read_returned(ut_lua_frame *frame, const ut_lua_input *input, int first,
                          double *values) {
    lua_State *L = frame->L;
    const bool is_plain = input->is_plain;
    for (int i = 0; i < UT_RUN; i++) {
        int type = lua_type(L, first + i);
        if (type == LUA_TNUMBER && is_plain && !ut_is_nan(values[i] = lua_tonumber(L, first + i)))
            continue;
        lua_pushvalue(L, first + i);
        values[i] = accept(frame, input, type);
    }
}

/* Pops what a run raised, and returns how many rows that settles. In a strict frame the earlier
 * results are lost, but the call ends with this error, so they do not matter. */
static uint32_t note_raiser(ut_lua_frame *frame, const ut_lua_input *input, double *values) {
    lua_State *L = frame->L;
    lua_rawgeti(L, frame->results, UT_RUN + 1);
    uint32_t done = (uint32_t)lua_tointeger(L, -1) % UT_RUN;
    lua_pushinteger(L, 0);
    lua_rawseti(L, frame->results, UT_RUN + 1);
    lua_pop(L, 1);
    values[done] = ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_RAISED));
    if (frame->strict)
        memset(values, 0, done * sizeof *values);
    else
        read_kept(frame, input, done, values);
    return done + 1;
}

/* Entering the VM costs more than a small callback, so Lua makes UT_RUN calls in a row
 * (lua/utility/decide/runs.lua). Returns how many rows it served: up to and including one that
 * raised, and none if an agent is missing. */
static uint32_t call_run(ut_lua_frame *frame, const ut_lua_input *input, const ut_request *request,
                         uint32_t first) {
    lua_State *L = frame->L;
    const int top = lua_gettop(L);
    const ut_entity *agents = request->agents ? request->agents + first : NULL;
    bool warms = agents && agents[UT_RUN - 1] > frame->warmest;
    frame->warmest = warms ? agents[UT_RUN - 1] : frame->warmest;
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_RUNS + 2 * frame->strict + (input->of == UT_OF_PAIR));
    lua_rawgeti(L, frame->runtime, ut_lua_reader_slot(input));
    lua_pushvalue(L, frame->context);
    lua_pushvalue(L, frame->results);
    if (agents && !(warms ? push_run(L, frame->objects, agents, true)
                          : push_run(L, frame->objects, agents, false))) {
        lua_settop(L, top);
        return 0;
    }
    if (request->targets)
        push_run(L, frame->objects, request->targets + first, false);
    double *values = request->values + first;
    uint32_t served = UT_RUN;
    if (!ut_lua_try(frame, lua_gettop(L) - top - 1, frame->strict ? UT_RUN : 0))
        served = note_raiser(frame, input, values);
    else if (frame->strict)
        read_returned(frame, input, top + 1, values);
    else
        read_kept(frame, input, UT_RUN, values);
    lua_settop(L, top);
    return served;
}

static bool has_results(const ut_lua_frame *frame) {
    lua_State *L = frame->L;
    if (lua_istable(L, frame->results))
        return true;
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_RESULTS);
    if (lua_pcall(L, 0, 1, 0) == 0)
        lua_replace(L, frame->results);
    else
        lua_pop(L, 1);
    return lua_istable(L, frame->results);
}

static void fetch_callbacks(ut_lua_frame *frame, const ut_lua_input *input,
                            const ut_request *request) {
    double *values = request->values;
    bool runs =
        request->count >= UT_RUN && input->reading != UT_READ_DISCONTENT && has_results(frame);
    for (uint32_t i = 0, served; i < request->count; i += served) {
        served = runs && request->count - i >= UT_RUN ? call_run(frame, input, request, i) : 0;
        if (served == 0)
            values[i + served++] = call_reader(frame, input, request, i);
        if (frame->strict && ut_is_nan(values[i + served - 1]))
            for (; i + served < request->count; served++)
                values[i + served] = values[i + served - 1];
    }
}

void ut_lua_fetch(void *user, const ut_request *request) {
    const ut_lua_input *input = user;
    ut_lua_frame *frame = request->context;
    if (frame->program != input->program)
        ut_lua_enter(frame, input->program);
    if (input->reading == UT_READ_FIELD)
        fetch_fields(frame, input, request);
    else if (request->count == 1)
        request->values[0] = call_reader(frame, input, request, 0);
    else
        fetch_callbacks(frame, input, request);
}

void ut_lua_identify(void *user, const ut_request *request) {
    ut_lua_frame *frame = request->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, user);
    for (uint32_t i = 0; i < request->count; i++) {
        lua_rawgeti(L, frame->runtime, UT_RUNTIME_IDENTIFY);
        lua_pushvalue(L, frame->registry);
        lua_pushinteger(L, (lua_Integer)request->targets[i]);
        int status = lua_pcall(L, 2, 1, 0);
        request->values[i] = status == 0 ? lua_tonumber(L, -1) : -1;
        if (status == LUA_ERRMEM) /* Or the draw would silently be another. */
            frame->scratch->pass_arena.failed = true;
        lua_pop(L, 1);
    }
}

void ut_lua_read_entities(lua_State *L, int table, ut_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, table, (int)i + 1);
        entities[i] = (ut_entity)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

/* A lister gives a table of entities and their count. */
uint32_t ut_lua_list(void *user, ut_listing *listing) {
    const ut_lua_input *list = user;
    ut_lua_frame *frame = listing->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, list->program);
    int top = lua_gettop(L);
    push_slot(frame, UT_RUNTIME_LISTERS, list->slot);
    lua_pushvalue(L, frame->registry);
    ut_lua_push_entity(frame, listing->agent);
    lua_pushvalue(L, frame->context);
    uint32_t code =
        ut_lua_try(frame, 3, 2) ? 0 : ut_lua_note_failure(frame, UT_IN_LIST, list->slot, UT_RAISED);
    uint32_t count = code ? 0 : (uint32_t)lua_tonumber(L, -1);
    ut_entity *entities = ut_take(&frame->scratch->pass_arena, count, sizeof *entities);
    if (entities)
        ut_lua_read_entities(L, top + 2, entities, count);
    listing->entities = entities;
    listing->count = entities ? count : 0;
    lua_settop(L, top);
    return code;
}

void ut_lua_push_candidate(lua_State *L, int objects, const char *name, ut_choice choice) {
    lua_createtable(L, 0, 3);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "action");
    ut_lua_push_object(L, objects, choice.target);
    lua_setfield(L, -2, "target");
    lua_pushnumber(L, choice.score);
    lua_setfield(L, -2, "score");
}

/* Takes the selection, the objects, the script's function and the context. */
static int select_protected(lua_State *L) {
    ut_selection *selection = lua_touserdata(L, 1);
    lua_pushvalue(L, 3);
    lua_createtable(L, (int)selection->count, 0);
    for (uint32_t i = 0; i < selection->count; i++) {
        ut_lua_push_candidate(L, 2, selection->names[i], selection->candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    ut_lua_push_object(L, 2, selection->agent);
    lua_pushvalue(L, 4);
    lua_call(L, 3, 1);
    selection->chosen = (uint32_t)lua_tointeger(L, -1) - 1;
    return 0;
}

uint32_t ut_lua_select(void *user, ut_selection *selection) {
    ut_lua_frame *frame = selection->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, user);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_SELECT);
    lua_pushlightuserdata(L, selection);
    lua_pushvalue(L, frame->objects);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_CHOOSE);
    lua_pushvalue(L, frame->context);
    return ut_lua_try(frame, 4, 0) ? 0 : ut_lua_note_failure(frame, UT_IN_SELECTOR, 0, UT_RAISED);
}

/* LuaJIT allocates to push a C function, so the runtime keeps this one. */
void ut_lua_open_fetch(lua_State *L) {
    ut_lua_set_function(L, "select", select_protected);
}
