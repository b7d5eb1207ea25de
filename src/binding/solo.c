/*
 * brain:decide for a brain that needs no block (brain/solo.h). It has no registry, no working
 * memory and no protected call of its own. Anything unusual about the call, such as a mistake,
 * goes to the general method.
 */
#include "binding/call.h"

#include "binding/prefetch.h"
#include "brain/solo.h"

enum { SELF = 1, AGENT, OPTIONS, CONTEXT, RUNTIME };

/* Reads the options that matter here; false for any other. */
static bool read_options(lua_State *L, const ut_lua_program *program, ut_solo *solo) {
    if (lua_type(L, OPTIONS) != LUA_TTABLE)
        return lua_isnil(L, OPTIONS);
    lua_pushnil(L);
    while (lua_next(L, OPTIONS)) {
        const void *key = lua_topointer(L, -2);
        if (key == program->current_key) {
            solo->current = ut_lua_action_at(L, program, -1);
            if (solo->current == UT_NONE && lua_toboolean(L, -1))
                return false;
        } else if (key == program->context_key) {
            lua_copy(L, -1, CONTEXT);
        } else if (key != program->target_key) {
            return false;
        }
        lua_settop(L, RUNTIME + 1);
    }
    return true;
}

/* Reads the fields that the agent has of its own, which takes no call. It leaves values on the
 * stack. True if they are all that the brain needs. */
static bool read_fields(lua_State *L, const ut_lua_program *program, double *raw) {
    const uint32_t count = program->brain->input_count;
    bool whole = program->keyed_count == count;
    for (uint32_t i = 0; !whole && i < count; i++)
        raw[i] = ut_unread();
    if (program->keyed_count == 0)
        return whole;
    if (lua_type(L, AGENT) != LUA_TTABLE || !lua_checkstack(L, (int)count + UT_FRAME_STACK)) {
        for (uint32_t i = 0; i < count; i++)
            raw[i] = ut_unread();
        return false;
    }

    for (uint32_t k = 0; k < program->keyed_count; k++) {
        uint32_t i = program->keyed[k];
        raw[i] = ut_lua_own_field(L, RUNTIME, &program->inputs[i], AGENT, ut_unread());
    }
    return whole;
}

static void walk(lua_State *L, int *depth, ut_lua_program *program, ut_solo *solo,
                 ut_choice *choice) {
    ut_lua_frame frame = {.L = L,
                          .context = CONTEXT,
                          .objects = AGENT,
                          .strict = true,
                          .runtime = RUNTIME,
                          .messages = RUNTIME + 1,
                          .program = program};
    /* A NaN is read again, to get its message. */
    for (uint32_t k = 0; k < program->keyed_count; k++)
        if (ut_is_nan(solo->raw[program->keyed[k]]))
            solo->raw[program->keyed[k]] = ut_unread();
    lua_settop(L, RUNTIME);
    lua_pushnil(L);
    solo->context = &frame;
    solo->agent = UT_LUA_LONE;
    ut_lua_check_depth(L, *depth, "decide");
    ut_lua_program_hold(program);
    ++*depth;
    bool decided = ut_solo_walk(solo, choice);
    --*depth;
    ut_lua_program_release(program);
    if (decided)
        return;
    if (program->brain)
        ut_lua_push_fault(&frame, &solo->fault);
    else
        lua_pushliteral(L, "brain:decide: the brain has been finalised");
    ut_lua_blame_caller(L);
}

int ut_lua_decide_solo(lua_State *L, int depth) {
    if (lua_type(L, AGENT) == LUA_TTABLE)
        ut_lua_prefetch(lua_topointer(L, AGENT));
    ut_lua_program *program = ut_lua_toprogram(L, SELF);
    if (!program || !program->brain->solo || program->sources->native ||
        !ut_lua_is_entity(L, AGENT))
        return -1;
    ut_solo solo;
    ut_choice choice;
    solo.sources = program->sources;
    solo.current = UT_NONE;
    lua_settop(L, OPTIONS);
    lua_pushnil(L);
    ut_lua_getuservalue(L, SELF);
    if (!read_options(L, program, &solo)) {
        lua_settop(L, OPTIONS);
        return -1;
    }
    if (!read_fields(L, program, solo.raw) || !ut_solo_sweep(&solo, &choice))
        walk(L, lua_touserdata(L, depth), program, &solo, &choice);
    if (choice.action == UT_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_rawgeti(L, RUNTIME, UT_RUNTIME_NAMES);
    lua_rawgeti(L, -1, (int)choice.action + 1);
    lua_pushnil(L);
    lua_pushnumber(L, choice.score);
    return 3;
}
