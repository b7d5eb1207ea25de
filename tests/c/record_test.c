/* ut_world_record. lua_record_test.c compares its definitions with those of Lua. */
#include "support/test_brain.h"
#include "support/test_trace.h"
#include "support/village.h"

#include <stdlib.h>

#define ASSERT_HAS(trace, count, wanted)                                                           \
    ck_assert_msg(test_trace_count(trace, wanted) == (count), "%.3000s", (trace)->text)

static ut_error error;
static struct unit {
    float health;
    bool armed;
} units[3];

typedef struct scene {
    test_brain guard;
    ut_world *world;
    test_trace trace;
} scene;

static ut_sources *bind_units(const ut_brain *brain) {
    ut_sources *sources;
    const ut_source health = ut_column(UT_FLOAT, &units[0].health, sizeof *units, 3);
    ASSERT_OK(ut_sources_create(brain, &sources, &error));
    ASSERT_OK(ut_bind(sources, "health", health, &error));
    ASSERT_OK(ut_bind(sources, "vigour", health, &error));
    ASSERT_OK(
        ut_bind(sources, "armed", ut_column(UT_BOOL, &units[0].armed, sizeof *units, 3), &error));
    return sources;
}

/* Units 0 and 1 are agents, and only the first is armed. */
static void open_scene(scene *self) {
    const ut_input_def inputs[] = {ut_input("health", 100, 0), ut_input("armed", 0, 1),
                                   ut_input("vigour", 0, 100)};
    const ut_term_def terms[] = {make_term(0), make_term(2)};
    ut_action_def actions[] = {make_action("flee", terms, 1), make_action("fight", terms + 1, 1)};
    actions[1].when = &(uint32_t){1};
    actions[1].when_count = 1;
    ut_brain_def def = make_brain_def(inputs, 3, actions, 2);
    def.name = "guard";
    const ut_world_def world = ut_default_world_def();
    *self = (scene){.world = NULL};
    units[0] = (struct unit){75, true};
    units[1] = (struct unit){50, false};
    ASSERT_OK(ut_brain_create(&def, NULL, &self->guard.brain, &error));
    self->guard.sources = bind_units(self->guard.brain);
    ASSERT_OK(ut_world_create(&world, NULL, &self->world, &error));
    for (ut_entity i = 0; i < 2; i++) {
        const ut_agent_def agent = ut_default_agent_def(self->guard.sources, i);
        ASSERT_OK(ut_world_add(self->world, &agent, NULL, &error));
    }
}

static void record(ut_world *world, test_trace *trace) {
    const ut_record_def def = ut_default_record_def(test_trace_write, trace);
    RETRIED(ut_world_record(world, &def, &error));
}

static void tick(const scene *self, int count) {
    for (int i = 0; i < count; i++)
        ASSERT_OK(ut_world_tick(self->world, 0.5, NULL, &error));
}

static void close_scene(scene *self) {
    ut_world_destroy(self->world);
    test_brain_close(&self->guard);
    free(self->trace.text);
}

START_TEST(a_trace_has_definitions_decisions_forces_and_removals) {
    scene self;
    open_scene(&self);
    record(self.world, &self.trace);
    ck_assert_str_eq(self.trace.text, "{\"format\":\"utility trace\",\"version\":1,\"every\":1}\n");
    tick(&self, 1);
    ASSERT_HAS(&self.trace, 1, "{\"type\":\"brain\",\"brain\":1,\"name\":\"guard\",");
    ASSERT_HAS(&self.trace, 2, "\"cost\":0,\"source\":1}");
    const size_t start = (size_t)(strstr(self.trace.text, "{\"type\":\"boolean") - self.trace.text);
    ASSERT_OK(ut_world_force(self.world, ut_world_find(self.world, 0), "flee", UT_NONE, &error));
    ASSERT_OK(ut_world_remove(self.world, 1, &error));
    tick(&self, 1);
    ASSERT_OK(ut_world_record(self.world, NULL, &error));
    tick(&self, 1);
    ck_assert_str_eq(self.trace.text + start,
                     "{\"type\":\"boolean\",\"brain\":1,\"input\":\"armed\",\"only\":true}\n"
                     "{\"t\":0.5,\"agent\":0,\"brain\":1,\"action\":\"fight\",\"score\":0.75,"
                     "\"inputs\":[75,1,75],\"scores\":[0.25,0.75]}\n"
                     "{\"t\":0.5,\"agent\":1,\"brain\":1,\"action\":\"flee\",\"score\":0.5,"
                     "\"inputs\":[50,0,50],\"scores\":[0.5,\"when\"]}\n"
                     "{\"type\":\"removed\",\"t\":0.5,\"agent\":1}\n"
                     "{\"type\":\"forced\",\"t\":1,\"agent\":0,\"action\":\"flee\"}\n");
    close_scene(&self);
}

START_TEST(calls_between_ticks_are_counted_for_a_rewind) {
    scene self;
    ut_world *snapshot;
    const ut_world_def def = ut_default_world_def();
    open_scene(&self);
    record(self.world, &self.trace);
    tick(&self, 1);
    const ut_agent first = ut_world_find(self.world, 0);
    ASSERT_OK(ut_world_create(&def, NULL, &snapshot, &error));
    ASSERT_OK(ut_world_decide(self.world, first, NULL, &error));
    ASSERT_OK(ut_world_copy(snapshot, self.world, &error));
    ASSERT_OK(ut_world_force(self.world, first, "flee", UT_NONE, &error));
    ASSERT_OK(ut_world_decide(self.world, first, NULL, &error));
    ASSERT_OK(ut_world_set_paused(self.world, first, true, &error));
    ASSERT_OK(ut_world_copy(self.world, snapshot, &error));
    ASSERT_HAS(&self.trace, 1, "{\"t\":0.5,\"agent\":0,\"brain\":1,\"call\":1,\"action\":");
    ASSERT_HAS(&self.trace, 1,
               "{\"type\":\"forced\",\"t\":0.5,\"agent\":0,\"call\":2,\"action\":\"flee\"}\n"
               "{\"type\":\"paused\",\"t\":0.5,\"agent\":0,\"call\":3}\n"
               "{\"type\":\"rewound\",\"t\":0.5,\"calls\":1}\n");
    ut_world_destroy(snapshot);
    close_scene(&self);
}

static bool is_second(void *user, ut_entity agent) {
    (void)user;
    return agent == 1;
}

START_TEST(a_recording_follows_only_some_agents_and_ticks) {
    scene self;
    open_scene(&self);
    ut_record_def def = ut_default_record_def(test_trace_write, &self.trace);
    def.every = 3;
    def.follow = is_second;
    ASSERT_OK(ut_world_record(self.world, &def, &error));
    tick(&self, 5);
    ASSERT_OK(ut_world_remove(self.world, 0, &error));
    ASSERT_HAS(&self.trace, 2, "\"agent\":");
    ASSERT_HAS(&self.trace, 1, "{\"t\":2,\"agent\":1,");
    close_scene(&self);
}

START_TEST(a_tuned_brain_replaces_the_last_even_at_its_address) {
    scene self;
    open_scene(&self);
    record(self.world, &self.trace);
    for (int weight = 2; weight <= 5; weight++) {
        tick(&self, 1);
        test_brain next = {.brain = NULL};
        ut_param params[] = {{"flee.weight", weight, false}, {"fight.cooldown", 1, false}};
        ASSERT_OK(ut_brain_with(self.guard.brain, params, 2, &next.brain, &error));
        next.sources = bind_units(next.brain);
        ASSERT_OK(ut_world_swap(self.world, self.guard.sources, next.sources, &error));
        for (ut_event event; ut_world_events(self.world, &event, 1) > 0;)
            continue;
        test_brain_close(&self.guard);
        self.guard = next;
    }
    tick(&self, 1);
    ASSERT_HAS(&self.trace, 1, "\"brain\":5,\"replaces\":4,");
    ASSERT_HAS(&self.trace, 1, "\"flee.weight\":5,");
    ASSERT_HAS(&self.trace, 4, "\"untuned\":{\"flee.weight\":1,\"fight.cooldown\":null}");
    close_scene(&self);
}

/* Two offered brains are declared alike, but each is a step of its own. */
START_TEST(a_trace_has_a_purpose_its_chain_and_the_order_of_adverts) {
    const ut_input_def inputs[] = {ut_input("health", 100, 0), ut_input("armed", 0, 1),
                                   ut_input("vigour", 0, 100)};
    const ut_condition armed = {"armed", true};
    ut_action_def fight = ut_default_action_def("fight"), arm = ut_default_action_def("arm");
    fight.needs = arm.gives = &armed;
    fight.need_count = arm.give_count = 1;
    arm.means = true;
    ut_brain_def def = make_brain_def(inputs, 3, &fight, 1);
    ut_brain_def offered = make_brain_def(inputs, 3, &arm, 1);
    def.adverts = offered.offered = true;
    scene self;
    test_brain brains[3] = {{0}};
    open_scene(&self);
    for (ut_entity i = 0; i < 3; i++) {
        ASSERT_OK(ut_brain_create(i == 0 ? &def : &offered, NULL, &brains[i].brain, &error));
        brains[i].sources = bind_units(brains[i].brain);
        ASSERT_OK(i == 0 ? ut_world_swap(self.world, self.guard.sources, brains[0].sources, &error)
                         : ut_world_advertise(self.world, 10 + i, brains[i].sources, 0, &error));
    }
    record(self.world, &self.trace);
    tick(&self, 2);
    ASSERT_HAS(&self.trace, 1, "\"facts\":[{\"name\":\"armed\",\"input\":2}]");
    ASSERT_HAS(&self.trace, 2, "{\"type\":\"advert\"");
    ASSERT_HAS(&self.trace, 1,
               "\"purpose\":\"fight\",\"chain\":[[\"arm\",1]],\"cost\":0,\"pursued\":\"fight\","
               "\"facts\":{\"armed\":false},\"offered_steps\":[[1,1,1],[2,2,1]],\"order\":[1,2]");
    close_scene(&self);
    for (int i = 0; i < 3; i++)
        test_brain_close(&brains[i]);
}

static bool meddle(void *user, const char *bytes, size_t length) {
    scene *self = user;
    ASSERT_REFUSED(ut_world_record(self->world, NULL, &error), UT_BUSY, "deciding");
    return test_trace_write(&self->trace, bytes, length);
}

START_TEST(a_sink_that_fails_ends_the_recording_and_none_can_change_the_world) {
    scene self;
    open_scene(&self);
    ut_record_def def = ut_default_record_def(meddle, &self);
    self.trace.refuse_from = 3;
    ASSERT_OK(ut_world_record(self.world, &def, &error));
    tick(&self, 4);
    ck_assert_int_eq(self.trace.writes, 3);
    ck_assert_int_eq(ut_world_record(self.world, &def, &error), UT_BAD_ARGUMENT);
    def.every = 0;
    ASSERT_REFUSED(ut_world_record(self.world, &def, &error), UT_BAD_DEFINITION, "every");
    def = ut_default_record_def(NULL, NULL);
    ASSERT_REFUSED(ut_world_record(self.world, &def, &error), UT_BAD_DEFINITION, "write");
    close_scene(&self);
}

/* Gives the hash of its events. Jobs run backwards, on all the workers. */
static uint64_t run_village(int kind, test_trace *trace, uint32_t workers, uint32_t candidates) {
    village *self = village_create((village_kind)kind, 40);
    ut_world_def def = ut_default_world_def();
    ut_record_def recording = ut_default_record_def(test_trace_write, trace);
    def.workers = workers;
    recording.candidates = candidates;
    ck_assert_int_eq(village_populate(self, def, NULL), UT_OK);
    ASSERT_OK(ut_world_record(self->world, trace ? &recording : NULL, &error));
    for (uint32_t i = 0, jobs; i < 12; i++) {
        ASSERT_OK(ut_tick_begin(self->world, 0.25, NULL, &jobs, &error));
        while (jobs-- > 0)
            ASSERT_OK(ut_tick_job(self->world, jobs, jobs % workers, &error));
        ASSERT_OK(ut_tick_end(self->world, &error));
        ck_assert_int_eq(village_react(self, i), UT_OK);
    }
    const uint64_t hash = self->hash;
    village_destroy(self);
    return hash;
}

START_TEST(recording_changes_no_event_and_no_trace_depends_on_the_workers) {
    test_trace one = {0}, three = {0}, cut = {0};
    const uint64_t hash = run_village(_i, NULL, 1, 0);
    ck_assert(run_village(_i, &one, 1, 0) == hash && run_village(_i, &three, 3, 0) == hash);
    ck_assert(run_village(_i, &cut, 1, 2) == hash);
    ck_assert(strcmp(one.text, three.text) == 0);
    ASSERT_HAS(&one, 1, "{\"type\":\"advert\"");
    ASSERT_HAS(&cut, test_trace_count(&one, "\"offers\""), "\"cut_offers\":[[1,");
    ck_assert(cut.length < one.length / 4);
    free(one.text);
    free(three.text);
    free(cut.text);
}

START_TEST(a_trace_stays_sound_when_any_allocation_is_refused) {
    for (long skipped = 1, requests = 1; skipped <= requests; skipped++) {
        test_heap heap = {0};
        test_trace trace = {0};
        village *self = village_create((village_kind)_i, 3);
        ck_assert_int_eq(village_populate(self, ut_default_world_def(),
                                          &(ut_allocator){test_heap_resize, &heap}),
                         UT_OK);
        const long before = heap.requests;
        heap.fail_at = before + skipped;
        heap.visits = test_sweep_visits();
        record(self->world, &trace);
        for (int i = 0; i < 2; i++)
            RETRIED(ut_world_tick(self->world, 0.25, NULL, &error));
        requests = heap.requests - before;
        ASSERT_HAS(&trace, 1, "{\"type\":\"brain\",\"brain\":1,");
        ASSERT_HAS(&trace, 1, "{\"type\":\"advert\",\"advert\":1,");
        ASSERT_HAS(&trace, test_trace_count(&trace, "["), "]");
        ck_assert(strstr(trace.text, "{\"t\":") > strstr(trace.text, "{\"type\":\"advert\""));
        village_destroy(self);
        free(trace.text);
        ck_assert_int_eq(heap.live, 0);
    }
}

START_TEST(a_tuned_advert_is_defined_with_only_its_own_untuned_numbers) {
    scene self;
    open_scene(&self);
    const ut_action_def actions[] = {ut_default_action_def("sit"), ut_default_action_def("lie")};
    ut_brain_def def = make_brain_def(NULL, 0, actions, 2);
    def.offered = true;
    test_brain plain = test_brain_open(&def), tuned = {.brain = NULL};
    def = make_brain_def(NULL, 0, NULL, 0);
    def.adverts = true;
    test_brain guest = test_brain_open(&def);
    test_brain_bind(&guest, "x", &units[0].health, 1);
    test_brain_bind(&guest, "y", &units[0].health, 1);
    ut_param params[] = {{"sit/weight", 2, false}, {"lie/weight", 3, false}};
    ASSERT_OK(ut_brain_with(plain.brain, params, 2, &tuned.brain, &error));
    ASSERT_OK(ut_sources_create(tuned.brain, &tuned.sources, &error));
    ASSERT_OK(ut_world_set_brain(self.world, ut_world_find(self.world, 0), guest.sources, &error));
    ASSERT_OK(ut_world_advertise(self.world, 2, tuned.sources, 1, &error));
    record(self.world, &self.trace);
    tick(&self, 1);
    ASSERT_HAS(&self.trace, 1, "\"untuned\":{\"lie.weight\":1}");
    close_scene(&self);
    test_brain_close(&guest);
    test_brain_close(&tuned);
    test_brain_close(&plain);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_trace_has_definitions_decisions_forces_and_removals);
    tcase_add_test(tests, calls_between_ticks_are_counted_for_a_rewind);
    tcase_add_test(tests, a_recording_follows_only_some_agents_and_ticks);
    tcase_add_test(tests, a_tuned_brain_replaces_the_last_even_at_its_address);
    tcase_add_test(tests, a_trace_has_a_purpose_its_chain_and_the_order_of_adverts);
    tcase_add_test(tests, a_sink_that_fails_ends_the_recording_and_none_can_change_the_world);
    tcase_add_loop_test(tests, recording_changes_no_event_and_no_trace_depends_on_the_workers, 0,
                        VILLAGE_KINDS);
    tcase_add_loop_test(tests, a_trace_stays_sound_when_any_allocation_is_refused, 0,
                        VILLAGE_KINDS);
    tcase_add_test(tests, a_tuned_advert_is_defined_with_only_its_own_untuned_numbers);
}
