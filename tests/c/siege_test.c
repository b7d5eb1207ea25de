/* Brains and a world that have every spatial input, points and adverts at once. */
#include "golden/siege.h"
#include "support/test_brain.h"
#include "support/test_trace.h"

#include <stdlib.h>

static ut_error error;

static uint64_t run_ticks(siege *self, int ticks) {
    for (int tick = 0; tick < ticks; tick++)
        siege_tick(self, colony_jobs_in_order);
    return self->hash;
}

static uint64_t open_and_run(siege *self, int ticks) {
    siege_open(self);
    return run_ticks(self, ticks);
}

START_TEST(callbacks_and_recording_change_nothing_and_never_ask_about_a_point) {
    siege plain = {0}, watched = {.by_callback = true};
    test_trace trace = {0};
    const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    siege_open(&watched);
    ASSERT_OK(ut_world_record(watched.world, _i ? &recording : NULL, &error));
    ck_assert_uint_eq(run_ticks(&watched, 6), open_and_run(&plain, 6));
    ck_assert(!_i || test_trace_count(&trace, "\n") > SOLDIERS);
    siege_close(&watched);
    siege_close(&plain);
    free(trace.text);
}
END_TEST

static bool are_alike(ut_choice a, ut_choice b) {
    return a.action == b.action && a.target == b.target && a.score == b.score;
}

START_TEST(a_batch_a_lone_decision_and_a_report_agree) {
    siege self = {0};
    open_and_run(&self, 2);
    ut_query query = ut_agents(0, SOLDIERS);
    ut_choice batch[SOLDIERS], alone;
    ut_report report;
    ASSERT_OK(ut_decide(self.sources[_i], self.scratch, &query, batch, &error));
    for (ut_entity i = 0; i < SOLDIERS; i++) {
        query = ut_agents(i, 1);
        query.draw = i;
        ASSERT_OK(ut_decide(self.sources[_i], self.scratch, &query, &alone, &error));
        ASSERT_OK(ut_explain(self.sources[_i], self.scratch, &query, &report, &error));
        ck_assert_msg(are_alike(alone, batch[i]) && are_alike(alone, report.choice), "agent %u", i);
    }
    siege_close(&self);
}
END_TEST

START_TEST(a_variant_keeps_the_spaces_and_outlives_its_origin) {
    siege self = {0}, other = {0};
    ut_param same = {"cover.weight", 0.93, false}, keen = {"cover.weight", 99, false};
    ut_brain *origin, *tuned, *tuned_back;
    ASSERT_OK(siege_create_brain(0, NULL, &origin, &error));
    ASSERT_OK(ut_brain_with(origin, &keen, 1, &tuned, &error));
    ut_brain_destroy(origin);
    ASSERT_OK(ut_brain_with(tuned, &same, 1, &tuned_back, &error));
    siege_open(&self);
    const test_brain variant = {tuned, siege_bind(&self, tuned, 0), self.scratch};
    for (ut_entity i = 0; i < SOLDIERS; i++)
        ck_assert_uint_eq(test_brain_decide(&variant, i).action, COVER);
    ut_sources_destroy(variant.sources);
    ut_brain_destroy(tuned);

    ut_sources *sources = siege_bind(&self, tuned_back, 0);
    ASSERT_OK(ut_world_swap(self.world, self.sources[0], sources, &error));
    ck_assert_uint_eq(run_ticks(&self, 3), open_and_run(&other, 3));
    siege_close(&self);
    siege_close(&other);
    ut_sources_destroy(sources);
    ut_brain_destroy(tuned_back);
}
END_TEST

/* The game's own state is all in the struct, so a copy of that rewinds it. */
START_TEST(a_copy_or_a_save_goes_on_as_the_world_did) {
    siege self = {0};
    open_and_run(&self, 4);
    const ut_world_def def = ut_default_world_def();
    ut_world *snapshot;
    ASSERT_OK(ut_world_create(&def, NULL, &snapshot, &error));
    for (ut_event event; ut_world_events(self.world, &event, 1) > 0;)
        continue;
    ASSERT_OK(ut_world_copy(snapshot, self.world, &error));
    const siege before = self;
    const uint64_t wanted = run_ticks(&self, 4);
    self = before;
    ASSERT_OK(ut_world_copy(self.world, snapshot, &error));
    if (_i) {
        colony_save_and_restore(self.world, 0);
        for (ut_event event; ut_world_events(self.world, &event, 1) > 0;)
            continue;
    }
    ck_assert_uint_eq(run_ticks(&self, 4), wanted);
    ut_world_destroy(snapshot);
    siege_close(&self);
}
END_TEST

/* ---- Memory ---- */

enum { DECIDE, EXPLAIN, VARIANT, TICK, RECORDED_TICK, CALLS };

static bool discard(void *user, const char *bytes, size_t length) {
    return (void)user, (void)bytes, length > 0;
}

static uint64_t mix_choice(uint64_t hash, ut_choice choice) {
    return colony_mix(colony_mix(hash, (uint64_t)choice.action << 32 | choice.target),
                      (uint64_t)(choice.score * 1e9));
}

/* After a tick that fails, those who could not decide do so in the next. They are too few to want
 * the same point. */
static uint64_t hash_of_tick(siege *self, bool is_recorded) {
    const ut_record_def recording = ut_default_record_def(discard, NULL);
    for (ut_entity i = 2 * SIEGE_BRAINS; i < SOLDIERS; i++)
        RETRIED(ut_world_remove(self->world, i, &error));
    RETRIED(ut_world_record(self->world, is_recorded ? &recording : NULL, &error));
    RETRIED(ut_world_tick(self->world, 0, NULL, &error));
    uint64_t hash = 0;
    for (ut_entity i = 0; i < 2 * SIEGE_BRAINS; i++) {
        ut_activity activity;
        ASSERT_OK(
            ut_world_current(self->world, ut_world_find(self->world, i), &activity, NULL, &error));
        hash = mix_choice(hash, (ut_choice){activity.action, activity.target, 0});
    }
    return hash;
}

static uint64_t hash_of_call(siege *self, int call) {
    const ut_query query = ut_agents(1, call == EXPLAIN ? 1 : 8);
    ut_choice choices[8];
    ut_report report;
    uint64_t hash = 0;
    if (call == EXPLAIN) {
        RETRIED(ut_explain(self->sources[2], self->scratch, &query, &report, &error));
        for (uint32_t i = 0; i < report.count; i++)
            hash = mix_choice(hash + report.candidates[i].verdict, report.candidates[i].choice);
        return hash;
    }
    ut_brain *tuned = NULL;
    if (call == VARIANT)
        RETRIED(ut_brain_with(self->brains[1], &(ut_param){"flank.nearest", 2, false}, 1, &tuned,
                              &error));
    ut_sources *sources = tuned ? siege_bind(self, tuned, 1) : NULL;
    RETRIED(ut_decide(tuned ? sources : self->sources[1], self->scratch, &query, choices, &error));
    for (uint32_t i = 0; i < query.count; i++)
        hash = mix_choice(hash, choices[i]);
    ut_sources_destroy(sources);
    ut_brain_destroy(tuned);
    return hash;
}

/* The first call's sweep takes in the opening, which compiles and binds. */
START_TEST(each_allocation_can_fail_without_a_leak_or_a_wrong_result) {
    uint64_t wanted = 0;
    for (long n = 0, requests = 0; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        siege self = {.allocator = &(ut_allocator){test_heap_resize, &heap}};
        siege_open(&self);
        const long opening = heap.requests;
        const uint64_t hash =
            _i < TICK ? hash_of_call(&self, _i) : hash_of_tick(&self, _i == RECORDED_TICK);
        siege_close(&self);
        requests = heap.requests;
        if (n == 0) {
            wanted = hash;
            n = _i == DECIDE ? 0 : opening;
        }
        ck_assert_msg(hash == wanted && heap.live == 0, "after refusing request %ld", n);
    }
}
END_TEST

START_TEST(steady_use_allocates_nothing) {
    test_heap heap = {0};
    siege self = {.allocator = &(ut_allocator){test_heap_resize, &heap}};
    open_and_run(&self, 1);
    long settled = 0;
    for (int round = 0; round < 8; round++) {
        settled = round == 5 ? heap.requests : settled;
        hash_of_call(&self, DECIDE);
        hash_of_call(&self, EXPLAIN);
        ASSERT_OK(ut_world_tick(self.world, 0.3, NULL, &error));
        for (ut_event event; ut_world_events(self.world, &event, 1) > 0;)
            continue;
    }
    ck_assert_int_eq(heap.requests, settled);
    siege_close(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, callbacks_and_recording_change_nothing_and_never_ask_about_a_point,
                        0, 2);
    tcase_add_loop_test(tests, a_batch_a_lone_decision_and_a_report_agree, 0, SIEGE_BRAINS);
    tcase_add_test(tests, a_variant_keeps_the_spaces_and_outlives_its_origin);
    tcase_add_loop_test(tests, a_copy_or_a_save_goes_on_as_the_world_did, 0, 2);
    tcase_add_loop_test(tests, each_allocation_can_fail_without_a_leak_or_a_wrong_result, 0, CALLS);
    tcase_add_test(tests, steady_use_allocates_nothing);
}
