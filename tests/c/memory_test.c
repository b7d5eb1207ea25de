/* Brains and decisions under a host's allocator. village_test.c does the same for worlds. */
#include "support/test_brain.h"

enum { AGENTS = 300, TARGETS = 500 };

static float x[TARGETS], y[TARGETS];
static ut_error error;

static void fetch(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = (request->targets[i] + (request->agents ? request->agents[i] : 0)) % 7;
}

static uint32_t list_some(void *user, ut_listing *listing) {
    static const ut_entity some[] = {3, 1, 4, 15, 9, 26};
    (void)user;
    listing->entities = some;
    listing->count = 1 + listing->agent % COUNT(some);
    return 0;
}

static uint32_t choose_last(void *user, ut_selection *selection) {
    (void)user;
    selection->chosen = selection->count - 1;
    return 0;
}

static ut_status create_brain(ut_selector select, const ut_allocator *allocator, ut_brain **brain) {
    ut_input_def inputs[] = {ut_input("x", 0, 100), ut_input("distance", 40, 0),
                             ut_input("threat", 0, 7), ut_input("sight", 0, 7)};
    inputs[1].kind = UT_INPUT_DISTANCE;
    inputs[2].of = UT_OF_TARGET;
    inputs[3].of = UT_OF_PAIR;
    static ut_point points[3000];
    for (uint32_t i = 0; i < COUNT(points); i++)
        points[i] = (ut_point){i / 2999.0, 0.5 + i / 6000.0};
    ut_term_def terms[] = {make_term(0), make_term(1), make_term(2), make_term(3)};
    terms[0].curve = (ut_curve){.kind = UT_SPLINE, .points = points, .point_count = COUNT(points)};
    ut_action_def actions[] = {make_action("rest", terms, 1), make_action("near", terms, 4),
                               make_action("own", terms + 1, 3)};
    actions[0].effects = &(ut_effect){"need", ut_number(-1)};
    actions[0].effect_count = 1;
    actions[1].targets = "all";
    actions[1].within = 20;
    actions[1].nearest = 5;
    actions[2].targets = "some";
    ut_goal_def goal = ut_default_goal_def("need", 0);
    ut_brain_def def = make_brain_def(inputs, 4, actions, 3);
    def.goals = &goal;
    def.goal_count = 1;
    def.select = select;
    return ut_brain_create(&def, allocator, brain, &error);
}

static test_brain open_with(ut_selector select, test_heap *heap) {
    const ut_allocator allocator = {test_heap_resize, heap};
    test_brain self;
    for (uint32_t i = 0; i < TARGETS; i++) {
        x[i] = (float)(i * 37 % 101);
        y[i] = (float)(i * 53 % 97);
    }
    RETRIED(create_brain(select, &allocator, &self.brain));
    RETRIED(ut_sources_create(self.brain, &self.sources, &error));
    RETRIED(ut_scratch_create(&allocator, &self.scratch, &error));
    RETRIED(ut_bind(self.sources, "x", ut_column(UT_FLOAT, x, sizeof *x, TARGETS), &error));
    for (uint32_t first = 0; first < TARGETS; first += 50) {
        ut_source part = ut_column(UT_FLOAT, y + first, sizeof *y, 50);
        part.first = first;
        RETRIED(ut_bind(self.sources, "y", part, &error));
    }
    ASSERT_OK(ut_bind(self.sources, "threat", ut_callback(fetch, NULL), &error));
    ASSERT_OK(ut_bind(self.sources, "sight", ut_callback(fetch, NULL), &error));
    ASSERT_OK(ut_bind_targets(self.sources, "all", ut_target_array(NULL, TARGETS), &error));
    ASSERT_OK(ut_bind_targets(self.sources, "some", ut_target_callback(list_some, NULL), &error));
    if (select == UT_CUSTOM)
        ASSERT_OK(ut_bind_selector(self.sources, choose_last, NULL, &error));
    return self;
}

static double weigh(double sum, ut_choice choice) {
    return sum * 0.999 + choice.action * 1000.0 + (choice.target + 1) + choice.score;
}

enum { DECIDE, TOP, EXPLAIN, CALLS };

/* Makes one call, and returns a checksum of its results. */
static double use(const test_brain *self, int call) {
    static ut_choice choices[AGENTS];
    const ut_choice *results = choices;
    ut_query query = ut_agents(5, call == DECIDE ? AGENTS : 1);
    uint32_t count = call == DECIDE ? AGENTS : 0;
    ut_report report = {0};
    RETRIED(call == DECIDE ? ut_decide(self->sources, self->scratch, &query, choices, &error)
            : call == TOP
                ? ut_top(self->sources, self->scratch, &query, 0, &results, &count, &error)
                : ut_explain(self->sources, self->scratch, &query, &report, &error));
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum = weigh(sum, results[i]);
    for (uint32_t i = 0; i < report.count; i++)
        sum = weigh(sum, report.candidates[i].choice) + report.candidates[i].term_count;
    return sum;
}

START_TEST(each_allocation_can_fail_without_a_leak_or_a_wrong_result) {
    double wanted = 0;
    for (long n = 0, requests = 0; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        test_brain self = open_with((ut_selector)(_i / CALLS), &heap);
        double sum = use(&self, _i % CALLS);
        test_brain_close(&self);
        wanted = n == 0 ? sum : wanted;
        requests = heap.requests;
        ck_assert_msg(sum > 0 && sum == wanted && heap.live == 0, "after refusing request %ld", n);
    }
}
END_TEST

START_TEST(steady_use_allocates_nothing) {
    test_heap heap = {0};
    test_brain self = open_with((ut_selector)_i, &heap);
    long settled = 0;
    for (int round = 0; round < 6; round++) {
        settled = round == 2 ? heap.requests : settled;
        ASSERT_OK(ut_bind(self.sources, "x", ut_column(UT_FLOAT, x, sizeof *x, TARGETS), &error));
        for (int call = 0; call < CALLS; call++)
            use(&self, call);
    }
    ck_assert_int_eq(heap.requests, settled);
    test_brain_close(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_allocation_can_fail_without_a_leak_or_a_wrong_result, 0,
                        (UT_CUSTOM + 1) * CALLS);
    tcase_add_loop_test(tests, steady_use_allocates_nothing, 0, UT_CUSTOM + 1);
}
