/* Brains, and the numbers and lists in C that they and a script's host read. */
#include "lua_calls.h"

#include "binding/plan.h"

#include <math.h>
#include <pthread.h>

ut_error test_error;

typedef struct thread_task {
    void (*work)(void *shared, uint32_t worker);
    void *shared;
    uint32_t worker;
} thread_task;

static void *run_task(void *argument) {
    const thread_task *task = argument;
    task->work(task->shared, task->worker);
    return NULL;
}

void test_on_threads(uint32_t workers, void (*work)(void *shared, uint32_t worker), void *shared) {
    pthread_t threads[TEST_MOST_WORKERS];
    thread_task tasks[TEST_MOST_WORKERS];
    for (uint32_t i = 0; i < workers; i++) {
        tasks[i] = (thread_task){work, shared, i};
        if (pthread_create(&threads[i], NULL, run_task, &tasks[i]) != 0)
            ck_abort_msg("cannot start a thread");
    }
    for (uint32_t i = 0; i < workers; i++)
        pthread_join(threads[i], NULL);
}

/* One input's values: a row for each agent if it is of a pair, and else one row. Entities start at
 * 1, so place 0 is that of the context, or of no target. */
typedef struct value_table {
    uint32_t width;
    double values[];
} value_table;

/* Takes the numbers of rows and columns. What is not set is NaN, which fails a decision. */
static int new_values(lua_State *L) {
    const size_t width = test_to_entity(L, 2), count = test_to_entity(L, 1) * width;
    value_table *table = lua_newuserdata(L, sizeof *table + count * sizeof(double));
    table->width = (uint32_t)width;
    for (size_t i = 0; i < count; i++)
        table->values[i] = NAN;
    return 1;
}

static int set_value(lua_State *L) {
    value_table *table = lua_touserdata(L, 1);
    const size_t row = test_to_entity(L, 2), column = test_to_entity(L, 3);
    luaL_argcheck(L, column < table->width, 3, "too many entities");
    table->values[row * table->width + column] = luaL_checknumber(L, 4);
    return 0;
}

static void fetch_values(void *user, const ut_request *request) {
    const value_table *table = user;
    const ut_entity *columns = request->targets ? request->targets : request->agents;
    for (uint32_t i = 0; i < request->count; i++) {
        const size_t row = request->agents && request->targets ? request->agents[i] : 0;
        const size_t column = columns && columns[i] != UT_NONE ? columns[i] : 0;
        request->values[i] =
            column < table->width ? table->values[row * table->width + column] : NAN;
    }
}

/* As random_scene.discontent. */
static void fetch_discontent(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] *= request->values[i] + 3;
}

/* From the values at index 3, which are nil for a discontent, and whether to make a column. */
static ut_source to_source(lua_State *L) {
    value_table *table = lua_touserdata(L, 3);
    return lua_toboolean(L, 4) ? ut_column(UT_DOUBLE, table->values, sizeof(double), table->width)
                               : ut_callback(table ? fetch_values : fetch_discontent, table);
}

/* A scene's two lists, and which of them is each agent's own. */
typedef struct scene_lists {
    ut_entity entities[2][TEST_MOST_ENTITIES];
    uint32_t counts[2];
    uint8_t own[TEST_MOST_ENTITIES];
} scene_lists;

static scene_lists lists;

static int set_list(lua_State *L) {
    const uint32_t side = test_to_entity(L, 1) - 1;
    lists.counts[side] = (uint32_t)ut_lua_rawlen(L, 2);
    for (uint32_t i = 0; i < lists.counts[side]; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, (int)i + 1);
        lists.entities[side][i] = test_to_entity(L, -1);
    }
    return 0;
}

static int set_own_list(lua_State *L) {
    lists.own[test_to_entity(L, 1)] = (uint8_t)(test_to_entity(L, 2) - 1);
    return 0;
}

static uint32_t list_own(void *user, ut_listing *listing) {
    (void)user;
    listing->entities = lists.entities[lists.own[listing->agent]];
    listing->count = lists.counts[lists.own[listing->agent]];
    return 0;
}

/* From the number of a list at index 3, which is nil for each agent's own. */
static ut_targets to_targets(lua_State *L) {
    const uint32_t side = test_to_entity(L, 3);
    return side == UT_NONE ? ut_target_callback(list_own, NULL)
                           : ut_target_array(lists.entities[side - 1], lists.counts[side - 1]);
}

/* Takes a brain, or the plan of an advert. Gives the sources and their brain. */
static int compile(lua_State *L) {
    ut_brain *brain;
    ut_sources *sources;
    if (lua_istable(L, 1)) {
        const ut_brain_def def = ut_lua_read_plan(L, 1);
        test_raise_unless_ok(L, ut_brain_create(&def, NULL, &brain, &test_error));
    } else {
        test_raise_unless_ok(L, ut_lua_compile(L, 1, NULL, &brain, &test_error));
    }
    test_raise_unless_ok(L, ut_sources_create(brain, &sources, &test_error));
    lua_pushlightuserdata(L, sources);
    lua_pushlightuserdata(L, brain);
    return 2;
}

static int destroy_brain(lua_State *L) {
    ut_sources_destroy(lua_touserdata(L, 1));
    ut_brain_destroy(lua_touserdata(L, 2));
    return 0;
}

static int bind(lua_State *L) {
    return test_raise_unless_ok(
        L, ut_bind(lua_touserdata(L, 1), lua_tostring(L, 2), to_source(L), &test_error));
}

static int bind_targets(lua_State *L) {
    return test_raise_unless_ok(
        L, ut_bind_targets(lua_touserdata(L, 1), lua_tostring(L, 2), to_targets(L), &test_error));
}

static int bind_grid(lua_State *L) {
    ut_grid grid;
    test_raise_unless_ok(L, ut_lua_get_grid(L, 3, &grid, &test_error));
    return test_raise_unless_ok(
        L, ut_bind_grid(lua_touserdata(L, 1), lua_tostring(L, 2), &grid, &test_error));
}

/* The one host that there is at a time. */
static struct hosted_jobs {
    ut_lua_tick *tick;
    uint32_t workers, jobs, shared_ticks;
} hosted;

static void run_hosted_share(void *shared, uint32_t worker) {
    (void)shared;
    for (uint32_t job = hosted.jobs; job-- > 0;)
        if (job % hosted.workers == worker)
            ut_lua_tick_job(hosted.tick, job, worker, NULL);
}

static void run_hosted_jobs(void *user, ut_lua_tick *tick, uint32_t jobs) {
    (void)user;
    hosted.tick = tick;
    hosted.jobs = jobs;
    hosted.shared_ticks += jobs > 1;
    test_on_threads(hosted.workers, run_hosted_share, NULL);
}

static int new_host(lua_State *L) {
    ut_lua_host *host;
    hosted = (struct hosted_jobs){.workers = test_to_entity(L, 1)};
    test_raise_unless_ok(L, ut_lua_host_create(L, NULL, &host, &test_error));
    test_raise_unless_ok(L,
                         ut_lua_set_jobs(host, hosted.workers, run_hosted_jobs, NULL, &test_error));
    lua_pushlightuserdata(L, host);
    return 1;
}

/* Gives how many of its ticks had work for several threads. */
static int destroy_host(lua_State *L) {
    ut_lua_host_destroy(lua_touserdata(L, 1));
    lua_pushnumber(L, hosted.shared_ticks);
    return 1;
}

static int host_bind(lua_State *L) {
    const ut_domain of = (ut_domain)ut_value_named(ut_domain_name, lua_tostring(L, 5));
    return test_raise_unless_ok(
        L, ut_lua_bind(lua_touserdata(L, 1), lua_tostring(L, 2), of, to_source(L), &test_error));
}

static int host_bind_targets(lua_State *L) {
    return test_raise_unless_ok(L, ut_lua_bind_targets(lua_touserdata(L, 1), lua_tostring(L, 2),
                                                       to_targets(L), &test_error));
}

static int attach(lua_State *L) {
    return test_raise_unless_ok(L, ut_lua_attach(lua_touserdata(L, 1), L, 2, &test_error));
}

void test_add_source_calls(lua_State *L) {
    static const luaL_Reg calls[] = {
        {"new_values", new_values},
        {"set_value", set_value},
        {"set_list", set_list},
        {"set_own_list", set_own_list},
        {"compile", compile},
        {"destroy_brain", destroy_brain},
        {"bind", bind},
        {"bind_targets", bind_targets},
        {"bind_grid", bind_grid},
        {"new_host", new_host},
        {"destroy_host", destroy_host},
        {"host_bind", host_bind},
        {"host_bind_targets", host_bind_targets},
        {"attach", attach},
        {NULL, NULL},
    };
    ut_lua_setfuncs(L, calls, 0);
}
