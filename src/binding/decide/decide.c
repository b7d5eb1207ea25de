/* brain:decide, brain:top and brain:explain. */
#include "base/strict.h"

#include "binding/decide/method.h"
#include "binding/decide/report.h"

typedef struct subject {
    ut_entity agent;
    ut_choice current;
} subject;

static void read_current(lua_State *L, ut_lua_method_call *method, ut_choice *current) {
    current->action = ut_lua_action_at(L, method->program, UT_AT_CURRENT);
    if (current->action == UT_NONE) {
        lua_rawgeti(L, method->call.refs, UT_REF_NAMES);
        lua_pushvalue(L, UT_AT_CURRENT);
        ut_lua_refuse(L, method, "bad_current", 2);
    }
    if (ut_lua_is_current_target(L, method->program->brain, current->action, UT_AT_TARGET))
        current->target = ut_lua_register(L, method, UT_AT_TARGET);
}

static void read_subject(lua_State *L, ut_lua_method_call *method, subject *one) {
    if (!ut_lua_is_entity(L, UT_AT_AGENT)) {
        lua_pushvalue(L, UT_AT_AGENT);
        ut_lua_refuse(L, method, "bad_agent", 1);
    }
    *one = (subject){ut_lua_register(L, method, UT_AT_AGENT), UT_NO_CHOICE};
    if (lua_toboolean(L, UT_AT_CURRENT))
        read_current(L, method, &one->current);
    method->query.agents = &one->agent;
    method->query.current = &one->current;
    method->query.count = 1;
}

static int decide(lua_State *L, ut_lua_method_call *method) {
    subject one;
    ut_choice choice;
    read_subject(L, method, &one);
    ut_lua_decide_query(L, method, &choice);
    return ut_lua_push_choice(&method->call, choice);
}

/* UT_NONE for all. */
static uint32_t read_limit(lua_State *L, ut_lua_method_call *method) {
    double limit = lua_isnil(L, UT_AT_COUNT)                 ? UT_NONE
                   : lua_type(L, UT_AT_COUNT) == LUA_TNUMBER ? lua_tonumber(L, UT_AT_COUNT)
                                                             : -1;
    if (ut_is_nan(limit) || limit < 0 || (limit < UT_NONE && limit != (uint32_t)limit)) {
        lua_pushvalue(L, UT_AT_COUNT);
        ut_lua_refuse(L, method, "bad_count", 1);
    }
    return limit < UT_NONE ? (uint32_t)limit : UT_NONE;
}

static int top(lua_State *L, ut_lua_method_call *method) {
    subject one;
    const ut_choice *candidates = NULL;
    uint32_t count = 0, limit = read_limit(L, method);
    ut_error error;
    read_subject(L, method, &one);
    ut_status status = ut_top(method->program->sources, method->memory->scratch, &method->query, 0,
                              &candidates, &count, &error);
    ut_lua_check_status(L, method, status, &error);
    count = count < limit ? count : limit;
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        ut_lua_push_candidate(&method->call,
                              ut_action_name(method->program->brain, candidates[i].action),
                              candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int explain(lua_State *L, ut_lua_method_call *method) {
    subject one;
    ut_report report;
    ut_error error;
    read_subject(L, method, &one);
    ut_status status = ut_explain(method->program->sources, method->memory->scratch, &method->query,
                                  &report, &error);
    ut_lua_check_status(L, method, status, &error);
    lua_getfield(L, UT_AT_SUPPORT, "wrap_report");
    ut_lua_push_report(&method->call, &report, NULL);
    lua_call(L, 1, 1);
    return 1;
}

/* core.methods(support) gives a brain's methods. */
static int new_methods(lua_State *L) {
    const ut_lua_method_def methods[] = {{"decide", 3, false, decide, true},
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
