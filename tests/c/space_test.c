/* Spatial inputs and points, one at a time, in a small room. siege_test.c has them all at once. */
#include "support/test_brain.h"
#include "support/test_trace.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.141592653589793
#define POINT(column, row) (UT_FIRST_POINT + (row)*WIDTH + (column))

enum { WIDTH = 5, HEIGHT = 3, UNITS = 4 };

/* clang-format off */
static float walls[] = {0, 0, 1, 0, 0,
                        0, 0, 1, 0, 0,
                        0, 0, 0, 0, 0};
static float heat[] = { 1,  2,  3,  4,  5,
                        6,  7,  8,  9, 10,
                       11, 12, 13, 14, 15};
/* clang-format on */

enum { X, Y, Z, HEADING, DX, DY, DZ, ENEMY, FIELDS };

/* Unit 0 has the wall between it and its enemy. Unit 2 has no enemy, and unit 3 is off the grid. */
static double fields[FIELDS][UNITS] = {
    [X] = {0.5, 4.5, 0.5, -3.5},
    [Y] = {0.5, 0.5, 2.5, 0.5},
    [Z] = {0, 3, 0, 0},
    [HEADING] = {0, PI / 2},
    [DX] = {0, -2},
    [DY] = {5, 0},
    [DZ] = {0, 0},
    [ENEMY] = {1, 2, -1, UT_NONE},
};

static ut_error error;

static void fetch_field(void *field, const ut_request *request) {
    const ut_entity *entities = request->targets ? request->targets : request->agents;
    for (uint32_t i = 0; i < request->count; i++) {
        ck_assert_msg(entities[i] < UNITS, "asked for %s of %x", request->input, entities[i]);
        request->values[i] = ((const double *)field)[entities[i]];
    }
}

static void bind_grid(ut_sources *sources, const char *name, float *cells) {
    const ut_grid grid = ut_grid_over(cells, WIDTH, HEIGHT);
    ut_bind_grid(sources, name, &grid, NULL);
}

/* Binds whichever of the names the brain has. */
static test_brain open_room(const ut_brain_def *def, bool by_callback) {
    static const char *const names[] = {"x", "y", "z", "heading", "dx", "dy", "dz", "enemy"};
    const test_brain self = test_brain_open(def);
    for (int i = 0; i < FIELDS; i++)
        ut_bind(self.sources, names[i],
                by_callback ? ut_callback(fetch_field, fields[i])
                            : ut_column(UT_DOUBLE, fields[i], sizeof(double), UNITS),
                NULL);
    ut_bind_targets(self.sources, "units", ut_target_array(NULL, UNITS), NULL);
    bind_grid(self.sources, "walls", walls);
    bind_grid(self.sources, "heat", heat);
    return self;
}

/* A brain whose one action has one input. */
typedef struct draft {
    ut_input_def input;
    ut_term_def term;
    ut_action_def action;
    ut_around_def around;
    ut_brain_def def;
} draft;

/* Its targets may be "units", "spots" or NULL. */
static draft *draw(ut_input_kind kind, ut_space_def space, const char *targets) {
    static draft self;
    self.input = ut_input("it", -1, 99);
    self.input.kind = kind;
    self.input.space = space;
    self.term = make_term(0);
    self.action = make_action("act", &self.term, 1);
    self.action.targets = targets;
    self.around = (ut_around_def){"spots", {.grid = "heat", .radius = 9}};
    self.def = make_brain_def(&self.input, 1, &self.action, 1);
    self.def.arounds = &self.around;
    self.def.around_count = targets && strcmp(targets, "spots") == 0;
    return &self;
}

static ut_report explain(const test_brain *self, ut_entity agent) {
    const ut_query query = ut_agents(agent, 1);
    ut_report report;
    ASSERT_OK(ut_explain(self->sources, self->scratch, &query, &report, &error));
    return report;
}

static double raw_value(const test_brain *self, ut_entity agent, ut_entity target) {
    const ut_report report = explain(self, agent);
    for (uint32_t i = 0; i < report.count; i++)
        if (report.candidates[i].choice.target == target)
            return report.candidates[i].terms[0].raw;
    return NAN;
}

static ut_status decide(const test_brain *self, ut_entity agent) {
    const ut_query query = ut_agents(agent, 1);
    ut_choice choice;
    return ut_decide(self->sources, self->scratch, &query, &choice, &error);
}

/* ---- Inputs ---- */

#define OR(value) .has_default = true, .default_value = (value)

static const struct reading {
    ut_input_kind kind;
    ut_space_def space;
    ut_entity agent, target;
    double raw;
    bool has_height;
} readings[] = {
    {UT_INPUT_SAMPLE, {.grid = "heat"}, 2, UT_NONE, 11, false},
    {UT_INPUT_SAMPLE, {.grid = "heat", OR(42)}, 3, UT_NONE, 42, false},
    {UT_INPUT_SAMPLE, {.grid = "heat", .from = "enemy"}, 0, UT_NONE, 5, false},
    {UT_INPUT_SAMPLE, {.grid = "heat", .from = "target", OR(0)}, 0, 1, 5, false},
    {UT_INPUT_SAMPLE, {.grid = "heat", .from = "target"}, 0, POINT(3, 1), 9, true},
    {UT_INPUT_SIGHT, {.walls = "walls"}, 0, 1, 0, false},
    {UT_INPUT_SIGHT, {.walls = "walls"}, 0, 3, 1, false},
    {UT_INPUT_SIGHT, {.walls = "walls", .to = "enemy"}, 0, UT_NONE, 0, false},
    {UT_INPUT_SIGHT, {.walls = "walls", .from = "enemy"}, 0, POINT(3, 2), 1, false},
    {UT_INPUT_SIGHT, {.walls = "walls", .from = "enemy", OR(7)}, 2, POINT(3, 2), 7, false},
    {UT_INPUT_SIGHT, {.walls = "walls", .to = "enemy", OR(7)}, 3, UT_NONE, 7, false},
    {UT_INPUT_PATH, {.walls = "walls"}, 0, 1, 4 + 2 * 1.41421356, false},
    {UT_INPUT_PATH, {.walls = "walls"}, 0, 3, INFINITY, false},
    {UT_INPUT_PATH, {.walls = "walls"}, 0, POINT(2, 0), 2, false},
    {UT_INPUT_PATH, {.cost = "heat"}, 0, 1, 2 + 3 + 4 + 5, false},
    {UT_INPUT_PATH, {.cost = "heat", .from = "target", .to = "agent"}, 0, 1, 4 + 3 + 2 + 1, false},
    {UT_INPUT_PATH, {.walls = "walls", .cost = "heat"}, 0, 2, 6 + 11, false},
    {UT_INPUT_PATH, {.to = "enemy"}, 0, UT_NONE, 4, false},
    {UT_INPUT_PATH, {.to = "enemy"}, 0, UT_NONE, 5, true},
    {UT_INPUT_PATH, {.from = "enemy"}, 0, POINT(0, 0), 5, true},
    {UT_INPUT_DISTANCE, {0}, 1, POINT(0, 0), 4, true},
    {UT_INPUT_ANGLE, {.facing = {"heading"}}, 0, 2, PI / 2, false},
    {UT_INPUT_ANGLE, {.facing = {"heading"}}, 0, POINT(2, 2), PI / 4, false},
    {UT_INPUT_ANGLE, {.facing = {"heading"}, .from = "enemy"}, 0, POINT(4, 2), 0, false},
    {UT_INPUT_ANGLE, {.facing = {"dx", "dy"}}, 0, 1, PI / 2, false},
    {UT_INPUT_ANGLE, {.facing = {"dx", "dy"}, .from = "target", .to = "agent"}, 0, 1, 0, false},
    {UT_INPUT_ANGLE, {.facing = {"dx", "dy", "dz"}}, 1, 0, 0.6435011, true},
    {UT_INPUT_COUNT, {.list = "units", .radius = 4}, 0, UT_NONE, 3, false},
    {UT_INPUT_COUNT, {.list = "units", .radius = 4}, 0, UT_NONE, 2, true},
    {UT_INPUT_COUNT, {.list = "units", .radius = 4, .from = "target"}, 0, 1, 1, false},
    {UT_INPUT_COUNT, {.list = "units", .radius = 1, .from = "target"}, 1, POINT(0, 1), 2, false},
};

START_TEST(each_kind_has_its_raw_value_from_columns_and_from_callbacks) {
    const struct reading *row = &readings[_i];
    const char *targets = row->target == UT_NONE ? NULL : row->target < UNITS ? "units" : "spots";
    draft *made = draw(row->kind, row->space, targets);
    made->def.position[2] = row->has_height ? "z" : NULL;
    for (int by_callback = 0; by_callback < 2; by_callback++) {
        test_brain self = open_room(&made->def, by_callback);
        const double raw = raw_value(&self, row->agent, row->target);
        ck_assert_msg(raw == row->raw || fabs(raw - row->raw) < 1e-6, "got %g", raw);
        const ut_choice choice = test_brain_decide(&self, row->agent);
        const ut_choice reported = explain(&self, row->agent).choice;
        ck_assert(choice.target == reported.target && choice.score == reported.score);
        test_brain_close(&self);
    }
}
END_TEST

START_TEST(a_grid_is_read_in_place_and_its_struct_need_not_last) {
    test_brain self =
        open_room(&draw(UT_INPUT_PATH, (ut_space_def){.walls = "walls"}, "units")->def, false);
    ck_assert(raw_value(&self, 0, 1) > 6);
    walls[2] = 0;
    ck_assert(raw_value(&self, 0, 1) == 4);
    ut_grid *swapped = malloc(sizeof *swapped);
    char name[] = "y";
    *swapped = ut_grid_over(walls, WIDTH, HEIGHT);
    swapped->position[0] = name;
    swapped->position[1] = "x";
    ASSERT_OK(ut_bind_grid(self.sources, "walls", swapped, &error));
    free(swapped);
    name[0] = '?';
    ck_assert(isinf(raw_value(&self, 0, 1)) && raw_value(&self, 0, 2) == 2);
    test_brain_close(&self);
}
END_TEST

START_TEST(one_name_can_be_an_input_a_coordinate_a_facing_and_an_object) {
    ut_input_def inputs[] = {ut_input("x", 0, 9), ut_input("own", 0, 4), ut_input("held", 0, 4)};
    inputs[1].kind = inputs[2].kind = UT_INPUT_ANGLE;
    inputs[1].space = (ut_space_def){.facing = {"x", "x", "x"}, .to = "x"};
    inputs[2].space = (ut_space_def){.facing = {"x", "x", "x"}, .from = "x", .to = "agent"};
    const ut_term_def terms[] = {make_term(2), make_term(1), make_term(0)};
    const ut_action_def action = make_action("act", terms, 3);
    ut_brain_def def = make_brain_def(inputs, 3, &action, 1);
    def.position[1] = def.position[2] = "x";
    fields[X][0] = 1;
    test_brain self = open_room(&def, false);
    ck_assert_double_eq_tol(raw_value(&self, 0, UT_NONE), PI, 1e-6);
    test_brain_close(&self);
}
END_TEST

/* ---- Points ---- */

/* A character for each cell, row after row. */
static const struct listing {
    ut_space_def space;
    ut_entity agent;
    const char *cells;
} listings[] = {
    {{.grid = "heat", .radius = 2}, 0, "ooo..oo...o...."},
    {{.walls = "walls", .radius = 2}, 0, "oo...oo...o...."},
    {{.grid = "heat", .walls = "walls", .radius = 2, .inner = 1.2}, 0, "......o...o...."},
    {{.grid = "heat", .radius = 9, .step = 2}, 1, "o.o.o.....o.o.o"},
    {{.grid = "heat", .radius = 1, .from = "enemy"}, 0, "...oo....o....."},
    {{.grid = "heat", .radius = 1, .from = "enemy"}, 2, "..............."},
    {{.grid = "heat", .radius = 4}, 3, "o.............."},
    {{.grid = "heat", .radius = 1e15, .step = UT_NONE}, 2, "o.............."},
};

START_TEST(an_around_lists_its_cells_and_the_host_is_never_asked_about_them) {
    draft *made = draw(UT_INPUT_DISTANCE, (ut_space_def){0}, "spots");
    made->around.space = listings[_i].space;
    test_brain self = open_room(&made->def, true);
    char cells[] = "...............";
    const ut_report report = explain(&self, listings[_i].agent);
    for (uint32_t i = 0; i < report.count; i++)
        if (report.candidates[i].choice.target != UT_NONE)
            cells[report.candidates[i].choice.target - UT_FIRST_POINT] = 'o';
    ck_assert_str_eq(cells, listings[_i].cells);
    test_brain_close(&self);
}
END_TEST

/* The hotter the spot, the better. */
static draft *draw_seeker(void) {
    return draw(UT_INPUT_SAMPLE, (ut_space_def){.grid = "heat", .from = "target"}, "spots");
}

START_TEST(within_nearest_and_travel_measure_to_a_point) {
    const draft *made = draw_seeker();
    ut_action_def action = made->action;
    ut_around_def around = made->around;
    const ut_effect effect = {"need", ut_number(-1)};
    const ut_input_def inputs[] = {made->input, ut_input("z", 0, 9)};
    ut_goal_def goal = ut_default_goal_def("need", 1);
    goal.rate = ut_number(0.1);
    ut_brain_def def = make_brain_def(inputs, 2, &action, 1);
    def.arounds = &around;
    def.around_count = 1;
    action.within = _i == 0 ? 1 : INFINITY;
    action.nearest = _i == 1 ? 3 : 0;
    if (_i == 2) {
        around.space.radius = 1;
        action.effects = &effect;
        action.effect_count = 1;
        def.goals = &goal;
        def.goal_count = 1;
        def.speed = ut_number(4);
    }
    test_brain self = open_room(&def, true);
    ck_assert_uint_eq(test_brain_decide(&self, 1).target, POINT(4, 1));
    const ut_candidate *chosen = explain(&self, 1).candidates;
    ck_assert(_i == 2 ? chosen->time == 0.25F : chosen->distance == 1);
    test_brain_close(&self);
}
END_TEST

START_TEST(a_host_s_column_over_the_points_is_an_input_of_the_target) {
    draft *made = draw(UT_INPUT_HOST, (ut_space_def){0}, "spots");
    made->input.of = UT_OF_TARGET;
    test_brain self = open_room(&made->def, true);
    ut_grid grid = ut_grid_over(heat, WIDTH, HEIGHT);
    ut_source column = ut_column(UT_FLOAT, heat, sizeof *heat, COUNT(heat));
    column.first = grid.first_point = _i ? UT_NONE - COUNT(heat) : UNITS;
    ASSERT_OK(ut_bind(self.sources, "it", column, &error));
    ASSERT_OK(ut_bind_grid(self.sources, "heat", &grid, &error));
    ck_assert_uint_eq(test_brain_decide(&self, 0).target, grid.first_point + 14);
    test_brain_close(&self);
}
END_TEST

START_TEST(draws_know_a_point_by_its_cell_whatever_its_entity) {
    draft *made = draw_seeker();
    made->def.select = UT_WEIGHTED;
    test_brain self = open_room(&made->def, false);
    ut_grid grid = ut_grid_over(heat, WIDTH, HEIGHT);
    const ut_query query = ut_agents(0, UNITS);
    ut_choice usual[UNITS], moved[UNITS];
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, usual, &error));
    grid.first_point = 1000;
    ASSERT_OK(ut_bind_grid(self.sources, "heat", &grid, &error));
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, moved, &error));
    for (int i = 0; i < UNITS; i++)
        ck_assert_uint_eq(moved[i].target - 1000, usual[i].target - UT_FIRST_POINT);
    test_brain_close(&self);
}
END_TEST

/* ---- Worlds ---- */

static ut_world *open_world(const ut_sources *sources, uint32_t agents) {
    const ut_world_def def = ut_default_world_def();
    ut_world *world;
    ASSERT_OK(ut_world_create(&def, NULL, &world, &error));
    for (ut_entity entity = 0; entity < agents; entity++) {
        const ut_agent_def agent = ut_default_agent_def(sources, entity);
        ASSERT_OK(ut_world_add(world, &agent, NULL, &error));
    }
    return world;
}

static ut_entity target_after_tick(ut_world *world, ut_entity agent) {
    ut_activity activity;
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    ASSERT_OK(ut_world_current(world, ut_world_find(world, agent), &activity, NULL, &error));
    return activity.target;
}

START_TEST(a_point_is_claimed_barred_after_a_failure_and_kept_by_a_save) {
    draft *made = draw_seeker();
    made->action.claim = "spot";
    made->action.retry_after = 50;
    test_brain self = open_room(&made->def, true);
    ut_world *world = open_world(self.sources, 2), *later = open_world(self.sources, 2);
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(4, 2));
    ck_assert_uint_eq(target_after_tick(world, 1), POINT(3, 2));
    ASSERT_OK(ut_world_finish(world, ut_world_find(world, 0), UT_FAILED, &error));
    ASSERT_OK(ut_world_set_paused(world, ut_world_find(world, 1), true, &error));
    const char *text;
    size_t length;
    ASSERT_OK(ut_world_save(world, &text, &length, &error));
    ASSERT_OK(_i ? ut_world_copy(later, world, &error)
                 : ut_world_restore(later, text, length, NULL, NULL, &error));
    ut_entity holder;
    ck_assert(ut_world_holders(later, POINT(3, 2), "spot", &holder, 1) == 1 && holder == 1);
    ck_assert_uint_eq(target_after_tick(later, 0), POINT(2, 2));
    ut_world_destroy(later);
    ut_world_destroy(world);
    test_brain_close(&self);
}
END_TEST

START_TEST(momentum_holds_a_point_until_a_wall_is_built_on_it) {
    draft *made = draw_seeker();
    made->around.space.walls = "walls";
    made->action.momentum = 0.5;
    test_brain self = open_room(&made->def, true);
    ut_world *world = open_world(self.sources, 1);
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(4, 2));
    heat[0] = 20;
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(4, 2));
    walls[14] = 1;
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(0, 0));
    ut_event events[4];
    ck_assert(ut_world_events(world, events, 4) == 3 && events[1].reason == UT_TARGET_LOST);
    ut_world_destroy(world);
    test_brain_close(&self);
}
END_TEST

/* The forced point is not in the list. */
START_TEST(a_trace_knows_where_a_point_is_without_asking_the_host) {
    draft *made = draw_seeker();
    made->around.space.radius = 1;
    test_brain self = open_room(&made->def, true);
    ut_world *world = open_world(self.sources, 1);
    test_trace trace = {0};
    const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    ASSERT_OK(ut_world_record(world, &recording, &error));
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(0, 1));
    ck_assert_int_gt(test_trace_count(&trace, "6,0.5,1.5"), 0);
    ASSERT_OK(ut_world_force(world, ut_world_find(world, 0), "act", POINT(4, 2), &error));
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(4, 2));
    target_after_tick(world, 0);
    ck_assert_int_gt(test_trace_count(&trace, "4.5,2.5"), 0);
    ut_world_destroy(world);
    free(trace.text);
    test_brain_close(&self);
}
END_TEST

/* Its grid shrinks, or a new brain gives its action units for targets. */
START_TEST(the_host_is_not_asked_about_a_running_action_s_point_that_is_gone) {
    draft *made = draw(UT_INPUT_DISTANCE, (ut_space_def){0}, "spots");
    made->action.commit = _i / 2 ? 1.5 : 0;
    test_brain self = open_room(&made->def, true);
    made->action.targets = "units";
    test_brain other = open_room(&made->def, true);
    ut_world *world = open_world(self.sources, 1);
    test_trace trace = {0};
    const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    ASSERT_OK(ut_world_record(world, &recording, &error));
    ck_assert_uint_eq(target_after_tick(world, 0), POINT(4, 2));
    const ut_grid smaller = ut_grid_over(heat, WIDTH, 1);
    ASSERT_OK(_i % 2 ? ut_world_swap(world, self.sources, other.sources, &error)
                     : ut_bind_grid(self.sources, "heat", &smaller, &error));
    target_after_tick(world, 0);
    ck_assert_uint_eq(target_after_tick(world, 0), _i % 2 ? 1 : POINT(4, 0));
    ut_world_destroy(world);
    free(trace.text);
    test_brain_close(&other);
    test_brain_close(&self);
}
END_TEST

START_TEST(an_advert_has_the_same_raw_values_by_the_deciding_brain_s_position) {
    for (const struct reading *row = readings; row < readings + COUNT(readings); row++) {
        if (row->target >= UNITS)
            continue;
        draft *made = draw(row->kind, row->space, NULL);
        made->def.offered = true;
        test_brain offer = open_room(&made->def, _i);
        const ut_action_def idle = make_action("idle", NULL, 0);
        ut_brain_def def = make_brain_def(NULL, 0, &idle, 1);
        def.adverts = true;
        def.position[2] = row->has_height ? "z" : NULL;
        test_brain self = open_room(&def, _i);
        ut_world *world = open_world(self.sources, UNITS);
        ut_report report;
        ASSERT_OK(ut_world_advertise(world, row->target, offer.sources, 0, &error));
        ASSERT_OK(ut_world_explain(world, ut_world_find(world, row->agent), NULL, &report, &error));
        const double raw = report.candidates[1].terms[0].raw;
        ck_assert_msg(raw == row->raw || fabs(raw - row->raw) < 1e-6, "reading %d gave %g",
                      (int)(row - readings), raw);
        ut_world_destroy(world);
        test_brain_close(&self);
        test_brain_close(&offer);
    }
}
END_TEST

/* ---- Refusals ---- */

static void assert_bad_definition(const draft *made, const char *words) {
    ut_brain *brain;
    ASSERT_REFUSED(ut_brain_create(&made->def, NULL, &brain, &error), UT_BAD_DEFINITION, words);
}

START_TEST(a_space_that_does_not_suit_its_input_is_refused) {
    static const struct {
        ut_input_kind kind;
        ut_space_def space;
        const char *words;
    } flaws[] = {
        {UT_INPUT_HOST, {.grid = "heat"}, "input \"it\": its kind has no space"},
        {UT_INPUT_DISTANCE, {.walls = "walls"}, "use UT_INPUT_PATH"},
        {UT_INPUT_SAMPLE, {0}, "needs grid"},
        {UT_INPUT_SAMPLE, {.grid = "heat", .to = "enemy"}, "only from and a default"},
        {UT_INPUT_SAMPLE, {.grid = "heat", .default_value = 1}, "needs has_default"},
        {UT_INPUT_SAMPLE, {.grid = "heat", OR(NAN)}, "must be a number"},
        {UT_INPUT_SIGHT, {.grid = "walls"}, "needs walls"},
        {UT_INPUT_SIGHT, {.walls = "walls", .cost = "heat"}, "only from, to and a default"},
        {UT_INPUT_SIGHT, {.walls = "walls", .from = "target"}, "from and to are the same"},
        {UT_INPUT_PATH, {.to = "agent"}, "from and to are the same"},
        {UT_INPUT_PATH, {.radius = 3}, "only walls, cost"},
        {UT_INPUT_PATH, {.step = 1}, "only walls, cost"},
        {UT_INPUT_ANGLE, {0}, "needs facing"},
        {UT_INPUT_ANGLE, {.facing = {"dx", NULL, "dz"}}, "facing has a gap"},
        {UT_INPUT_ANGLE, {.facing = {NULL, "dy"}}, "facing"},
        {UT_INPUT_COUNT, {.radius = 1}, "needs list"},
        {UT_INPUT_COUNT, {.list = "units", .radius = -1}, "radius must be"},
        {UT_INPUT_COUNT, {.list = "units", .radius = NAN}, "radius must be"},
        {UT_INPUT_COUNT, {.list = "units", .from = "enemy"}, "the `from` of a count"},
        {UT_INPUT_COUNT, {.list = "spots"}, "around \"spots\": input \"it\" cannot count"},
    };
    for (uint32_t i = 0; i < COUNT(flaws); i++)
        assert_bad_definition(draw(flaws[i].kind, flaws[i].space, "spots"), flaws[i].words);
    assert_bad_definition(draw(UT_INPUT_SIGHT, (ut_space_def){.walls = "walls"}, NULL), "target");
}
END_TEST

START_TEST(an_around_that_is_wrong_is_refused) {
    static const struct {
        ut_around_def around;
        const char *words;
    } flaws[] = {
        {{NULL, {.grid = "heat"}}, "name"},
        {{"spots", {.radius = 1}}, "around \"spots\": its space needs grid or walls"},
        {{"spots", {.grid = "heat", .from = "target"}}, "yet to be chosen"},
        {{"spots", {.grid = "heat", .cost = "heat"}}, "may have only grid, walls"},
        {{"spots", {.grid = "heat", OR(0)}}, "may have only grid, walls"},
        {{"spots", {.grid = "heat", .radius = INFINITY}}, "radius must be"},
        {{"spots", {.grid = "heat", .radius = 1, .inner = 2}}, "inner from 0 to radius"},
    };
    draft *made = draw_seeker();
    static const ut_around_def twice[] = {{"spots", {.grid = "heat"}}, {"spots", {.grid = "heat"}}};
    for (uint32_t i = 0; i < COUNT(flaws); i++) {
        made->around = flaws[i].around;
        assert_bad_definition(made, flaws[i].words);
    }
    made->def.arounds = NULL;
    assert_bad_definition(made, "arounds");
    made->def.arounds = twice;
    made->def.around_count = 2;
    assert_bad_definition(made, "around \"spots\"");
}
END_TEST

#define ASSERT_BAD(call, text) ASSERT_REFUSED(call, UT_BAD_ARGUMENT, text)

START_TEST(a_binding_that_is_wrong_or_missing_is_refused) {
    const ut_space_def space = {.list = "units"};
    draft *made = draw(UT_INPUT_COUNT, space, "spots");
    made->around.space.from = "enemy";
    test_brain self = test_brain_open(&made->def);
    ut_sources *sources = self.sources;
    static const char *const names[] = {"x", "y", "enemy"};
    for (uint32_t i = 0; i < COUNT(names); i++) {
        ASSERT_BAD(decide(&self, 0), "has no source; call ut_bind");
        ck_assert_ptr_nonnull(strstr(error.message, names[i]));
        test_brain_bind(&self, names[i], walls, UNITS);
    }
    ASSERT_BAD(decide(&self, 0), "\"units\" have no source");
    ASSERT_OK(ut_bind_targets(sources, "units", ut_target_array(NULL, UNITS), &error));
    ASSERT_BAD(ut_bind_targets(sources, "spots", ut_target_array(NULL, 1), &error), "`arounds`");
    ASSERT_BAD(ut_bind(sources, "it", ut_callback(fetch_field, NULL), &error), "\"it\"");

    ut_grid grid = ut_grid_over(heat, WIDTH, HEIGHT);
    ASSERT_BAD(ut_bind_grid(NULL, "heat", &grid, &error), "must not be NULL");
    ASSERT_BAD(ut_bind_grid(sources, NULL, &grid, &error), "must not be NULL");
    ASSERT_BAD(ut_bind_grid(sources, "heat", NULL, &error), "start from ut_grid_over");
    ASSERT_BAD(ut_bind_grid(sources, "walls", &grid, &error), "uses no grid \"walls\"");
    grid.first_point = UT_NONE - COUNT(heat) + 1;
    ASSERT_BAD(ut_bind_grid(sources, "heat", &grid, &error), "lower first_point");
    grid = ut_grid_over(heat, WIDTH, HEIGHT);
    grid.position[0] = "y";
    ASSERT_BAD(ut_bind_grid(sources, "heat", &grid, &error), "two different names");
    ASSERT_BAD(decide(&self, 0), "grid \"heat\" has no source; call ut_bind_grid");
    bind_grid(sources, "heat", heat);
    ASSERT_OK(decide(&self, 0));
    test_brain_close(&self);
}
END_TEST

static const struct fault {
    ut_input_kind kind;
    ut_space_def space;
    int field;
    ut_entity unit;
    double value; /* To put in that field. */
    const char *words;
} faults[] = {
    {UT_INPUT_SAMPLE, {.grid = "heat"}, X, 0, 5, "is off its grid"},
    {UT_INPUT_SAMPLE, {.grid = "heat", OR(0)}, Y, 0, NAN, "position that is NaN"},
    {UT_INPUT_SIGHT, {.walls = "walls"}, X, 2, 1e16, "too far out"},
    {UT_INPUT_SIGHT,
     {.walls = "walls", .from = "enemy"},
     ENEMY,
     0,
     -1,
     "\"enemy\" holds no object"},
    {UT_INPUT_PATH, {.to = "enemy"}, ENEMY, 0, UT_NONE, "\"enemy\" holds no object"},
    {UT_INPUT_PATH, {.to = "enemy", OR(0)}, ENEMY, 0, 1.5, "object that is no entity"},
    {UT_INPUT_PATH, {.to = "enemy", OR(0)}, ENEMY, 0, NAN, "object that is no entity"},
    {UT_INPUT_PATH, {.to = "enemy", OR(0)}, ENEMY, 0, INFINITY, "object that is no entity"},
    {UT_INPUT_PATH, {.to = "enemy", OR(0)}, ENEMY, 0, UNITS, "bind a column that covers"},
    {UT_INPUT_PATH, {.to = "enemy", OR(0)}, X, 1, NAN, "position that is NaN"},
    {UT_INPUT_ANGLE, {.facing = {"heading"}}, HEADING, 0, INFINITY, "facing that is NaN or too"},
    {UT_INPUT_ANGLE, {.facing = {"dx", "dy", "dz"}}, DX, 0, 1, "as many fields as"},
    {UT_INPUT_COUNT, {.list = "units"}, Y, 3, NAN, "position that is NaN"},
};

START_TEST(a_value_that_cannot_be_used_fails_the_decision_in_words) {
    const struct fault *row = &faults[_i];
    test_brain self = open_room(&draw(row->kind, row->space, "units")->def, false);
    fields[row->field][row->unit] = row->value;
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, row->words);
    ck_assert_ptr_nonnull(strstr(error.message, "input \"it\""));
    test_brain_close(&self);
}
END_TEST

START_TEST(grids_that_do_not_suit_fail_the_decision_in_words) {
    draft *made = draw(UT_INPUT_PATH, (ut_space_def){.walls = "walls", .cost = "heat"},
                       _i ? "spots" : "units");
    made->around.space.walls = "walls";
    test_brain self = open_room(&made->def, false);
    heat[1] = -1;
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, "cost is negative");
    ut_grid grid = ut_grid_over(walls, HEIGHT, WIDTH);
    ASSERT_OK(ut_bind_grid(self.sources, "walls", &grid, &error));
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, "different shapes");
    grid = ut_grid_over(walls, WIDTH, HEIGHT);
    grid.position[1] = "z";
    ASSERT_OK(ut_bind_grid(self.sources, "walls", &grid, &error));
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, "not among the brain's");
    test_brain_close(&self);
}
END_TEST

START_TEST(a_straight_path_to_or_from_infinitely_far_is_infinite) {
    test_brain self = open_room(&draw(UT_INPUT_PATH, (ut_space_def){0}, "units")->def, false);
    fields[X][_i] = INFINITY;
    ck_assert(raw_value(&self, 0, 1) == INFINITY);
    test_brain_close(&self);
}
END_TEST

START_TEST(a_counted_list_that_holds_no_entity_fails_the_decision_in_words) {
    static const ut_entity units[] = {1, UT_NONE};
    const ut_space_def space = {.list = "units", .radius = 9};
    test_brain self = open_room(&draw(UT_INPUT_COUNT, space, NULL)->def, false);
    ASSERT_OK(ut_bind_targets(self.sources, "units", ut_target_array(units, 2), &error));
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, "input \"it\" needs a list of at most");
    test_brain_close(&self);
}
END_TEST

START_TEST(a_bad_cost_on_the_way_fails_a_path_as_one_at_its_end_does) {
    const ut_space_def space = {.cost = "heat", .to = "enemy"};
    test_brain self = open_room(&draw(UT_INPUT_PATH, space, NULL)->def, false);
    heat[_i ? 4 : 1] = NAN;
    ASSERT_REFUSED(decide(&self, 0), UT_BAD_INPUT, "cost is negative or NaN");
    test_brain_close(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_kind_has_its_raw_value_from_columns_and_from_callbacks, 0,
                        COUNT(readings));
    tcase_add_test(tests, a_grid_is_read_in_place_and_its_struct_need_not_last);
    tcase_add_test(tests, one_name_can_be_an_input_a_coordinate_a_facing_and_an_object);
    tcase_add_loop_test(tests, an_around_lists_its_cells_and_the_host_is_never_asked_about_them, 0,
                        COUNT(listings));
    tcase_add_loop_test(tests, within_nearest_and_travel_measure_to_a_point, 0, 3);
    tcase_add_loop_test(tests, a_host_s_column_over_the_points_is_an_input_of_the_target, 0, 2);
    tcase_add_test(tests, draws_know_a_point_by_its_cell_whatever_its_entity);
    tcase_add_loop_test(tests, a_point_is_claimed_barred_after_a_failure_and_kept_by_a_save, 0, 2);
    tcase_add_test(tests, momentum_holds_a_point_until_a_wall_is_built_on_it);
    tcase_add_test(tests, a_trace_knows_where_a_point_is_without_asking_the_host);
    tcase_add_loop_test(tests, the_host_is_not_asked_about_a_running_action_s_point_that_is_gone, 0,
                        4);
    tcase_add_loop_test(tests, an_advert_has_the_same_raw_values_by_the_deciding_brain_s_position,
                        0, 2);
    tcase_add_test(tests, a_space_that_does_not_suit_its_input_is_refused);
    tcase_add_test(tests, an_around_that_is_wrong_is_refused);
    tcase_add_test(tests, a_binding_that_is_wrong_or_missing_is_refused);
    tcase_add_loop_test(tests, a_value_that_cannot_be_used_fails_the_decision_in_words, 0,
                        COUNT(faults));
    tcase_add_loop_test(tests, grids_that_do_not_suit_fail_the_decision_in_words, 0, 2);
    tcase_add_loop_test(tests, a_straight_path_to_or_from_infinitely_far_is_infinite, 0, 2);
    tcase_add_test(tests, a_counted_list_that_holds_no_entity_fails_the_decision_in_words);
    tcase_add_loop_test(tests, a_bad_cost_on_the_way_fails_a_path_as_one_at_its_end_does, 0, 2);
}
