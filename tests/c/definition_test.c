/* What ut_brain_create refuses, and how it says so. */
#include "support/test_brain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A sound definition, for each case to spoil in one place. */
static struct {
    ut_input_def inputs[5];
    ut_point points[3];
    ut_term_def leaf, term;
    uint32_t gate;
    ut_effect effects[2];
    ut_action_def actions[2];
    ut_goal_def goals[2];
    ut_condition needs[2], gives[2];
    ut_fact_def facts[2];
    ut_group_def group;
    ut_brain_def def;
} d;

enum { HEALTH, THREAT, DISTANCE, SINCE, EFFORT };

static void reset(void) {
    const char *const names[] = {"health", "threat", "distance", "since"};
    for (int i = 0; i < 4; i++)
        d.inputs[i] = ut_input(names[i], 0, 1);
    d.inputs[THREAT].of = UT_OF_TARGET;
    d.inputs[DISTANCE].kind = UT_INPUT_DISTANCE;
    d.inputs[SINCE].kind = UT_INPUT_SINCE;
    d.points[0] = (ut_point){0, 0};
    d.points[1] = (ut_point){1, 1};
    d.leaf = ut_consider(HEALTH, ut_default_curve(UT_POINTS));
    d.leaf.curve.points = d.points;
    d.leaf.curve.point_count = 2;
    d.term = ut_aggregate(UT_MEAN, &d.leaf, 1);
    d.gate = HEALTH;
    d.effects[0] = (ut_effect){"eat", ut_number(-1)};
    d.effects[1] = (ut_effect){"rest", ut_number(-1)};
    d.actions[0] = make_action("flee", &d.term, 1);
    d.actions[0].when = &d.gate;
    d.actions[0].when_count = 1;
    d.actions[0].effects = d.effects;
    d.actions[0].effect_count = 2;
    d.actions[0].timed = true;
    d.actions[1] = ut_default_action_def("hit");
    d.actions[1].targets = "enemies";
    d.actions[1].claim = "prey";
    d.goals[0] = ut_default_goal_def("eat", HEALTH);
    d.goals[1] = ut_default_goal_def("rest", HEALTH);
    d.def = make_brain_def(d.inputs, 4, d.actions, 2);
    d.def.goals = d.goals;
    d.def.goal_count = 2;
}

static void expect_refusal(const char *text, int line) {
    test_heap heap = {0};
    ut_brain *brain = (ut_brain *)&heap;
    ut_error error = {0};
    ut_status status =
        ut_brain_create(&d.def, &(ut_allocator){test_heap_resize, &heap}, &brain, &error);
    ck_assert_msg(status == UT_BAD_DEFINITION && strstr(error.message, text),
                  "line %d: status %d, %s", line, status, error.message);
    ck_assert(!brain && heap.live == 0);
}

#define REFUSED(change, text) (reset(), (change), expect_refusal(text, __LINE__))

START_TEST(a_brain_keeps_nothing_of_its_definition) {
    char name[] = "flee";
    reset();
    d.actions[0].name = name;
    d.def.action_count = 1;
    test_brain self = test_brain_open(&d.def);
    memset(&d, 0xFF, sizeof d);
    name[0] = 'g';
    const float health = 1;
    test_brain_bind(&self, "health", &health, 1);
    ck_assert_str_eq(ut_action_name(self.brain, test_brain_decide(&self, 0).action), "flee");
    test_brain_close(&self);
}
END_TEST

START_TEST(wrong_inputs_are_refused) {
    REFUSED(d.inputs[0].name = NULL, "input: needs a name");
    REFUSED(d.inputs[1].name = "health", "input \"health\": two have this name");
    REFUSED(d.inputs[0].of = (ut_domain)9, "start from ut_input");
    REFUSED(d.inputs[0].hi = ut_number(0), "input \"health\": range must have two different ends");
    REFUSED(d.inputs[0].hi = ut_number(INFINITY), "finite ends");
    REFUSED(d.inputs[0].lo = ut_from_input(THREAT), "range cannot use input \"threat\"");
    REFUSED(d.inputs[0].lo = ut_from_input(9), "range uses input 9");
    REFUSED(d.inputs[0].cost = NAN, "cost must be");
    REFUSED(d.inputs[0].kind = (ut_input_kind)99, "start from ut_input");
}
END_TEST

START_TEST(wrong_terms_are_refused) {
    REFUSED(d.leaf.input = 4, "action \"flee\": a term uses input 4, but the brain has 4 inputs");
    REFUSED(d.leaf.input = DISTANCE, "\"distance\", which depends on a target");
    REFUSED(d.leaf.weight = -1, "a term's weight must be from 0");
    REFUSED(d.leaf.weight = 0, "a mean needs a term whose weight is above 0");
    REFUSED((d.leaf.own_range = true, d.leaf.lo = d.leaf.hi), "two different ends");
    REFUSED(d.leaf.curve.kind = (ut_curve_kind)99, "no known kind");
    REFUSED(d.leaf.curve.b = NAN, "m, k, c and b");
    REFUSED(d.leaf.curve.kind = UT_GAUSSIAN, "m must not be 0");
    REFUSED(d.leaf.curve.points = NULL, "1 to 65536 points");
    REFUSED(d.points[1].x = -1, "rising x");
    REFUSED(d.points[1].y = INFINITY, "points must be from");
    REFUSED(d.term.term_count = 0, "at least one term");
    REFUSED(d.term.terms = NULL, "terms is NULL");
    REFUSED(d.term.terms = &d.term, "nested more than 200 deep");
    REFUSED(d.term.aggregator = (ut_aggregator)42, "42 is no aggregator");
    REFUSED(d.leaf.lo = ut_number(-1), "set `own_range` too");
    REFUSED(d.leaf.curve.point_count = 0, "1 to 65536 points");
    REFUSED(d.leaf.curve.point_count = 65537, "1 to 65536 points");
    REFUSED((d.points[1].x = d.points[2].x = 0, d.leaf.curve.point_count = 3), "a jump takes two");
}
END_TEST

START_TEST(terms_that_multiply_by_sharing_are_refused_at_once) {
    ut_term_def levels[60][2];
    for (int i = 0; i < 60; i++)
        levels[i][0] = levels[i][1] =
            i ? ut_aggregate(UT_MIN, levels[i - 1], 2) : make_term(HEALTH);
    REFUSED(d.actions[0].terms = levels[59], "too many terms");
}
END_TEST

START_TEST(wrong_actions_are_refused) {
    REFUSED(d.actions[1].name = "", "needs a name");
    REFUSED(d.actions[1].name = "flee", "two have this name");
    REFUSED(d.actions[0].weight = ut_number(-2), "weight must be from 0 to 1e15, got -2");
    REFUSED(d.actions[1].weight = ut_from_input(THREAT), "weight cannot use");
    REFUSED(d.actions[0].cutoff = NAN, "cutoff");
    REFUSED(d.actions[0].momentum = INFINITY, "momentum");
    REFUSED(d.actions[0].rank = NAN, "rank");
    REFUSED(d.actions[0].fallback = true, "a fallback has no terms");
    REFUSED(d.gate = THREAT, "when cannot use");
    REFUSED(d.actions[1].filter_count = 1, "filter is NULL");
    REFUSED(d.actions[0] = (ut_action_def){.name = "flee"}, "start from ut_default_action_def");
    REFUSED(d.actions[0].nearest = 1, "set targets");
    REFUSED(d.actions[1].within = -1, "within must be 0 or more");
    REFUSED(d.actions[0].duration = ut_number(-1), "duration");
    REFUSED(d.actions[0].commit = -1, "commit");
    REFUSED(d.actions[0].cooldown = NAN, "cooldown");
    REFUSED(d.actions[0].retry_after = -1, "retry_after");
    REFUSED(d.actions[1].rank_input = ut_refer_to(THREAT), "rank cannot use input \"threat\"");
    REFUSED(d.actions[1].cooldown_input = ut_refer_to(9), "cooldown uses input 9");
    REFUSED(d.actions[0].retry_after_input = ut_refer_to(DISTANCE), "depends on a target");
    REFUSED(d.actions[0].within_input = ut_refer_to(HEALTH), "set targets");
    REFUSED(d.def.momentum_input = ut_refer_to(THREAT), "brain: momentum cannot use");
    REFUSED(d.actions[0].fade = -1, "fade");
    REFUSED(d.def.offered = true, "action \"hit\": an advert has no targets of its own");
    REFUSED((d.def.offered = d.actions[0].fallback = true), "and cannot be a fallback");
    REFUSED(d.actions[0].filter_count = 1, "set targets");
    REFUSED(d.actions[0].claim = "prey", "set targets");
    REFUSED(d.actions[0].within = 5, "set targets");
    REFUSED(d.actions[1].capacity = ut_number(-1), "capacity must be from 0");
    REFUSED(d.actions[1].commit_input = ut_refer_to(THREAT), "commit cannot use");
    REFUSED(d.actions[1].cutoff_input = ut_refer_to(THREAT), "cutoff cannot use");
    REFUSED(d.actions[1].momentum_input = ut_refer_to(THREAT), "momentum cannot use");
    REFUSED(d.actions[1].within_input = ut_refer_to(THREAT), "within cannot use");
}
END_TEST

START_TEST(wrong_goals_are_refused) {
    REFUSED(d.goals[1].name = "eat", "goal \"eat\": two have this name");
    REFUSED(d.goals[0].input = THREAT, "its insistence cannot use");
    REFUSED(d.goals[0].rate = ut_number(NAN), "rate");
    REFUSED(d.goals[0].weight = -1, "weight");
    REFUSED(d.goals[0].power = -1, "power");
    REFUSED(d.goals[0].discontent = DISTANCE, "discontent needs");
    REFUSED(d.leaf.hi = ut_number(50), "set `own_range` too");
    REFUSED((d.actions[0].timed = false, d.actions[0].duration = ut_number(2)), "set `timed` too");
    REFUSED(d.effects[0].goal = NULL, "an effect needs a goal");
    REFUSED(d.effects[0].goal = "sleep", "unknown goal \"sleep\"");
    REFUSED(d.effects[0].goal = "rest", "two effects on \"rest\"");
    REFUSED(d.effects[0].amount = ut_number(NAN), "an effect must be");
    REFUSED(d.actions[0].effects = NULL, "effects is NULL");
    REFUSED(d.actions[0].effect_count = 1025, "has 1025 effects; the limit is 1024");
}
END_TEST

START_TEST(wrong_settings_are_refused) {
    REFUSED(d.def = (ut_brain_def){0}, "start from ut_default_brain_def");
    REFUSED(d.def.position[1] = NULL, "position");
    REFUSED(d.def.action_count = 0, "has no actions");
    REFUSED(d.def.action_count = 65536, "the limit is 65535");
    REFUSED(d.def.inputs = NULL, "inputs is NULL");
    REFUSED(d.def.min_ratio = 2, "min_ratio");
    REFUSED(d.def.temperature = 0, "temperature");
    REFUSED(d.def.cutoff = -1, "brain: cutoff");
    REFUSED(d.def.momentum = -1, "brain: momentum");
    REFUSED(d.def.reroll = -1, "reroll");
    REFUSED(d.def.speed = ut_number(-1), "speed");
    REFUSED(d.def.travel = 4, "travel uses input 4");
    REFUSED(d.def.aggregate = (ut_aggregator)42, "start from ut_default_brain_def");
    REFUSED(d.def.select = (ut_selector)42, "start from ut_default_brain_def");
    REFUSED(d.def.strategy = (ut_strategy)42, "start from ut_default_brain_def");
    REFUSED(d.def.position[0] = NULL, "position");
    REFUSED(d.def.group_count = 4097, "has 4097 groups; the limit is 4096");
    REFUSED(d.def.fade = -1, "brain: fade");
    REFUSED(d.def.cutoff_input = ut_refer_to(THREAT), "brain: cutoff cannot use");
}
END_TEST

/* "flee" needs two facts, which "hit" gives. */
static void reset_to_plan(void) {
    reset();
    d.inputs[EFFORT] = ut_input("effort", 9, 0);
    d.inputs[EFFORT].kind = UT_INPUT_PLAN_COST;
    d.needs[0] = d.gives[0] = (ut_condition){"health", true};
    d.needs[1] = d.gives[1] = (ut_condition){"safe", false};
    d.facts[0] = (ut_fact_def){"safe", HEALTH};
    d.facts[1] = (ut_fact_def){"spare", HEALTH};
    d.actions[0].needs = d.needs;
    d.actions[1].gives = d.gives;
    d.actions[0].need_count = d.actions[1].give_count = d.def.fact_count = 2;
    d.group = ut_default_group_def("all");
    d.actions[0].group = d.def.groups = &d.group;
    d.def.group_count = 1;
    d.def.facts = d.facts;
    d.def.input_count = 5;
}

#define PLAN_REFUSED(change, text) (reset_to_plan(), (change), expect_refusal(text, __LINE__))

START_TEST(wrong_needs_gives_and_costs_are_refused) {
    ut_action_def *const flee = &d.actions[0], *const hit = &d.actions[1];
    PLAN_REFUSED(flee->needs = NULL, "action \"flee\": needs is NULL");
    PLAN_REFUSED(hit->gives = NULL, "action \"hit\": gives is NULL");
    PLAN_REFUSED(flee->need_count = 1025, "the limit is 1024");
    PLAN_REFUSED(d.needs[0].fact = NULL, "needs must name a fact");
    PLAN_REFUSED(d.gives[1].fact = "", "gives must name a fact");
    PLAN_REFUSED(d.needs[1].fact = "health", "needs has fact \"health\" twice");
    PLAN_REFUSED(d.gives[0].fact = "safe", "gives has fact \"safe\" twice");
    PLAN_REFUSED(d.needs[0].fact = "wealth", "unknown fact \"wealth\"");
    PLAN_REFUSED(flee->means = true, "say what it `gives`");
    PLAN_REFUSED(flee->has_cost = true, "say what it `gives`");
    PLAN_REFUSED((hit->targets = hit->claim = NULL, hit->means = hit->fallback = true),
                 "cannot be a fallback");
    PLAN_REFUSED(hit->cost = ut_number(2), "set `has_cost` too");
    PLAN_REFUSED((hit->has_cost = true, hit->cost = ut_number(-1)), "cost must be from 0");
    PLAN_REFUSED((hit->has_cost = true, hit->cost = ut_number(NAN)), "cost must be from 0");
    PLAN_REFUSED((hit->has_cost = true, hit->cost = ut_from_input(9)), "cost uses input 9");
    PLAN_REFUSED((d.group.needs = d.needs, d.group.need_count = 1), "belong on its actions");
    PLAN_REFUSED((d.group.gives = d.gives, d.group.give_count = 1), "belong on its actions");
    PLAN_REFUSED(d.group.means = true, "belong on its actions");
    PLAN_REFUSED(d.group.cost = ut_number(2), "belong on its actions");
    PLAN_REFUSED(d.group.has_cost = true, "belong on its actions");
}
END_TEST

START_TEST(wrong_facts_are_refused) {
    PLAN_REFUSED(d.def.facts = NULL, "facts is NULL");
    PLAN_REFUSED(d.def.fact_count = 1025, "the limit is 1024");
    PLAN_REFUSED(d.facts[1].name = NULL, "fact: needs a name");
    PLAN_REFUSED(d.facts[1].name = "safe", "fact \"safe\": two have this name");
    PLAN_REFUSED(d.facts[0].input = 9, "uses input 9");
    PLAN_REFUSED(d.facts[0].input = THREAT, "cannot use input \"threat\"");
    PLAN_REFUSED(d.needs[0].fact = "distance", "cannot use input \"distance\"");
    PLAN_REFUSED(d.facts[0].input = SINCE, "is about the one that asks");
    PLAN_REFUSED(d.facts[0].input = EFFORT, "is about the one that asks");
    PLAN_REFUSED((d.inputs[SINCE].kind = UT_INPUT_RUNNING, d.facts[0].input = SINCE),
                 "fact \"safe\"");
    PLAN_REFUSED(d.inputs[HEALTH].lo = ut_from_input(SINCE), "is about the one that asks");
    PLAN_REFUSED(d.inputs[HEALTH].hi = ut_from_input(SINCE), "is about the one that asks");
}
END_TEST

START_TEST(the_cost_of_a_plan_cannot_stand_for_a_number) {
    PLAN_REFUSED(d.actions[0].weight = ut_from_input(EFFORT),
                 "weight cannot be the cost of a plan");
    PLAN_REFUSED(d.actions[0].duration = ut_from_input(EFFORT), "cannot be the cost of a plan");
    PLAN_REFUSED(d.actions[0].rank_input = ut_refer_to(EFFORT), "cannot be the cost of a plan");
    PLAN_REFUSED(d.effects[0].amount = ut_from_input(EFFORT), "cannot be the cost of a plan");
    PLAN_REFUSED(d.inputs[THREAT].hi = ut_from_input(EFFORT), "cannot be the cost of a plan");
    PLAN_REFUSED(d.goals[0].input = EFFORT, "its insistence needs an input that the host");
    PLAN_REFUSED(d.def.speed = ut_from_input(EFFORT), "cannot be the cost of a plan");
    PLAN_REFUSED(d.def.travel = EFFORT, "travel");
}
END_TEST

START_TEST(a_group_has_only_what_its_actions_can_share) {
    ut_action_def *const flee = &d.actions[0];
    PLAN_REFUSED(d.group.effects = d.effects, "belong on its actions");
    PLAN_REFUSED(d.group.timed = true, "belong on its actions");
    PLAN_REFUSED(d.group.fade = 1, "belong on its actions");
    PLAN_REFUSED(d.group.resume = true, "belong on its actions");
    PLAN_REFUSED(d.group.momentum_input = ut_refer_to(SINCE), "must name its `action`");
    PLAN_REFUSED(d.group.cooldown_input = ut_refer_to(SINCE), "must name its `action`");
    PLAN_REFUSED(flee->when = NULL, "action \"flee\": when is NULL");
    PLAN_REFUSED(flee->filter_count = 1, "action \"flee\": filter is NULL");
}
END_TEST

enum { MOST_FACTS = 1024 };

static const char *numbered_name(uint32_t number) {
    static char names[MOST_FACTS][8];
    (void)snprintf(names[number], sizeof *names, "n%u", (unsigned)number);
    return names[number];
}

START_TEST(an_input_that_is_needed_counts_towards_the_limit_of_facts) {
    static ut_fact_def facts[MOST_FACTS] = {{"safe", HEALTH}};
    for (uint32_t i = 1; i < MOST_FACTS; i++)
        facts[i] = (ut_fact_def){numbered_name(i), HEALTH};
    PLAN_REFUSED((d.def.facts = facts, d.def.fact_count = MOST_FACTS), "too many facts");
    d.def.fact_count--;
    test_brain self = test_brain_open(&d.def);
    test_brain_close(&self);
}
END_TEST

START_TEST(a_brain_has_a_million_terms_and_shared_gates_at_most) {
    enum { EACH = 62500, ACTIONS = 17 };
    static const uint32_t gates[EACH] = {HEALTH};
    ut_term_def *terms = malloc(EACH * sizeof *terms);
    for (uint32_t i = 0; i < EACH; i++)
        terms[i] = make_term(HEALTH);
    ut_group_def group = ut_default_group_def("all");
    group.when = gates;
    group.when_count = EACH;
    ut_action_def actions[ACTIONS];
    for (uint32_t i = 0; i < ACTIONS; i++) {
        actions[i] = make_action(numbered_name(i), terms, _i ? 0 : EACH);
        actions[i].group = _i ? &group : NULL;
    }
    reset();
    d.def = make_brain_def(d.inputs, 1, actions, ACTIONS);
    d.def.groups = &group;
    d.def.group_count = (uint32_t)_i;
    expect_refusal(_i ? "\"n16\": too many terms and shared gates" : "\"n16\": too many terms;",
                   __LINE__);
    free(terms);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_brain_keeps_nothing_of_its_definition);
    tcase_add_test(tests, wrong_inputs_are_refused);
    tcase_add_test(tests, wrong_terms_are_refused);
    tcase_add_test(tests, terms_that_multiply_by_sharing_are_refused_at_once);
    tcase_add_test(tests, wrong_actions_are_refused);
    tcase_add_test(tests, wrong_goals_are_refused);
    tcase_add_test(tests, wrong_settings_are_refused);
    tcase_add_test(tests, wrong_needs_gives_and_costs_are_refused);
    tcase_add_test(tests, wrong_facts_are_refused);
    tcase_add_test(tests, the_cost_of_a_plan_cannot_stand_for_a_number);
    tcase_add_test(tests, a_group_has_only_what_its_actions_can_share);
    tcase_add_test(tests, an_input_that_is_needed_counts_towards_the_limit_of_facts);
    tcase_add_loop_test(tests, a_brain_has_a_million_terms_and_shared_gates_at_most, 0, 2);
}
