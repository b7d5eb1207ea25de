#include "base/strict.h"

#include "binding/decide/report.h"

static void set_error(const ut_lua_call *call, uint32_t code, const char *otherwise) {
    if (!ut_lua_push_message(call, code))
        lua_pushstring(call->L, otherwise);
    lua_setfield(call->L, -2, "error");
}

/* Pushes the terms at the depth of `term`, and returns the first after them. */
static const ut_term_report *push_terms(const ut_lua_call *call, const ut_candidate *candidate,
                                        const ut_term_report *term, uint32_t depth) {
    lua_State *L = call->L;
    const ut_term_report *end = candidate->terms + candidate->term_count;
    luaL_checkstack(L, 4, "terms are nested too deeply");
    lua_newtable(L);
    for (int i = 1; term < end && term->depth == depth; i++) {
        lua_createtable(L, 0, 4);
        UT_LUA_SET(L, "name", lua_pushstring, term->name);
        UT_LUA_SET(L, "score", lua_pushnumber, term->score);
        if (term->group)
            UT_LUA_SET(L, "group", lua_pushstring, term->group);
        if (ut_is_nan(term->raw))
            set_error(call, ut_failure_code(term->raw), candidate->error);
        else
            UT_LUA_SET(L, "x", lua_pushnumber, term->x);
        if (term->input != UT_NONE && !ut_is_nan(term->raw))
            UT_LUA_SET(L, "raw", lua_pushnumber, term->raw);
        if (++term < end && term->depth > depth) {
            term = push_terms(call, candidate, term, depth + 1);
            lua_setfield(L, -2, "terms");
        }
        lua_rawseti(L, -2, i);
    }
    return term;
}

static void set_goals(lua_State *L, const ut_candidate *candidate) {
    UT_LUA_SET(L, "time", lua_pushnumber, candidate->time);
    UT_LUA_SET(L, "discontentment", lua_pushnumber, candidate->discontentment);
    lua_createtable(L, (int)candidate->goal_count, 0);
    for (uint32_t g = 0; g < candidate->goal_count; g++) {
        lua_createtable(L, 0, 3);
        UT_LUA_SET(L, "name", lua_pushstring, candidate->goals[g].name);
        UT_LUA_SET(L, "now", lua_pushnumber, candidate->goals[g].now);
        UT_LUA_SET(L, "predicted", lua_pushnumber, candidate->goals[g].predicted);
        lua_rawseti(L, -2, (int)g + 1);
    }
    lua_setfield(L, -2, "goals");
}

void ut_lua_push_plan(const ut_lua_call *call, const ut_plan *plan) {
    lua_State *L = call->L;
    luaL_checkstack(L, 8, "too many nested decisions");
    if (plan->count == 0) {
        lua_pushnil(L);
        return;
    }
    lua_createtable(L, (int)plan->count, 1);
    for (uint32_t i = 0; i < plan->count; i++) {
        lua_createtable(L, 0, 2);
        UT_LUA_SET(L, "action", lua_pushstring, plan->steps[i].name);
        ut_lua_push_entity(call, plan->steps[i].target);
        lua_setfield(L, -2, "target");
        lua_rawseti(L, -2, (int)i + 1);
    }
    UT_LUA_SET(L, "cost", lua_pushnumber, plan->cost);
}

static bool is_same_condition(ut_condition a, ut_condition b) {
    return a.fact == b.fact && a.value == b.value;
}

/* Pushes the condition of `first` with its steps, and returns the first obstacle after those. */
static const ut_obstacle *push_missing(lua_State *L, const ut_obstacle *first,
                                       const ut_obstacle *end) {
    const ut_obstacle *obstacle = first;
    lua_createtable(L, 0, 3);
    UT_LUA_SET(L, "fact", lua_pushstring, first->condition.fact);
    UT_LUA_SET(L, "value", lua_pushboolean, first->condition.value);
    lua_newtable(L);
    for (; obstacle < end && is_same_condition(obstacle->condition, first->condition); obstacle++) {
        if (!obstacle->step)
            continue;
        lua_createtable(L, 0, 2);
        UT_LUA_SET(L, "action", lua_pushstring, obstacle->step);
        UT_LUA_SET(L, "status", lua_pushstring, ut_verdict_name(obstacle->verdict));
        lua_rawseti(L, -2, (int)(obstacle - first) + 1);
    }
    lua_setfield(L, -2, "steps");
    return obstacle;
}

static void set_planning(const ut_lua_call *call, const ut_candidate *candidate) {
    lua_State *L = call->L;
    if (candidate->plan.count > 0) {
        ut_lua_push_plan(call, &candidate->plan);
        lua_setfield(L, -2, "plan");
        UT_LUA_SET(L, "cost", lua_pushnumber, candidate->plan.cost);
    }
    if (!ut_is_nan(candidate->step_cost))
        UT_LUA_SET(L, "step_cost", lua_pushnumber, candidate->step_cost);
    if (candidate->obstacle_count == 0)
        return;
    const ut_obstacle *next = candidate->obstacles, *end = next + candidate->obstacle_count;
    lua_newtable(L);
    for (int i = 1; next < end; i++) {
        next = push_missing(L, next, end);
        lua_rawseti(L, -2, i);
    }
    lua_setfield(L, -2, "missing");
}

static void push_candidate(const ut_lua_call *call, const ut_candidate *candidate) {
    lua_State *L = call->L;
    ut_lua_push_candidate(call, candidate->name, candidate->choice);
    UT_LUA_SET(L, "status", lua_pushstring, ut_verdict_name(candidate->verdict));
    if (candidate->group)
        UT_LUA_SET(L, "group", lua_pushstring, candidate->group);
    if (candidate->place != UT_NONE)
        UT_LUA_SET(L, "index", lua_pushinteger, (lua_Integer)candidate->place + 1);
    UT_LUA_SET(L, "weight", lua_pushnumber, candidate->weight);
    UT_LUA_SET(L, "rank", lua_pushnumber, candidate->rank);
    if (candidate->momentum > 0)
        UT_LUA_SET(L, "momentum", lua_pushnumber, candidate->momentum);
    if (!ut_is_nan(candidate->distance))
        UT_LUA_SET(L, "distance", lua_pushnumber, candidate->distance);
    if (candidate->error)
        set_error(call, candidate->code, candidate->error);
    if (candidate->term_count > 0)
        push_terms(call, candidate, candidate->terms, 0);
    else
        lua_newtable(L);
    lua_setfield(L, -2, "terms");
    if (candidate->goal_count > 0)
        set_goals(L, candidate);
    set_planning(call, candidate);
}

void ut_lua_push_report(const ut_lua_call *call, const ut_report *report) {
    lua_State *L = call->L;
    const ut_candidate *chosen = report->candidates;
    luaL_checkstack(L, 12, "too many nested decisions");
    if (report->choice.action != UT_NONE && report->count > 0)
        ut_lua_push_candidate(
            call, chosen->plan.count > 0 ? chosen->plan.steps->name : chosen->name, report->choice);
    else
        lua_newtable(L);
    lua_createtable(L, (int)report->count, 0);
    for (uint32_t i = 0; i < report->count; i++) {
        push_candidate(call, &report->candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "candidates");
}
