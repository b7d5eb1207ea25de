/*
 * Reads a block's agent fields through the loops that lua/utility/decide/gather.lua generates.
 * The VM reads a field in half the time that the C API takes, so a loop passes several agents'
 * fields as the arguments of `put`; under LuaJIT it stores them through an FFI pointer instead.
 * Whatever is not plainly a number is left for ut_lua_fetch, which can say what is wrong.
 */
#include "base/strict.h"

#include "binding/prefetch.h"
#include "binding/program.h"

typedef struct gathering {
    const ut_preload *preload;
    const ut_lua_program *program;
    const uint32_t *fields;
    uint32_t field_count;
    uint32_t done; /* Rows. */
    double *columns[UT_GATHER_WIDTH];
} gathering;

static double convert(lua_State *L, int index, gathering *g, uint32_t field) {
    const ut_lua_input *input = &g->program->inputs[g->fields[field]];
    if (lua_type(L, index) == LUA_TBOOLEAN)
        return lua_toboolean(L, index);
    if (lua_type(L, index) == LUA_TNIL && input->has_default)
        return input->fallback;
    return ut_failed_value(0);
}

/* put(gathering, objects, values...) stores whole rows, and returns the next agents. */
static int put(lua_State *L) {
    gathering *g = lua_touserdata(L, 1);
    const int top = lua_gettop(L);
    const uint32_t fields = g->field_count, count = g->preload->count;
    uint32_t row = g->done;
    for (int index = 3; index <= top; row++)
        for (uint32_t f = 0; f < fields; f++, index++)
            g->columns[f][row] = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index)
                                                                   : convert(L, index, g, f);
    g->done = row;
    uint32_t next = count - row >= UT_GATHER_AGENTS ? UT_GATHER_AGENTS : count > row;
    for (uint32_t i = 0; i < next; i++)
        if (ut_lua_push_object(L, 2, g->preload->agents[row + i]) == LUA_TTABLE)
            ut_lua_prefetch(lua_topointer(L, -1));
    return (int)next;
}

static void run_loop(const ut_lua_frame *frame, gathering *g, uint32_t first_field) {
    lua_State *L = frame->L;
    const ut_preload *preload = g->preload;
    lua_rawgeti(L, -1, (int)(first_field / UT_GATHER_WIDTH) + 1);
    lua_pushvalue(L, frame->objects);
    lua_pushinteger(L, preload->count);
    if (g->program->uses_ffi) {
        const void *pointers[] = {preload->agents, g->columns};
        lua_pushlightuserdata(L, (void *)pointers);
        if (lua_pcall(L, 3, 0, 0) == 0)
            g->done = preload->count;
        else
            lua_pop(L, 1);
    } else {
        lua_pushlightuserdata(L, g);
        if (lua_pcall(L, 3, 0, 0) != 0)
            lua_pop(L, 1);
    }
}

/* For a few agents, reading their own keys costs less than entering a loop. */
static void read_keys(const ut_lua_frame *frame, const ut_lua_program *program,
                      const ut_preload *preload) {
    lua_State *L = frame->L;
    const int agent = lua_gettop(L) + 1;
    for (uint32_t row = 0; row < preload->count; row++, lua_settop(L, agent - 1)) {
        if (ut_lua_push_entity(frame, preload->agents[row]) != LUA_TTABLE)
            continue;
        for (uint32_t f = 0; f < program->field_count; f++) {
            uint32_t column = program->brain->inputs[program->fields[f]].column;
            double *raw = &preload->raw[(size_t)column * preload->stride + row];
            *raw = ut_lua_own_field(L, frame->runtime, &program->inputs[program->fields[f]], agent,
                                    ut_failed_value(0));
            if (!ut_is_nan(*raw))
                ut_mask_add(&preload->have[column], row);
        }
    }
}

void ut_lua_gather(void *user, const ut_preload *preload) {
    const ut_lua_program *program = user;
    const ut_brain *brain = program->brain;
    ut_lua_frame *frame = preload->context;
    ut_lua_enter(frame, program);
    if (preload->count < UT_GATHER_AGENTS / 2 && program->keyed_count == program->field_count &&
        program->field_count <= UT_GATHER_WIDTH && !program->sources->native) {
        read_keys(frame, program, preload);
        return;
    }
    lua_rawgeti(frame->L, frame->runtime, UT_RUNTIME_GATHERS);
    for (uint32_t first = 0; first < program->field_count; first += UT_GATHER_WIDTH) {
        uint32_t left = program->field_count - first;
        gathering g = {.preload = preload,
                       .program = program,
                       .fields = program->fields + first,
                       .field_count = left < UT_GATHER_WIDTH ? left : UT_GATHER_WIDTH};
        for (uint32_t f = 0; f < g.field_count; f++)
            g.columns[f] =
                preload->raw + (size_t)brain->inputs[g.fields[f]].column * preload->stride;
        run_loop(frame, &g, first);
        for (uint32_t f = 0; f < g.field_count; f++) {
            ut_mask *have = &preload->have[brain->inputs[g.fields[f]].column];
            *have = ut_mask_first(g.done);
            brain->kernels->numbers(g.columns[f], g.done, have);
        }
    }
    lua_pop(frame->L, 1);
}

void ut_lua_open_gather(lua_State *L) {
    ut_lua_set_function(L, "put", put);
    lua_pushinteger(L, UT_RUN);
    lua_setfield(L, -2, "run_length");
    lua_pushinteger(L, UT_GATHER_WIDTH);
    lua_setfield(L, -2, "gather_width");
    lua_pushinteger(L, UT_GATHER_AGENTS);
    lua_setfield(L, -2, "gather_agents");
}
