/* Replay's forms of brain:decide_all and brain:explain, which take a list of columns before their
 * options. Those say what a world would know, and are read without raising. */
#include "base/strict.h"

#include "base/hash.h"
#include "binding/decide/method.h"

/* The first are by agent. Then each action has its luck, by target if it has targets. */
enum {
    RECORDED_COMMITMENT = 1,
    RECORDED_SEED,
    RECORDED_GROUP,
    RECORDED_RUNNING,
    RECORDED_PURPOSE,
    RECORDED_PURPOSE_TARGET,
    RECORDED_PURPOSE_COMMITMENT,
    RECORDED_PURPOSE_COOLDOWN,
    /* These two are written. They have a number for every agent, so that takes no memory. */
    CHOSEN_PURPOSE,
    CHOSEN_PURPOSE_TARGET,
    RECORDED_LUCK
};

/* NaN if the column has no number for the entity. */
static double read_recorded(const ut_block *block, int column, ut_entity entity) {
    const ut_lua_call *call = block->scratch->context;
    lua_State *L = call->L;
    lua_rawgeti(L, UT_AT_COUNT, column);
    ut_lua_push_entity(call, entity);
    lua_rawget(L, -2);
    double number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : ut_unread();
    lua_pop(L, 2);
    return number;
}

static double read_recorded_luck(const ut_block *block, uint32_t row, ut_choice candidate) {
    return read_recorded(block, RECORDED_LUCK + (int)candidate.action,
                         candidate.target == UT_NONE ? block->agents[row] : candidate.target);
}

static double read_recorded_running(const void *user, uint32_t row) {
    const ut_block *block = user;
    return read_recorded(block, RECORDED_RUNNING, block->agents[row]);
}

/* Replay bars the other actions itself. A purpose that is pursued is barred only as a step. */
static bool is_recorded_cooling(const void *user, uint32_t row, uint64_t name, double span) {
    const ut_block *block = user;
    const uint32_t purpose = block->purposes[row].choice.action;
    (void)span;
    return purpose != UT_NONE && ut_block_action(block, purpose)->key == name &&
           read_recorded(block, RECORDED_PURPOSE_COOLDOWN, block->agents[row]) == 1;
}

/* Replay's brains have no timers, claims or `since`, so nothing else is asked of a history. */
static const ut_history recorded_history = {.running = read_recorded_running,
                                            .cooling = is_recorded_cooling};

/* A place among so many as an index, or UT_NONE. */
static uint32_t read_recorded_place(const ut_block *block, int column, uint32_t row,
                                    uint32_t count) {
    const double place = read_recorded(block, column, block->agents[row]);
    return place >= 1 && place <= count ? (uint32_t)place - 1 : UT_NONE;
}

static ut_pursued read_pursued(const ut_block *block, uint32_t row) {
    const ut_entity agent = block->agents[row];
    const uint32_t action =
        read_recorded_place(block, RECORDED_PURPOSE, row, ut_block_action_count(block));
    ut_pursued pursued = {UT_NO_CHOICE, .holds_step = ut_mask_has(&block->committed, row)};
    if (action != UT_NONE && ut_block_action(block, action)->is_purpose) {
        pursued.choice.action = action;
        pursued.choice.target =
            ut_lua_own_entity(read_recorded(block, RECORDED_PURPOSE_TARGET, agent));
        pursued.is_committed = read_recorded(block, RECORDED_PURPOSE_COMMITMENT, agent) == 1;
    }
    return pursued;
}

static void prepare_purposes(ut_block *block) {
    block->purposes = ut_take(&block->scratch->block_arena, block->count, sizeof *block->purposes);
    for (uint32_t row = 0; block->purposes && row < block->count; row++) {
        block->purposes[row] = read_pursued(block, row);
        block->has_cooldown_spans |=
            read_recorded(block, RECORDED_PURPOSE_COOLDOWN, block->agents[row]) == 1;
    }
}

static void prepare_from_recording(ut_block *block) {
    const ut_brain *brain = block->sources->brain;
    if (brain->rules || brain->group_count > 0 ||
        brain->features.used & (UT_HAS(fade) | UT_HAS(brain_fade))) {
        block->history = &recorded_history;
        block->history_user = block;
    }
    block->recorded_luck = read_recorded_luck;
    for (uint32_t row = 0; row < block->count; row++) {
        if (read_recorded(block, RECORDED_COMMITMENT, block->agents[row]) == 1)
            ut_mask_add(&block->committed, row);
        if (block->current_group)
            block->current_group[row] =
                read_recorded_place(block, RECORDED_GROUP, row, brain->group_count);
        if (block->draw)
            block->draw[row] =
                ut_mix(ut_bits_of(read_recorded(block, RECORDED_SEED, block->agents[row])));
    }
    if (brain->rules)
        prepare_purposes(block);
}

static void write_result(const ut_block *block, int column, uint32_t row, double number) {
    const ut_lua_call *call = block->scratch->context;
    lua_State *L = call->L;
    lua_rawgeti(L, UT_AT_COUNT, column);
    ut_lua_push_entity(call, block->agents[row]);
    lua_pushnumber(L, number);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static void decide_block_as_recorded(ut_block *block) {
    prepare_from_recording(block);
    ut_block_decide(block, ut_mask_first(block->count));
    for (uint32_t row = 0; block->purposes && row < block->count; row++) {
        const ut_choice purpose = ut_block_purpose(block, row);
        write_result(block, CHOSEN_PURPOSE, row,
                     purpose.action == UT_NONE ? 0 : purpose.action + 1);
        write_result(block, CHOSEN_PURPOSE_TARGET, row,
                     purpose.target == UT_NONE ? 0 : purpose.target);
    }
}

/* A target's entity depends on where its batch began, so a fresh draw must not go by that. */
static void identify_by_place(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = -1;
}

/* A report lists what a committed agent carries on with as chosen. */
static void decide_for_report(ut_block *block) {
    decide_block_as_recorded(block);
    if (ut_block_carries_on(block, 0))
        ut_block_choose(block, 0,
                        (ut_choice){block->current_action[0], block->current_target[0], 0});
}

static void use_recording(lua_State *L, ut_lua_method_call *method, ut_decide_fn *decide) {
    luaL_checktype(L, UT_AT_COUNT, LUA_TTABLE);
    for (int i = 1; i < RECORDED_LUCK + (int)method->program->brain->action_count; i++) {
        lua_rawgeti(L, UT_AT_COUNT, i);
        luaL_checktype(L, -1, LUA_TTABLE);
        lua_pop(L, 1);
    }
    method->program->sources->identity.fetch = identify_by_place;
    method->decide = decide;
}

static int decide_recorded(lua_State *L, ut_lua_method_call *method) {
    use_recording(L, method, decide_block_as_recorded);
    return ut_lua_decide_all(L, method);
}

static int explain_recorded(lua_State *L, ut_lua_method_call *method) {
    use_recording(L, method, decide_for_report);
    return ut_lua_explain(L, method);
}

int ut_lua_new_replay_methods(lua_State *L) {
    static const ut_lua_method_def methods[] = {{"decide_all", 4, true, decide_recorded, false},
                                                {"explain", 4, false, explain_recorded, false},
                                                {0}};
    return ut_lua_push_methods(L, methods);
}
