/* Pausing, deciding out of turn, groups and timers that vary, through the C API. The specs cover
 * their rules at length from Lua. */
#include "support/support.h"
#include "utility.h"

#include <stdio.h>
#include <string.h>

enum { AGENTS = 3, POST = AGENTS, ENTITIES };
enum { ANGER, RELOAD };

static float anger[ENTITIES];
static const ut_entity posts[] = {POST};
static ut_group_def groups[2];
static ut_action_def shoot, rest;
static ut_brain *brains[2];
static ut_sources *sources[2];
static ut_world *world;
static ut_agent agents[AGENTS];
static ut_error error;

/* The context is the time to reload. */
static void fetch_reload(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = request->context ? *(const double *)request->context : -1;
    ck_assert_int_eq(ut_world_wake(world, agents[0], NULL), UT_BUSY);
}

static void compile(int which) {
    ut_input_def inputs[] = {ut_input("anger", 0, 1), ut_input("reload", 0, 1)};
    ut_term_def term = ut_consider(ANGER, ut_default_curve(UT_LINEAR));
    ut_action_def actions[] = {shoot, rest};
    actions[0].terms = &term;
    actions[0].term_count = 1;
    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = 2;
    def.actions = actions;
    def.action_count = 2;
    def.groups = groups;
    def.group_count = shoot.group ? 2 : 0;
    ASSERT_OK(ut_brain_create(&def, NULL, &brains[which], &error));
    ASSERT_OK(ut_sources_create(brains[which], &sources[which], &error));
    ut_bind(sources[which], "anger", ut_column(UT_FLOAT, anger, sizeof *anger, ENTITIES), NULL);
    ut_bind(sources[which], "reload", ut_callback(fetch_reload, NULL), NULL);
    ut_bind_targets(sources[which], "posts", ut_target_array(posts, 1), NULL);
}

static void set_up(void) {
    groups[0] = ut_default_group_def("combat");
    groups[1] = ut_default_group_def("ranged");
    groups[1].group = &groups[0];
    shoot = ut_default_action_def("shoot");
    shoot.targets = "posts";
    rest = ut_default_action_def("rest");
    rest.fallback = true;
    memset(anger, 0, sizeof anger);
}

static void tear_down(void) {
    ut_world_destroy(world);
    for (int i = 0; i < 2; i++) {
        ut_sources_destroy(sources[i]);
        ut_brain_destroy(brains[i]);
        sources[i] = NULL;
        brains[i] = NULL;
    }
}

static void open_world(uint32_t count) {
    compile(0);
    const ut_world_def def = ut_default_world_def();
    ASSERT_OK(ut_world_create(&def, NULL, &world, &error));
    for (uint32_t i = 0; i < count; i++) {
        const ut_agent_def agent = ut_default_agent_def(sources[0], i);
        ASSERT_OK(ut_world_add(world, &agent, &agents[i], &error));
    }
}

/* Such as "0 rest replaced, 0 +combat, 0 shoot". */
static const char *events(void) {
    static char text[1024];
    char *end = text;
    *end = '\0';
    for (ut_event event; ut_world_events(world, &event, 1) > 0;) {
        const char *sign = event.type == UT_ENTER ? "+" : event.type == UT_LEAVE ? "-" : "";
        end += sprintf(end, "%s%u %s%s", end > text ? ", " : "", event.entity, sign,
                       event.type == UT_FAULT ? "fault" : event.activity.name);
        if (event.type == UT_STOP || event.type == UT_LEAVE)
            end += sprintf(end, " %s", ut_reason_name(event.reason));
    }
    return text;
}

static const char *tick(double dt) {
    ASSERT_OK(ut_world_tick(world, dt, NULL, &error));
    return events();
}

static const char *decide(uint32_t agent) {
    ASSERT_OK(ut_world_decide(world, agents[agent], NULL, &error));
    return events();
}

static double cooldown(const char *name) {
    double left;
    ASSERT_OK(ut_world_cooldown(world, agents[0], name, &left, &error));
    return left;
}

START_TEST(a_budget_holds_for_one_tick_and_decide_ignores_it) {
    open_world(3);
    ASSERT_OK(ut_world_set_tick_budget(world, 0, &error));
    ck_assert_str_eq(tick(1), "");
    ck_assert_str_eq(decide(1), "1 rest");
    ck_assert_str_eq(tick(1), "0 rest, 2 rest");
}
END_TEST

START_TEST(a_paused_agent_keeps_its_action_and_its_duration_waits) {
    rest.timed = true;
    rest.duration = ut_number(3);
    open_world(1);
    tick(1);
    ASSERT_OK(ut_world_set_paused(world, agents[0], true, &error));
    anger[0] = 1;
    ck_assert_str_eq(tick(10), "");
    ck_assert_str_eq(decide(0), "");
    ck_assert(ut_world_is_paused(world, agents[0]));
    ASSERT_OK(ut_world_set_paused(world, agents[0], false, &error));
    anger[0] = 0;
    ck_assert_str_eq(tick(1), "");
    ck_assert_str_eq(tick(1), "0 rest done");
}
END_TEST

START_TEST(one_agent_gets_another_interval_or_brain) {
    open_world(2);
    ASSERT_OK(ut_world_set_interval(world, agents[0], 100, &error));
    ck_assert_int_eq(ut_world_set_interval(world, agents[0], -1, &error), UT_BAD_DEFINITION);
    tick(1);
    anger[0] = anger[1] = 1;
    ck_assert_str_eq(tick(1), "1 rest replaced, 1 shoot");
    rest.name = "sleep";
    shoot.group = &groups[1];
    compile(1);
    ASSERT_OK(ut_world_set_brain(world, agents[0], sources[1], &error));
    ASSERT_OK(ut_world_set_brain(world, agents[1], sources[1], &error));
    ck_assert_str_eq(events(), "0 rest cancelled, 1 +combat, 1 +ranged");
    ck_assert_int_eq(ut_world_set_brain(world, agents[0], NULL, &error), UT_BAD_ARGUMENT);
}
END_TEST

START_TEST(an_agent_that_is_due_stays_so_under_a_longer_interval) {
    open_world(1);
    ASSERT_OK(ut_world_set_interval(world, agents[0], 2, &error));
    ck_assert_str_eq(tick(1), "0 rest");
    anger[0] = 1;
    ASSERT_OK(ut_world_set_tick_budget(world, 0, &error));
    ck_assert_str_eq(tick(2), "");
    ASSERT_OK(ut_world_set_interval(world, agents[0], 100, &error));
    ck_assert_str_eq(tick(1), "0 rest replaced, 0 shoot");
    anger[0] = 0;
    ck_assert_str_eq(tick(96), "");
    ck_assert_str_eq(tick(4), "0 shoot replaced, 0 rest");
}
END_TEST

START_TEST(holders_come_oldest_first_and_only_a_further_claim_is_released) {
    shoot.claim = "post";
    shoot.capacity = ut_number(2);
    anger[0] = anger[2] = 1;
    open_world(3);
    decide(2);
    decide(1);
    decide(0);
    bool done;
    ut_entity holders[3] = {9, 9, 9};
    ASSERT_OK(ut_world_claim(world, agents[1], POST, "shade", 1, &done, &error));
    ck_assert_uint_eq(ut_world_holders(world, POST, NULL, holders, 2), 3);
    ck_assert(holders[0] == 2 && holders[1] == 0 && holders[2] == 9);
    ASSERT_OK(ut_world_release(world, agents[0], POST, "post", &done, &error));
    ck_assert(!done);
    ASSERT_OK(ut_world_release(world, agents[1], POST, "shade", &done, &error));
    ck_assert(done && ut_world_holders(world, POST, "shade", NULL, 0) == 0);
}
END_TEST

START_TEST(groups_are_entered_and_left_around_their_actions_and_then_cool_down) {
    shoot.group = &groups[1];
    groups[0].cooldown = 5;
    anger[0] = 1;
    open_world(1);
    ck_assert_str_eq(tick(1), "0 +combat, 0 +ranged, 0 shoot");
    ASSERT_OK(ut_world_finish(world, agents[0], UT_DONE, &error));
    ck_assert_str_eq(tick(1), "0 shoot done, 0 shoot");
    anger[0] = 0;
    ck_assert_str_eq(tick(1), "0 shoot replaced, 0 -ranged replaced, 0 -combat replaced, 0 rest");
    anger[0] = 1;
    ck_assert_str_eq(tick(1), "");
    ck_assert_double_eq(cooldown("combat"), 4);
    ASSERT_OK(ut_world_set_cooldown(world, agents[0], "combat", 0, &error));
    ck_assert_str_eq(tick(1), "0 rest replaced, 0 +combat, 0 +ranged, 0 shoot");
    ck_assert_int_eq(ut_world_set_cooldown(world, agents[0], "melee", 0, &error), UT_BAD_ARGUMENT);
    ASSERT_OK(ut_world_remove(world, 0, &error));
    ck_assert_str_eq(events(), "0 shoot removed, 0 -ranged removed, 0 -combat removed");
}
END_TEST

START_TEST(a_span_is_read_with_the_ticks_context_or_else_the_worlds) {
    double in_tick = 2, outside = 3;
    shoot.cooldown_input = ut_refer_to(RELOAD);
    shoot.timed = true;
    shoot.duration = ut_number(1);
    anger[0] = 1;
    open_world(1);
    ASSERT_OK(ut_world_set_context(world, &outside, &error));
    ASSERT_OK(ut_world_tick(world, 1, &in_tick, &error));
    ck_assert_double_eq(cooldown("shoot"), 2);
    tick(1);
    ASSERT_OK(ut_world_force(world, agents[0], "shoot", POST, &error));
    decide(0);
    ASSERT_OK(ut_world_remove(world, POST, &error));
    ck_assert_double_eq(cooldown("shoot"), 3);
}
END_TEST

START_TEST(a_bad_span_is_a_fault_of_a_call_that_is_complete) {
    shoot.retry_after_input = ut_refer_to(RELOAD);
    anger[0] = 1;
    open_world(1);
    tick(1);
    ck_assert_int_eq(ut_world_finish(world, agents[0], UT_FAILED, &error), UT_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "retry_after must be 0 or more"));
    ck_assert_str_eq(tick(1), "0 fault, 0 shoot failed, 0 shoot");
}
END_TEST

START_TEST(a_step_outlasts_a_replacement_under_resume) {
    shoot.resume = _i;
    anger[0] = 1;
    open_world(1);
    tick(1);
    ASSERT_OK(ut_world_set_progress(world, agents[0], 2, &error));
    anger[0] = 0;
    tick(1);
    ck_assert_uint_eq(ut_world_progress(world, agents[0]), 0);
    anger[0] = 1;
    tick(1);
    ck_assert_uint_eq(ut_world_progress(world, agents[0]), _i ? 2 : 0);
    ASSERT_OK(ut_world_finish(world, agents[0], UT_FAILED, &error));
    tick(1);
    ck_assert_uint_eq(ut_world_progress(world, agents[0]), 0);
}
END_TEST

START_TEST(an_extended_duration_ends_so_much_later) {
    rest.timed = true;
    rest.duration = ut_number(2);
    open_world(1);
    ASSERT_OK(ut_world_extend(world, agents[0], 9, &error));
    ck_assert_str_eq(tick(1), "0 rest");
    ASSERT_OK(ut_world_extend(world, agents[0], 2, &error));
    ck_assert_int_eq(ut_world_extend(world, agents[0], -1, &error), UT_BAD_ARGUMENT);
    ck_assert_str_eq(error.message, "the time to add must be from 0 to 1e15, got -1");
    ck_assert_str_eq(tick(2.5), "");
    ck_assert_str_eq(tick(0.5), "0 rest done");
}
END_TEST

START_TEST(no_world_and_no_agent_are_refused) {
    const ut_agent nobody = {0, 0};
    double left;
    open_world(0);
    ut_world *given = _i ? world : NULL;
    const ut_status wanted = _i ? UT_STALE : UT_BAD_ARGUMENT;
    ck_assert_int_eq(ut_world_decide(given, nobody, NULL, NULL), wanted);
    ck_assert_int_eq(ut_world_set_brain(given, nobody, sources[0], NULL), wanted);
    ck_assert_int_eq(ut_world_set_interval(given, nobody, 1, NULL), wanted);
    ck_assert_int_eq(ut_world_set_paused(given, nobody, true, NULL), wanted);
    ck_assert_int_eq(ut_world_set_progress(given, nobody, 1, NULL), wanted);
    ck_assert_int_eq(ut_world_extend(given, nobody, 1, NULL), wanted);
    ck_assert_int_eq(ut_world_cooldown(given, nobody, "rest", &left, NULL), wanted);
    ck_assert_int_eq(ut_world_set_cooldown(given, nobody, "rest", 1, NULL), wanted);
    ck_assert_int_eq(ut_world_release(given, nobody, POST, "post", NULL, NULL), wanted);
    ck_assert(!ut_world_is_paused(given, nobody) && ut_world_progress(given, nobody) == 0);
    ck_assert_uint_eq(ut_world_holders(given, POST, NULL, NULL, 0), 0);
}
END_TEST

static void fetch_for_no_target(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = request->targets[i] == UT_NONE ? 2 : -1;
}

START_TEST(a_duration_of_the_pair_is_asked_about_no_target_if_the_action_has_none) {
    ut_input_def input = ut_input("time", 0, 1);
    input.of = UT_OF_PAIR;
    ut_brain_def def = ut_default_brain_def();
    rest = ut_default_action_def("rest");
    rest.timed = true;
    rest.duration = ut_from_input(0);
    def.inputs = &input;
    def.actions = &rest;
    def.input_count = def.action_count = 1;
    ASSERT_OK(ut_brain_create(&def, NULL, &brains[1], &error));
    ASSERT_OK(ut_sources_create(brains[1], &sources[1], &error));
    ASSERT_OK(ut_bind(sources[1], "time", ut_callback(fetch_for_no_target, NULL), &error));
    open_world(1);
    ASSERT_OK(ut_world_set_brain(world, agents[0], sources[1], &error));
    ck_assert_str_eq(tick(1), "0 rest");
    ck_assert_str_eq(tick(1), "0 rest done");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_budget_holds_for_one_tick_and_decide_ignores_it);
    tcase_add_test(tests, a_paused_agent_keeps_its_action_and_its_duration_waits);
    tcase_add_test(tests, one_agent_gets_another_interval_or_brain);
    tcase_add_test(tests, an_agent_that_is_due_stays_so_under_a_longer_interval);
    tcase_add_test(tests, holders_come_oldest_first_and_only_a_further_claim_is_released);
    tcase_add_test(tests, groups_are_entered_and_left_around_their_actions_and_then_cool_down);
    tcase_add_test(tests, a_span_is_read_with_the_ticks_context_or_else_the_worlds);
    tcase_add_test(tests, a_bad_span_is_a_fault_of_a_call_that_is_complete);
    tcase_add_loop_test(tests, a_step_outlasts_a_replacement_under_resume, 0, 2);
    tcase_add_test(tests, an_extended_duration_ends_so_much_later);
    tcase_add_loop_test(tests, no_world_and_no_agent_are_refused, 0, 2);
    tcase_add_test(tests, a_duration_of_the_pair_is_asked_about_no_target_if_the_action_has_none);
}
