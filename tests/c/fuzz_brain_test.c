/* Feeds ut_brain_create random definitions, with now and then a wild value in any field.
 * Those that it takes are used, and then used again while a random request for memory is refused.
 */
#include "compile/brain.h"
#include "support/dice.h"
#include "support/test_brain.h"
#include "support/test_trace.h"

#include <limits.h>
#include <math.h>

enum { INPUTS = 8, ACTIONS = 4, GROUPS = 2, TERMS = 12, GOALS = 2, AGENTS = 20, WILD_ONE_IN = 120 };

enum { VISITS = 6 };

/* The inputs from 0 to OWN - 1 are the agent's, and the rest need a target. */
enum { OWN = 5 };

typedef struct draft {
    dice dice;
    ut_input_def inputs[INPUTS];
    ut_term_def terms[ACTIONS + GROUPS][TERMS];
    ut_point points[ACTIONS + GROUPS][TERMS][3];
    uint32_t gates[ACTIONS + GROUPS][2];
    ut_effect effects[ACTIONS + GROUPS];
    ut_action_def actions[ACTIONS + GROUPS]; /* The groups come last. */
    ut_goal_def goals[GOALS];
    ut_around_def around;
    ut_condition conditions[ACTIONS + GROUPS][2][2];
    ut_fact_def facts[2];
    ut_brain_def def;
} draft;

static const char *const names[INPUTS] = {"a", "b", "c", "d", "e", "f", "g", "h"};
static ut_error error;

static bool is_wild(dice *d) {
    return roll(d, WILD_ONE_IN) == 0;
}

static double number(dice *d, double usual) {
    static const double wild[] = {0,    -0.0,  -1,    0.5,    1e-320,   1e-15,     1e15,
                                  1e39, -1e15, 1e308, -1e308, INFINITY, -INFINITY, NAN};
    return is_wild(d) ? PICK(d, wild) : usual;
}

static uint32_t below(dice *d, uint32_t count) {
    const uint32_t wild[] = {count, count + 1, INPUTS - 1, INT32_MAX, UT_NONE};
    return is_wild(d) ? PICK(d, wild) : roll(d, count);
}

static const char *name(dice *d, const char *usual) {
    static const char *const wild[] = {NULL, "", "a", "x", "%s%n"};
    return is_wild(d) ? PICK(d, wild) : usual;
}

static ut_operand operand(dice *d, double usual) {
    return roll(d, 6) == 0 ? ut_from_input(below(d, 3)) : ut_number(number(d, usual));
}

static ut_input_ref input_ref(dice *d) {
    return ut_refer_to(roll(d, 12) == 0 ? below(d, 4) : UT_NONE);
}

static void draw_input(dice *d, ut_input_def *input, uint32_t i) {
    static const ut_domain domains[INPUTS] = {UT_OF_AGENT, UT_OF_AGENT,  UT_OF_AGENT, UT_OF_CONTEXT,
                                              UT_OF_AGENT, UT_OF_TARGET, UT_OF_PAIR,  UT_OF_PAIR};
    *input = ut_input(name(d, names[i]), number(d, 0), 1);
    input->hi = operand(d, 2);
    input->of = is_wild(d) ? (ut_domain)roll(d, 5) : domains[i];
    input->kind = is_wild(d) ? roll(d, 5) : i == 4 ? 2 + roll(d, 2) : i == 7;
    input->cost = number(d, roll(d, 3));
    input->action = name(d, NULL);
}

static ut_curve draw_curve(dice *d, ut_point *points) {
    ut_curve curve = ut_default_curve((ut_curve_kind)below(d, count_of_kinds(ut_curve_name)));
    double *parameters[] = {&curve.m, &curve.k, &curve.c, &curve.b};
    for (uint32_t i = 0; i < COUNT(parameters); i++)
        *parameters[i] = number(d, *parameters[i]);
    for (uint32_t i = 0; i < 3; i++) {
        points[i].x = number(d, i / 2.0);
        points[i].y = number(d, roll(d, 5) / 4.0);
    }
    curve.invert = roll(d, 4) == 0;
    curve.points = is_wild(d) ? NULL : points;
    curve.point_count = is_wild(d) ? roll(d, 2) : 3;
    return curve;
}

/* Terms are made of later ones, and so may be shared; a wild one may be its own ancestor. */
static void draw_terms(dice *d, ut_term_def *terms, ut_point (*points)[3], uint32_t inputs) {
    for (uint32_t i = 0; i < TERMS; i++) {
        ut_curve curve = draw_curve(d, points[i]);
        uint32_t shape = i + 4 < TERMS ? roll(d, 5) : 4;
        const ut_term_def *parts = is_wild(d) ? terms : terms + i + 1 + roll(d, 2);
        if (shape == 0) {
            terms[i] = ut_aggregate(UT_MIN, parts, is_wild(d) ? 0 : 2);
            terms[i].aggregator = (ut_aggregator)(1 + below(d, UT_RMS));
        } else {
            terms[i] = shape == 1 ? ut_reshape(parts, curve) : ut_consider(below(d, inputs), curve);
        }
        terms[i].weight = number(d, 1);
        terms[i].own_range = shape > 1 && roll(d, 8) == 0;
        if (terms[i].own_range || is_wild(d)) {
            terms[i].lo = ut_number(number(d, 3));
            terms[i].hi = operand(d, 0);
        }
    }
}

static void draw_targets(dice *d, ut_action_def *action, const uint32_t *filter) {
    action->targets = name(d, "list");
    action->filter = is_wild(d) ? NULL : filter;
    action->filter_count = roll(d, 2);
    action->within = number(d, roll(d, 2) ? INFINITY : 0.7);
    action->nearest = below(d, 4);
    action->claim = name(d, roll(d, 2) ? "seat" : NULL);
    action->capacity = is_wild(d) ? ut_from_input(below(d, INPUTS)) : ut_number(number(d, 1));
    action->retry_after = number(d, 0);
    action->within_input = input_ref(d);
    action->retry_after_input = input_ref(d);
}

static void draw_action(draft *self, uint32_t i, bool has_targets) {
    dice *d = &self->dice;
    ut_action_def *action = &self->actions[i];
    *action = ut_default_action_def(name(d, names[i]));
    draw_terms(d, self->terms[i], self->points[i], has_targets ? INPUTS : OWN);
    action->terms = is_wild(d) ? NULL : self->terms[i];
    action->term_count = roll(d, 4);
    action->aggregate = (ut_aggregator)below(d, UT_RMS + 1);
    action->weight = operand(d, 1);
    action->cutoff = number(d, -1);
    action->momentum = number(d, -1);
    action->rank = number(d, roll(d, 5) == 0);
    action->fallback = is_wild(d);
    self->gates[i][0] = below(d, OWN);
    self->gates[i][1] = below(d, INPUTS);
    action->when = self->gates[i];
    action->when_count = roll(d, 2);
    if (has_targets)
        draw_targets(d, action, &self->gates[i][1]);
    self->effects[i].goal = name(d, "a");
    self->effects[i].amount = operand(d, -1);
    action->effects = self->def.goal_count > 0 || is_wild(d) ? &self->effects[i] : NULL;
    action->effect_count = action->effects != NULL;
    action->timed = roll(d, 2);
    if (action->timed || is_wild(d))
        action->duration = operand(d, 1);
    action->commit = number(d, roll(d, 2));
    action->cooldown = number(d, roll(d, 2));
    action->fade = number(d, roll(d, 8) == 0);
    action->rank_input = input_ref(d);
    action->cutoff_input = input_ref(d);
    action->momentum_input = input_ref(d);
    action->commit_input = input_ref(d);
    action->cooldown_input = input_ref(d);
}

/* Each is in the one before, and the first action in the last. */
static void draw_groups(draft *self) {
    dice *d = &self->dice;
    ut_group_def *groups = self->actions + ACTIONS;
    self->def.groups = is_wild(d) ? NULL : groups;
    self->def.group_count = 1 + roll(d, GROUPS);
    for (uint32_t i = 0; i < self->def.group_count; i++) {
        draw_action(self, ACTIONS + i, roll(d, 4) == 0);
        groups[i].group = is_wild(d) ? &groups[i] : i > 0 ? &groups[i - 1] : NULL;
        groups[i].momentum = number(d, roll(d, 2));
        if (is_wild(d))
            continue;
        groups[i].effects = NULL;
        groups[i].timed = false;
        groups[i].fade = 0;
    }
    for (uint32_t i = 0; i < self->def.action_count; i++) {
        const uint32_t group = i == 0 ? self->def.group_count - 1 : roll(d, GROUPS + 1);
        self->actions[i].group =
            group < self->def.group_count || is_wild(d) ? &groups[group] : NULL;
        self->actions[i].own_rank = roll(d, 2);
    }
}

/* A wild one has a field of another kind's. */
static void draw_space(dice *d, ut_space_def *space) {
    const char **words[] = {&space->grid,      &space->walls,     &space->cost,
                            &space->from,      &space->to,        &space->facing[0],
                            &space->facing[1], &space->facing[2], &space->list};
    for (uint32_t i = 0; i < COUNT(words); i++)
        *words[i] = roll(d, 4) ? *words[i] : name(d, *words[i]);
    space->radius = number(d, space->radius);
    space->inner = number(d, space->inner);
    space->default_value = number(d, 0);
    space->step = is_wild(d) ? below(d, 3) : space->step;
}

/* Makes some inputs spatial, and at times the list one of points. */
static void draw_spaces(draft *self) {
    static const char *const ends[][2] = {
        {NULL, "foe"}, {"foe", "agent"}, {NULL, NULL}, {"target", "agent"}, {"foe", "target"}};
    dice *d = &self->dice;
    for (uint32_t i = 0; i < INPUTS; i++) {
        if (i == 3 || i == 5 || roll(d, i < OWN ? 4 : 2) > 0)
            continue;
        const char *const *end = ends[i < OWN ? roll(d, 2) : 2 + roll(d, 3)];
        const char *at = i < OWN ? "agent" : "target", *cost = roll(d, 2) ? "mud" : NULL;
        const ut_space_def spaces[] = {
            {.grid = "mud", .from = at},
            {.walls = "walls", .from = end[0], .to = end[1]},
            {.walls = roll(d, 3) ? "walls" : NULL, .cost = cost, .from = end[0], .to = end[1]},
            {.facing = {"way", cost}, .from = end[0], .to = end[1]},
            {.list = "others", .from = at, .radius = 0.4}};
        const uint32_t kind = roll(d, COUNT(spaces));
        ut_input_def *input = &self->inputs[i];
        input->kind = (ut_input_kind)(UT_INPUT_SAMPLE + kind + is_wild(d));
        input->space = spaces[kind];
        input->space.has_default = input->kind != UT_INPUT_COUNT && roll(d, 8) > 0;
        draw_space(d, &input->space);
    }
    self->around = (ut_around_def){name(d, "list"), {.walls = "walls", .radius = 0.3}};
    self->around.space.from = roll(d, 2) ? "foe" : NULL;
    self->around.space.inner = roll(d, 2) * 0.1;
    self->around.space.step = roll(d, 3);
    draw_space(d, &self->around.space);
    self->def.arounds = is_wild(d) ? NULL : &self->around;
    self->def.around_count = roll(d, 2);
}

static uint32_t draw_conditions(dice *d, ut_condition *conditions) {
    static const char *const facts[] = {"b", "p", "q"};
    const uint32_t first = roll(d, 3);
    for (uint32_t i = 0; i < 2; i++)
        conditions[i] = (ut_condition){name(d, facts[(first + i) % 3]), roll(d, 6) > 0};
    return 1 + (roll(d, 3) == 0);
}

/* The facts are an input, and two names for others. Their ranges make them false for some agents.
 */
static void draw_planning(draft *self) {
    dice *d = &self->dice;
    for (uint32_t i = 1; i < 4; i++)
        self->inputs[i].lo = ut_number(0.53);
    for (uint32_t i = 0; i < 2; i++)
        self->facts[i] = (ut_fact_def){name(d, i ? "q" : "p"), 2 + i * below(d, 2)};
    self->def.facts = is_wild(d) ? NULL : self->facts;
    self->def.fact_count = 2;
    self->def.speed = operand(d, roll(d, 2));
    if (roll(d, 2))
        self->inputs[4].kind = UT_INPUT_PLAN_COST;
    for (uint32_t i = 0; i < ACTIONS + GROUPS; i++) {
        ut_action_def *action = &self->actions[i];
        if (i >= ACTIONS && !is_wild(d))
            continue;
        action->needs = is_wild(d) ? NULL : self->conditions[i][0];
        action->need_count = draw_conditions(d, self->conditions[i][0]) - (i > 0);
        action->gives = is_wild(d) ? NULL : self->conditions[i][1];
        action->give_count = draw_conditions(d, self->conditions[i][1]) - (i == 0);
        action->means = action->give_count > 0 ? i > 0 && roll(d, 3) > 0 : is_wild(d);
        action->has_cost = action->give_count > 0 ? roll(d, 2) : is_wild(d);
        if (action->has_cost || is_wild(d))
            action->cost = operand(d, roll(d, 3) / 4.0);
    }
}

static void draw_brain(draft *self) {
    dice *d = &self->dice;
    ut_brain_def *def = &self->def;
    const bool plans = roll(d, 3) == 0;
    *def =
        make_brain_def(self->inputs, INPUTS, self->actions, plans ? ACTIONS : 1 + roll(d, ACTIONS));
    def->goals = self->goals;
    def->goal_count = roll(d, 2) ? 0 : 1 + roll(d, GOALS);
    for (uint32_t i = 0; i < GOALS; i++) {
        ut_goal_def *goal = &self->goals[i];
        *goal = ut_default_goal_def(name(d, names[i]), 0);
        goal->input = below(d, 3);
        goal->rate = operand(d, 0.5);
        goal->weight = number(d, 1);
        goal->power = number(d, 2);
        goal->discontent = is_wild(d) ? below(d, INPUTS) : UT_NONE;
    }
    for (uint32_t i = 0; i < INPUTS; i++)
        draw_input(d, &self->inputs[i], i);
    for (uint32_t i = 0; i < def->action_count; i++)
        draw_action(self, i, roll(d, 3) == 0);
    if (roll(d, 3) == 0)
        draw_groups(self);
    def->cutoff_input = input_ref(d);
    def->momentum_input = input_ref(d);
    def->per_action = roll(d, 2);
    double *settings[] = {&def->fade,      &def->cutoff,      &def->momentum,
                          &def->min_ratio, &def->temperature, &def->reroll};
    for (uint32_t i = 0; i < COUNT(settings); i++)
        *settings[i] = number(d, *settings[i]);
    for (uint32_t i = 0; i < COUNT(def->position); i++)
        def->position[i] = name(d, def->position[i]);
    def->select = roll(d, 2) ? UT_BEST : (ut_selector)below(d, UT_CUSTOM);
    def->top = below(d, 3);
    def->strategy = (ut_strategy)below(d, 2);
    def->speed = def->goal_count > 0 ? operand(d, 0) : ut_number(number(d, 0));
    def->travel = is_wild(d) ? below(d, INPUTS) : UT_NONE;
    def->adverts = roll(d, 8) == 0;
    def->offered = is_wild(d);
    if (roll(d, 2))
        draw_spaces(self);
    if (plans)
        draw_planning(self);
}

/* The status of a call, which is made again if memory ran out. */
static ut_status first_try;
#define TRIED(call) ((first_try = (call)) == UT_NO_MEMORY ? (call) : first_try)

static void fetch(void *user, const ut_request *request) {
    (void)user;
    uint64_t key = ut_name_key(request->input);
    for (uint32_t i = 0; i < request->count; i++) {
        if (request->targets && request->targets[i] >= UT_FIRST_POINT && *request->input == 'y')
            ck_abort_msg("the host was asked where a point is");
        uint64_t own = ut_hash_in(key, request->agents ? request->agents[i] : 0);
        uint64_t both = ut_hash_in(own, request->targets ? request->targets[i] : 0);
        request->values[i] = (double)(1 + both % 16) / 16;
    }
}

/* Every place that `fetch` gives is on the grids. */
static void bind_space(const test_brain *self) {
    static const int16_t foes[AGENTS] = {3, -1, 0, 7, 7, 19, 2, 1, -1, 4};
    static float cells[2][9 * 9];
    for (uint32_t i = 0; i < COUNT(cells[0]); i++) {
        cells[0][i] = i * 7 % 5 == 0;
        cells[1][i] = (float)(i * 11 % 7) / 4;
    }
    for (uint32_t i = 0; i < ut_grid_count(self->brain); i++) {
        const char *grid_name = self->brain->space->grids[i].name;
        ut_grid grid = ut_grid_over(cells[strcmp(grid_name, "walls") != 0], 9, 9);
        grid.cell = 0.125;
        ASSERT_OK(ut_bind_grid(self->sources, grid_name, &grid, &error));
    }
    (void)TRIED(
        ut_bind(self->sources, "foe", ut_column(UT_INT16, foes, sizeof *foes, AGENTS), NULL));
    ut_bind_targets(self->sources, "others", ut_target_array(NULL, AGENTS), NULL);
}

static uint64_t chains; /* How many plans had a step before their purpose. */

static bool begins_its_plan(const test_brain *self, const ut_query *query, ut_choice choice) {
    ut_plan plan;
    if (TRIED(ut_find_plan(self->sources, self->scratch, query, &plan, &error)) != UT_OK)
        return false;
    chains += plan.count > 1;
    return plan.count == 0 ? choice.action == UT_NONE
                           : plan.steps[0].action == choice.action &&
                                 plan.steps[0].target == choice.target && plan.cost >= 0;
}

static bool are_alike(ut_choice a, ut_choice b) {
    return a.action == b.action && a.target == b.target && a.score == b.score;
}

/* Whether it could decide. If so, a batch, a lone decision, a report and a plan must agree. */
static bool decides(const test_brain *self, int seed, ut_choice batch[AGENTS]) {
    ut_choice alone;
    ut_report report;
    ut_query query = ut_agents(0, AGENTS);
    ut_status status = TRIED(ut_decide(self->sources, self->scratch, &query, batch, &error));
    ck_assert_msg(status == UT_OK || status == UT_BAD_INPUT || status == UT_BAD_ARGUMENT,
                  "seed %d: %s", seed, error.message);
    for (uint32_t i = 0; status == UT_OK && i < AGENTS; i += 7) {
        query = ut_agents(i, 1);
        query.draw = i;
        bool agree =
            TRIED(ut_decide(self->sources, self->scratch, &query, &alone, &error)) == UT_OK &&
            TRIED(ut_explain(self->sources, self->scratch, &query, &report, &error)) == UT_OK &&
            are_alike(alone, batch[i]) && isfinite(alone.score) && alone.score >= 0 &&
            report.choice.action == alone.action && report.choice.score == alone.score &&
            begins_its_plan(self, &query, alone);
        ck_assert_msg(agree, "seed %d, agent %u: %u %g in a batch, %u %g alone; %s", seed, i,
                      batch[i].action, batch[i].score, alone.action, alone.score, error.message);
    }
    return status == UT_OK;
}

static void run_world(const ut_sources *sources, const ut_allocator *allocator) {
    test_trace trace = {0};
    const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    ut_world *world;
    ut_world_def def = ut_default_world_def();
    ASSERT_OK(TRIED(ut_world_create(&def, allocator, &world, &error)));
    for (ut_entity entity = 0; entity < 3; entity++) {
        ut_agent_def agent = ut_default_agent_def(sources, entity);
        ASSERT_OK(TRIED(ut_world_add(world, &agent, NULL, &error)));
    }
    for (int tick = 0; tick < 3; tick++) {
        ASSERT_OK(TRIED(ut_world_record(world, tick == 2 ? &recording : NULL, &error)));
        ut_status status = TRIED(ut_world_tick(world, 0.75, NULL, &error));
        ck_assert(status == UT_OK || status == UT_BAD_INPUT);
        status = TRIED(
            ut_world_finish(world, ut_world_find(world, 0), tick ? UT_FAILED : UT_DONE, &error));
        ck_assert(status == UT_OK || status == UT_BAD_INPUT);
    }
    ut_world_destroy(world);
    free(trace.text);
}

typedef struct outcome {
    bool is_used, is_spatial;
    ut_choice choices[AGENTS];
} outcome;

static outcome use(const ut_brain_def *def, int seed, test_heap *heap) {
    const ut_allocator allocator = {test_heap_resize, heap};
    outcome result = {0};
    test_brain self;
    error.message[0] = '\0';
    const ut_status status = TRIED(ut_brain_create(def, &allocator, &self.brain, &error));
    if (status != UT_OK) {
        ck_assert(status == UT_BAD_DEFINITION && !self.brain && error.message[0]);
        return result;
    }
    RETRIED(ut_sources_create(self.brain, &self.sources, &error));
    RETRIED(ut_scratch_create(&allocator, &self.scratch, &error));
    for (uint32_t i = 0; i < self.brain->input_count; i++)
        ut_bind(self.sources, self.brain->inputs[i].name, ut_callback(fetch, NULL), NULL);
    ut_bind_targets(self.sources, "list", ut_target_array(NULL, 9), NULL);
    bind_space(&self);
    result.is_used = decides(&self, seed, result.choices) && !def->offered;
    result.is_spatial = result.is_used && self.brain->space != NULL;
    if (result.is_used)
        run_world(self.sources, &allocator);
    test_brain_close(&self);
    return result;
}

static void use_starved(const ut_brain_def *def, int seed, long request, const outcome *wanted) {
    test_heap heap = {.fail_at = request, .visits = VISITS};
    const outcome got = use(def, seed, &heap);
    bool holds = heap.requests >= request && heap.live == 0 && got.is_used == wanted->is_used;
    for (uint32_t i = 0; holds && got.is_used && i < AGENTS; i++)
        holds = are_alike(got.choices[i], wanted->choices[i]);
    ck_assert_msg(holds, "seed %d, after refusing request %ld", seed, request);
}

START_TEST(a_random_definition_is_refused_in_words_or_is_a_brain_that_agrees_with_itself) {
    static draft made;
    uint64_t rounds = fuzz_rounds(2100), used = 0, spatial = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        made.dice = (dice){seed, 0};
        draw_brain(&made);
        test_heap heap = {.fail_at = LONG_MAX, .visits = VISITS};
        const outcome wanted = use(&made.def, (int)seed, &heap);
        used += wanted.is_used;
        spatial += wanted.is_spatial;
        if (heap.requests > 0)
            use_starved(&made.def, (int)seed, 1 + roll(&made.dice, (size_t)heap.requests), &wanted);
    }
    ck_assert_msg(used > rounds / 20 && used < rounds, "%d decided", (int)used);
    ck_assert_msg(spatial > used / 8, "%d were spatial", (int)spatial);
    ck_assert_msg(chains > used / 40, "%d had chains", (int)chains);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests,
                   a_random_definition_is_refused_in_words_or_is_a_brain_that_agrees_with_itself);
}
