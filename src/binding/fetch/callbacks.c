/* Serves the core's requests for inputs by calling the script, always under protection. */
#include "base/strict.h"

#include "binding/fetch/fields.h"

/* With fewer rows, calling each from C costs less than entering a loop. */
enum { FEWEST_LOOPED = 3 };

/* For traces, which cannot ask a callback again. */
static void note_boolean(const ut_lua_source *input) {
    input->program->script.inputs[input->number - 1].gave_boolean = true;
}

/* The raw number of what an input gave, which is at a stack index; or a failure. */
static inline double accept_value(ut_lua_call *call, const ut_lua_source *input, int index) {
    lua_State *L = call->L;
    if (input->kind == UT_READ_GATE)
        return lua_toboolean(L, index);
    const int type = lua_type(L, index);
    double raw = type == LUA_TNUMBER && !input->has_values ? lua_tonumber(L, index) : ut_unread();
    if (UT_LIKELY(!ut_is_nan(raw)))
        return raw;
    if (type == LUA_TBOOLEAN)
        note_boolean(input);
    lua_pushvalue(L, index);
    if (type == UT_LUA_TCDATA && !ut_lua_unbox(call))
        return ut_failed_value(ut_lua_note_failure(call, input, UT_FAILURE_RAISED));
    raw = ut_lua_raw_number(call, input, lua_type(L, -1));
    if (ut_is_nan(raw))
        return ut_failed_value(ut_lua_note_failure(call, input, UT_FAILURE_BAD_VALUE));
    lua_pop(L, 1);
    return raw;
}

/* Pops what was raised for a row, and returns its failure. */
static double note_raised(ut_lua_call *call, const ut_lua_source *input, const ut_request *request,
                          uint32_t row) {
    const ut_entity *entities = request->agents ? request->agents : request->targets;
    return ut_failed_value(ut_lua_note_raised(call, input, entities ? entities[row] : UT_NONE));
}

/* False if it has gone from its list. */
static inline bool push_agent(const ut_lua_call *call, ut_entity agent) {
    ut_lua_push_entity(call, agent);
    return !call->borrows_agents || !lua_isnil(call->L, -1);
}

/* Calls for one row after another, and returns how many it served: up to and including a failure,
 * and at most UT_RUN, whose results it leaves on the stack. Callers pass a constant `of`, so only
 * its case is left. */
static inline uint32_t call_each_of(ut_lua_call *call, const ut_lua_source *input,
                                    const ut_request *request, ut_domain of) {
    lua_State *L = call->L;
    const int reader = input->first_ref + UT_SOURCE_READER;
    const int arguments = of == UT_OF_PAIR ? 3 : of == UT_OF_CONTEXT ? 1 : 2;
    const uint32_t count = request->count < UT_RUN ? request->count : UT_RUN;
    for (uint32_t row = 0; row < count; row++) {
        double *value = &request->values[row];
        lua_rawgeti(L, call->refs, reader);
        if (of == UT_OF_AGENT && input->kind == UT_READ_DISCONTENT) {
            lua_pushnumber(L, *value);
        } else if ((of == UT_OF_AGENT || of == UT_OF_PAIR) &&
                   !push_agent(call, request->agents[row])) {
            lua_remove(L, -2);
            *value = ut_failed_value(ut_lua_note_failure(call, input, UT_FAILURE_NO_AGENT));
            return row + 1;
        }
        if (ut_needs_target(of))
            ut_lua_push_entity(call, request->targets[row]);
        lua_pushvalue(L, call->context);
        *value = ut_lua_try(call, arguments, 1) ? accept_value(call, input, -1)
                                                : note_raised(call, input, request, row);
        if (ut_is_nan(*value))
            return row + 1;
    }
    return count;
}

static uint32_t call_each(ut_lua_call *call, const ut_lua_source *input,
                          const ut_request *request) {
    const uint32_t served = request->agents    ? request->targets
                                                     ? call_each_of(call, input, request, UT_OF_PAIR)
                                                     : call_each_of(call, input, request, UT_OF_AGENT)
                               : request->targets ? call_each_of(call, input, request, UT_OF_TARGET)
                                               : call_each_of(call, input, request, UT_OF_CONTEXT);
    lua_settop(call->L, call->top);
    return served;
}

static double accept_result(ut_lua_call *call, const ut_lua_source *input, uint32_t index) {
    lua_rawgeti(call->L, call->results, (int)index);
    const double raw = accept_value(call, input, -1);
    lua_pop(call->L, 1);
    return raw;
}

static inline void read_results(ut_lua_call *call, const ut_lua_source *input, uint32_t count,
                                double *values) {
    const bool direct = call->direct && !input->has_values;
    const ut_lua_array results =
        direct ? ut_table_array(lua_topointer(call->L, call->results)) : (ut_lua_array){0};
    const bool whole = ut_array_item(results, UT_RUN) != NULL;
    if (whole && input->kind == UT_READ_GATE) {
        for (size_t i = 0; i < count; i++)
            values[i] = ut_cell_is_true(ut_array_cell(results, i + 1));
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!whole || !ut_cell_number(ut_array_cell(results, i + 1), &values[i]))
            values[i] = accept_result(call, input, i + 1);
}

/* False if one is missing from its list. */
static inline bool push_run(const ut_lua_call *call, const ut_entity *entities) {
    lua_State *L = call->L;
    const int objects = call->objects;
    uint32_t unregistered = 0;
    for (size_t i = 0; i < UT_RUN; i++)
        unregistered |= entities[i] - UT_LUA_REGISTERED >= UT_FIRST_POINT - UT_LUA_REGISTERED;
    bool whole = true;
    for (size_t i = 0; unregistered && i < UT_RUN; i++)
        ut_lua_push_entity(call, entities[i]);
    for (size_t i = 0; !unregistered && i < UT_RUN; i++)
        whole &= ut_lua_rawgeti(L, objects, entities[i] - UT_LUA_REGISTERED) != LUA_TNIL;
    return whole;
}

static void prefetch_run(ut_lua_call *call, const ut_entity *agents) {
    if (agents[UT_RUN - 1] <= call->last_prefetched)
        return;
    call->last_prefetched = agents[UT_RUN - 1];
    const ut_lua_table *tables[UT_RUN];
    ut_lua_prefetch(call, agents, UT_RUN, tables);
}

/* After a run has raised: how many calls it had finished. */
static uint32_t take_progress(const ut_lua_call *call) {
    lua_State *L = call->L;
    lua_rawgeti(L, call->results, UT_RUN + 1);
    uint32_t done = (uint32_t)lua_tointeger(L, -1) % UT_RUN;
    lua_pushinteger(L, 0);
    lua_rawseti(L, call->results, UT_RUN + 1);
    lua_pop(L, 1);
    return done;
}

/* Entering the VM costs more than a small callback, so Lua makes UT_RUN calls in a row
 * (lua/utility/decide/callback_runs.lua). Returns how many rows it served: up to and including one
 * that raised, and none if an agent is missing. */
static uint32_t call_run(ut_lua_call *call, const ut_lua_source *input, const ut_request *request) {
    lua_State *L = call->L;
    const int top = call->top;
    lua_rawgeti(L, call->refs, UT_REF_RUNS + (input->of == UT_OF_PAIR));
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_READER);
    lua_pushvalue(L, call->context);
    lua_pushvalue(L, call->results);
    if (request->agents && !request->targets)
        prefetch_run(call, request->agents);
    if (request->agents && !push_run(call, request->agents)) {
        lua_settop(L, top);
        return 0;
    }
    if (request->targets)
        push_run(call, request->targets);
    uint32_t done = ut_lua_try(call, 3 + UT_RUN * (input->of == UT_OF_PAIR ? 2 : 1), 0)
                        ? UT_RUN
                        : take_progress(call);
    if (done < UT_RUN)
        request->values[done] = note_raised(call, input, request, done);
    read_results(call, input, done, request->values);
    return done < UT_RUN ? done + 1 : done;
}

/* As call_run, for the first few targets of a call that holds its values. That ends with any error,
 * so it does not matter which of them raised. */
static uint32_t call_short_run(ut_lua_call *call, const ut_lua_source *input,
                               const ut_request *request) {
    lua_State *L = call->L;
    UT_ASSERT(call->strict);
    const int count = request->count < UT_SHORT_RUN ? (int)request->count : UT_SHORT_RUN;
    lua_rawgeti(L, call->refs, UT_REF_SHORT_RUNS + (input->of == UT_OF_PAIR));
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_READER);
    lua_pushvalue(L, call->context);
    ut_lua_push_entity(call, request->agents ? request->agents[0] : UT_NONE);
    for (int i = 0; i < count; i++)
        ut_lua_push_entity(call, request->targets[i]);
    int served = 0;
    if (!ut_lua_try(call, 3 + count, count))
        request->values[served++] = note_raised(call, input, request, 0);
    else
        do
            request->values[served] = accept_value(call, input, call->top + 1 + served);
        while (!ut_is_nan(request->values[served++]) && served < count);
    lua_settop(L, call->top);
    return (uint32_t)served;
}

/* As lua/utility/decide/callback_loops.lua declares it. */
typedef struct loop_rows {
    const ut_entity *first, *second;
    double *values;
    int32_t count, done, unsettled, booleans;
} loop_rows;

/* As call_run, for all the rows, in a loop that LuaJIT compiles. */
static uint32_t call_loop(ut_lua_call *call, const ut_lua_source *input,
                          const ut_request *request) {
    lua_State *L = call->L;
    loop_rows rows = {.first = request->agents ? request->agents : request->targets,
                      .second = request->targets,
                      .values = request->values,
                      .count = (int32_t)request->count};
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_LOOP);
    lua_pushlightuserdata(L, &rows);
    lua_pushvalue(L, call->objects);
    lua_pushvalue(L, call->context);
    lua_pushvalue(L, call->results);
    bool raised = !ut_lua_try(call, 4, 0);
    uint32_t done = (uint32_t)rows.done;
    if (rows.booleans)
        note_boolean(input);
    if (raised && done == request->count)
        done--; /* A debug hook raised after the last call. */
    if (raised)
        request->values[done] = note_raised(call, input, request, done);
    for (uint32_t i = 0; rows.unsettled && i < done; i++)
        if (ut_is_nan(request->values[i]))
            request->values[i] = accept_result(call, input, i + 1);
    return done + raised;
}

static bool has_results(ut_lua_call *call) {
    lua_State *L = call->L;
    if (lua_istable(L, call->results))
        return true;
    lua_rawgeti(L, call->refs, UT_REF_RESULTS);
    if (ut_lua_try(call, 0, 1))
        lua_replace(L, call->results);
    else
        lua_pop(L, 1);
    return lua_istable(L, call->results);
}

/* Serves the first rows of a request, at least one, and returns how many. */
static uint32_t call_some(ut_lua_call *call, const ut_lua_source *input,
                          const ut_request *request) {
    if (call->held)
        return request->targets && request->count > 1 && input->kind != UT_READ_FIELD
                   ? call_short_run(call, input, request)
                   : call_each(call, input, request);
    const bool loops = input->program->script.uses_ffi;
    uint32_t served = 0;
    if (request->count >= (loops ? FEWEST_LOOPED : UT_RUN) && input->kind != UT_READ_DISCONTENT &&
        has_results(call))
        served = loops ? call_loop(call, input, request) : call_run(call, input, request);
    return served > 0 ? served : call_each(call, input, request);
}

/* A strict call ends with a callback's first failure, so the rows after that are not asked about.
 * A field is another matter: a list's positions are read before it is known which will count. */
static void call_all(ut_lua_call *call, const ut_lua_source *input, const ut_request *request) {
    double *values = request->values;
    const bool stops = call->strict && input->kind != UT_READ_FIELD;
    for (uint32_t done = call_some(call, input, request); done < request->count;) {
        if (stops && ut_is_nan(values[done - 1])) {
            values[done] = values[done - 1];
            done++;
        } else {
            ut_request rest = ut_request_part(request, done, request->count - done);
            done += call_some(call, input, &rest);
        }
    }
}

static void fetch_fields(ut_lua_call *call, ut_lua_source *input, const ut_request *request) {
    const ut_entity *entities = request->agents ? request->agents : request->targets;
    if (ut_lua_peek(input, call, entities, request->count, request->values))
        return;
    for (uint32_t first = 0, end; first < request->count; first = end + 1) {
        for (end = first; end < request->count && ut_is_nan(request->values[end]);)
            end++;
        ut_request unread = ut_request_part(request, first, end - first);
        call_all(call, input, &unread);
    }
}

void ut_lua_fetch(void *user, const ut_request *request) {
    ut_lua_source *input = user;
    ut_lua_call *call = request->context;
    UT_ASSERT(lua_gettop(call->L) == call->top);
    ut_lua_use_program(call, input->program);
    if (input->kind == UT_READ_FIELD)
        fetch_fields(call, input, request);
    else if (request->count == 1)
        call_each(call, input, request);
    else
        call_all(call, input, request);
    UT_ASSERT(lua_gettop(call->L) == call->top);
}
