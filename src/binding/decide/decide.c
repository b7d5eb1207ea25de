/* brain:decide, brain:top, brain:plan and brain:explain. */
#include "base/strict.h"

#include "binding/decide/method.h"
#include "binding/decide/report.h"

static void read_current(lua_State *L, ut_lua_method_call *method) {
    ut_choice *current = &method->current;
    current->action = ut_lua_action_at(L, method->program, UT_AT_CURRENT);
    if (current->action == UT_NONE)
        ut_lua_refuse(L, method, "current_action", UT_AT_CURRENT);
    if (ut_lua_is_current_target(L, method->program->brain, current->action, UT_AT_TARGET))
        current->target = ut_lua_register(L, method, UT_AT_TARGET);
}

static void read_subject(lua_State *L, ut_lua_method_call *method) {
    if (!ut_lua_is_entity(L, UT_AT_AGENT))
        ut_lua_refuse(L, method, "agent", UT_AT_AGENT);
    method->query.first = ut_lua_register(L, method, UT_AT_AGENT);
    method->query.count = 1;
    method->query.current = &method->current;
    method->current = UT_NO_CHOICE;
    if (lua_toboolean(L, UT_AT_CURRENT))
        read_current(L, method);
}

static int decide_method(lua_State *L, ut_lua_method_call *method) {
    ut_choice choice;
    read_subject(L, method);
    ut_lua_decide_query(L, method, &choice);
    return ut_lua_push_choice(&method->call, choice);
}

/* UT_NONE for all. */
static uint32_t read_limit(lua_State *L, ut_lua_method_call *method) {
    double limit = lua_isnil(L, UT_AT_COUNT)                 ? UT_NONE
                   : lua_type(L, UT_AT_COUNT) == LUA_TNUMBER ? lua_tonumber(L, UT_AT_COUNT)
                                                             : -1;
    if (ut_is_nan(limit) || limit < 0 || (limit < UT_NONE && limit != (uint32_t)limit))
        ut_lua_refuse(L, method, "count", UT_AT_COUNT);
    return limit < UT_NONE ? (uint32_t)limit : UT_NONE;
}

static int top_method(lua_State *L, ut_lua_method_call *method) {
    const ut_choice *candidates = NULL;
    uint32_t count = 0, limit = read_limit(L, method);
    read_subject(L, method);
    ut_status status = ut_top(method->program->sources, method->memory->scratch, &method->query, 0,
                              &candidates, &count, &method->memory->error);
    ut_lua_check_status(L, method, status);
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

static int plan_method(lua_State *L, ut_lua_method_call *method) {
    ut_plan plan;
    read_subject(L, method);
    ut_status status = ut_find_plan(method->program->sources, method->memory->scratch,
                                    &method->query, &plan, &method->memory->error);
    ut_lua_check_status(L, method, status);
    ut_lua_push_plan(&method->call, &plan);
    return 1;
}

int ut_lua_explain(lua_State *L, ut_lua_method_call *method) {
    ut_report report;
    read_subject(L, method);
    ut_status status =
        ut_explain_through(method->program->sources, method->memory->scratch, &method->query,
                           method->decide, &report, &method->memory->error);
    ut_lua_check_status(L, method, status);
    lua_getfield(L, UT_AT_SUPPORT, "wrap_report");
    ut_lua_push_report(&method->call, &report);
    lua_call(L, 1, 1);
    return 1;
}

int ut_lua_new_methods(lua_State *L) {
    static const ut_lua_method_def methods[] = {
        {"decide", 3, false, decide_method, true},
        {"decide_all", 3, true, ut_lua_decide_all, false},
        {"top", 4, false, top_method, false},
        {"plan", 3, false, plan_method, false},
        {"explain", 3, false, ut_lua_explain, false},
        {0},
    };
    return ut_lua_push_methods(L, methods);
}
