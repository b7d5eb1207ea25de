/* What the colonists think with. */
#include "colony.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

static const ut_point knots[] = {{0, 0.23}, {0.31, 0.93}, {0.7, 0.41}, {1, 0.67}};

/* No parameter is a round number in binary, so every operation has to round. */
static const ut_curve curves[] = {
    {.kind = UT_LINEAR, .m = 0.83, .c = 0.07, .b = 0.19},
    {.kind = UT_QUADRATIC, .m = 0.71, .k = 1.7, .b = 0.27},
    {.kind = UT_LOGISTIC, .m = -7.3, .k = 0.9, .c = 0.67, .b = 0.07},
    {.kind = UT_LOGIT, .m = 9.1, .k = 1.1, .b = 0.61},
    {.kind = UT_GAUSSIAN, .m = 0.37, .k = 0.97, .c = 0.43},
    {.kind = UT_EXPONENTIAL, .m = -1.3, .k = 0.99},
    {.kind = UT_RECIPROCAL, .m = 0.33, .c = -0.3, .b = 0.1},
    {.kind = UT_SINE, .m = 1.7, .k = 0.41, .c = 0.1, .b = 0.57},
    {.kind = UT_SMOOTHSTEP, .m = 0.9, .k = 0.7, .c = 0.45, .b = 0.1, .invert = true},
    {.kind = UT_STEP, .k = 0.9, .c = 0.2},
    {.kind = UT_CONSTANT, .b = 0.77},
    {.kind = UT_POINTS, .points = knots, .point_count = COUNT(knots)},
    {.kind = UT_SPLINE, .points = knots, .point_count = COUNT(knots)},
};

static const ut_aggregator aggregators[] = {UT_GEOMEAN, UT_PRODUCT, UT_COMPENSATED, UT_MIN,
                                            UT_MAX,     UT_MEAN,    UT_SUM,         UT_RMS};

/* These even out the aggregators, so that each action wins at times. */
static const double weights[] = {1.1, 1.9, 1.5, 1.45, 0.83, 1.05, 0.77, 0.97};

static void define_inputs(ut_input_def *inputs) {
    inputs[HEALTH] = ut_input("health", 30, 970);
    inputs[HUNGER] = ut_input("hunger", 0, 990);
    inputs[FATIGUE] = ut_input("fatigue", 990, 10);
    inputs[DANGER] = ut_input("danger", 0, 99);
    inputs[DANGER].of = UT_OF_CONTEXT;
    inputs[QUALITY] = ut_input("quality", 0, 1000);
    inputs[QUALITY].of = UT_OF_TARGET;
    inputs[LIKING] = ut_input("liking", 0, 251);
    inputs[LIKING].of = UT_OF_PAIR;
    inputs[LIKING].cost = 1;
    inputs[DISTANCE] = ut_input("distance", 0, 330);
    inputs[DISTANCE].kind = UT_INPUT_DISTANCE;
    inputs[SINCE] = ut_input("since", 0, 7.7);
    inputs[SINCE].kind = UT_INPUT_SINCE;
    inputs[RUNNING] = ut_input("running", 2.3, 0);
    inputs[RUNNING].kind = UT_INPUT_RUNNING;
}

/* One action for each aggregator, over three curves that differ from brain to brain. */
static ut_action_def chore(uint32_t brain, uint32_t index, ut_term_def *terms) {
    static const char *const names[] = {"hunt", "fish",  "weave", "guard",
                                        "sing", "trade", "sweep", "roam"};
    static const uint32_t own[] = {HEALTH, HUNGER, FATIGUE, DANGER, SINCE, RUNNING};
    static const uint32_t shared[] = {QUALITY, LIKING, DISTANCE};
    ut_action_def action = ut_default_action_def(names[index]);
    bool targeted = (index + brain) % 3 == 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t input = targeted && i > 0 ? shared[(index + i) % 3] : own[(index + 2 * i) % 6];
        terms[i] = ut_consider(input, curves[(5 * brain + 3 * index + i) % COUNT(curves)]);
        if (aggregators[index] >= UT_MEAN)
            terms[i].weight = i == 0 ? 0.7 : 0.3;
    }
    action.terms = terms;
    action.term_count = 3;
    action.aggregate = aggregators[index];
    action.weight = ut_number(weights[index]);
    action.cooldown = index % 2 ? 0.7 : 0;
    action.commit = index == 3 ? 0.9 : 0;
    if (targeted) {
        action.targets = "places";
        action.nearest = 3;
        action.retry_after = 2.9;
        action.claim = "place";
        action.capacity = ut_number(3);
    }
    return action;
}

static ut_action_def need(const char *name, const ut_effect *effects, double duration) {
    ut_action_def action = ut_default_action_def(name);
    action.effects = effects;
    action.effect_count = 2;
    action.timed = true;
    action.duration = ut_number(duration);
    action.weight = ut_number(0.63);
    return action;
}

/* A curve over nested aggregates, at a higher rank. */
static ut_action_def flight(ut_term_def *terms) {
    terms[4] = ut_consider(DANGER, curves[UT_LINEAR]);
    terms[3] = ut_consider(HEALTH, curves[UT_LOGISTIC]);
    terms[2] = ut_aggregate(UT_GEOMEAN, &terms[3], 2);
    terms[1] = ut_reshape(&terms[2], curves[UT_QUADRATIC]);
    terms[0] = ut_consider(HEALTH, (ut_curve){.kind = UT_STEP, .k = 1, .c = 0.1, .invert = true});
    ut_action_def action = ut_default_action_def("flee");
    action.terms = terms;
    action.term_count = 2;
    action.rank = 1;
    return action;
}

enum { NET = 1, SPEAR = 2, FOOD = 4, COIN = 8, BED = 16 };
enum { EFFORT = INPUT_COUNT + COLONY_FACTS, PLANNING_INPUTS };

const char *const colony_facts[COLONY_FACTS] = {"net", "spear", "food", "coin", "bed"};

const colony_recipe colony_recipes[COLONY_ACTIONS + 1] = {{SPEAR, FOOD, 0},             /* hunt */
                                                          {NET, FOOD, NET},             /* fish */
                                                          {0, NET, 0},                  /* weave */
                                                          {SPEAR, COIN, 0},             /* guard */
                                                          {0, COIN, 0},                 /* sing */
                                                          {COIN, SPEAR, COIN},          /* trade */
                                                          {NET, BED, NET},              /* sweep */
                                                          {FOOD | BED, 0, BED | SPEAR}, /* roam */
                                                          {FOOD, 0, FOOD},              /* eat */
                                                          {BED, 0, BED},                /* sleep */
                                                          [COLONY_ACTIONS] = {COIN, FOOD, COIN}};

static uint32_t list_conditions(ut_condition *list, uint32_t truths, uint32_t falsehoods) {
    uint32_t count = 0;
    for (uint32_t fact = 0; fact < COLONY_FACTS; fact++)
        if ((truths | falsehoods) >> fact & 1)
            list[count++] = (ut_condition){colony_facts[fact], truths >> fact & 1};
    return count;
}

/* Some chores become means, some have costs, and all that have needs consider their plan's. */
static void add_planning(ut_brain_def *def, ut_input_def *inputs, ut_action_def *actions,
                         ut_term_def (*terms)[5]) {
    static ut_condition needs[COLONY_ACTIONS][COLONY_FACTS], gives[COLONY_ACTIONS][COLONY_FACTS];
    for (uint32_t fact = 0; fact < COLONY_FACTS; fact++)
        inputs[INPUT_COUNT + fact] = ut_input(colony_facts[fact], 0, 1);
    inputs[EFFORT] = ut_input("effort", 53.3, 0);
    inputs[EFFORT].kind = UT_INPUT_PLAN_COST;
    def->input_count = PLANNING_INPUTS;
    def->cutoff = 0.07;
    for (uint32_t i = 0; i < def->action_count; i++) {
        const colony_recipe *recipe = &colony_recipes[def->offered ? COLONY_ACTIONS : i];
        ut_action_def *action = &actions[i];
        action->needs = needs[i];
        action->need_count = list_conditions(needs[i], recipe->needs, 0);
        action->gives = gives[i];
        action->give_count = list_conditions(gives[i], recipe->makes, recipe->spends);
        action->means = i == 1 || i == 2 || i == 4;
        action->has_cost = i > 0 && i < 6;
        if (action->has_cost)
            action->cost = i == 4 ? ut_from_input(DANGER) : ut_number(i == 1 ? 0.7 : 1.3);
        if (action->need_count > 0) {
            action->terms = terms[i];
            terms[i][action->term_count++] = ut_consider(EFFORT, curves[UT_QUADRATIC]);
        }
    }
}

ut_brain *colony_brain(uint32_t index, bool plans) {
    const ut_effect meal[] = {{"hunger", ut_number(-310.7)}, {"fatigue", ut_number(20.3)}};
    const ut_effect nap[] = {{"fatigue", ut_number(-270.1)}, {"hunger", ut_number(11.9)}};
    ut_input_def inputs[PLANNING_INPUTS];
    ut_term_def terms[COLONY_ACTIONS][5];
    ut_action_def actions[COLONY_ACTIONS];
    define_inputs(inputs);
    for (uint32_t i = 0; i < COUNT(aggregators); i++)
        actions[i] = chore(index, i, terms[i]);
    actions[8] = need("eat", meal, 0.7);
    actions[8].targets = "places";
    actions[8].within = 130.3;
    actions[9] = need("sleep", nap, 1.3);
    actions[10] = flight(terms[10]);
    actions[11] = ut_default_action_def("idle");
    actions[11].fallback = true;

    ut_goal_def goals[] = {ut_default_goal_def("hunger", HUNGER),
                           ut_default_goal_def("fatigue", FATIGUE)};
    goals[0].rate = ut_number(13.1);
    goals[1].power = 1.7;
    goals[1].weight = 3.3;

    ut_brain_def def = ut_default_brain_def();
    def.inputs = inputs;
    def.input_count = INPUT_COUNT;
    def.actions = actions;
    def.action_count = COLONY_ACTIONS;
    if (index == COLONY_BRAINS) {
        actions[0] = need("feast", meal, 0.3);
        terms[0][0] = ut_consider(DISTANCE, curves[UT_EXPONENTIAL]);
        actions[0].terms = terms[0];
        actions[0].term_count = 1;
        actions[0].claim = "table";
        def.action_count = 1;
        def.offered = true;
    } else {
        def.goals = goals;
        def.goal_count = COUNT(goals);
        def.strategy = index == 1 ? UT_URGENT : UT_OVERALL;
        def.speed = ut_number(71.3);
        def.select = (ut_selector[]){UT_BEST, UT_WEIGHTED, UT_SOFTMAX}[index];
        def.top = index == 1 ? 7 : 0;
        def.reroll = 3.1;
        def.momentum = 0.03;
        def.cutoff = 0.37;
        def.adverts = true;
    }
    if (plans)
        add_planning(&def, inputs, actions, terms);
    ut_brain *brain = NULL;
    ut_error error;
    colony_must(ut_brain_create(&def, NULL, &brain, &error), &error);
    return brain;
}
