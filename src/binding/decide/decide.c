/* brain:decide, brain:top and brain:explain. */
#include "base/strict.h"

#include "binding/decide/method.h"

typedef struct subject {
    ut_entity agent;
    ut_choice current;
} subject;

static void read_current(lua_State *L, ut_lua_call *call, ut_choice *current) {
    current->action = ut_lua_action_at(L, call->program, UT_AT_CURRENT);
    if (current->action == UT_NONE) {
        lua_rawgeti(L, call->frame.runtime, UT_RUNTIME_NAMES);
        lua_pushvalue(L, UT_AT_CURRENT);
        ut_lua_refuse(L, call, "bad_current", 2);
    }

    if (call->program->brain->actions[current->action].targeted &&
        ut_lua_is_entity(L, UT_AT_TARGET))
        current->target = ut_lua_register(L, call, UT_AT_TARGET);
}

static void read_subject(lua_State *L, ut_lua_call *call, subject *one) {
    if (!ut_lua_is_entity(L, UT_AT_AGENT)) {
        lua_pushvalue(L, UT_AT_AGENT);
        ut_lua_refuse(L, call, "bad_agent", 1);
    }
    *one = (subject){ut_lua_register(L, call, UT_AT_AGENT), UT_NO_CHOICE};
    if (lua_toboolean(L, UT_AT_CURRENT))
        read_current(L, call, &one->current);
    call->query.agents = &one->agent;
    call->query.current = &one->current;
    call->query.count = 1;
}

static int decide(lua_State *L, ut_lua_call *call) {
    subject one;
    ut_choice choice;
    ut_error error;
    read_subject(L, call, &one);
    ut_lua_check_status(
        L, call,
        ut_decide(call->program->sources, call->desk->scratch, &call->query, &choice, &error),
        &error);
    call->program->draw += !call->seeded;
    if (choice.action == UT_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_rawgeti(L, call->frame.runtime, UT_RUNTIME_NAMES);
    lua_rawgeti(L, -1, (int)choice.action + 1);
    ut_lua_push_entity(&call->frame, choice.target);
    lua_pushnumber(L, choice.score);
    return 3;
}

/* UT_NONE for all. */
static uint32_t read_limit(lua_State *L, ut_lua_call *call) {
    double limit = lua_isnil(L, UT_AT_COUNT)                 ? UT_NONE
                   : lua_type(L, UT_AT_COUNT) == LUA_TNUMBER ? lua_tonumber(L, UT_AT_COUNT)
                                                             : -1;
    if (ut_is_nan(limit) || limit < 0 || (limit < UT_NONE && limit != (uint32_t)limit)) {
        lua_pushvalue(L, UT_AT_COUNT);
        ut_lua_refuse(L, call, "bad_count", 1);
    }
    return limit < UT_NONE ? (uint32_t)limit : UT_NONE;
}

static int top(lua_State *L, ut_lua_call *call) {
    subject one;
    const ut_choice *candidates = NULL;
    uint32_t count = 0, limit = read_limit(L, call);
    ut_error error;
    read_subject(L, call, &one);
    ut_lua_check_status(L, call,
                        ut_top(call->program->sources, call->desk->scratch, &call->query, 0,
                               &candidates, &count, &error),
                        &error);
    count = count < limit ? count : limit;
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        ut_lua_push_candidate(&call->frame,
                              ut_action_name(call->program->brain, candidates[i].action),
                              candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int explain(lua_State *L, ut_lua_call *call) {
    subject one;
    ut_report report;
    ut_error error;
    read_subject(L, call, &one);
    ut_lua_check_status(
        L, call,
        ut_explain(call->program->sources, call->desk->scratch, &call->query, &report, &error),
        &error);
    lua_getfield(L, UT_AT_SUPPORT, "wrap_report");
    ut_lua_push_report(&call->frame, &report, false);
    lua_call(L, 1, 1);
    return 1;
}

/* core.methods(support) gives a brain's methods. */
static int new_methods(lua_State *L) {
    const ut_lua_method methods[] = {{"decide", 3, false, decide, true},
                                     {"decide_all", 3, true, ut_lua_decide_all, false},
                                     {"top", 4, false, top, false},
                                     {"explain", 3, false, explain, false}};
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    *(int *)lua_newuserdata(L, sizeof(int)) = 0;
    lua_newtable(L);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        ut_lua_push_method(L, &methods[i], 1, 2);
        lua_setfield(L, -2, methods[i].name);
    }
    return 1;
}

void ut_lua_open_decide(lua_State *L) {
    ut_lua_set_function(L, "methods", new_methods);
    ut_lua_set_function(L, "enter_briefly", ut_lua_enter_briefly);
}
