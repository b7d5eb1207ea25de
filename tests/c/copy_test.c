/* ut_world_copy. */
#include "support/dice.h"
#include "support/support.h"
#include "support/test_trace.h"
#include "support/village.h"

enum { PEOPLE = 60, TICKS = 30, KEPT = 4 };

static ut_error error;

/* A village, with a second brain to swap to. */
typedef struct game {
    village *place, *other;
} game;

static ut_world *empty_world(uint32_t workers, const ut_allocator *allocator) {
    ut_world_def def = ut_default_world_def();
    def.workers = workers;
    def.durations = false;
    ut_world *world;
    RETRIED(ut_world_create(&def, allocator, &world, &error));
    return world;
}

static game open_game(village_kind kind, uint64_t seed, const ut_allocator *allocator) {
    game self = {village_create(kind, PEOPLE), village_create(kind, PEOPLE)};
    ut_world_def def = ut_default_world_def();
    def.seed = seed;
    def.budget = seed % 2 ? 25 : 0;
    ck_assert_int_eq(village_populate(self.place, def, allocator), UT_OK);
    return self;
}

static void close_game(game self) {
    village_destroy(self.place);
    village_destroy(self.other);
}

/* Calls that do not suit the world as it is are refused, which is as good. */
static void meddle(game self, dice *luck) {
    ut_world *world = self.place->world;
    const ut_sources *brains[] = {self.place->sources, self.other->sources};
    const ut_sources *offers[] = {self.place->offered, self.other->offered};
    const ut_entity person = roll(luck, 3 * (size_t)PEOPLE), thing = VILLAGERS + roll(luck, 50);
    const ut_agent agent = ut_world_find(world, person % PEOPLE);
    const uint32_t side = roll(luck, 2), call = roll(luck, 12);
    ut_agent_def def = ut_default_agent_def(brains[side], person);
    def.interval = person % 2 ? 0.7 : 0;
    bool granted;
    if (call < 3)
        ut_world_add(world, &def, NULL, NULL);
    else if (call < 6)
        ut_world_remove(world, call == 3 ? thing : person, NULL);
    else if (call == 6)
        ut_world_force(world, agent, "farm", thing, NULL);
    else if (call == 7)
        ut_world_claim(world, agent, thing, "plot", 3, &granted, NULL);
    else if (call == 8)
        ut_world_advertise(world, thing, offers[side], 0, NULL);
    else if (call == 9)
        ut_world_swap(world, brains[side], brains[!side], NULL);
    else if (call == 10)
        ut_world_swap(world, offers[side], offers[!side], NULL);
    else
        ut_world_wake(world, agent, NULL);
}

static uint64_t hash_of_world(ut_world *world) {
    const char *text;
    size_t length;
    RETRIED(ut_world_save(world, &text, &length, &error));
    uint64_t hash = ut_hash_bytes(text, length);
    for (ut_entity person = 0; person < 3 * PEOPLE; person++) {
        const ut_agent agent = ut_world_find(world, person);
        hash = ut_hash_in(hash, (uint64_t)agent.slot << 32 | agent.generation);
    }
    return hash;
}

/* Gives a hash of its events and of the world after it. The meddling's events are left unread. */
static uint64_t play_tick(game self, uint32_t tick, uint64_t seed) {
    dice luck = {seed * 1000 + tick, 0};
    for (uint32_t i = 0; i < PEOPLE; i++)
        self.place->zeal[i] = self.place->thirst[i] = (float)roll(&luck, 100) / 100;
    self.place->hash = 0;
    ASSERT_OK(ut_world_tick(self.place->world, 0.25, NULL, &error));
    ck_assert_int_eq(village_react(self.place, tick), UT_OK);
    for (int i = 0; i < 8; i++)
        meddle(self, &luck);
    return ut_hash_in(self.place->hash, hash_of_world(self.place->world));
}

START_TEST(a_world_that_is_rewound_to_and_fro_goes_on_as_its_twin_that_never_was) {
    for (uint64_t seed = 1; seed <= fuzz_rounds(120) / 20; seed++) {
        test_heap heap = {0};
        const ut_allocator counting = {test_heap_resize, &heap};
        const village_kind kind = (village_kind)(seed % VILLAGE_KINDS);
        game twin = open_game(kind, seed, NULL), self = open_game(kind, seed, NULL);
        uint64_t wanted[TICKS];
        for (uint32_t tick = 0; tick < TICKS; tick++)
            wanted[tick] = play_tick(twin, tick, seed);
        ut_world *kept[KEPT];
        uint32_t kept_at[KEPT] = {0};
        for (uint32_t i = 0; i < KEPT; i++) {
            kept[i] = empty_world(i + 1, &counting);
            ASSERT_OK(ut_world_copy(kept[i], self.place->world, &error));
        }
        dice luck = {seed, 0};
        for (uint32_t tick = 0, rewinds = 0; tick < TICKS;) {
            ck_assert_uint_eq(play_tick(self, tick, seed), wanted[tick]);
            uint32_t at = roll(&luck, KEPT);
            ASSERT_OK(ut_world_copy(kept[at], self.place->world, &error));
            kept_at[at] = ++tick;
            if (rewinds == 40 || roll(&luck, 2))
                continue;
            for (uint32_t astray = roll(&luck, 4); astray > 0; astray--)
                play_tick(self, astray, seed + rewinds + 1);
            at = roll(&luck, KEPT);
            ASSERT_OK(ut_world_copy(self.place->world, kept[at], &error));
            tick = kept_at[at];
            rewinds++;
        }
        for (uint32_t i = 0; i < KEPT; i++)
            ut_world_destroy(kept[i]);
        ck_assert_int_eq(heap.live, 0);
        close_game(twin);
        close_game(self);
    }
}
END_TEST

START_TEST(a_copy_ticks_as_its_original_does_whatever_it_was_made_with) {
    game self = open_game(PLAIN_VILLAGE, 3, NULL);
    play_tick(self, 0, 3);
    ut_world *copy = empty_world(3, NULL);
    ASSERT_OK(ut_world_copy(copy, self.place->world, &error));
    uint64_t wanted[8];
    for (uint32_t tick = 1; tick < 8; tick++)
        wanted[tick] = play_tick(self, tick, 3);
    ut_world_destroy(self.place->world);
    self.place->world = copy;
    for (uint32_t tick = 1; tick < 8; tick++)
        ck_assert_uint_eq(play_tick(self, tick, 3), wanted[tick]);
    uint32_t jobs;
    ASSERT_OK(ut_tick_begin(copy, 1, NULL, &jobs, &error));
    ASSERT_OK(ut_tick_job(copy, 0, 2, &error));
    ASSERT_OK(ut_tick_end(copy, &error));
    close_game(self);
}
END_TEST

static uint32_t count_events(ut_world *world) {
    uint32_t count = 0;
    for (ut_event event; ut_world_events(world, &event, 1) > 0;)
        count++;
    return count;
}

START_TEST(unread_events_are_copied_and_none_are_added) {
    game self = open_game(PLAIN_VILLAGE, 2, NULL);
    ut_world *world = self.place->world, *kept = empty_world(1, NULL);
    ut_event first[5];
    ASSERT_OK(ut_world_tick(world, 0.25, NULL, &error));
    ck_assert_uint_eq(ut_world_events(world, first, 5), 5);
    ASSERT_OK(ut_world_copy(kept, world, &error));
    ck_assert_uint_eq(count_events(world), PEOPLE - 5);
    ASSERT_OK(ut_world_remove(world, 7, &error));
    ASSERT_OK(ut_world_copy(world, kept, &error));
    ASSERT_OK(ut_world_copy(world, world, &error));
    ck_assert_uint_eq(count_events(world), PEOPLE - 5);
    ut_world_destroy(kept);
    close_game(self);
}
END_TEST

START_TEST(a_copy_of_an_empty_world_empties_a_full_one) {
    game self = open_game(PLAIN_VILLAGE, 2, NULL);
    ut_world *empty = empty_world(1, NULL);
    play_tick(self, 0, 2);
    ASSERT_OK(ut_world_copy(self.place->world, empty, &error));
    ck_assert_uint_eq(hash_of_world(self.place->world), hash_of_world(empty));
    ck_assert_uint_eq(count_events(self.place->world), 0);
    ut_world_destroy(empty);
    close_game(self);
}
END_TEST

START_TEST(no_world_is_copied_to_or_from_in_the_middle_of_a_tick) {
    game self = open_game(PLAIN_VILLAGE, 2, NULL);
    ut_world *world = self.place->world, *kept = empty_world(1, NULL);
    ASSERT_REFUSED(ut_world_copy(NULL, world, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_world_copy(world, NULL, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_OK(ut_tick_begin(world, 1, NULL, NULL, &error));
    ASSERT_REFUSED(ut_world_copy(kept, world, &error), UT_BUSY, "cannot be copied");
    ASSERT_REFUSED(ut_world_copy(world, kept, &error), UT_BUSY, "cannot be changed");
    ASSERT_OK(ut_tick_end(world, &error));
    ck_assert(ut_world_time(world) == 1 && ut_world_time(kept) == 0);
    ut_world_destroy(kept);
    close_game(self);
}
END_TEST

START_TEST(each_allocation_can_fail_and_leave_the_world_as_it_was) {
    game large = open_game((village_kind)_i, 2, NULL);
    play_tick(large, 0, 2);
    long refused = 0;
    for (ut_status status = UT_NO_MEMORY; status != UT_OK;) {
        test_heap heap = {0};
        const ut_allocator allocator = {test_heap_resize, &heap};
        const ut_agent_def agent = ut_default_agent_def(large.place->sources, 1);
        ut_world *small = empty_world(1, &allocator);
        test_trace trace = {0};
        const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
        ASSERT_OK(ut_world_add(small, &agent, NULL, &error));
        ASSERT_OK(ut_world_tick(small, 1, NULL, &error));
        ASSERT_OK(ut_world_record(small, &recording, &error));
        const uint64_t before = hash_of_world(small);
        heap.fail_at = heap.requests + ++refused;
        status = ut_world_copy(small, large.place->world, &error);
        ck_assert(status == UT_OK || (status == UT_NO_MEMORY && trace.writes == 1));
        heap.fail_at = 0;
        ck_assert_uint_eq(hash_of_world(small),
                          status ? before : hash_of_world(large.place->world));
        ASSERT_OK(ut_world_tick(small, 1, NULL, &error));
        ut_world_destroy(small);
        free(trace.text);
        ck_assert_int_eq(heap.live, 0);
    }
    ck_assert_int_gt(refused, 7);
    close_game(large);
}
END_TEST

START_TEST(copies_to_and_fro_stop_allocating) {
    test_heap heap = {0};
    const ut_allocator allocator = {test_heap_resize, &heap};
    game self = open_game((village_kind)_i, 2, &allocator);
    ut_world *world = self.place->world, *kept = empty_world(1, &allocator);
    long settled = 0;
    for (int round = 0; round < 20; round++) {
        settled = round == 2 ? heap.requests : settled;
        ASSERT_OK(ut_world_copy(kept, world, &error));
        for (ut_entity person = PEOPLE; person < VILLAGERS; person++) {
            const ut_agent_def agent = ut_default_agent_def(self.place->sources, person);
            ASSERT_OK(ut_world_add(world, &agent, NULL, &error));
        }
        ASSERT_OK(ut_world_tick(world, 0.25, NULL, &error));
        ASSERT_OK(ut_world_copy(world, kept, &error));
    }
    ck_assert_int_eq(heap.requests, settled);
    ut_world_destroy(kept);
    close_game(self);
}
END_TEST

static bool is_below_3(void *user, ut_entity agent) {
    (void)user;
    return agent < 3;
}

START_TEST(a_recording_tells_of_a_rewind_and_of_who_goes_and_returns) {
    game self = open_game(PLAIN_VILLAGE, 2, NULL);
    ut_world *world = self.place->world, *kept = empty_world(1, NULL);
    const ut_agent_def late = ut_default_agent_def(self.place->sources, 2);
    test_trace trace = {0};
    ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    recording.follow = is_below_3;
    ASSERT_OK(ut_world_remove(world, 2, &error));
    ASSERT_OK(ut_world_record(world, &recording, &error));
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    const size_t length = trace.length;
    ASSERT_OK(ut_world_copy(kept, world, &error));
    ck_assert_uint_eq(trace.length, length);
    ASSERT_OK(ut_world_remove(world, 1, &error));
    ASSERT_OK(ut_world_remove(world, 9, &error));
    ASSERT_OK(ut_world_add(world, &late, NULL, &error));
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    const size_t before = trace.length;
    ASSERT_OK(ut_world_copy(world, kept, &error));
    ASSERT_OK(ut_world_remove(world, 1, &error));
    ck_assert_str_eq(trace.text + before, "{\"type\":\"rewound\",\"t\":1}\n"
                                          "{\"type\":\"removed\",\"t\":1,\"agent\":2}\n"
                                          "{\"type\":\"returned\",\"t\":1,\"agent\":1}\n"
                                          "{\"type\":\"removed\",\"t\":1,\"agent\":1}\n");
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    ck_assert_int_eq(test_trace_count(&trace, "\"type\":\"brain\""), 1);
    trace.refuse_from = trace.writes + 1;
    ASSERT_OK(ut_world_copy(world, kept, &error));
    ck_assert(trace.writes == trace.refuse_from && ut_world_find(world, 1).slot);
    ut_world_destroy(kept);
    close_game(self);
    free(trace.text);
}
END_TEST

START_TEST(a_recording_s_every_counts_only_the_ticks_that_stand) {
    game self = open_game(PLAIN_VILLAGE, 2, NULL);
    ut_world *world = self.place->world, *kept = empty_world(1, NULL);
    test_trace trace = {0};
    ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    recording.every = 2;
    ASSERT_OK(ut_world_record(world, &recording, &error));
    for (int frame = 1; frame <= 6; frame++) {
        ASSERT_OK(ut_world_copy(kept, world, &error));
        ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
        ASSERT_OK(ut_world_copy(world, kept, &error));
        const size_t before = trace.length;
        ASSERT_OK(ut_world_wake(world, ut_world_find(world, 1), &error));
        ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
        ck_assert_int_eq(strstr(trace.text + before, "\"agent\":1,") != NULL, frame % 2);
    }
    ut_world_destroy(kept);
    close_game(self);
    free(trace.text);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_world_that_is_rewound_to_and_fro_goes_on_as_its_twin_that_never_was);
    tcase_add_test(tests, a_copy_ticks_as_its_original_does_whatever_it_was_made_with);
    tcase_add_test(tests, unread_events_are_copied_and_none_are_added);
    tcase_add_test(tests, a_copy_of_an_empty_world_empties_a_full_one);
    tcase_add_test(tests, no_world_is_copied_to_or_from_in_the_middle_of_a_tick);
    tcase_add_loop_test(tests, each_allocation_can_fail_and_leave_the_world_as_it_was, 0,
                        VILLAGE_KINDS);
    tcase_add_loop_test(tests, copies_to_and_fro_stop_allocating, 0, VILLAGE_KINDS);
    tcase_add_test(tests, a_recording_tells_of_a_rewind_and_of_who_goes_and_returns);
    tcase_add_test(tests, a_recording_s_every_counts_only_the_ticks_that_stand);
}
