/* The calls of a ut_world. Each takes the world first, and then an agent's entity if it needs one.
 */
#include "lua_calls.h"

#include <stdio.h>

#define WORLD lua_touserdata(L, 1)
#define CALL(function, ...) test_raise_unless_ok(L, function(WORLD, __VA_ARGS__, &test_error))

/* Takes the seed, the budget and the number of workers. */
static int new_world(lua_State *L) {
    ut_world *world;
    ut_world_def def = ut_default_world_def();
    def.seed = test_to_entity(L, 1);
    def.budget = test_to_entity(L, 2);
    def.workers = test_to_entity(L, 3);
    test_raise_unless_ok(L, ut_world_create(&def, NULL, &world, &test_error));
    lua_pushlightuserdata(L, world);
    return 1;
}

static int destroy_world(lua_State *L) {
    ut_world_destroy(WORLD);
    return 0;
}

static int add(lua_State *L) {
    ut_agent_def def = ut_default_agent_def(lua_touserdata(L, 3), test_to_entity(L, 2));
    def.interval = lua_tonumber(L, 4);
    return CALL(ut_world_add, &def, NULL);
}

static int remove_entity(lua_State *L) {
    return CALL(ut_world_remove, test_to_entity(L, 2));
}

static int has(lua_State *L) {
    const ut_agent agent = test_to_agent(L);
    lua_pushboolean(L, agent.slot || agent.generation);
    return 1;
}

typedef struct tick_jobs {
    ut_world *world;
    uint32_t count, workers;
} tick_jobs;

static void run_share(void *shared, uint32_t worker) {
    const tick_jobs *jobs = shared;
    for (uint32_t job = jobs->count; job-- > 0;)
        if (job % jobs->workers == worker && ut_tick_job(jobs->world, job, worker, NULL) != UT_OK)
            ck_abort_msg("a job is refused");
}

/* Takes the time, the tick's own budget and the number of workers. Gives that of its jobs. */
static int tick(lua_State *L) {
    tick_jobs jobs = {WORLD, 0, test_to_entity(L, 4)};
    CALL(ut_world_set_tick_budget, test_to_entity(L, 3));
    if (jobs.workers == 1) {
        CALL(ut_world_tick, lua_tonumber(L, 2), NULL);
    } else {
        CALL(ut_tick_begin, lua_tonumber(L, 2), NULL, &jobs.count);
        test_on_threads(jobs.workers, run_share, &jobs);
        test_raise_unless_ok(L, ut_tick_end(WORLD, &test_error));
    }
    lua_pushnumber(L, jobs.count);
    return 1;
}

static int push_activity(lua_State *L, const ut_activity *activity) {
    lua_pushstring(L, activity->name);
    test_push_entity(L, activity->target);
    lua_pushlightuserdata(L, (void *)activity->sources);
    return 3;
}

/* Gives its type, entity and reason, and the name, target and sources of its activity. */
static int next_event(lua_State *L) {
    static const char *const types[] = {"start", "stop", "fault", "enter", "leave"};
    ut_event event;
    if (ut_world_events(WORLD, &event, 1) == 0)
        return 0;
    lua_pushstring(L, types[event.type]);
    test_push_entity(L, event.entity);
    lua_pushstring(L, ut_reason_name(event.reason));
    return 3 + push_activity(L, &event.activity);
}

/* Gives the score, and the name, target and sources of the activity. */
static int current(lua_State *L) {
    ut_activity activity;
    float score;
    CALL(ut_world_current, test_to_agent(L), &activity, &score);
    lua_pushnumber(L, score);
    return activity.name ? 1 + push_activity(L, &activity) : 0;
}

static int finish(lua_State *L) {
    int reason = 0;
    while (strcmp(ut_reason_name((ut_reason)reason), lua_tostring(L, 3)) != 0)
        reason++;
    return CALL(ut_world_finish, test_to_agent(L), (ut_reason)reason);
}

static int extend(lua_State *L) {
    return CALL(ut_world_extend, test_to_agent(L), lua_tonumber(L, 3));
}

static int wake(lua_State *L) {
    return CALL(ut_world_wake, test_to_agent(L));
}

static int decide(lua_State *L) {
    return CALL(ut_world_decide, test_to_agent(L), NULL);
}

static int set_brain(lua_State *L) {
    return CALL(ut_world_set_brain, test_to_agent(L), lua_touserdata(L, 3));
}

static int set_interval(lua_State *L) {
    return CALL(ut_world_set_interval, test_to_agent(L), lua_tonumber(L, 3));
}

static int set_paused(lua_State *L) {
    return CALL(ut_world_set_paused, test_to_agent(L), lua_toboolean(L, 3));
}

static int is_paused(lua_State *L) {
    lua_pushboolean(L, ut_world_is_paused(WORLD, test_to_agent(L)));
    return 1;
}

static int cooldown(lua_State *L) {
    double left;
    if (lua_isnumber(L, 4))
        CALL(ut_world_set_cooldown, test_to_agent(L), lua_tostring(L, 3), lua_tonumber(L, 4));
    CALL(ut_world_cooldown, test_to_agent(L), lua_tostring(L, 3), &left);
    lua_pushnumber(L, left);
    return 1;
}

static int force(lua_State *L) {
    return CALL(ut_world_force, test_to_agent(L), lua_tostring(L, 3), test_to_entity(L, 4));
}

static int claim(lua_State *L) {
    bool granted;
    CALL(ut_world_claim, test_to_agent(L), test_to_entity(L, 3), lua_tostring(L, 4), 1, &granted);
    lua_pushboolean(L, granted);
    return 1;
}

static int release(lua_State *L) {
    bool released;
    CALL(ut_world_release, test_to_agent(L), test_to_entity(L, 3), lua_tostring(L, 4), &released);
    lua_pushboolean(L, released);
    return 1;
}

static int holders(lua_State *L) {
    ut_entity found[TEST_MOST_ENTITIES];
    const uint32_t count = ut_world_holders(WORLD, test_to_entity(L, 2), lua_tostring(L, 3), found,
                                            TEST_MOST_ENTITIES);
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        test_push_entity(L, found[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int swap(lua_State *L) {
    return CALL(ut_world_swap, lua_touserdata(L, 2), lua_touserdata(L, 3));
}

static int advertise(lua_State *L) {
    return CALL(ut_world_advertise, test_to_entity(L, 2), lua_touserdata(L, 3), 0);
}

static int withdraw(lua_State *L) {
    return CALL(ut_world_withdraw, test_to_entity(L, 2), lua_tostring(L, 3));
}

static int save(lua_State *L) {
    const char *text;
    size_t length;
    CALL(ut_world_save, &text, &length);
    lua_pushlstring(L, text, length);
    return 1;
}

static int restore(lua_State *L) {
    size_t length;
    const char *text = lua_tolstring(L, 2, &length);
    return CALL(ut_world_restore, text, length, NULL, NULL);
}

static int copy(lua_State *L) {
    return CALL(ut_world_copy, lua_touserdata(L, 2));
}

static bool write_to_file(void *file, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, file) == length;
}

/* Takes a path, and gives the file for stop_recording. */
static int record(lua_State *L) {
    FILE *file = fopen(lua_tostring(L, 2), "wb");
    luaL_argcheck(L, file, 2, "cannot be written");
    const ut_record_def def = ut_default_record_def(write_to_file, file);
    CALL(ut_world_record, &def);
    lua_pushlightuserdata(L, file);
    return 1;
}

static int stop_recording(lua_State *L) {
    CALL(ut_world_record, NULL);
    ck_assert_int_eq(fclose(lua_touserdata(L, 2)), 0);
    return 0;
}

void test_add_world_calls(lua_State *L) {
    static const luaL_Reg calls[] = {
        {"new_world", new_world},
        {"destroy_world", destroy_world},
        {"add", add},
        {"remove", remove_entity},
        {"has", has},
        {"tick", tick},
        {"next_event", next_event},
        {"current", current},
        {"finish", finish},
        {"extend", extend},
        {"wake", wake},
        {"decide", decide},
        {"set_brain", set_brain},
        {"set_interval", set_interval},
        {"set_paused", set_paused},
        {"is_paused", is_paused},
        {"cooldown", cooldown},
        {"force", force},
        {"claim", claim},
        {"release", release},
        {"holders", holders},
        {"swap", swap},
        {"advertise", advertise},
        {"withdraw", withdraw},
        {"save", save},
        {"restore", restore},
        {"copy", copy},
        {"record", record},
        {"stop_recording", stop_recording},
        {NULL, NULL},
    };
    ut_lua_setfuncs(L, calls, 0);
}
