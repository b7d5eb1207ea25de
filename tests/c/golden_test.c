/* One hash each for a long world run, a run on a map and a run with plans, however they are run.
 * scripts/cross holds other platforms to them. */
#include "golden/siege.h"
#include "kernels/kernels.h"
#include "support/support.h"

#include <inttypes.h>
#include <pthread.h>

static void assert_golden(const char *simd, colony_jobs_fn *run_jobs) {
    uint64_t hash = colony_run(simd, false, run_jobs).hash;
    ck_assert_msg(hash == GOLDEN_HASH, "%s gave 0x%016" PRIx64 ", not GOLDEN_HASH", simd, hash);
    hash = siege_run(&(siege){0}, run_jobs);
    ck_assert_msg(hash == GOLDEN_SPACE_HASH, "%s gave 0x%016" PRIx64 ", not GOLDEN_SPACE_HASH",
                  simd, hash);
    hash = colony_run(simd, true, run_jobs).hash;
    ck_assert_msg(hash == GOLDEN_PLANNING_HASH,
                  "%s gave 0x%016" PRIx64 ", not GOLDEN_PLANNING_HASH", simd, hash);
}

START_TEST(every_instruction_set_gives_the_golden_hashes) {
    for (uint32_t i = 0; ut_kernels_at(i); i++)
        assert_golden(ut_kernels_at(i)->name, colony_jobs_in_order);
}
END_TEST

START_TEST(jobs_in_reverse_give_the_golden_hashes) {
    assert_golden(ut_simd(), colony_jobs_in_reverse);
}
END_TEST

typedef struct share {
    ut_world *world;
    uint32_t jobs, worker;
} share;

static uint32_t thread_count;

static void *work(void *argument) {
    const share *mine = argument;
    for (uint32_t job = mine->worker; job < mine->jobs; job += thread_count)
        colony_must(ut_tick_job(mine->world, job, mine->worker, NULL), NULL);
    return NULL;
}

static void jobs_on_threads(ut_world *world, uint32_t jobs) {
    pthread_t threads[COLONY_WORKERS];
    share shares[COLONY_WORKERS];
    uint32_t count = thread_count;
    for (uint32_t i = 0; i < count; i++) {
        shares[i] = (share){world, jobs, i};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &shares[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
}

START_TEST(any_number_of_threads_gives_the_golden_hashes) {
    thread_count = (uint32_t)_i;
    assert_golden(ut_simd(), jobs_on_threads);
}
END_TEST

START_TEST(the_run_starts_every_action_and_meets_every_bar) {
    static const ut_verdict bars[] = {UT_OUTRANKED, UT_VETOED,   UT_FILTER,   UT_COOLDOWN,
                                      UT_RETRY,     UT_CAPACITY, UT_COMMITTED};
    colony_result result = colony_run(ut_simd(), _i, colony_jobs_in_order);
    for (uint32_t action = 0; action <= COLONY_ACTIONS; action++)
        ck_assert_msg(result.starts[action] > 0, "action %u never started", action);
    for (size_t i = 0; i < sizeof bars / sizeof *bars; i++)
        ck_assert_msg(result.verdicts[bars[i]] > 0, "no verdict of %s", ut_verdict_name(bars[i]));
    ck_assert_uint_ge(result.most_jobs, 3);
    ck_assert(!_i || (result.longest_plan > 4 && result.verdicts[UT_NO_PLAN] > 0));
}
END_TEST

START_TEST(the_siege_starts_every_action_and_bars_some_points) {
    static const ut_verdict bars[] = {UT_VETOED, UT_FILTER, UT_NO_TARGETS, UT_RETRY, UT_CAPACITY};
    siege run = {0};
    siege_run(&run, colony_jobs_in_order);
    for (uint32_t action = 0; action < SIEGE_ACTIONS; action++)
        ck_assert_msg(run.starts[action] > 0, "action %u never started", action);
    for (size_t i = 0; i < sizeof bars / sizeof *bars; i++)
        ck_assert_msg(run.verdicts[bars[i]] > 0, "no verdict of %s", ut_verdict_name(bars[i]));
    ck_assert_uint_ge(run.most_jobs, 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_siege_starts_every_action_and_bars_some_points);
    tcase_add_test(tests, every_instruction_set_gives_the_golden_hashes);
    tcase_add_test(tests, jobs_in_reverse_give_the_golden_hashes);
    tcase_add_loop_test(tests, any_number_of_threads_gives_the_golden_hashes, 2,
                        COLONY_WORKERS + 1);
    tcase_add_loop_test(tests, the_run_starts_every_action_and_meets_every_bar, 0, 2);
}
