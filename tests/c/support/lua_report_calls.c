/* Decisions, reports and plans, in tables like those that a script gets, with entities for targets.
 */
#include "lua_calls.h"

#include <math.h>

static void set_number(lua_State *L, const char *key, double number) {
    if (!isnan(number))
        UT_LUA_SET(L, key, lua_pushnumber, number);
}

static void push_step(lua_State *L, const char *name, ut_entity target) {
    lua_newtable(L);
    UT_LUA_SET(L, "action", lua_pushstring, name);
    UT_LUA_SET(L, "target", test_push_entity, target);
}

static void push_choice(lua_State *L, const char *name, ut_choice choice) {
    push_step(L, name, choice.target);
    set_number(L, "score", name ? choice.score : NAN);
}

static int push_choices(lua_State *L, const ut_brain *brain, const ut_choice *choices,
                        uint32_t count) {
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        push_choice(L, ut_action_name(brain, choices[i].action), choices[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int push_plan(lua_State *L, const ut_plan *plan) {
    if (plan->count == 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < plan->count; i++) {
        push_step(L, plan->steps[i].name, plan->steps[i].target);
        lua_rawseti(L, -2, (int)i + 1);
    }
    set_number(L, "cost", plan->cost);
    return 1;
}

/* Nested terms stay in the one list. */
static void push_terms(lua_State *L, const ut_candidate *candidate) {
    lua_newtable(L);
    for (uint32_t i = 0; i < candidate->term_count; i++) {
        const ut_term_report *term = &candidate->terms[i];
        lua_newtable(L);
        UT_LUA_SET(L, "name", lua_pushstring, term->name);
        set_number(L, "raw", term->input == UT_NONE ? NAN : term->raw);
        set_number(L, "score", term->score);
        lua_rawseti(L, -2, (int)i + 1);
    }
}

static void push_candidate(lua_State *L, const ut_candidate *candidate) {
    push_choice(L, candidate->name, candidate->choice);
    UT_LUA_SET(L, "status", lua_pushstring, ut_verdict_name(candidate->verdict));
    UT_LUA_SET(L, "group", lua_pushstring, candidate->group);
    UT_LUA_SET(L, "error", lua_pushstring, candidate->error);
    UT_LUA_SET(L, "plan", push_plan, &candidate->plan);
    UT_LUA_SET(L, "terms", push_terms, candidate);
    set_number(L, "weight", candidate->weight);
    set_number(L, "rank", candidate->rank);
    set_number(L, "momentum", candidate->momentum > 0 ? candidate->momentum : NAN);
    set_number(L, "step_cost", candidate->step_cost);
    set_number(L, "cost", candidate->plan.count > 0 ? candidate->plan.cost : NAN);
}

static int push_report(lua_State *L, const ut_report *report) {
    const ut_candidate *first = report->candidates;
    const char *name = report->choice.action == UT_NONE ? NULL
                       : first->plan.count > 0          ? first->plan.steps->name
                                                        : first->name;
    push_choice(L, name, report->choice);
    lua_newtable(L);
    for (uint32_t i = 0; i < report->count; i++) {
        push_candidate(L, &report->candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_setfield(L, -2, "candidates");
    return 1;
}

static int world_explain(lua_State *L) {
    ut_report report;
    test_raise_unless_ok(
        L, ut_world_explain(lua_touserdata(L, 1), test_to_agent(L), NULL, &report, &test_error));
    return push_report(L, &report);
}

static int world_plan(lua_State *L) {
    ut_plan plan;
    test_raise_unless_ok(
        L, ut_world_plan(lua_touserdata(L, 1), test_to_agent(L), NULL, &plan, &test_error));
    return push_plan(L, &plan);
}

/* Every brain uses these, so each meets what the last one has left. */
static ut_scratch *scratches[TEST_MOST_WORKERS];

static int free_scratches(lua_State *L) {
    (void)L;
    for (int i = 0; i < TEST_MOST_WORKERS; i++) {
        ut_scratch_destroy(scratches[i]);
        scratches[i] = NULL;
    }
    return 0;
}

typedef struct question {
    const ut_sources *sources;
    const ut_brain *brain;
    ut_query query;
    uint32_t workers;
    ut_choice choices[TEST_MOST_ENTITIES];
} question;

/* From the sources, their brain, the first agent, the seed, each agent's current choice, and the
 * number of workers. */
static void read_question(lua_State *L, question *asked) {
    asked->sources = lua_touserdata(L, 1);
    asked->brain = lua_touserdata(L, 2);
    asked->query = ut_agents(test_to_entity(L, 3), (uint32_t)ut_lua_rawlen(L, 5));
    asked->query.seed = test_to_entity(L, 4);
    asked->query.current = asked->choices;
    asked->workers = test_to_entity(L, 6);
    for (uint32_t i = 0; i < asked->query.count; i++, lua_pop(L, 3)) {
        lua_rawgeti(L, 5, (int)i + 1);
        lua_getfield(L, -1, "action");
        lua_getfield(L, -2, "target");
        const char *name = lua_tostring(L, -2);
        asked->choices[i] = (ut_choice){name ? ut_find_action(asked->brain, name) : UT_NONE,
                                        test_to_entity(L, -1), 0};
    }
    for (uint32_t i = 0; i < asked->workers; i++)
        if (!scratches[i])
            test_raise_unless_ok(L, ut_scratch_create(NULL, &scratches[i], &test_error));
}

static void decide_share(void *shared, uint32_t worker) {
    question *asked = shared;
    const uint32_t first = asked->query.count * worker / asked->workers;
    ut_query query = asked->query;
    query.first += first;
    query.count = asked->query.count * (worker + 1) / asked->workers - first;
    query.current += first;
    query.draw = first;
    ut_error error;
    if (ut_decide(asked->sources, scratches[worker], &query, asked->choices + first, &error))
        ck_abort_msg("%s", error.message);
}

static int brain_decide(lua_State *L) {
    question asked;
    read_question(L, &asked);
    if (asked.workers > 1)
        test_on_threads(asked.workers, decide_share, &asked);
    else
        test_raise_unless_ok(
            L, ut_decide(asked.sources, *scratches, &asked.query, asked.choices, &test_error));
    return push_choices(L, asked.brain, asked.choices, asked.query.count);
}

static int brain_top(lua_State *L) {
    question asked;
    const ut_choice *best;
    uint32_t count;
    read_question(L, &asked);
    test_raise_unless_ok(
        L, ut_top(asked.sources, *scratches, &asked.query, 0, &best, &count, &test_error));
    return push_choices(L, asked.brain, best, count);
}

static int brain_explain(lua_State *L) {
    question asked;
    ut_report report;
    read_question(L, &asked);
    test_raise_unless_ok(L,
                         ut_explain(asked.sources, *scratches, &asked.query, &report, &test_error));
    return push_report(L, &report);
}

static int brain_plan(lua_State *L) {
    question asked;
    ut_plan plan;
    read_question(L, &asked);
    test_raise_unless_ok(L,
                         ut_find_plan(asked.sources, *scratches, &asked.query, &plan, &test_error));
    return push_plan(L, &plan);
}

void test_add_report_calls(lua_State *L) {
    static const luaL_Reg calls[] = {
        {"world_explain", world_explain},   {"world_plan", world_plan},
        {"brain_decide", brain_decide},     {"brain_top", brain_top},
        {"brain_explain", brain_explain},   {"brain_plan", brain_plan},
        {"free_scratches", free_scratches}, {NULL, NULL},
    };
    ut_lua_setfuncs(L, calls, 0);
}
