/* ut_brain_with. lua_record_test.c compares its paths with those of Lua. */
#include "base/doubles.h"
#include "support/test_brain.h"

static ut_error error;
static const float half = 0.5F;

/* Two actions whose curves share their points, so that each scores 0.5 times its weight. */
static ut_brain *create(const char *name, bool offered, const ut_allocator *allocator) {
    const ut_point points[] = {{0, 0}, {1, 1}};
    const ut_input_def input = ut_input("health", 0, 1);
    ut_term_def term = make_term(0);
    term.curve = (ut_curve){.kind = UT_POINTS, .points = points, .point_count = 2};
    ut_action_def actions[] = {make_action("flee", &term, 1), make_action("make tea", &term, 1)};
    actions[1].timed = true;
    ut_brain_def def = make_brain_def(&input, 1, actions, 2);
    def.name = name;
    def.offered = offered;
    def.select = UT_WEIGHTED;
    ut_brain *brain;
    RETRIED(ut_brain_create(&def, allocator, &brain, &error));
    return brain;
}

static float score_of(const ut_brain *brain, uint32_t action) {
    test_brain self = {.brain = NULL};
    ASSERT_OK(ut_sources_create(brain, &self.sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &self.scratch, &error));
    test_brain_bind(&self, "health", &half, 1);
    const ut_query query = ut_agents(0, 1);
    ut_report report;
    ASSERT_OK(ut_explain(self.sources, self.scratch, &query, &report, &error));
    const float score = report.candidates[report.candidates->choice.action != action].choice.score;
    test_brain_close(&self);
    return score;
}

START_TEST(a_tuned_brain_has_the_new_numbers_and_outlives_its_source) {
    ut_brain *brain = create("guard", false, NULL), *tuned, *again;
    ut_param params[] = {{"guard/flee.weight", 4, false},
                         {"flee.weight", 2, false},
                         {"hauler/flee.weight", 9, false},
                         {"make tea.health.y2", 0.5, false}};
    ASSERT_OK(ut_brain_with(brain, params, COUNT(params), &tuned, &error));
    ck_assert(params[0].taken && params[1].taken && !params[2].taken && params[3].taken);
    ck_assert(score_of(brain, 0) == 0.5F && score_of(brain, 1) == 0.5F);
    ut_brain_destroy(brain);
    ck_assert(score_of(tuned, 0) == 2 && score_of(tuned, 1) == 0.25F);
    ASSERT_OK(
        ut_brain_with(tuned, &(ut_param){"guard/make tea.weight", 3, false}, 1, &again, &error));
    ut_brain_destroy(tuned);
    ck_assert(score_of(again, 0) == 2 && score_of(again, 1) == 0.75F);
    ut_brain_destroy(again);
}

START_TEST(an_advert_takes_the_paths_that_start_with_its_name) {
    ut_brain *brain = create("kitchen", true, NULL), *tuned;
    ut_param params[] = {{"make tea/duration", 4, false}, {"guard/flee.weight", 2, false}};
    ASSERT_OK(ut_brain_with(brain, params, COUNT(params), &tuned, &error));
    ck_assert(params[0].taken && !params[1].taken);
    ut_brain_destroy(tuned);
    params[0].path = "flee/duration";
    ASSERT_REFUSED(ut_brain_with(brain, params, 1, &tuned, &error), UT_BAD_ARGUMENT, "unknown");
    ut_brain_destroy(brain);
}

START_TEST(a_wrong_parameter_is_named_and_nothing_is_taken) {
    const struct {
        ut_param param;
        ut_status status;
        const char *message;
    } wrong[] = {
        {{"flee.wieght", 1, false}, UT_BAD_ARGUMENT, "unknown parameter \"flee.wieght\""},
        {{"guard/flee.within", 1, false}, UT_BAD_ARGUMENT, "unknown parameter"},
        {{"flee.cutoff", -1, false}, UT_BAD_ARGUMENT, "\"flee.cutoff\" must be 0 or more"},
        {{"select.top", 1.5, false}, UT_BAD_ARGUMENT, "a whole number"},
        {{"select.top", 0, false}, UT_BAD_ARGUMENT, "a whole number from 1"},
        {{"select.top", 0x1p31, false}, UT_BAD_ARGUMENT, "to 2147483647"},
        {{"flee.weight", 2e15, false}, UT_BAD_ARGUMENT, "of at most 1e15"},
        {{"flee.fade", 0, false}, UT_BAD_ARGUMENT, "must be above 0"},
        {{"flee.cooldown", UT_INFINITY, false}, UT_BAD_ARGUMENT, "finite"},
        {{"flee.weight", -1, false}, UT_BAD_DEFINITION, "action \"flee\": weight"},
        {{"flee.health.x1", 2, false}, UT_BAD_DEFINITION, "rising x"},
        {{NULL, 1, false}, UT_BAD_ARGUMENT, "NULL"},
    };
    ut_brain *brain = create("guard", false, NULL), *tuned = brain;
    for (uint32_t i = 0; i < COUNT(wrong); i++) {
        ut_param params[] = {{"momentum", 0.1, false}, wrong[i].param};
        ASSERT_REFUSED(ut_brain_with(brain, params, 2, &tuned, &error), wrong[i].status,
                       wrong[i].message);
        ck_assert(!tuned && !params[0].taken);
    }
    ut_brain_destroy(brain);
}

START_TEST(a_brain_with_an_empty_name_is_refused) {
    const ut_action_def action = ut_default_action_def("flee");
    ut_brain_def def = make_brain_def(NULL, 0, &action, 1);
    def.name = "";
    ut_brain *brain;
    ASSERT_REFUSED(ut_brain_create(&def, NULL, &brain, &error), UT_BAD_DEFINITION, "name is empty");
}

START_TEST(tuning_survives_the_refusal_of_any_allocation) {
    for (long fail_at = 1, requests = 1; fail_at <= requests; fail_at++) {
        test_heap heap = {.fail_at = fail_at, .visits = test_sweep_visits()};
        ut_brain *brain = create("guard", false, &(ut_allocator){test_heap_resize, &heap}), *tuned;
        RETRIED(ut_brain_with(brain, &(ut_param){"flee.health.y2", 0.5, false}, 1, &tuned, &error));
        requests = heap.requests;
        heap.fail_at = 0;
        ck_assert(score_of(tuned, 0) == 0.25F);
        ut_brain_destroy(brain);
        ut_brain_destroy(tuned);
        ck_assert_int_eq(heap.live, 0);
    }
}

START_TEST(a_path_is_for_a_brain_only_if_it_has_its_whole_name) {
    ut_brain *brain = create(_i ? "guard" : NULL, false, NULL), *tuned;
    ut_param params[] = {{"guards/flee.weight", 4, false}, {"hauler/flee.weight", 4, true}};
    ASSERT_OK(ut_brain_with(brain, params, COUNT(params), &tuned, &error));
    ck_assert(!params[0].taken && params[1].taken && score_of(tuned, 0) == 0.5F);
    ut_brain_destroy(tuned);
    ut_brain_destroy(brain);
}

START_TEST(only_an_empty_list_of_parameters_may_be_null) {
    ut_brain *brain = create("guard", false, NULL), *tuned;
    ASSERT_REFUSED(ut_brain_with(NULL, NULL, 0, &tuned, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_brain_with(brain, NULL, 0, NULL, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_brain_with(brain, NULL, 1, &tuned, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_OK(ut_brain_with(brain, NULL, 0, &tuned, &error));
    ck_assert(score_of(tuned, 0) == 0.5F);
    ut_brain_destroy(tuned);
    ut_brain_destroy(brain);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_tuned_brain_has_the_new_numbers_and_outlives_its_source);
    tcase_add_test(tests, an_advert_takes_the_paths_that_start_with_its_name);
    tcase_add_test(tests, a_wrong_parameter_is_named_and_nothing_is_taken);
    tcase_add_test(tests, a_brain_with_an_empty_name_is_refused);
    tcase_add_test(tests, tuning_survives_the_refusal_of_any_allocation);
    tcase_add_loop_test(tests, a_path_is_for_a_brain_only_if_it_has_its_whole_name, 0, 2);
    tcase_add_test(tests, only_an_empty_list_of_parameters_may_be_null);
}
