/* Replay's form of brain:decide_all, which takes a list of
 * columns before its options. They say what a world would know, and are read without raising. */
#include "base/strict.h"

#include "base/hash.h"
#include "binding/decide/method.h"

/* The first four are by agent. Then each action has its luck, by target if it has targets. */
enum { RECORDED_COMMITMENT = 1, RECORDED_SEED, RECORDED_GROUP, RECORDED_RUNNING, RECORDED_LUCK };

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

/* Replay's brains have no timers, claims or `since`, so only `fade` asks anything of a history. */
static const ut_history recorded_history = {.running = read_recorded_running};

static void prepare_from_recording(ut_block *block) {
    const ut_brain *brain = block->sources->brain;
    if (brain->group_count > 0 || brain->features.used & (UT_HAS(fade) | UT_HAS(brain_fade))) {
        block->history = &recorded_history;
        block->history_user = block;
    }
    block->recorded_luck = read_recorded_luck;
    for (uint32_t row = 0; row < block->count; row++) {
        if (read_recorded(block, RECORDED_COMMITMENT, block->agents[row]) == 1)
            ut_mask_add(&block->committed, row);
        if (block->current_group) {
            const double place = read_recorded(block, RECORDED_GROUP, block->agents[row]);
            block->current_group[row] =
                place >= 1 && place <= brain->group_count ? (uint32_t)place - 1 : UT_NONE;
        }
        if (block->draw)
            block->draw[row] =
                ut_mix(ut_bits_of(read_recorded(block, RECORDED_SEED, block->agents[row])));
    }
}

/* A target's entity depends on where its batch began, so a fresh draw must not go by that. */
static void identify_by_place(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = -1;
}

static int decide_recorded(lua_State *L, ut_lua_method_call *method) {
    luaL_checktype(L, UT_AT_COUNT, LUA_TTABLE);
    for (int i = 1; i < RECORDED_LUCK + (int)method->program->brain->action_count; i++) {
        lua_rawgeti(L, UT_AT_COUNT, i);
        luaL_checktype(L, -1, LUA_TTABLE);
        lua_pop(L, 1);
    }
    method->program->sources->identity.fetch = identify_by_place;
    method->prepare = prepare_from_recording;
    return ut_lua_decide_all(L, method);
}

int ut_lua_new_replay_methods(lua_State *L) {
    static const ut_lua_method_def methods[] = {{"decide_all", 4, true, decide_recorded, false},
                                                {0}};
    return ut_lua_push_methods(L, methods);
}
