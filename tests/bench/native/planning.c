/*
 * The Lua module `bench_native.planning`: a function that makes a crowd of soldiers, who must each
 * scout, load, aim and shoot. Scouting costs each another amount, so that no search can be shared.
 */
#include "workload.h"

#include <lauxlib.h>
#include <lua.h>

enum { SOLDIERS = 1000, MOST_CONDITIONS = 2 };
enum { ALIVE, HAS_GUN, HAS_BOMB, FOE_ALIVE, FOE_SEEN, FOE_NEAR, LOADED, AIMED, FACTS };
enum { SCOUT, APPROACH, AIM, SHOOT, LOAD, DETONATE, FLEE, MEANS };

typedef struct crowd {
    bench_core core;
    bool facts[SOLDIERS][FACTS];
    float costs[SOLDIERS];
    ut_choice choices[SOLDIERS];
} crowd;

static const char *const facts[FACTS] = {"alive",    "has_gun",  "has_bomb", "foe_alive",
                                         "foe_seen", "foe_near", "loaded",   "aimed"};

/* The last is the purpose. */
static const struct {
    const char *name;
    ut_condition needs[MOST_CONDITIONS], gives[MOST_CONDITIONS];
} rows[MEANS + 1] = {
    [SCOUT] = {"scout", {{"has_gun", true}}, {{"foe_seen", true}}},
    [APPROACH] = {"approach", {{"foe_seen", true}}, {{"foe_near", true}}},
    [AIM] = {"aim", {{"foe_seen", true}, {"loaded", true}}, {{"aimed", true}}},
    [SHOOT] = {"shoot", {{"aimed", true}}, {{"foe_alive", false}}},
    [LOAD] = {"load", {{"has_gun", true}}, {{"loaded", true}}},
    [DETONATE] = {"detonate",
                  {{"has_bomb", true}, {"foe_near", true}},
                  {{"alive", false}, {"foe_alive", false}}},
    [FLEE] = {"flee", {{"foe_seen", true}}, {{"foe_near", false}}},
    [MEANS] = {.name = "win", .needs = {{"foe_alive", false}, {"alive", true}}},
};

static uint32_t count_of(const ut_condition *conditions) {
    return (uint32_t)(conditions[0].fact != NULL) + (conditions[1].fact != NULL);
}

static ut_status create_brain(ut_brain **brain, ut_error *error) {
    ut_input_def inputs[FACTS + 1];
    ut_action_def actions[MEANS + 1];
    for (uint32_t i = 0; i <= FACTS; i++)
        inputs[i] = ut_input(i < FACTS ? facts[i] : "cost", 0, 1);
    for (uint32_t i = 0; i <= MEANS; i++) {
        actions[i] = ut_default_action_def(rows[i].name);
        actions[i].needs = rows[i].needs;
        actions[i].need_count = count_of(rows[i].needs);
        actions[i].gives = rows[i].gives;
        actions[i].give_count = count_of(rows[i].gives);
        actions[i].means = i < MEANS;
    }
    actions[SCOUT].has_cost = true;
    actions[SCOUT].cost = ut_from_input(FACTS);
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = FACTS + 1;
    def.actions = actions;
    def.action_count = MEANS + 1;
    return ut_brain_create(&def, NULL, brain, error);
}

static void must(lua_State *L, ut_status status, const ut_error *error) {
    if (status != UT_OK)
        luaL_error(L, "%s", error->message);
}

static int new_crowd(lua_State *L) {
    crowd *self = lua_newuserdata(L, sizeof *self);
    *self = (crowd){0};
    luaL_setmetatable(L, "bench.crowd");
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        for (uint32_t fact = ALIVE; fact <= FOE_ALIVE; fact++)
            self->facts[i][fact] = true;
        self->costs[i] = 1 + (float)i / SOLDIERS;
    }
    bench_core *core = &self->core;
    ut_error error;
    must(L, create_brain(&core->brain, &error), &error);
    must(L, ut_sources_create(core->brain, &core->sources, &error), &error);
    must(L, ut_scratch_create(NULL, &core->scratch, &error), &error);
    for (uint32_t i = 0; i < FACTS; i++) {
        const ut_source column =
            ut_column(UT_BOOL, &self->facts[0][i], sizeof *self->facts, SOLDIERS);
        must(L, ut_bind(core->sources, facts[i], column, &error), &error);
    }
    const ut_source costs = ut_column(UT_FLOAT, self->costs, sizeof(float), SOLDIERS);
    must(L, ut_bind(core->sources, "cost", costs, &error), &error);

    const ut_query query = ut_agents(0, 1);
    ut_plan plan;
    must(L, ut_find_plan(core->sources, core->scratch, &query, &plan, &error), &error);
    return plan.count == 5 ? 1 : luaL_error(L, "the plan is not four steps and a purpose");
}

/* crowd:decide(is_batch). The costs change first, so that no earlier call's search fits either. */
static int decide(lua_State *L) {
    crowd *self = luaL_checkudata(L, 1, "bench.crowd");
    const uint32_t count = lua_toboolean(L, 2) ? SOLDIERS : 1;
    for (uint32_t i = 0; i < SOLDIERS; i++)
        self->costs[i] += self->costs[i] < 3 ? 0x1p-20F : -2;
    ut_error error;
    for (uint32_t first = 0; first < SOLDIERS; first += count) {
        const ut_query query = ut_agents(first, count);
        must(L,
             ut_decide(self->core.sources, self->core.scratch, &query, self->choices + first,
                       &error),
             &error);
    }
    for (uint32_t i = 0; i < SOLDIERS; i++)
        if (self->choices[i].action != SCOUT)
            luaL_error(L, "soldier %d does not scout", (int)i);
    return 0;
}

static int length(lua_State *L) {
    lua_pushinteger(L, SOLDIERS);
    return 1;
}

static int collect(lua_State *L) {
    crowd *self = luaL_checkudata(L, 1, "bench.crowd");
    bench_core_close(&self->core);
    return 0;
}

int luaopen_bench_native_planning(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"decide", decide}, {"__len", length}, {"__gc", collect}, {NULL, NULL}};
    luaL_newmetatable(L, "bench.crowd");
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, new_crowd);
    return 1;
}
