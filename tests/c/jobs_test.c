/* The core on several threads. It is kept short, since it also runs under ThreadSanitizer. */
#include "golden/siege.h"
#include "support/support.h"
#include "support/village.h"

#include <pthread.h>

enum { WORKERS = 3, TICKS = 24 };

typedef struct share {
    ut_world *world;
    const ut_sources *sources;
    uint32_t worker, workers, jobs;
    ut_status status;
    ut_choice choices[VILLAGERS];
} share;

static void on_threads(share *shares, uint32_t count, void *work(void *)) {
    pthread_t threads[WORKERS];
    for (uint32_t i = 0; i < count; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &shares[i]), 0);
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(shares[i].status, UT_OK);
    }
}

static void *work_backwards(void *argument) {
    share *mine = argument;
    for (uint32_t job = mine->jobs; mine->status == UT_OK && job-- > 0;)
        if (job % mine->workers == mine->worker)
            mine->status = ut_tick_job(mine->world, job, mine->worker, NULL);
    return NULL;
}

static void share_jobs(ut_world *world, uint32_t jobs, uint32_t workers) {
    share shares[WORKERS];
    for (uint32_t i = 0; i < workers; i++)
        shares[i] = (share){.world = world, .worker = i, .workers = workers, .jobs = jobs};
    on_threads(shares, workers, work_backwards);
}

/* With no workers, the tick's end runs the jobs in order. */
static uint64_t run_village(uint32_t workers) {
    ut_world_def def = ut_default_world_def();
    def.workers = WORKERS;
    village *place = village_create(PLANNING_VILLAGE, VILLAGERS);
    ck_assert_int_eq(village_populate(place, def, NULL), UT_OK);
    for (uint32_t tick = 0, jobs; tick < TICKS; tick++) {
        ck_assert_int_eq(ut_tick_begin(place->world, 0.25, NULL, &jobs, NULL), UT_OK);
        ck_assert_uint_gt(jobs, 1);
        share_jobs(place->world, jobs, workers);
        ck_assert_int_eq(ut_tick_end(place->world, NULL), UT_OK);
        ck_assert_int_eq(village_react(place, tick), UT_OK);
    }
    uint64_t hash = place->hash;
    village_destroy(place);
    return hash;
}

START_TEST(ticks_are_the_same_inline_in_reverse_and_on_threads) {
    uint64_t in_order = run_village(0);
    ck_assert_uint_eq(run_village(1), in_order);
    ck_assert_uint_eq(run_village(WORKERS), in_order);
}
END_TEST

static void share_among_all(ut_world *world, uint32_t jobs) {
    share_jobs(world, jobs, WORKERS);
}

START_TEST(threads_can_share_grids_points_and_spatial_adverts) {
    ck_assert_uint_eq(siege_run(&(siege){0}, share_among_all), GOLDEN_SPACE_HASH);
}
END_TEST

enum { RACERS = 600, SPOTS = 400 };

/* Agents move along a row of spots, and each wants the first of the two nearest that are free.
 * Returns a hash of who got which. */
static uint64_t run_race(uint32_t workers) {
    static float x[RACERS + SPOTS], y[RACERS + SPOTS];
    ut_action_def go = ut_default_action_def("go");
    go.targets = go.claim = "spots";
    go.nearest = 2;
    ut_brain_def brain_def = ut_default_brain_def();
    brain_def.actions = &go;
    brain_def.action_count = 1;
    ut_world_def world_def = ut_default_world_def();
    world_def.workers = workers;
    ut_targets spots = ut_target_array(NULL, SPOTS);
    spots.first = RACERS;
    ut_error error;
    ut_brain *brain;
    ut_sources *sources;
    ut_world *world;
    ASSERT_OK(ut_brain_create(&brain_def, NULL, &brain, &error));
    ASSERT_OK(ut_sources_create(brain, &sources, &error));
    ASSERT_OK(ut_bind(sources, "x", ut_column(UT_FLOAT, x, sizeof *x, RACERS + SPOTS), &error));
    ASSERT_OK(ut_bind(sources, "y", ut_column(UT_FLOAT, y, sizeof *y, RACERS + SPOTS), &error));
    ASSERT_OK(ut_bind_targets(sources, "spots", spots, &error));
    ASSERT_OK(ut_world_create(&world_def, NULL, &world, &error));
    uint64_t hash = 0;
    for (uint32_t tick = 0, jobs; tick < 4; tick++) {
        for (uint32_t i = 0; i < RACERS + SPOTS; i++)
            x[i] = (float)(i < RACERS ? (i * 7 + tick * 90) % SPOTS : i - RACERS);
        for (uint32_t i = tick * RACERS / 4; i < (tick + 1) * RACERS / 4; i++) {
            const ut_agent_def agent = ut_default_agent_def(sources, i);
            ASSERT_OK(ut_world_add(world, &agent, NULL, &error));
        }
        ASSERT_OK(ut_tick_begin(world, 1, NULL, &jobs, &error));
        for (uint32_t job = 0; job < jobs; job++)
            ASSERT_OK(ut_tick_job(world, job, job % workers, &error));
        ASSERT_OK(ut_tick_end(world, &error));
        for (ut_event event; ut_world_events(world, &event, 1) > 0;)
            hash = (hash * 31 + event.entity) * 31 + event.activity.target;
    }
    ut_world_destroy(world);
    ut_sources_destroy(sources);
    ut_brain_destroy(brain);
    return hash;
}

START_TEST(every_worker_hears_of_the_claims_that_a_tick_takes_and_frees) {
    ck_assert_uint_eq(run_race(WORKERS), run_race(1));
}
END_TEST

static void *decide_for_all(void *argument) {
    share *mine = argument;
    ut_query query = ut_agents(0, VILLAGERS);
    ut_scratch *scratch = NULL;
    ut_scratch_create(NULL, &scratch, NULL);
    mine->status = ut_decide(mine->sources, scratch, &query, mine->choices, NULL);
    ut_scratch_destroy(scratch);
    return NULL;
}

START_TEST(threads_with_their_own_scratches_can_share_sources) {
    village *place = village_create((village_kind)_i, VILLAGERS);
    share shares[] = {{.sources = place->sources}, {.sources = place->sources}};
    on_threads(shares, 2, decide_for_all);
    for (uint32_t i = 0; i < VILLAGERS; i++)
        ck_assert(shares[0].choices[i].action == shares[1].choices[i].action &&
                  shares[0].choices[i].target == shares[1].choices[i].target);
    village_destroy(place);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, ticks_are_the_same_inline_in_reverse_and_on_threads);
    tcase_add_test(tests, threads_can_share_grids_points_and_spatial_adverts);
    tcase_add_test(tests, every_worker_hears_of_the_claims_that_a_tick_takes_and_frees);
    tcase_add_loop_test(tests, threads_with_their_own_scratches_can_share_sources, 0,
                        VILLAGE_KINDS);
}
