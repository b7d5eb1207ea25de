/* Deciding, ranking and explaining through utility.h. */
#define _XOPEN_SOURCE 700 /* For setenv. */

#include "support/test_brain.h"

#include <math.h>
#include <stdlib.h>

static ut_error error;

enum { ATTACK, RELOAD, RETREAT, IDLE };

/* Agent 0 scores 1.2, 0.9 and 2, and agent 1 scores nothing. */
static test_brain open_soldier(ut_selector select) {
    static const float values[3][2] = {{0.6F, 0}, {0.9F, 0}, {0.4F, 0}};
    const ut_input_def inputs[] = {ut_input("a", 0, 1), ut_input("b", 0, 1), ut_input("c", 0, 1)};
    const ut_term_def terms[] = {make_term(0), make_term(1), make_term(2)};
    ut_action_def actions[] = {make_action("attack", &terms[0], 1),
                               make_action("reload", &terms[1], 1),
                               make_action("retreat", &terms[2], 1), ut_default_action_def("idle")};
    actions[ATTACK].weight = ut_number(2);
    actions[RETREAT].weight = ut_number(5);
    actions[IDLE].fallback = true;
    ut_brain_def def = make_brain_def(inputs, 3, actions, 4);
    def.select = select;
    def.momentum = 1;
    test_brain self = test_brain_open(&def);
    for (int i = 0; i < 3; i++)
        test_brain_bind(&self, inputs[i].name, values[i], 2);
    return self;
}

START_TEST(the_best_action_wins_unless_momentum_holds_another) {
    test_brain self = open_soldier(UT_BEST);
    ck_assert_str_eq(ut_action_name(self.brain, test_brain_decide(&self, 0).action), "retreat");
    ck_assert_uint_eq(test_brain_decide(&self, 1).action, ut_find_action(self.brain, "idle"));
    ck_assert(!ut_action_name(self.brain, UT_NONE) && ut_find_action(self.brain, "x") == UT_NONE);
    ut_choice choices[] = {{ATTACK, UT_NONE, 0}, {RELOAD, UT_NONE, 0}, {77, UT_NONE, 0}};
    ut_query query = ut_agents(0, 3);
    query.agents = (const ut_entity[]){0, 0, 0};
    query.current = choices;
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, choices, &error));
    ck_assert(choices[0].action == ATTACK && choices[1].action == RETREAT &&
              choices[2].action == RETREAT);
    ck_assert_float_eq_tol(choices[0].score, 2.2F, 1e-6F);
    test_brain_close(&self);
}
END_TEST

START_TEST(top_lists_the_competing_candidates_best_first) {
    test_brain self = open_soldier(UT_BEST);
    ut_query query = ut_agents(0, 1);
    const ut_choice *best;
    uint32_t count;
    ASSERT_OK(ut_top(self.sources, self.scratch, &query, 0, &best, &count, &error));
    ck_assert(count == 3 && best[0].action == RETREAT && best[1].action == ATTACK &&
              best[2].action == RELOAD);
    ASSERT_OK(ut_top(self.sources, self.scratch, &query, 2, &best, &count, &error));
    ck_assert_uint_eq(count, 2);
    ASSERT_OK(ut_top(self.sources, self.scratch, &query, 9, &best, &count, &error));
    ck_assert_uint_eq(count, 3);
    query.count = 2;
    ASSERT_REFUSED(ut_top(self.sources, self.scratch, &query, 0, &best, &count, &error),
                   UT_BAD_ARGUMENT, "one agent, not 2");
    test_brain_close(&self);
}
END_TEST

START_TEST(a_random_selector_follows_the_scores_and_its_draw_numbers) {
    enum { DRAWS = 4100 };
    static const ut_entity agents[DRAWS] = {0};
    static ut_choice choices[DRAWS];
    test_brain self = open_soldier(UT_WEIGHTED);
    ut_query query = ut_agents(0, DRAWS);
    query.agents = agents;
    query.seed = 5;
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, choices, &error));
    double wins[4] = {0};
    for (query.count = 1; query.draw < DRAWS; query.draw++) {
        ut_choice alone;
        if (ut_decide(self.sources, self.scratch, &query, &alone, &error) != UT_OK ||
            alone.action != choices[query.draw].action)
            ck_abort_msg("draw %d differs from the batch's", (int)query.draw);
        wins[alone.action]++;
    }
    ck_assert(fabs(wins[ATTACK] - 1200) < 120 && fabs(wins[RETREAT] - 2000) < 120 &&
              wins[IDLE] == 0);
    test_brain_close(&self);
}
END_TEST

static uint32_t choose_given(void *user, ut_selection *selection) {
    ck_assert(selection->count == 3 && selection->agent == 0);
    ck_assert_str_eq(selection->names[1], "attack");
    selection->chosen = *(uint32_t *)user;
    return selection->context != NULL;
}

START_TEST(a_custom_selector_chooses_a_candidate_or_the_fallback_or_fails) {
    test_brain self = open_soldier(UT_CUSTOM), plain = open_soldier(UT_BEST);
    ut_query query = ut_agents(0, 1);
    ut_choice choice;
    uint32_t given = 2;
    ASSERT_REFUSED(ut_decide(self.sources, self.scratch, &query, &choice, &error), UT_BAD_ARGUMENT,
                   "ut_bind_selector");
    ASSERT_REFUSED(ut_bind_selector(plain.sources, choose_given, &given, &error), UT_BAD_ARGUMENT,
                   "UT_CUSTOM");
    ASSERT_OK(ut_bind_selector(self.sources, choose_given, &given, &error));
    ck_assert(test_brain_decide(&self, 0).action == RELOAD &&
              test_brain_decide(&self, 1).action == IDLE);
    given = UT_NONE;
    ck_assert_uint_eq(test_brain_decide(&self, 0).action, IDLE);
    given = 3;
    ASSERT_REFUSED(ut_decide(self.sources, self.scratch, &query, &choice, &error), UT_BAD_INPUT,
                   "not a candidate");
    query.context = &given;
    ASSERT_REFUSED(ut_decide(self.sources, self.scratch, &query, &choice, &error), UT_BAD_INPUT,
                   "the selector failed");
    test_brain_close(&self);
    test_brain_close(&plain);
}
END_TEST

START_TEST(a_report_gives_each_target_s_verdict_and_nested_terms) {
    ut_input_def inputs[] = {ut_input("distance", 10, 0), ut_input("health", 0, 100)};
    inputs[0].kind = UT_INPUT_DISTANCE;
    inputs[1].of = UT_OF_TARGET;
    const ut_term_def leaves[] = {make_term(0), make_term(1)};
    const ut_term_def least = ut_aggregate(UT_MIN, leaves, 2);
    ut_action_def action = make_action("hit", &least, 1);
    action.targets = "all";
    action.within = 9;
    ut_brain_def def = make_brain_def(inputs, 2, &action, 1);
    test_brain self = test_brain_open(&def);
    const float x[] = {0, 3, 0, 1, 30}, y[] = {0, 4, 1, 0, 0}, health[] = {1, 75, 25, 0, 100};
    test_brain_bind(&self, "x", x, 5);
    test_brain_bind(&self, "y", y, 5);
    test_brain_bind(&self, "health", health, 5);
    ASSERT_OK(ut_bind_targets(self.sources, "all", ut_target_array(NULL, 5), &error));
    ut_query query = ut_agents(0, 1);
    ut_report report;
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    const char *const verdicts[] = {"chosen", "lost", "vetoed", "filter"};
    ck_assert(report.count == 4 && report.choice.target == 1 && report.choice.score == 0.5F);
    for (uint32_t i = 0; i < 4; i++) {
        ck_assert_uint_eq(report.candidates[i].choice.target, i + 1);
        ck_assert_str_eq(ut_verdict_name(report.candidates[i].verdict), verdicts[i]);
    }
    const ut_term_report *terms = report.candidates[0].terms;
    ck_assert(report.candidates[0].term_count == 3 && terms[0].depth == 0 && terms[2].depth == 1);
    ck_assert_str_eq(terms[0].name, "min");
    ck_assert(terms[1].raw == 5 && terms[2].raw == 75 && terms[2].x == 0.75F);
    test_brain_close(&self);
}
END_TEST

START_TEST(goals_choose_what_leaves_the_least_discontentment) {
    const ut_input_def inputs[] = {ut_input("eat", 0, 1), ut_input("bathroom", 0, 1)};
    ut_goal_def goals[] = {ut_default_goal_def("eat", 0), ut_default_goal_def("bathroom", 1)};
    goals[0].rate = ut_number(4);
    goals[1].rate = ut_number(2);
    const ut_effect effects[] = {
        {"eat", ut_number(-2)}, {"bathroom", ut_number(-4)}, {"eat", ut_number(-4)}};
    const char *const names[] = {"snack", "bathroom", "meal"};
    const float durations[] = {0.25F, 0.25F, 1}, wanted[] = {21.25F, 25, 41}, eat = 4, bathroom = 3;
    ut_action_def actions[3];
    for (int i = 0; i < 3; i++) {
        actions[i] = ut_default_action_def(names[i]);
        actions[i].effects = &effects[i];
        actions[i].effect_count = 1;
        actions[i].timed = true;
        actions[i].duration = ut_number(durations[i]);
    }
    ut_brain_def def = make_brain_def(inputs, 2, actions, 3);
    def.goals = goals;
    def.goal_count = 2;
    def.strategy = (ut_strategy)_i;
    test_brain self = test_brain_open(&def);
    test_brain_bind(&self, "eat", &eat, 1);
    test_brain_bind(&self, "bathroom", &bathroom, 1);
    ut_query query = ut_agents(0, 1);
    ut_report report;
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    ck_assert_str_eq(report.candidates[0].name, def.strategy == UT_OVERALL ? "snack" : "meal");
    for (int i = 0; i < 3; i++)
        ck_assert_float_eq(report.candidates[i].discontentment,
                           wanted[report.candidates[i].choice.action]);
    test_brain_close(&self);
}
END_TEST

#define ASSERT_BAD(call) ck_assert_int_eq(call, UT_BAD_ARGUMENT)

START_TEST(null_is_refused_or_allowed_but_never_a_crash) {
    test_brain self = open_soldier(UT_BEST);
    ut_query query = ut_agents(0, 1), nobody = ut_agents(0, 0);
    ut_brain_def def = ut_default_brain_def();
    ut_choice choice;
    const ut_choice *best;
    ut_report report;
    uint32_t count;
    test_brain other = self;
    ASSERT_BAD(ut_brain_create(NULL, NULL, &other.brain, NULL));
    ASSERT_BAD(ut_brain_create(&def, NULL, NULL, NULL));
    ASSERT_BAD(ut_sources_create(NULL, &other.sources, NULL));
    ASSERT_BAD(ut_sources_create(self.brain, NULL, NULL));
    ck_assert(!other.brain && !other.sources);
    ASSERT_BAD(ut_scratch_create(NULL, NULL, NULL));
    ASSERT_BAD(ut_bind(NULL, "a", ut_column(UT_BOOL, "", 0, 1), NULL));
    ASSERT_BAD(ut_bind(self.sources, NULL, ut_column(UT_BOOL, "", 0, 1), NULL));
    ASSERT_BAD(ut_bind_targets(NULL, "a", ut_target_array(NULL, 0), NULL));
    ASSERT_BAD(ut_bind_targets(self.sources, NULL, ut_target_array(NULL, 0), NULL));
    ASSERT_BAD(ut_bind_selector(NULL, choose_given, NULL, NULL));
    ASSERT_BAD(ut_bind_selector(self.sources, NULL, NULL, NULL));
    ASSERT_BAD(ut_top(self.sources, self.scratch, &query, 0, NULL, &count, NULL));
    ASSERT_BAD(ut_decide(self.sources, self.scratch, NULL, NULL, NULL));
    for (int i = 0; i < 4; i++) {
        const ut_sources *sources = i == 0 ? NULL : self.sources;
        ut_scratch *scratch = i == 1 ? NULL : self.scratch;
        const ut_query *asked = i == 2 ? NULL : &query;
        ASSERT_BAD(ut_decide(sources, scratch, asked, i == 3 ? NULL : &choice, NULL));
        ASSERT_BAD(ut_top(sources, scratch, asked, 0, &best, i == 3 ? NULL : &count, NULL));
        ASSERT_BAD(ut_explain(sources, scratch, asked, i == 3 ? NULL : &report, NULL));
    }
    ASSERT_OK(ut_decide(self.sources, self.scratch, &nobody, NULL, NULL));
    ck_assert(!ut_action_name(NULL, 0) && ut_find_action(NULL, "a") == UT_NONE &&
              ut_find_action(self.brain, NULL) == UT_NONE);
    test_brain_close(&(test_brain){0});
    test_brain_close(&self);
}
END_TEST

START_TEST(a_null_world_is_refused_by_every_call) {
    const ut_agent agent = {1, 1};
    ut_agent_def def = ut_default_agent_def(NULL, 0);
    ut_activity activity;
    ut_report report;
    ut_event event;
    const char *text;
    size_t length;
    bool granted;
    const ut_status statuses[] = {
        ut_world_create(NULL, NULL, NULL, NULL),
        ut_world_add(NULL, &def, NULL, NULL),
        ut_world_remove(NULL, 0, NULL),
        ut_world_set_tick_budget(NULL, 1, NULL),
        ut_world_set_context(NULL, NULL, NULL),
        ut_world_tick(NULL, 1, NULL, NULL),
        ut_tick_begin(NULL, 1, NULL, NULL, NULL),
        ut_tick_job(NULL, 0, 0, NULL),
        ut_tick_end(NULL, NULL),
        ut_world_current(NULL, agent, &activity, NULL, NULL),
        ut_world_finish(NULL, agent, UT_DONE, NULL),
        ut_world_wake(NULL, agent, NULL),
        ut_world_force(NULL, agent, "a", 0, NULL),
        ut_world_claim(NULL, agent, 0, "a", 1, &granted, NULL),
        ut_world_explain(NULL, agent, NULL, &report, NULL),
        ut_world_swap(NULL, NULL, NULL, NULL),
        ut_world_advertise(NULL, 0, NULL, 0, NULL),
        ut_world_withdraw(NULL, 0, NULL, NULL),
        ut_world_save(NULL, &text, &length, NULL),
        ut_world_restore(NULL, "", 0, NULL, NULL, NULL),
    };
    for (uint32_t i = 0; i < COUNT(statuses); i++)
        ck_assert_msg(statuses[i] == UT_BAD_ARGUMENT, "call %u gave %d", i, statuses[i]);
    ck_assert(ut_world_time(NULL) == 0 && ut_world_find(NULL, 0).slot == 0);
    ck_assert_uint_eq(ut_world_events(NULL, &event, 1), 0);
    ut_world_destroy(NULL);
}
END_TEST

START_TEST(the_library_knows_its_release_and_has_no_name_for_what_is_no_verdict) {
    ck_assert_int_eq(ut_version(), UT_VERSION_NUMBER);
    ck_assert_ptr_null(ut_verdict_name((ut_verdict)(UT_OVER_BUDGET + 1)));
}
END_TEST

START_TEST(an_allocator_without_a_function_means_malloc) {
    test_brain self = open_soldier(UT_BEST);
    ut_scratch_destroy(self.scratch);
    ASSERT_OK(ut_scratch_create(&(ut_allocator){0}, &self.scratch, &error));
    ck_assert_uint_eq(test_brain_decide(&self, 0).action, RETREAT);
    test_brain_close(&self);
}
END_TEST

static void double_it(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] *= 2;
}

/* Hunger falls from 4 to 0, and thirst stays at 3. */
START_TEST(a_goal_s_discontent_is_a_callback_or_a_power_that_may_be_0) {
    const ut_input_def inputs[] = {ut_input("hunger", 0, 1), ut_input("thirst", 0, 1),
                                   ut_input("pain", 0, 1)};
    ut_goal_def goals[] = {ut_default_goal_def("hunger", 0), ut_default_goal_def("thirst", 1)};
    goals[0].power = 0;
    goals[1].discontent = 2;
    ut_action_def action = ut_default_action_def("eat");
    action.effects = &(ut_effect){"hunger", ut_number(-4)};
    action.effect_count = 1;
    ut_brain_def def = make_brain_def(inputs, 3, &action, 1);
    def.goals = goals;
    def.goal_count = 2;
    test_brain self = test_brain_open(&def);
    const float hunger = 4, thirst = 3;
    test_brain_bind(&self, "hunger", &hunger, 1);
    test_brain_bind(&self, "thirst", &thirst, 1);
    ASSERT_REFUSED(ut_bind(self.sources, "pain", ut_column(UT_FLOAT, &thirst, 0, 1), &error),
                   UT_BAD_ARGUMENT, "is a goal's discontent, so it needs a callback");
    ASSERT_OK(ut_bind(self.sources, "pain", ut_callback(double_it, NULL), &error));
    const ut_query query = ut_agents(0, 1);
    ut_report report;
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    ck_assert_float_eq(report.candidates[0].discontentment, 1 + 2 * 3);
    test_brain_close(&self);
}
END_TEST

START_TEST(an_instruction_set_that_cannot_run_is_refused_and_an_empty_name_is_none) {
    const ut_action_def action = ut_default_action_def("idle");
    const ut_brain_def def = make_brain_def(NULL, 0, &action, 1);
    const ut_grid grid = ut_grid_over(&(float){1}, 1, 1);
    ut_brain *brain;
    ck_assert_int_eq(setenv("UTILITY_SIMD", "abacus", 1), 0);
    ck_assert_ptr_null(ut_simd());
    ASSERT_REFUSED(ut_brain_create(&def, NULL, &brain, &error), UT_BAD_ARGUMENT, "UTILITY_SIMD");
    ASSERT_REFUSED(ut_grid_scale(&grid, 2, &error), UT_BAD_ARGUMENT, "UTILITY_SIMD");
    ck_assert_int_eq(setenv("UTILITY_SIMD", "", 1), 0);
    ASSERT_OK(ut_grid_scale(&grid, 2, &error));
    ck_assert_float_eq(*grid.values, 2);
}
END_TEST

START_TEST(a_fallback_s_weight_is_never_read) {
    const ut_input_def input = ut_input("zeal", 0, 1);
    ut_action_def action = ut_default_action_def("idle");
    action.fallback = true;
    action.weight = ut_from_input(0);
    const ut_brain_def def = make_brain_def(&input, 1, &action, 1);
    test_brain self = test_brain_open(&def);
    test_brain_bind(&self, "zeal", &(float){NAN}, 1);
    const ut_choice choice = test_brain_decide(&self, 0);
    ck_assert(choice.action == 0 && choice.score == 0);
    test_brain_close(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_best_action_wins_unless_momentum_holds_another);
    tcase_add_test(tests, top_lists_the_competing_candidates_best_first);
    tcase_add_test(tests, a_random_selector_follows_the_scores_and_its_draw_numbers);
    tcase_add_test(tests, a_custom_selector_chooses_a_candidate_or_the_fallback_or_fails);
    tcase_add_test(tests, a_report_gives_each_target_s_verdict_and_nested_terms);
    tcase_add_loop_test(tests, goals_choose_what_leaves_the_least_discontentment, 0, 2);
    tcase_add_test(tests, null_is_refused_or_allowed_but_never_a_crash);
    tcase_add_test(tests, a_null_world_is_refused_by_every_call);
    tcase_add_test(tests, the_library_knows_its_release_and_has_no_name_for_what_is_no_verdict);
    tcase_add_test(tests, an_allocator_without_a_function_means_malloc);
    tcase_add_test(tests, a_goal_s_discontent_is_a_callback_or_a_power_that_may_be_0);
    tcase_add_test(tests, an_instruction_set_that_cannot_run_is_refused_and_an_empty_name_is_none);
    tcase_add_test(tests, a_fallback_s_weight_is_never_read);
}
