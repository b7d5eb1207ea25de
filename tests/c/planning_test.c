/* Plans without a world. */
#include "support/kitchen.h"

#include <math.h>
#include <stdio.h>

static kitchen k;
static test_brain self;
static ut_error error;

static void set_up(void) {
    kitchen_define(&k);
}

static void tear_down(void) {
    test_brain_close(&self);
    self = (test_brain){0};
}

static void reopen(void) {
    test_brain_close(&self);
    self = kitchen_open(&k);
}

static ut_query first_cook(const ut_choice *current) {
    ut_query query = ut_agents(0, 1);
    query.current = current;
    return query;
}

static ut_report explain(const ut_choice *current) {
    const ut_query query = first_cook(current);
    ut_report report;
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    return report;
}

/* The first cook's plan, with which its decision and its report must agree. */
static const char *plan_while(const ut_choice *current) {
    const ut_query query = first_cook(current);
    ut_choice choice;
    ut_plan plan;
    char reported[256];
    const ut_report report = explain(current);
    snprintf(reported, sizeof reported, "%s", plan_in_words(report.candidates[0].plan));
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, &choice, &error));
    ASSERT_OK(ut_find_plan(self.sources, self.scratch, &query, &plan, &error));
    ck_assert_mem_eq(&report.choice, &choice, sizeof choice);
    ck_assert(plan.steps[0].action == choice.action && plan.steps[0].target == choice.target);
    ck_assert_str_eq(plan_in_words(plan), reported);
    return plan_in_words(plan);
}

/* Of the definition as it is now. */
#define ASSERT_PLAN(words) ck_assert_str_eq((reopen(), plan_while(NULL)), words)

/* Those of "eat", such as "has_meal=1:cook:no plan,". */
static const char *obstacles(void) {
    static char words[512];
    const ut_candidate *eat = candidate_named(explain(NULL), "eat");
    ck_assert(eat->verdict == UT_NO_PLAN && eat->plan.count == 0 && eat->obstacle_count < 8);
    char *end = words;
    *end = '\0';
    for (const ut_obstacle *each = eat->obstacles; each < eat->obstacles + eat->obstacle_count;
         each++)
        end +=
            sprintf(end, "%s=%d:%s:%s,", each->condition.fact, each->condition.value,
                    each->step ? each->step : "", each->step ? ut_verdict_name(each->verdict) : "");
    return words;
}

START_TEST(the_choice_is_the_first_step_with_its_target_and_the_purpose_s_score) {
    ASSERT_PLAN("pick@0 cook eat = 5");
    const ut_choice choice = test_brain_decide(&self, 0);
    ck_assert(choice.action == PICK && choice.target == NEAR && choice.score == 0.75F);
    k.values[HAS_FOOD][0] = 1;
    ASSERT_PLAN("cook eat = 4");
    k.values[HAS_COIN][0] = 1;
    ASSERT_PLAN("buy eat = 2");
    k.values[HAS_MEAL][0] = 1;
    ASSERT_PLAN("eat = 0");
    ck_assert(test_brain_decide(&self, 0).score == 1);
    k.values[HUNGER][0] = 0;
    ASSERT_PLAN("idle = 0");
}
END_TEST

START_TEST(there_is_no_plan_if_nothing_is_chosen) {
    k.def.action_count = IDLE;
    k.values[HUNGER][0] = 0;
    reopen();
    const ut_query query = first_cook(NULL);
    ut_plan plan = {.count = 9};
    ASSERT_OK(ut_find_plan(self.sources, self.scratch, &query, &plan, &error));
    ck_assert_uint_eq(plan.count, 0);
}
END_TEST

START_TEST(a_plan_is_for_one_agent_and_needs_somewhere_to_go) {
    reopen();
    const ut_query one = first_cook(NULL), two = ut_agents(0, 2);
    ut_plan plan;
    ASSERT_REFUSED(ut_find_plan(self.sources, self.scratch, &two, &plan, &error), UT_BAD_ARGUMENT,
                   "ut_find_plan");
    ASSERT_REFUSED(ut_find_plan(self.sources, self.scratch, &one, NULL, &error), UT_BAD_ARGUMENT,
                   "ut_find_plan");
    ASSERT_REFUSED(ut_find_plan(NULL, self.scratch, &one, &plan, &error), UT_BAD_ARGUMENT,
                   "ut_find_plan");
}
END_TEST

START_TEST(ties_go_to_the_shorter_chain_and_then_to_the_earlier_step) {
    k.values[HAS_COIN][0] = 1;
    k.actions[BUY].cost = ut_number(5);
    ASSERT_PLAN("buy eat = 5");
    k.actions[BUY].cost = ut_number(5.5);
    ASSERT_PLAN("pick@0 cook eat = 5");
    k.values[HAS_FOOD][0] = 1;
    k.actions[BUY].cost = ut_number(4);
    ASSERT_PLAN("cook eat = 4");
}
END_TEST

START_TEST(a_step_costs_its_cost_or_else_its_duration_and_its_travel) {
    k.actions[PICK].timed = true;
    k.actions[PICK].duration = ut_number(3);
    ASSERT_PLAN("pick@0 cook eat = 7");
    k.actions[PICK].has_cost = true;
    k.actions[PICK].cost = ut_from_input(PRICE);
    k.values[PRICE][0] = 0.5F;
    ASSERT_PLAN("pick@0 cook eat = 4.5");
    k.def.speed = ut_number(5);
    ASSERT_PLAN("pick@0 cook eat = 6.5");
    const ut_report report = explain(NULL);
    ck_assert(candidate_named(report, "pick")->step_cost == 2.5F);
    ck_assert(isnan(candidate_named(report, "eat")->step_cost));
}
END_TEST

START_TEST(the_running_step_is_free_and_gives_its_purpose_momentum) {
    const ut_choice cooking = {COOK, UT_NONE, 0}, picking_far = {PICK, FAR, 0};
    k.values[HAS_FOOD][0] = k.values[HAS_COIN][0] = 1;
    k.def.momentum = 0.125;
    reopen();
    ck_assert_str_eq(plan_while(&cooking), "cook eat = 0");
    ck_assert(explain(&cooking).choice.score == 1.125F);
    k.values[HAS_FOOD][0] = k.values[HAS_COIN][0] = 0;
    ck_assert_str_eq(plan_while(&picking_far), "pick@0 cook eat = 5");
    ck_assert(explain(&picking_far).choice.score == 0.75F);
}
END_TEST

START_TEST(an_action_that_is_no_means_is_both_a_step_and_a_candidate) {
    k.actions[PICK].means = false;
    k.actions[PICK].weight = ut_number(0.5);
    ASSERT_PLAN("pick@0 cook eat = 5");
    k.values[HUNGER][0] = 0.25F;
    ASSERT_PLAN("pick@0 = 0");
}
END_TEST

START_TEST(a_fact_can_be_read_from_an_input_of_another_name) {
    k.inputs[PRICE] = ut_input("price", 2, 3);
    k.def.facts = &(ut_fact_def){"has_coin", PRICE};
    k.def.fact_count = 1;
    k.values[HAS_COIN][0] = 1;
    k.values[PRICE][0] = 2;
    ASSERT_PLAN("pick@0 cook eat = 5");
    k.values[PRICE][0] = 3;
    ASSERT_PLAN("buy eat = 2");
}
END_TEST

START_TEST(top_lists_purposes_and_no_means) {
    kitchen_add(&k, "nap")->weight = ut_number(0.5);
    reopen();
    const ut_query query = first_cook(NULL);
    const ut_choice *top;
    uint32_t count;
    ASSERT_OK(ut_top(self.sources, self.scratch, &query, 0, &top, &count, &error));
    ck_assert_uint_eq(count, 2);
    ck_assert(top[0].action == EAT && top[0].target == UT_NONE && top[0].score == 0.75F);
    ck_assert_uint_eq(top[1].action, KITCHEN_ACTIONS);
}
END_TEST

START_TEST(a_report_has_the_plan_of_a_purpose_that_lost_and_lists_means_last) {
    kitchen_add(&k, "nap");
    reopen();
    const ut_report report = explain(NULL);
    ck_assert_str_eq(plan_in_words(report.candidates[0].plan), "nap = 0");
    ck_assert_str_eq(plan_in_words(report.candidates[1].plan), "pick@0 cook eat = 5");
    ck_assert(report.candidates[1].verdict == UT_LOST && report.candidates[1].terms[1].raw == 5);
    ck_assert_uint_eq(report.count, 8);
    for (uint32_t i = 3; i < report.count; i++)
        ck_assert(report.candidates[i].verdict == UT_MEANS && report.candidates[i].plan.count == 0);
}
END_TEST

START_TEST(no_plan_says_what_is_missing_and_why_its_steps_are_unusable) {
    k.actions[PICK].within = 5;
    ASSERT_PLAN("idle = 0");
    ck_assert_str_eq(obstacles(), "has_meal=1:cook:no plan,has_meal=1:buy:no plan,"
                                  "has_food=1:pick:filter,has_coin=1::,");
}
END_TEST

START_TEST(needs_that_cannot_be_met_together_have_usable_steps) {
    NEEDS(k.actions[EAT], {"has_meal", true}, {"has_coin", true});
    k.actions[COOK].weight = ut_number(0);
    k.values[HAS_COIN][0] = 1;
    ASSERT_PLAN("idle = 0");
    ck_assert_str_eq(obstacles(), "has_meal=1:cook:vetoed,has_meal=1:buy:means,");
}
END_TEST

START_TEST(a_cost_is_a_parameter) {
    k.values[HAS_COIN][0] = 1;
    reopen();
    ut_brain *dear;
    ASSERT_REFUSED(ut_brain_with(self.brain, &(ut_param){"buy.cost", -1, false}, 1, &dear, &error),
                   UT_BAD_DEFINITION, "cost");
    ASSERT_REFUSED(ut_brain_with(self.brain, &(ut_param){"eat.cost", 1, false}, 1, &dear, &error),
                   UT_BAD_ARGUMENT, "eat.cost");
    ut_param costs[] = {{"buy.cost", 9, false}, {"pick.cost", 3, false}}; /* It left that out. */
    ASSERT_OK(ut_brain_with(self.brain, costs, 2, &dear, &error));
    ck_assert_str_eq(plan_while(NULL), "buy eat = 2");
    ut_sources_destroy(self.sources);
    ut_brain_destroy(self.brain);
    self.brain = dear;
    ASSERT_OK(ut_sources_create(dear, &self.sources, &error));
    kitchen_bind(&k, self.sources);
    ck_assert_str_eq(plan_while(NULL), "pick@0 cook eat = 7");
}
END_TEST

START_TEST(a_brain_keeps_no_pointer_to_its_conditions) {
    char name[] = "has_meal";
    ut_condition need = {name, true};
    k.actions[EAT].needs = &need;
    k.actions[PICK].within = k.actions[BUY].weight.value = 0;
    reopen();
    name[0] = 'x';
    need = (ut_condition){NULL, false};
    ck_assert_ptr_nonnull(strstr(obstacles(), "has_meal=1:cook"));
}
END_TEST

/* As in a game whose structs were filled before these fields were there. */
START_TEST(zeros_in_the_fields_of_planning_change_nothing) {
    const size_t first = offsetof(ut_action_def, needs);
    ut_group_def group = ut_default_group_def("all");
    memset((char *)&group + first, 0, sizeof group - first);
    for (uint32_t i = 0; i < KITCHEN_ACTIONS; i++)
        memset((char *)&k.actions[i] + first, 0, sizeof group - first);
    k.actions[EAT].group = k.def.groups = &group;
    k.def.group_count = 1;
    reopen();
    const ut_report report = explain(NULL);
    ck_assert(report.choice.action == EAT && report.choice.score == 1);
    for (uint32_t i = 0; i < report.count; i++)
        ck_assert(report.candidates[i].plan.count == 0 && report.candidates[i].obstacle_count == 0);
}
END_TEST

static uint32_t asked[EFFORT];

static void count_and_fetch(void *user, const ut_request *request) {
    uint32_t *counter = user;
    *counter += request->count;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = k.values[counter - asked][request->agents[i]];
}

/* How often the meal, the food and the coin are asked about, as three digits. */
static uint32_t facts_asked(void) {
    reopen();
    for (uint32_t i = HAS_MEAL; i <= HAS_COIN; i++) {
        asked[i] = 0;
        ASSERT_OK(ut_bind(self.sources, k.inputs[i].name, ut_callback(count_and_fetch, &asked[i]),
                          &error));
    }
    test_brain_decide(&self, 0);
    return asked[HAS_MEAL] * 100 + asked[HAS_FOOD] * 10 + asked[HAS_COIN];
}

START_TEST(a_fact_is_fetched_once_and_only_for_a_purpose_that_depends_on_it_and_could_win) {
    ck_assert_uint_eq(facts_asked(), 111);
    GIVES(k.actions[BUY], {"has_hat", true});
    ck_assert_uint_eq(facts_asked(), 110);
    k.values[HAS_MEAL][0] = 1;
    ck_assert_uint_eq(facts_asked(), 100);
    kitchen_add(&k, "nap")->weight = ut_number(2);
    ck_assert_uint_eq(facts_asked(), 0);
}
END_TEST

START_TEST(a_fact_or_a_cost_that_is_unusable_fails_the_decision) {
    static const struct {
        uint32_t input;
        float value;
        const char *words;
    } cases[] = {{HAS_MEAL, NAN, "has_meal"},
                 {HAS_FOOD, NAN, "has_food"},
                 {PRICE, NAN, "price"},
                 {PRICE, -1, "cost"}};
    k.actions[COOK].cost = ut_from_input(PRICE);
    k.values[cases[_i].input][0] = cases[_i].value;
    reopen();
    const ut_query query = first_cook(NULL);
    ut_choice choice;
    ut_plan plan;
    ASSERT_REFUSED(ut_decide(self.sources, self.scratch, &query, &choice, &error), UT_BAD_INPUT,
                   cases[_i].words);
    ASSERT_REFUSED(ut_find_plan(self.sources, self.scratch, &query, &plan, &error), UT_BAD_INPUT,
                   cases[_i].words);
    ck_assert_uint_eq(test_brain_decide(&self, 1).action, PICK);
}
END_TEST

START_TEST(a_fact_that_is_not_bound_is_named) {
    self = test_brain_open(&k.def);
    for (uint32_t i = 0; i < EFFORT; i++)
        if (i != HAS_COIN)
            test_brain_bind(&self, k.inputs[i].name, k.values[i], KITCHEN);
    test_brain_bind(&self, "x", k.x, KITCHEN);
    test_brain_bind(&self, "y", k.y, KITCHEN);
    ASSERT_OK(ut_bind_targets(self.sources, "places", ut_target_array(NULL, 1), &error));
    const ut_query query = first_cook(NULL);
    ut_choice choice;
    ASSERT_REFUSED(ut_decide(self.sources, self.scratch, &query, &choice, &error), UT_BAD_ARGUMENT,
                   "has_coin");
}
END_TEST

START_TEST(cooks_who_share_searches_choose_as_each_does_alone) {
    static ut_choice current[COOKS], together[COOKS];
    k.actions[BUY].cost = ut_from_input(PRICE);
    k.def.speed = ut_number(_i == 0 ? 0 : 4);
    k.def.momentum = 0.1;
    for (uint32_t i = 0; i < COOKS; i++) {
        k.values[HAS_MEAL][i] = i % 11 == 0;
        k.values[HAS_FOOD][i] = i % 2 == 0;
        k.values[HAS_COIN][i] = i % 3 > 0;
        k.values[PRICE][i] = (float)(i % 7);
        k.x[i] = (float)(i % 13 * 7);
        current[i] = i % 5 == 0 ? (ut_choice){PICK, MIDWAY, 0}
                                : (ut_choice){i % 5 == 1 ? COOK : IDLE, UT_NONE, 0};
    }
    reopen();
    ut_query query = ut_agents(0, COOKS);
    query.current = current;
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, together, &error));
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < COOKS; i++) {
        ut_choice alone;
        reopen();
        query = ut_agents(i, 1);
        query.current = &current[i];
        ASSERT_OK(ut_decide(self.sources, self.scratch, &query, &alone, &error));
        ck_assert_mem_eq(&alone, &together[i], sizeof alone);
        chosen |= 1U << alone.action;
    }
    ck_assert_uint_eq(chosen, (1U << KITCHEN_ACTIONS) - 1);
}
END_TEST

enum { RUNGS = 300 };

/* Step i needs fact i - 1, and gives fact i. The purpose needs the last. */
START_TEST(a_chain_can_be_hundreds_of_steps_over_as_many_facts) {
    static char names[RUNGS][8];
    static ut_condition facts[RUNGS];
    static ut_input_def inputs[RUNGS];
    static ut_action_def actions[RUNGS + 1];
    for (uint32_t i = 0; i <= RUNGS; i++) {
        actions[i] = ut_default_action_def(i < RUNGS ? names[i] : "top");
        actions[i].needs = &facts[i > 0 ? i - 1 : 0];
        actions[i].need_count = i > 0;
    }
    for (uint32_t i = 0; i < RUNGS; i++) {
        snprintf(names[i], sizeof *names, "f%u", i);
        facts[i] = (ut_condition){names[i], true};
        inputs[i] = ut_input(names[i], 0, 1);
        actions[i].gives = &facts[i];
        actions[i].give_count = actions[i].means = 1;
    }
    const ut_brain_def def = make_brain_def(inputs, RUNGS, actions, RUNGS + 1);
    self = test_brain_open(&def);
    for (uint32_t i = 0; i < RUNGS; i++)
        test_brain_bind(&self, names[i], k.y, 1);
    const ut_query query = first_cook(NULL);
    ut_plan plan;
    ASSERT_OK(ut_find_plan(self.sources, self.scratch, &query, &plan, &error));
    ck_assert(plan.count == RUNGS + 1 && plan.cost == RUNGS);
    for (uint32_t i = 0; i <= RUNGS; i++)
        ck_assert_uint_eq(plan.steps[i].action, i);
}
END_TEST

enum { RINGS = 24 };

/* The puzzle of the Chinese rings: ring i can be moved only if ring i - 1 is the lowest that is on.
 * Putting the last one on takes millions of steps. */
START_TEST(a_search_that_is_over_its_budget_leaves_the_decision_to_the_rest) {
    static char names[2 * RINGS][8];
    static ut_condition needs[RINGS][RINGS], gives[2 * RINGS];
    static ut_input_def inputs[RINGS];
    static ut_action_def actions[2 * RINGS + 2];
    for (uint32_t i = 0; i < 2 * RINGS; i++) {
        const uint32_t ring = i % RINGS;
        snprintf(names[i], sizeof *names, "r%u", i);
        inputs[ring] = ut_input(names[ring], 0, 1);
        for (uint32_t lower = 0; lower < ring; lower++)
            needs[ring][lower] = (ut_condition){names[lower], lower + 1 == ring};
        gives[i] = (ut_condition){names[ring], i < RINGS};
        actions[i + 2] = ut_default_action_def(names[i]);
        actions[i + 2].needs = needs[ring];
        actions[i + 2].need_count = ring;
        actions[i + 2].gives = &gives[i];
        actions[i + 2].give_count = actions[i + 2].means = 1;
    }
    actions[0] = ut_default_action_def("solve");
    actions[0].needs = &gives[RINGS - 1];
    actions[0].need_count = 1;
    actions[1] = k.actions[IDLE];
    const ut_brain_def def = make_brain_def(inputs, RINGS, actions, COUNT(actions));
    self = test_brain_open(&def);
    for (uint32_t i = 0; i < RINGS; i++)
        test_brain_bind(&self, names[i], k.y, 1);
    ck_assert_str_eq(plan_while(NULL), "idle = 0");
    ck_assert_str_eq(ut_verdict_name(candidate_named(explain(NULL), "solve")->verdict),
                     "over budget");
}
END_TEST

enum { DECIDE, DECIDE_ONE, FIND_PLAN, EXPLAIN, EXPLAIN_NO_PLAN, CALLS };

/* Makes one call, and returns a checksum of its results. */
static double use(int call) {
    static ut_choice choices[COOKS];
    const ut_query query = ut_agents(call == EXPLAIN_NO_PLAN, call == DECIDE ? COOKS : 1);
    ut_report report = {0};
    ut_plan plan = {0};
    RETRIED(call <= DECIDE_ONE  ? ut_decide(self.sources, self.scratch, &query, choices, &error)
            : call == FIND_PLAN ? ut_find_plan(self.sources, self.scratch, &query, &plan, &error)
                                : ut_explain(self.sources, self.scratch, &query, &report, &error));
    double sum = plan.count + plan.cost;
    for (uint32_t i = 0; call <= DECIDE_ONE && i < query.count; i++)
        sum = sum * 0.999 + choices[i].action + (choices[i].target + 1) + choices[i].score;
    for (const ut_candidate *each = report.candidates; each < report.candidates + report.count;
         each++)
        sum =
            sum * 0.999 + each->verdict + each->plan.count + each->plan.cost + each->obstacle_count;
    return sum;
}

/* Each cook's costs differ, and the second is too far from any place to have a plan. */
static void open_on(test_heap *heap) {
    const ut_allocator allocator = {test_heap_resize, heap};
    k.actions[COOK].cost = ut_from_input(PRICE);
    for (uint32_t i = 0; i < COOKS; i++)
        k.values[PRICE][i] = 1 + (float)i / COOKS;
    k.x[1] = 1000;
    ut_brain *untuned;
    RETRIED(ut_brain_create(&k.def, &allocator, &untuned, &error));
    RETRIED(ut_brain_with(untuned, &(ut_param){"buy.cost", 3, false}, 1, &self.brain, &error));
    ut_brain_destroy(untuned);
    RETRIED(ut_sources_create(self.brain, &self.sources, &error));
    RETRIED(ut_scratch_create(&allocator, &self.scratch, &error));
    kitchen_bind(&k, self.sources);
}

static void close_on(const test_heap *heap) {
    tear_down();
    ck_assert_int_eq(heap->live, 0);
}

START_TEST(each_allocation_can_fail_without_a_leak_or_a_wrong_plan) {
    double wanted = 0;
    k.def.select = _i < CALLS ? UT_BEST : UT_WEIGHTED;
    for (long n = 0, requests = 0; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        open_on(&heap);
        const double sum = use(_i % CALLS);
        close_on(&heap);
        wanted = n == 0 ? sum : wanted;
        requests = heap.requests;
        ck_assert_msg(sum > 0 && sum == wanted, "after refusing request %ld", n);
    }
}
END_TEST

START_TEST(steady_planning_allocates_nothing_though_the_costs_change) {
    test_heap heap = {0};
    open_on(&heap);
    long settled = 0;
    for (int round = 0; round < 40; round++) {
        settled = round == 2 ? heap.requests : settled;
        for (uint32_t i = 0; i < COOKS; i++)
            k.values[PRICE][i] += 0.0173F;
        for (int call = 0; call < CALLS; call++)
            use(call);
    }
    ck_assert_int_eq(heap.requests, settled);
    close_on(&heap);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_choice_is_the_first_step_with_its_target_and_the_purpose_s_score);
    tcase_add_test(tests, there_is_no_plan_if_nothing_is_chosen);
    tcase_add_test(tests, a_plan_is_for_one_agent_and_needs_somewhere_to_go);
    tcase_add_test(tests, ties_go_to_the_shorter_chain_and_then_to_the_earlier_step);
    tcase_add_test(tests, a_step_costs_its_cost_or_else_its_duration_and_its_travel);
    tcase_add_test(tests, the_running_step_is_free_and_gives_its_purpose_momentum);
    tcase_add_test(tests, an_action_that_is_no_means_is_both_a_step_and_a_candidate);
    tcase_add_test(tests, a_fact_can_be_read_from_an_input_of_another_name);
    tcase_add_test(tests, top_lists_purposes_and_no_means);
    tcase_add_test(tests, a_report_has_the_plan_of_a_purpose_that_lost_and_lists_means_last);
    tcase_add_test(tests, no_plan_says_what_is_missing_and_why_its_steps_are_unusable);
    tcase_add_test(tests, needs_that_cannot_be_met_together_have_usable_steps);
    tcase_add_test(tests, a_cost_is_a_parameter);
    tcase_add_test(tests, a_brain_keeps_no_pointer_to_its_conditions);
    tcase_add_test(tests, zeros_in_the_fields_of_planning_change_nothing);
    tcase_add_test(tests,
                   a_fact_is_fetched_once_and_only_for_a_purpose_that_depends_on_it_and_could_win);
    tcase_add_loop_test(tests, a_fact_or_a_cost_that_is_unusable_fails_the_decision, 0, 4);
    tcase_add_test(tests, a_fact_that_is_not_bound_is_named);
    tcase_add_loop_test(tests, cooks_who_share_searches_choose_as_each_does_alone, 0, 2);
    tcase_add_test(tests, a_chain_can_be_hundreds_of_steps_over_as_many_facts);
    tcase_add_test(tests, a_search_that_is_over_its_budget_leaves_the_decision_to_the_rest);
    tcase_add_loop_test(tests, each_allocation_can_fail_without_a_leak_or_a_wrong_plan, 0,
                        2 * CALLS);
    tcase_add_test(tests, steady_planning_allocates_nothing_though_the_costs_change);
}
