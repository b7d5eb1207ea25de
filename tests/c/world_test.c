/* The rules of a world, through the C API. The specs cover them at length from Lua. */
#include "support/test_brain.h"
#include "world/save.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { AGENTS = 300, COVER = AGENTS, ENTITIES = AGENTS + 2 };

static float fear[ENTITIES], safety[ENTITIES];
static const ut_entity covers[] = {COVER, COVER + 1};
static ut_action_def hide, rest;
static ut_brain *brain;
static ut_sources *sources;
static ut_world *world;
static ut_agent agents[AGENTS];
static ut_error error;

static void compile(ut_brain **made, ut_sources **bound) {
    ut_input_def inputs[] = {ut_input("fear", 0, 1), ut_input("safety", 0, 1)};
    inputs[1].of = UT_OF_TARGET;
    ut_term_def terms[] = {ut_consider(0, ut_default_curve(UT_LINEAR)),
                           ut_consider(1, ut_default_curve(UT_LINEAR))};
    ut_action_def actions[] = {hide, rest};
    actions[0].terms = terms;
    actions[0].term_count = 2;
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = 2;
    def.actions = actions;
    def.action_count = 2;
    ck_assert_int_eq(ut_brain_create(&def, NULL, made, &error), UT_OK);
    ck_assert_int_eq(ut_sources_create(*made, bound, &error), UT_OK);
    ut_bind(*bound, "fear", ut_column(UT_FLOAT, fear, sizeof *fear, ENTITIES), NULL);
    ut_bind(*bound, "safety", ut_column(UT_FLOAT, safety, sizeof *safety, ENTITIES), NULL);
    ut_bind_targets(*bound, "covers", ut_target_array(covers, 2), NULL);
}

static void set_up(void) {
    hide = ut_default_action_def("hide");
    hide.targets = "covers";
    rest = ut_default_action_def("rest");
    rest.fallback = true;
    memset(fear, 0, sizeof fear);
    safety[COVER] = 1;
    safety[COVER + 1] = 0.5F;
}

static void tear_down(void) {
    ut_world_destroy(world);
    ut_sources_destroy(sources);
    ut_brain_destroy(brain);
}

static void open_world(uint32_t count, uint32_t budget) {
    compile(&brain, &sources);
    ut_world_def def = ut_default_world_def();
    def.budget = budget;
    ck_assert_int_eq(ut_world_create(&def, NULL, &world, &error), UT_OK);
    for (uint32_t i = 0; i < count; i++) {
        ut_agent_def agent = ut_default_agent_def(sources, i);
        ck_assert_int_eq(ut_world_add(world, &agent, &agents[i], &error), UT_OK);
    }
}

/* Such as "0 rest replaced, 0 hide@300". */
static const char *events(void) {
    static char text[1 << 14];
    char *end = text;
    *end = '\0';
    for (ut_event event; ut_world_events(world, &event, 1) > 0;) {
        end += sprintf(end, "%s%u %s", end > text ? ", " : "", event.entity,
                       event.type == UT_FAULT ? "fault" : event.activity.name);
        if (event.activity.target != UT_NONE)
            end += sprintf(end, "@%u", event.activity.target);
        if (event.type == UT_STOP)
            end += sprintf(end, " %s", ut_reason_name(event.reason));
    }
    return text;
}

static const char *tick(double dt) {
    ck_assert_int_eq(ut_world_tick(world, dt, NULL, &error), UT_OK);
    return events();
}

START_TEST(a_tick_gives_all_stops_before_all_starts) {
    open_world(2, 0);
    ck_assert_str_eq(tick(1), "0 rest, 1 rest");
    ck_assert_str_eq(tick(1), "");
    fear[0] = fear[1] = 1;
    ck_assert_str_eq(tick(1), "0 rest replaced, 1 rest replaced, 0 hide@300, 1 hide@300");
    ck_assert_double_eq(ut_world_time(world), 3);
}
END_TEST

START_TEST(the_loser_of_a_race_takes_the_next_best_in_the_same_tick) {
    hide.claim = "cover";
    fear[0] = fear[1] = fear[2] = 1;
    open_world(3, 0);
    ck_assert_str_eq(tick(1), "0 hide@300, 1 hide@301, 2 rest");
    ck_assert_int_eq(ut_world_remove(world, 1, &error), UT_OK);
    ck_assert_str_eq(tick(1), "1 hide@301 removed, 2 rest replaced, 2 hide@301");
}
END_TEST

START_TEST(a_forced_agent_shares_a_full_claim_without_driving_its_holder_out) {
    hide.claim = "cover";
    fear[0] = 1;
    open_world(2, 0);
    tick(1);
    ck_assert_int_eq(ut_world_force(world, agents[1], "hide", COVER, &error), UT_OK);
    ck_assert_str_eq(tick(1), "1 rest replaced, 1 hide@300");
    ck_assert_str_eq(tick(1), "");
    ck_assert_int_eq(ut_world_force(world, agents[1], "hide", UT_NONE, &error), UT_BAD_ARGUMENT);
    ck_assert_str_eq(error.message, "action \"hide\" needs a target");
}
END_TEST

START_TEST(a_further_claim_keeps_others_off_until_the_action_stops) {
    hide.claim = "cover";
    open_world(2, 0);
    tick(1);
    bool granted = false;
    ut_world_claim(world, agents[0], COVER, "cover", 1, &granted, &error);
    ck_assert(granted);
    ut_world_claim(world, agents[1], COVER, "cover", 1, &granted, &error);
    ck_assert(!granted);
    fear[1] = 1;
    ck_assert_str_eq(tick(1), "1 rest replaced, 1 hide@301");
    ut_world_finish(world, agents[0], UT_DONE, &error);
    ck_assert_str_eq(tick(1), "0 rest done, 1 hide@301 replaced, 0 rest, 1 hide@300");
}
END_TEST

START_TEST(the_starting_tick_counts_towards_a_duration) {
    rest.timed = true;
    rest.duration = ut_number(0.3);
    open_world(1, 0);
    ck_assert_str_eq(tick(0.1), "0 rest");
    ck_assert_str_eq(tick(0.1), "");
    ck_assert_str_eq(tick(0.1), "0 rest done");
    ck_assert_str_eq(tick(1), "0 rest, 0 rest done");
}
END_TEST

START_TEST(a_failure_bars_its_target_until_the_entity_is_removed) {
    hide.retry_after = 100;
    fear[0] = 1;
    open_world(1, 0);
    tick(1);
    ut_world_finish(world, agents[0], UT_FAILED, &error);
    ck_assert_str_eq(tick(1), "0 hide@300 failed, 0 hide@301");
    ut_world_remove(world, COVER, &error);
    ck_assert_str_eq(tick(1), "0 hide@301 replaced, 0 hide@300");
}
END_TEST

START_TEST(a_budget_serves_the_longest_wait_first) {
    open_world(AGENTS, 128);
    const uint32_t deciding[] = {128, 256, AGENTS};
    for (int i = 0; i < 3; i++) {
        tick(1);
        for (uint32_t agent = 0; agent < AGENTS; agent++) {
            ut_activity activity;
            ut_world_current(world, agents[agent], &activity, NULL, &error);
            ck_assert_int_eq(activity.name != NULL, agent < deciding[i]);
        }
    }
}
END_TEST

START_TEST(a_handle_stays_stale_when_its_slot_is_used_again) {
    open_world(1, 0);
    ut_world_remove(world, 0, &error);
    ut_agent_def def = ut_default_agent_def(sources, 0);
    ut_agent heir;
    ck_assert_int_eq(ut_world_add(world, &def, &heir, &error), UT_OK);
    ck_assert_uint_eq(heir.slot, agents[0].slot);
    ck_assert_int_eq(ut_world_wake(world, heir, &error), UT_OK);
    const ut_agent stale[] = {agents[0], {0, 0}, {99, 1}};
    for (int i = 0; i < 3; i++) {
        ut_report report;
        ck_assert_int_eq(ut_world_wake(world, stale[i], &error), UT_STALE);
        ck_assert_int_eq(ut_world_finish(world, stale[i], UT_DONE, &error), UT_STALE);
        ck_assert_int_eq(ut_world_force(world, stale[i], "rest", UT_NONE, &error), UT_STALE);
        ck_assert_int_eq(ut_world_current(world, stale[i], NULL, NULL, &error), UT_STALE);
        ck_assert_int_eq(ut_world_explain(world, stale[i], NULL, &report, &error), UT_STALE);
    }
}
END_TEST

START_TEST(one_agent_s_bad_input_stops_only_its_own_action) {
    open_world(2, 0);
    tick(1);
    fear[0] = NAN;
    fear[1] = 1;
    ck_assert_int_eq(ut_world_tick(world, 1, NULL, &error), UT_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "fear"));
    ck_assert_str_eq(events(), "0 fault, 0 rest error, 1 rest replaced, 1 hide@300");
}
END_TEST

static void meddle(void *user, const ut_request *request) {
    ut_status *statuses = user;
    statuses[0] = ut_world_remove(world, 0, NULL);
    statuses[1] = ut_world_tick(world, 1, NULL, NULL);
    statuses[2] = ut_tick_end(world, NULL);
    statuses[3] = ut_tick_job(world, 0, 0, NULL);
    memset(request->values, 0, request->count * sizeof *request->values);
}

START_TEST(a_callback_cannot_change_the_world) {
    open_world(1, 0);
    ut_status statuses[4] = {UT_OK};
    ut_bind(sources, "fear", ut_callback(meddle, statuses), NULL);
    ut_tick_begin(world, 1, NULL, NULL, &error);
    if (_i == 1)
        ut_tick_job(world, 0, 0, &error);
    ck_assert_int_eq(ut_tick_end(world, &error), UT_OK);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(statuses[i], UT_BUSY);
    ck_assert_str_eq(events(), "0 rest");
}
END_TEST

START_TEST(misuse_is_refused_and_changes_nothing) {
    open_world(1, 0);
    ut_agent_def def = ut_default_agent_def(sources, 0);
    ck_assert_int_eq(ut_world_add(world, &def, NULL, &error), UT_BAD_ARGUMENT);
    def.entity = 1;
    def.interval = -1;
    ck_assert_int_eq(ut_world_add(world, &def, NULL, &error), UT_BAD_DEFINITION);
    ck_assert_int_eq(ut_world_tick(world, NAN, NULL, &error), UT_BAD_ARGUMENT);
    ck_assert_int_eq(ut_world_tick(NULL, 1, NULL, &error), UT_BAD_ARGUMENT);
    ck_assert_int_eq(ut_tick_end(world, &error), UT_BAD_ARGUMENT);
    ck_assert_int_eq(ut_world_finish(world, agents[0], UT_REMOVED, &error), UT_BAD_ARGUMENT);
    ck_assert_int_eq(ut_world_advertise(world, COVER, sources, 0, &error), UT_BAD_ARGUMENT);
    ck_assert_str_eq(tick(1), "0 rest");
    ck_assert_double_eq(ut_world_time(world), 1);
}
END_TEST

START_TEST(a_missing_argument_is_named) {
    open_world(1, 0);
    const ut_status bad = UT_BAD_ARGUMENT;
    ut_agent_def sourceless = ut_default_agent_def(NULL, 1);
    ASSERT_REFUSED(ut_world_add(world, &sourceless, NULL, &error), bad, "sources");
    ASSERT_REFUSED(ut_world_add(world, NULL, NULL, &error), bad, "definition");
    ASSERT_REFUSED(ut_world_force(world, agents[0], NULL, UT_NONE, &error), bad, "name");
    ASSERT_REFUSED(ut_world_claim(world, agents[0], COVER, NULL, 1, NULL, &error), bad, "claim");
    ASSERT_REFUSED(ut_world_explain(world, agents[0], NULL, NULL, &error), bad, "report");
    ASSERT_REFUSED(ut_world_save(world, NULL, NULL, &error), bad, "text");
    ASSERT_REFUSED(ut_world_restore(world, NULL, 9, NULL, NULL, &error), bad, "text");
    ut_agent_def nameless = ut_default_agent_def(sources, UT_NONE);
    const ut_world_def def = ut_default_world_def();
    const char *text;
    bool granted;
    ASSERT_REFUSED(ut_world_add(world, &nameless, NULL, &error), bad, "an entity");
    ASSERT_REFUSED(ut_world_create(&def, NULL, NULL, &error), bad, "NULL");
    ASSERT_REFUSED(ut_world_save(world, &text, NULL, &error), bad, "length");
    ASSERT_REFUSED(ut_world_swap(world, sources, NULL, &error), bad, "sources");
    ASSERT_REFUSED(ut_world_claim(world, agents[0], COVER, "a", 1, NULL, &error), bad, "granted");
    ASSERT_REFUSED(ut_world_claim(world, agents[0], UT_NONE, "a", 1, &granted, &error), bad,
                   "an object");
    ASSERT_REFUSED(ut_world_release(world, agents[0], COVER, NULL, NULL, &error), bad, "a name");
    ASSERT_REFUSED(ut_world_release(world, agents[0], UT_NONE, "a", NULL, &error), bad,
                   "an object");
    ASSERT_REFUSED(ut_world_cooldown(world, agents[0], "rest", NULL, &error), bad, "left");
    ASSERT_REFUSED(ut_world_set_cooldown(world, agents[0], NULL, 1, &error), bad, "the name");
    ASSERT_REFUSED(ut_world_set_cooldown(world, agents[0], "rest", -1, &error), bad, "got -1");
    ASSERT_REFUSED(ut_world_set_cooldown(world, agents[0], "rest", 2e15, &error), bad, "to 1e15");
}
END_TEST

START_TEST(jobs_and_workers_must_be_in_range) {
    ut_world_def def = ut_default_world_def();
    def.workers = 0;
    ASSERT_REFUSED(ut_world_create(&def, NULL, &world, &error), UT_BAD_DEFINITION, "workers");
    def.workers = 1025;
    ASSERT_REFUSED(ut_world_create(&def, NULL, &world, &error), UT_BAD_DEFINITION, "1 to 1024");
    open_world(1, 0);
    uint32_t jobs;
    ASSERT_OK(ut_tick_begin(world, 1, NULL, &jobs, &error));
    ASSERT_REFUSED(ut_tick_job(world, jobs, 0, &error), UT_BAD_ARGUMENT, "workers");
    ASSERT_REFUSED(ut_tick_job(world, 0, 1, &error), UT_BAD_ARGUMENT, "workers");
    ASSERT_OK(ut_tick_end(world, &error));
}
END_TEST

START_TEST(a_swap_keeps_actions_by_name_and_cancels_the_rest) {
    fear[0] = 1;
    open_world(2, 0);
    tick(1);
    ut_brain *old_brain = brain;
    ut_sources *old = sources;
    rest.name = "doze";
    compile(&brain, &sources);
    ck_assert_int_eq(ut_world_swap(world, old, sources, &error), UT_OK);
    ck_assert_str_eq(events(), "1 rest cancelled");
    ut_sources_destroy(old);
    ut_brain_destroy(old_brain);
    ck_assert_str_eq(tick(1), "1 doze");
}
END_TEST

START_TEST(a_report_shows_a_commitment) {
    hide.commit = INFINITY;
    fear[0] = 1;
    open_world(1, 0);
    tick(1);
    fear[0] = 0;
    ut_report report;
    ck_assert_int_eq(ut_world_explain(world, agents[0], NULL, &report, &error), UT_OK);
    ck_assert_uint_eq(report.choice.target, COVER);
    ck_assert_int_eq(report.candidates[0].verdict, UT_CHOSEN);
    ck_assert_int_eq(report.candidates[report.count - 1].verdict, UT_COMMITTED);
}
END_TEST

START_TEST(an_agent_costs_under_256_bytes_even_if_all_change_action_at_once) {
    enum { CROWD = 20000 };
    static float crowd[CROWD];
    test_heap heap = {0};
    ut_allocator allocator = {test_heap_resize, &heap};
    ut_world_def def = ut_default_world_def();
    ut_world *large = NULL;
    rest.timed = true;
    compile(&brain, &sources);
    ut_bind(sources, "fear", ut_column(UT_FLOAT, crowd, sizeof *crowd, CROWD), NULL);
    ck_assert_int_eq(ut_world_create(&def, &allocator, &large, &error), UT_OK);
    for (uint32_t i = 0; i < CROWD; i++) {
        ut_agent_def agent = ut_default_agent_def(sources, i);
        ut_world_add(large, &agent, NULL, &error);
    }
    ck_assert_int_eq(ut_world_tick(large, 1, NULL, &error), UT_OK);
    uint32_t count = 0;
    for (ut_event event; ut_world_events(large, &event, 1) > 0;)
        count++;
    ck_assert_uint_eq(count, 2 * CROWD);
    ck_assert_uint_lt(heap.bytes / CROWD, 256);
    ut_world_destroy(large);
}
END_TEST

START_TEST(events_wait_for_the_end_of_the_tick_and_for_somewhere_to_go) {
    open_world(1, 0);
    ut_event event;
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    ck_assert_uint_eq(ut_world_events(world, NULL, 1), 0);
    ASSERT_OK(ut_tick_begin(world, 1, NULL, NULL, &error));
    ck_assert_uint_eq(ut_world_events(world, &event, 1), 0);
    ASSERT_OK(ut_tick_end(world, &error));
    ck_assert_str_eq(events(), "0 rest");
}
END_TEST

START_TEST(a_removed_agent_s_unread_events_keep_its_slot_from_a_newcomer) {
    open_world(1, 0);
    tick(1);
    ASSERT_OK(ut_world_remove(world, 0, &error));
    const ut_agent_def def = ut_default_agent_def(sources, 1);
    ASSERT_OK(ut_world_add(world, &def, &agents[1], &error));
    ck_assert_str_eq(events(), "0 rest removed");
    ck_assert_str_eq(tick(1), "1 rest");
}
END_TEST

/* Its actions have those names, and nothing is bound. */
static test_brain open_offer(const char *first, const char *second) {
    const ut_input_def input = ut_input("safety", 0, 1);
    const ut_term_def term = make_term(0);
    const ut_action_def actions[] = {make_action(first, &term, 1), ut_default_action_def(second)};
    ut_brain_def def = make_brain_def(&input, 1, actions, second ? 2 : 1);
    def.offered = true;
    return test_brain_open(&def);
}

START_TEST(an_offered_brain_is_only_advertised_and_swapped_for_one_with_its_actions) {
    const ut_status bad = UT_BAD_ARGUMENT;
    test_brain offers[] = {open_offer("sit", "lie"), open_offer("lie", "sit"),
                           open_offer("sit", NULL)};
    const ut_sources *offer = offers[0].sources;
    open_world(1, 0);
    ASSERT_REFUSED(ut_world_advertise(world, COVER, offer, 0, &error), bad, "has no source");
    test_brain_bind(&offers[0], "safety", safety, ENTITIES);
    ASSERT_REFUSED(ut_world_advertise(world, UT_NONE, offer, 0, &error), bad, "an object");
    ASSERT_REFUSED(ut_world_advertise(world, COVER, NULL, 0, &error), bad, "offered");
    ASSERT_REFUSED(ut_world_advertise(world, COVER, offer, 2, &error), bad, "has no action 2");
    ASSERT_OK(ut_world_advertise(world, COVER, offer, 1, &error));

    const ut_agent_def agent = ut_default_agent_def(offer, 1);
    ASSERT_REFUSED(ut_world_add(world, &agent, NULL, &error), bad, "cannot run an agent");
    ASSERT_REFUSED(ut_world_swap(world, sources, offer, &error), bad, "cannot run an agent");
    for (int i = 1; i < 3; i++) {
        ASSERT_REFUSED(ut_world_swap(world, offer, offers[i].sources, &error), bad, "no source");
        test_brain_bind(&offers[i], "safety", safety, ENTITIES);
        ASSERT_REFUSED(ut_world_swap(world, offer, offers[i].sources, &error), bad,
                       "the same action names");
    }
    ASSERT_REFUSED(ut_world_swap(world, offer, sources, &error), bad, "another offered brain");
    ASSERT_OK(ut_world_withdraw(world, COVER, NULL, &error));
    ASSERT_OK(ut_world_swap(world, offer, sources, &error));
    for (int i = 0; i < 3; i++)
        test_brain_close(&offers[i]);
}
END_TEST

START_TEST(a_swap_to_the_same_brain_changes_nothing) {
    open_world(1, 0);
    tick(1);
    ASSERT_OK(ut_world_swap(world, sources, sources, &error));
    ASSERT_OK(ut_world_set_brain(world, agents[0], sources, &error));
    ASSERT_OK(ut_world_swap(world, NULL, sources, &error));
    ck_assert_str_eq(tick(1), "");
}
END_TEST

START_TEST(a_swap_of_adverts_cancels_those_who_cannot_carry_on) {
    ut_action_def sit = ut_default_action_def("sit");
    ut_brain_def def = make_brain_def(NULL, 0, NULL, 0), offer = make_brain_def(NULL, 0, &sit, 1);
    def.adverts = offer.offered = true;
    test_brain guest = test_brain_open(&def), old = test_brain_open(&offer);
    sit.claim = "seat";
    test_brain new = test_brain_open(&offer);
    test_brain_bind(&guest, "x", fear, ENTITIES);
    test_brain_bind(&guest, "y", fear, ENTITIES);
    open_world(0, 0);
    for (ut_entity i = 0; i < 2; i++) {
        const ut_agent_def agent = ut_default_agent_def(guest.sources, i);
        ASSERT_OK(ut_world_add(world, &agent, NULL, &error));
    }
    ASSERT_OK(ut_world_advertise(world, COVER, old.sources, 0, &error));
    ck_assert_str_eq(tick(1), "0 sit@300, 1 sit@300");
    ASSERT_OK(ut_world_swap(world, old.sources, new.sources, &error));
    ck_assert_str_eq(tick(1), "1 sit@300 cancelled");
    ut_world_destroy(world);
    world = NULL;
    test_brain_close(&guest);
    test_brain_close(&old);
    test_brain_close(&new);
}
END_TEST

static ut_entity forget_cover(void *user, ut_entity saved) {
    (void)user;
    return saved == COVER ? UT_NONE : saved;
}

/* Of a save with a sound checksum, whose target is gone. A `#` stands for the key of "rest". */
static ut_status restore_lines(const char *lines) {
    char text[512], *end = text, *line = text;
    uint64_t sum = 0;
    for (; *lines; lines++) {
        if (*lines == '#') {
            end += sprintf(end, "%llx", (unsigned long long)ut_name_key("rest"));
        } else if ((*end++ = *lines) == '\n') {
            sum = ut_save_checksum(sum, line, (size_t)(end - 1 - line));
            line = end;
        }
    }
    end += sprintf(end, "end %016llx \t\n", (unsigned long long)sum);
    return ut_world_restore(world, text, (size_t)(end - text), forget_cover, NULL, &error);
}

#define OBJECTS(version) "utility save " #version "\nagent 0\ntarget 300\n"
#define WITH_STATE(version) OBJECTS(version) "world 0 0 0\nstate 1 0 0 0 0 0\n"

START_TEST(a_save_with_a_sound_checksum_is_still_refused_for_a_line_that_is_wrong) {
    static const char *const cases[][2] = {
        {WITH_STATE(0), "not a save"},
        {OBJECTS(1), "line 4 is not valid"},
        {OBJECTS(1) "worlds 0 0 0\n", "line 4 is not valid"},
        {OBJECTS(1) "world 0 0 0\nstate 0 0 0 0 0 0\n", "line 5 is not valid"},
        {WITH_STATE(1) "claim # 2 0\n", "line 6 is not valid"},
        {WITH_STATE(1) "paused 0\n", "line 6 is not valid"},
    };
    open_world(1, 0);
    tick(1);
    for (uint32_t i = 0; i < COUNT(cases); i++)
        ASSERT_REFUSED(restore_lines(cases[i][0]), UT_BAD_SAVE, cases[i][1]);
    ck_assert_str_eq(tick(1), "");
}
END_TEST

START_TEST(a_saved_line_counts_once_and_not_at_all_if_its_target_is_gone) {
    static const char *const cases[][2] = {
        {WITH_STATE(1) "doing # 0 0 0 7ff0000000000000 0\n", "0 rest, 0 rest replaced, 0 hide@300"},
        {WITH_STATE(1) "doing # 2 0 0 7ff0000000000000 0\n", "0 hide@300"},
        {WITH_STATE(1) "forced # 2\n", "0 hide@300"},
        {WITH_STATE(1) "forced # 0\nforced # 0\n", "0 rest"},
        {WITH_STATE(1) "queued 1\nqueued 1\n", "0 hide@300"},
        {WITH_STATE(2) "paused 0\npaused 0\nqueued 1\n", ""},
    };
    fear[0] = 1;
    open_world(1, 0);
    ASSERT_OK(restore_lines(cases[_i][0]));
    ck_assert_str_eq(tick(1), cases[_i][1]);
}
END_TEST

/* A capacity that is a column is looked at before the filter. */
START_TEST(a_column_of_capacities_admits_so_many_and_must_hold_numbers) {
    const uint32_t count = _i ? 40 : 4;
    hide.claim = "cover";
    hide.capacity = ut_from_input(1);
    hide.filter = &(uint32_t){1};
    hide.filter_count = 1;
    safety[COVER] = 2;
    safety[COVER + 1] = 1;
    for (uint32_t i = 0; i < count; i++)
        fear[i] = 1;
    open_world(count, 0);
    const char *started = tick(1);
    ck_assert_ptr_eq(strstr(started, "0 hide@300, 1 hide@300, 2 hide@301, 3 rest"), started);
    ck_assert_str_eq(tick(1), "");
    safety[COVER + 1] = NAN;
    ASSERT_REFUSED(ut_world_tick(world, 1, NULL, &error), UT_BAD_INPUT,
                   "target 301: input \"safety\" is NaN");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_tick_gives_all_stops_before_all_starts);
    tcase_add_test(tests, the_loser_of_a_race_takes_the_next_best_in_the_same_tick);
    tcase_add_test(tests, a_forced_agent_shares_a_full_claim_without_driving_its_holder_out);
    tcase_add_test(tests, a_further_claim_keeps_others_off_until_the_action_stops);
    tcase_add_test(tests, the_starting_tick_counts_towards_a_duration);
    tcase_add_test(tests, a_failure_bars_its_target_until_the_entity_is_removed);
    tcase_add_test(tests, a_budget_serves_the_longest_wait_first);
    tcase_add_test(tests, a_handle_stays_stale_when_its_slot_is_used_again);
    tcase_add_test(tests, one_agent_s_bad_input_stops_only_its_own_action);
    tcase_add_loop_test(tests, a_callback_cannot_change_the_world, 0, 2);
    tcase_add_test(tests, misuse_is_refused_and_changes_nothing);
    tcase_add_test(tests, a_missing_argument_is_named);
    tcase_add_test(tests, jobs_and_workers_must_be_in_range);
    tcase_add_test(tests, a_swap_keeps_actions_by_name_and_cancels_the_rest);
    tcase_add_test(tests, a_report_shows_a_commitment);
    tcase_add_test(tests, an_agent_costs_under_256_bytes_even_if_all_change_action_at_once);
    tcase_add_test(tests, events_wait_for_the_end_of_the_tick_and_for_somewhere_to_go);
    tcase_add_test(tests, a_removed_agent_s_unread_events_keep_its_slot_from_a_newcomer);
    tcase_add_test(tests, an_offered_brain_is_only_advertised_and_swapped_for_one_with_its_actions);
    tcase_add_test(tests, a_swap_to_the_same_brain_changes_nothing);
    tcase_add_test(tests, a_swap_of_adverts_cancels_those_who_cannot_carry_on);
    tcase_add_test(tests, a_save_with_a_sound_checksum_is_still_refused_for_a_line_that_is_wrong);
    tcase_add_loop_test(tests, a_saved_line_counts_once_and_not_at_all_if_its_target_is_gone, 0, 6);
    tcase_add_loop_test(tests, a_column_of_capacities_admits_so_many_and_must_hold_numbers, 0, 2);
}
