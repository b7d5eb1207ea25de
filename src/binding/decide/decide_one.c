/*
 * brain:decide as a game usually calls it, for a brain that can walk (single/single.h). It makes no
 * protected call of its own, and holds the agent and its targets on the stack. Anything unusual
 * about the call, such as a mistake, goes to the general method.
 */
#include "binding/decide/method.h"

#include "binding/fetch/fields.h"
#include "single/single.h"

enum { SELF = 1, AGENT, OPTIONS, CONTEXT, TARGET, REGISTRY };

/* Reads the options that matter here; false for any other. */
static bool read_options(lua_State *L, const ut_lua_program *program, uint32_t *current) {
    lua_settop(L, REGISTRY);
    if (lua_type(L, OPTIONS) != LUA_TTABLE)
        return lua_isnil(L, OPTIONS);
    for (; lua_next(L, OPTIONS); lua_settop(L, REGISTRY)) {
        const void *key = lua_topointer(L, -2);
        if (key == program->current_key) {
            *current = ut_lua_action_at(L, program, -1);
            if (*current == UT_NONE && lua_toboolean(L, -1))
                return false;
        } else if (key == program->context_key || key == program->target_key) {
            lua_copy(L, -1, key == program->context_key ? CONTEXT : TARGET);
        } else {
            return false;
        }
    }
    return true;
}

/* Pushes the results of a choice, given the runtime's index, and returns their count. */
static inline int push_choice(const ut_lua_frame *frame, ut_choice choice) {
    lua_State *L = frame->L;
    if (choice.action == UT_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_NAMES);
    lua_rawgeti(L, -1, (int)choice.action + 1);
    ut_lua_push_entity(frame, choice.target);
    lua_pushnumber(L, choice.score);
    return 3;
}

static inline void open_frame(ut_lua_frame *frame, const ut_lua_program *program) {
    frame->program = program;
    frame->strict = true;
    frame->direct = program->direct;
    frame->context = CONTEXT;
    frame->registry = REGISTRY;
    ut_lua_frame_open(frame, REGISTRY);
    ut_lua_getuservalue(frame->L, SELF);
    lua_rawgeti(frame->L, frame->runtime, UT_RUNTIME_STRICT_HANDLER);
}

static int raise_fault(const ut_lua_frame *frame, const ut_fault *fault) {
    if (frame->program->brain)
        ut_lua_push_fault(frame, fault);
    else
        lua_pushliteral(frame->L, "brain:decide: the brain has been finalised");
    return ut_lua_blame_caller(frame->L);
}

/* A brain without targets needs no working memory, and no frame if the agent's table has it all. */
static int decide_alone(lua_State *L, ut_lua_program *program, const ut_lua_table *table,
                        uint32_t current, int depth_index) {
    const ut_brain *brain = program->brain;
    ut_solo solo;
    ut_choice choice;
    solo.sources = program->sources;
    solo.block = NULL;
    solo.current = current;
    bool all_fields = program->field_count == brain->input_count;
    for (uint32_t i = 0; !all_fields && i < brain->input_count; i++)
        solo.raw[i] = ut_unread();
    if (ut_lua_read_agent(program, table, solo.raw) && all_fields &&
        ut_solo_sweep(&solo, &choice)) {
        ut_lua_getuservalue(L, SELF);
        return push_choice(&(ut_lua_frame){.L = L, .runtime = -1}, choice);
    }
    int *depth = lua_touserdata(L, depth_index);
    ut_lua_check_depth(L, *depth, "decide");
    int agent = AGENT;
    ut_lua_frame frame = {.L = L, .held = &agent, .held_count = 1};
    open_frame(&frame, program);
    solo.context = &frame;
    solo.agent = UT_LUA_REGISTERED + 1;
    ut_lua_program_hold(program);
    ++*depth;
    if (!program->direct)
        ut_solo_read(&solo);
    bool decided =
        (!program->direct && ut_solo_sweep(&solo, &choice)) || ut_solo_walk(&solo, &choice);
    --*depth;
    ut_lua_program_release(program);
    ut_lua_check_interruption(&frame);
    return decided ? push_choice(&frame, choice) : raise_fault(&frame, &solo.fault);
}

/* False if the registry would have to number one of them. */
static bool number_subjects(ut_lua_frame *frame, const ut_lua_table *table, ut_entity *agent,
                            ut_choice *current) {
    *agent = table ? ut_lua_hold_table(frame, table, AGENT) : ut_lua_number_value(frame, AGENT);
    if (*agent == UT_NONE || current->action == UT_NONE ||
        !frame->program->brain->actions[current->action].targeted ||
        !ut_lua_is_entity(frame->L, TARGET))
        return *agent != UT_NONE;
    current->target = ut_lua_number_value(frame, TARGET);
    return current->target != UT_NONE;
}

static int decide_at_desk(lua_State *L, ut_lua_program *program, const ut_lua_table *table,
                          uint32_t action, int desk_index) {
    ut_lua_desk *desk = lua_touserdata(L, desk_index);
    int held[UT_LUA_MOST_HELD];
    ut_lua_frame frame = {.L = L, .held = held, .desk = desk_index, .holds = true};
    open_frame(&frame, program);
    if (!ut_lua_desk_is_free(desk) || !program->brain)
        return -1;
    int *depth = desk->depth;
    ut_lua_check_depth(L, *depth, "decide");
    frame.scratch = desk->scratch;
    frame.numbering = &desk->numbering;
    ut_entity agent;
    ut_choice choice = {action, UT_NONE, 0};
    if (!number_subjects(&frame, table, &agent, &choice)) {
        ut_lua_leave_desk(desk, &frame, REGISTRY);
        return -1;
    }
    desk->busy = true;
    ut_lua_program_hold(program);
    ++*depth;
    ut_scratch *scratch = desk->scratch;
    ut_call_begin(scratch, &frame);
    scratch->strict = true;
    ut_solo_decide_once(scratch, program->sources, agent, &choice);
    ut_call_end(scratch);
    --*depth;
    ut_lua_program_release(program);
    const bool starved = ut_call_starved(scratch), failed = scratch->fault.kind != UT_FAULT_NONE;
    ut_fault fault;
    if (failed)
        fault = scratch->fault;
    int results = push_choice(&frame, choice);
    ut_lua_leave_desk(desk, &frame, REGISTRY);
    ut_lua_check_interruption(&frame);
    if (!starved)
        return failed ? raise_fault(&frame, &fault) : results;
    lua_pushliteral(L, "not enough memory");
    return lua_error(L);
}

int ut_lua_decide_one(lua_State *L, int depth, int desk) {
    ut_lua_program *program = ut_lua_toprogram(L, SELF);
    if (!program || !ut_can_walk(program->brain, false))
        return -1;
    const bool is_table = lua_type(L, AGENT) == LUA_TTABLE;
    const ut_lua_table *table = is_table && program->direct ? lua_topointer(L, AGENT) : NULL;
    if (table && !program->brain->targeted)
        ut_table_prefetch(table);
    uint32_t current = UT_NONE;
    int results = -1;
    const int arguments = lua_gettop(L);
    if (arguments > OPTIONS)
        lua_settop(L, OPTIONS);
    if ((is_table || ut_lua_is_entity(L, AGENT)) &&
        (arguments < OPTIONS || read_options(L, program, &current)))
        results = ut_is_solo(program->brain) && !program->sources->native
                      ? decide_alone(L, program, table, current, depth)
                      : decide_at_desk(L, program, table, current, desk);
    if (results < 0)
        lua_settop(L, OPTIONS);
    return results;
}
