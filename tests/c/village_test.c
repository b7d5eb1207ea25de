/* What must hold over long runs of a busy world: claims, saves and memory. */
#include "support/support.h"
#include "support/village.h"
#include "world/state.h"

#include <stdio.h>
#include <stdlib.h>

static village *populated(village_kind kind, uint32_t villagers, ut_world_def def,
                          const ut_allocator *allocator) {
    village *self = village_create(kind, villagers);
    ck_assert_int_eq(village_populate(self, def, allocator), UT_OK);
    return self;
}

/* For a long test, whose loop leaves out the ruled village. */
static village_kind plain_or_planning(int round) {
    return round == 0 ? PLAIN_VILLAGE : PLANNING_VILLAGE;
}

static void run(village *self, uint32_t first, uint32_t end) {
    for (uint32_t tick = first; tick < end; tick++) {
        ck_assert_int_eq(ut_world_tick(self->world, 0.25, NULL, NULL), UT_OK);
        ck_assert_int_eq(village_react(self, tick), UT_OK);
    }
}

static char *saved(village *self) {
    const char *text;
    size_t length;
    ck_assert_int_eq(ut_world_save(self->world, &text, &length, NULL), UT_OK);
    char *copy = malloc(length + 1);
    return copy ? memcpy(copy, text, length + 1) : NULL;
}

static void assert_saves_as(village *self, const char *expected) {
    char *text = saved(self);
    ck_assert(strcmp(text, expected) == 0);
    free(text);
}

static void assert_claims_hold(const village *self) {
    uint32_t users[VILLAGE] = {0};
    for (uint32_t i = 0; i < self->villagers; i++) {
        const ut_agent agent = ut_world_find(self->world, i);
        ut_activity activity;
        if (ut_world_current(self->world, agent, &activity, NULL, NULL) != UT_OK)
            continue;
        const ut_relation *purpose = ut_find_purpose(self->world, agent.slot);
        if (activity.target != UT_NONE)
            users[activity.target]++;
        if (purpose && purpose->key.object != activity.target)
            users[purpose->key.object]++;
    }
    for (uint32_t i = VILLAGERS; i < VILLAGE; i++) {
        bool field = i < VILLAGERS + FIELDS;
        uint64_t claim = ut_name_key(field ? "plot" : "bucket");
        if (users[i] > (field ? FIELD_CAPACITY : 1) ||
            users[i] != ut_relations_holders(&self->world->relations, claim, i))
            ck_abort_msg("the claim on %u is exceeded or leaked", i);
    }
}

START_TEST(no_claim_is_ever_exceeded_or_leaked) {
    village *self = populated(plain_or_planning(_i), VILLAGERS, ut_default_world_def(), NULL);
    for (uint32_t tick = 0; tick < 40; tick++) {
        run(self, tick, tick + 1);
        assert_claims_hold(self);
    }
    village_destroy(self);
}
END_TEST

START_TEST(a_restored_world_continues_as_the_saved_one_does) {
    ut_world_def def = ut_default_world_def();
    const village_kind kind = (village_kind)(_i / 2);
    village *first = village_create(kind, 200), *second = village_create(kind, 200);
    def.budget = _i % 2 == 0 ? 0 : 70;
    def.seed = 7;
    village_populate(first, def, NULL);
    def.seed = 8;
    village_populate(second, def, NULL);
    run(first, 0, 21);
    run(second, 0, 21);
    ut_world_remove(second->world, 5, NULL);
    ut_world_remove(second->world, VILLAGERS + FIELDS, NULL);
    village_populate(second, def, NULL);
    ut_world_force(first->world, ut_world_find(first->world, 9), "farm", VILLAGERS, NULL);
    char *text = saved(first);
    ck_assert_int_eq(ut_world_restore(second->world, text, strlen(text), NULL, NULL, NULL), UT_OK);
    assert_saves_as(second, text);
    for (ut_event event; ut_world_events(second->world, &event, 1) > 0;)
        ck_assert(event.type == UT_START || event.reason != UT_REPLACED);
    first->hash = second->hash = 0;
    run(first, 21, 60);
    run(second, 21, 60);
    ck_assert_uint_eq(first->hash, second->hash);
    free(text);
    village_destroy(first);
    village_destroy(second);
}
END_TEST

START_TEST(a_save_that_is_cut_off_or_altered_anywhere_changes_nothing) {
    village *self = populated(PLAIN_VILLAGE, 6, ut_default_world_def(), NULL);
    run(self, 0, 9);
    char *text = saved(self);
    run(self, 9, 12);
    char *later = saved(self);
    size_t length = strlen(text), accepted = 0;
    for (size_t i = 0; i < length; i++) {
        accepted += ut_world_restore(self->world, text, i, NULL, NULL, NULL) != UT_BAD_SAVE;
        for (size_t bit = i % 2; bit < 8; bit += 2) {
            text[i] = (char)(text[i] ^ 1 << bit);
            accepted +=
                ut_world_restore(self->world, text, length, NULL, NULL, NULL) != UT_BAD_SAVE;
            text[i] = (char)(text[i] ^ 1 << bit);
        }
    }
    ck_assert_uint_eq(accepted, 0);
    assert_saves_as(self, later);
    free(text);
    free(later);
    village_destroy(self);
}
END_TEST

static ut_entity forget_fields(void *user, ut_entity entity) {
    (void)user;
    return entity >= VILLAGERS && entity < VILLAGERS + FIELDS ? UT_NONE : entity;
}

START_TEST(a_target_that_does_not_resolve_takes_its_choices_and_claims_with_it) {
    village *self = populated((village_kind)_i, 100, ut_default_world_def(), NULL);
    run(self, 0, 5);
    char *text = saved(self);
    ck_assert_int_eq(ut_world_restore(self->world, text, strlen(text), forget_fields, NULL, NULL),
                     UT_OK);
    uint32_t farmed[2] = {0, 0};
    for (ut_event event; ut_world_events(self->world, &event, 1) > 0;)
        farmed[event.type == UT_START] += strcmp(event.activity.name, "farm") == 0;
    ck_assert_uint_gt(farmed[0], 0);
    ck_assert_uint_eq(farmed[1], 0);
    assert_claims_hold(self);
    free(text);
    village_destroy(self);
}
END_TEST

/* Every call but a tick is tried again, which must work, since only one request is refused. */
#define PERSIST(call)                                                                              \
    do {                                                                                           \
        ut_status status_ = (call);                                                                \
        ck_assert(status_ == UT_OK || (status_ == UT_NO_MEMORY && (call) == UT_OK));               \
    } while (0)

static void use_everything(village *self, const ut_allocator *allocator) {
    PERSIST(village_populate(self, ut_default_world_def(), allocator));
    ut_world *world = self->world;
    for (uint32_t tick = 0; tick < 6; tick++) {
        ut_status status = ut_world_tick(world, 0.25, NULL, NULL);
        ck_assert(status == UT_OK || status == UT_NO_MEMORY);
        village_react(self, tick);
        assert_claims_hold(self);
    }
    ut_report report;
    const char *text;
    size_t length;
    bool granted;
    ut_agent agent = ut_world_find(world, 1);
    PERSIST(ut_world_explain(world, agent, NULL, &report, NULL));
    PERSIST(ut_world_plan(world, agent, NULL, &(ut_plan){0}, NULL));
    PERSIST(ut_world_claim(world, agent, 2, "friend", 1, &granted, NULL));
    PERSIST(ut_world_force(world, agent, "sing", UT_NONE, NULL));
    PERSIST(ut_world_save(world, &text, &length, NULL));
    PERSIST(ut_world_restore(world, text, length, NULL, NULL, NULL));
    PERSIST(ut_world_withdraw(world, VILLAGE - 1, NULL, NULL));
    assert_claims_hold(self);
    for (uint32_t i = VILLAGE; i-- > 0;)
        PERSIST(ut_world_remove(world, i, NULL));
    ck_assert_uint_eq(world->relations.index.count, 0);
}

/* A large village makes its arrays grow. A small one is quick enough to sweep its arenas too. */
START_TEST(each_allocation_can_fail_without_a_leak_or_a_broken_world) {
    const bool is_small = _i >= VILLAGE_KINDS;
    long refused = 0;
    for (bool reached = true; reached;) {
        test_heap heap = {.fail_at = ++refused, .visits = is_small ? test_sweep_visits() : 0};
        ut_allocator allocator = {test_heap_resize, &heap};
        village *self = village_create((village_kind)(_i % VILLAGE_KINDS), is_small  ? 3
                                                                           : _i == 0 ? 150
                                                                                     : 40);
        use_everything(self, &allocator);
        village_destroy(self);
        ck_assert_int_eq(heap.live, 0);
        reached = heap.requests >= heap.fail_at;
    }
    ck_assert_int_gt(refused, is_small ? 10 : _i == 0 ? 30 : 20);
}
END_TEST

START_TEST(ticks_stop_allocating_though_agents_and_targets_come_and_go) {
    test_heap heap = {0};
    ut_allocator allocator = {test_heap_resize, &heap};
    village *self = populated(plain_or_planning(_i), 30, ut_default_world_def(), &allocator);
    long settled = 0;
    for (uint32_t tick = 0; tick < 6000; tick++) {
        ut_world_remove(self->world, tick % 30, NULL);
        ut_world_remove(self->world, VILLAGERS + tick % (FIELDS + WELLS), NULL);
        village_populate(self, ut_default_world_def(), NULL);
        ut_world_tick(self->world, 0.25, NULL, NULL);
        village_react(self, tick % 120);
        if (tick == 3000)
            settled = heap.requests;
    }
    ck_assert_int_eq(heap.requests, settled);
    village_destroy(self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, no_claim_is_ever_exceeded_or_leaked, 0, 2);
    tcase_add_loop_test(tests, a_restored_world_continues_as_the_saved_one_does, 0,
                        2 * VILLAGE_KINDS);
    tcase_add_test(tests, a_save_that_is_cut_off_or_altered_anywhere_changes_nothing);
    tcase_add_loop_test(tests, a_target_that_does_not_resolve_takes_its_choices_and_claims_with_it,
                        0, VILLAGE_KINDS);
    tcase_add_loop_test(tests, each_allocation_can_fail_without_a_leak_or_a_broken_world, 0,
                        2 * VILLAGE_KINDS);
    tcase_add_loop_test(tests, ticks_stop_allocating_though_agents_and_targets_come_and_go, 0, 2);
}
