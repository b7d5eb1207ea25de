#include "kitchen.h"

#include <stdio.h>

static const char *const input_names[KITCHEN_INPUTS] = {
    "hunger", "has_meal", "has_food", "has_coin", "price", "effort", "nearness"};

static ut_action_def make_means(const char *name, const ut_condition *need,
                                const ut_condition *gives, uint32_t give_count) {
    ut_action_def action = ut_default_action_def(name);
    action.means = true;
    action.needs = need;
    action.need_count = need != NULL;
    action.gives = gives;
    action.give_count = give_count;
    return action;
}

static void define_actions(kitchen *self) {
    static const ut_condition meal = {"has_meal", true}, food = {"has_food", true},
                              coin = {"has_coin", true};
    static const ut_condition cooked[] = {{"has_meal", true}, {"has_food", false}};
    static const ut_condition bought[] = {{"has_meal", true}, {"has_coin", false}};
    ut_action_def *actions = self->actions;
    actions[EAT] = make_action("eat", self->hunger_and_effort, 2);
    actions[EAT].needs = &meal;
    actions[EAT].need_count = 1;
    actions[COOK] = make_means("cook", &food, cooked, 2);
    actions[BUY] = make_means("buy", &coin, bought, 2);
    actions[COOK].has_cost = actions[BUY].has_cost = true;
    actions[COOK].cost = ut_number(4);
    actions[BUY].cost = ut_number(2);
    actions[PICK] = make_means("pick", NULL, &food, 1);
    actions[PICK].targets = "places";
    actions[PICK].terms = &self->nearness;
    actions[PICK].term_count = 1;
    actions[IDLE] = ut_default_action_def("idle");
    actions[IDLE].fallback = true;
}

void kitchen_define(kitchen *self) {
    memset(self, 0, sizeof *self);
    for (uint32_t i = 0; i < EFFORT; i++)
        self->inputs[i] = ut_input(input_names[i], 0, 1);
    self->inputs[EFFORT] = ut_input(input_names[EFFORT], 20, 0);
    self->inputs[EFFORT].kind = UT_INPUT_PLAN_COST;
    self->inputs[NEARNESS] = ut_input(input_names[NEARNESS], 40, 0);
    self->inputs[NEARNESS].kind = UT_INPUT_DISTANCE;
    self->hunger_and_effort[0] = make_term(HUNGER);
    self->hunger_and_effort[1] = make_term(EFFORT);
    self->nearness = make_term(NEARNESS);
    define_actions(self);
    self->def = make_brain_def(self->inputs, KITCHEN_INPUTS, self->actions, KITCHEN_ACTIONS);
    self->def.aggregate = UT_PRODUCT;
    for (uint32_t i = 0; i < KITCHEN; i++) {
        self->values[HUNGER][i] = 1;
        self->x[i] = i < NEAR ? 0 : 10 * (float)(i - NEAR + 1);
    }
}

ut_action_def *kitchen_add(kitchen *self, const char *name) {
    self->def.action_count = KITCHEN_ACTIONS + 1;
    self->actions[KITCHEN_ACTIONS] = ut_default_action_def(name);
    return &self->actions[KITCHEN_ACTIONS];
}

/* A name that the brain lacks is refused, which is harmless. */
static void bind(ut_sources *sources, const char *name, const float *values) {
    const ut_source column = ut_column(UT_FLOAT, values, sizeof *values, KITCHEN);
    if (ut_bind(sources, name, column, NULL) == UT_NO_MEMORY)
        ck_assert_int_eq(ut_bind(sources, name, column, NULL), UT_OK);
}

void kitchen_bind(const kitchen *self, ut_sources *sources) {
    for (uint32_t i = 0; i < EFFORT; i++)
        bind(sources, input_names[i], self->values[i]);
    bind(sources, "x", self->x);
    bind(sources, "y", self->y);
    ut_targets places = ut_target_array(NULL, KITCHEN - NEAR);
    places.first = NEAR;
    ut_bind_targets(sources, "places", places, NULL);
}

test_brain kitchen_open(const kitchen *self) {
    const test_brain opened = test_brain_open(&self->def);
    kitchen_bind(self, opened.sources);
    return opened;
}

const char *plan_in_words(ut_plan plan) {
    static char words[1024];
    char *end = words;
    ck_assert_uint_lt(plan.count, 20);
    for (uint32_t i = 0; i < plan.count; i++) {
        const ut_plan_step *step = &plan.steps[i];
        end += step->target == UT_NONE ? sprintf(end, "%.20s ", step->name)
                                       : sprintf(end, "%.20s@%u ", step->name, step->target - NEAR);
    }
    sprintf(end, "= %g", plan.cost);
    return words;
}

const ut_candidate *candidate_named(ut_report report, const char *name) {
    for (uint32_t i = 0; i < report.count; i++)
        if (strcmp(report.candidates[i].name, name) == 0)
            return &report.candidates[i];
    ck_abort_msg("the report has no %s", name);
    return NULL;
}
