/* Columns, callbacks and lists, as a host binds them. */
#include "support/test_brain.h"

#include <math.h>
#include <stdlib.h>

static ut_error error;

/* Its one action scores input "v" over -128..128, which is exact for whole numbers. */
static test_brain open_meter(ut_domain of) {
    ut_input_def input = ut_input("v", -128, 128);
    input.of = of;
    ut_term_def term = make_term(0);
    ut_action_def action = make_action("act", &term, 1);
    action.targets = of == UT_OF_TARGET || of == UT_OF_PAIR ? "all" : NULL;
    ut_brain_def def = make_brain_def(&input, 1, &action, 1);
    return test_brain_open(&def);
}

static double reading(ut_choice choice) {
    return choice.score * 256.0 - 128;
}

static ut_status try_decide(const test_brain *self, ut_entity agent) {
    ut_query query = ut_agents(agent, 1);
    ut_choice choice;
    return ut_decide(self->sources, self->scratch, &query, &choice, &error);
}

static const size_t SIZES[] = {sizeof(float), sizeof(double), 4, 4, 2, 2, 1, sizeof(bool)};

/* Stores what that type can hold of a number, and returns it. */
static double store(ut_type type, unsigned char *place, int number) {
#define STORE(type, expression)                                                                    \
    {                                                                                              \
        type value = (type)(expression);                                                           \
        memcpy(place, &value, sizeof value);                                                       \
        return value;                                                                              \
    }
    switch (type) {
    case UT_FLOAT:
        STORE(float, number + 0.5)
    case UT_DOUBLE:
        STORE(double, number + 0.25)
    case UT_INT32:
        STORE(int32_t, number)
    case UT_UINT32:
        STORE(uint32_t, number)
    case UT_INT16:
        STORE(int16_t, number)
    case UT_UINT16:
        STORE(uint16_t, number)
    case UT_UINT8:
        STORE(uint8_t, number)
    default:
        STORE(bool, number % 2)
    }
}

/* The block ends with the last value, so that a sanitiser sees any read beyond it. */
static void check_layout(const test_brain *meter, ut_type type, size_t stride, size_t offset) {
    enum { AGENTS = 531 };
    unsigned char *bytes = malloc(offset + (AGENTS - 1) * stride + SIZES[type]);
    double wanted[AGENTS];
    ut_entity backwards[AGENTS];
    ut_choice choices[AGENTS];
    for (uint32_t i = 0; i < AGENTS; i++) {
        wanted[i] =
            fmin(128, store(type, bytes + offset + i * stride, stride ? (int)(i % 201) - 100 : 7));
        backwards[i] = AGENTS - 1 - i;
    }
    ASSERT_OK(
        ut_bind(meter->sources, "v", ut_column(type, bytes + offset, stride, AGENTS), &error));
    ut_query query = ut_agents(0, AGENTS);
    for (int pass = 0; pass < 2; pass++, query.agents = backwards) {
        ASSERT_OK(ut_decide(meter->sources, meter->scratch, &query, choices, &error));
        for (uint32_t i = 0; i < AGENTS; i++)
            if (reading(choices[i]) != wanted[pass ? backwards[i] : i])
                ck_abort_msg("stride %zu, row %u: got %g", stride, i, reading(choices[i]));
    }
    free(bytes);
}

START_TEST(columns_of_every_type_are_read_at_any_stride_and_alignment) {
    test_brain meter = open_meter(UT_OF_AGENT);
    const size_t strides[] = {0, SIZES[_i], SIZES[_i] + 1, 16, 52, 4099};
    for (uint32_t i = 0; i < 2 * COUNT(strides); i++)
        check_layout(&meter, (ut_type)_i, strides[i / 2], i % 2);
    test_brain_close(&meter);
}
END_TEST

static void bind_from(const test_brain *self, ut_entity first, const float *values,
                      uint32_t count) {
    ut_source source = ut_column(UT_FLOAT, values, sizeof *values, count);
    source.first = first;
    ASSERT_OK(ut_bind(self->sources, "v", source, &error));
}

START_TEST(columns_add_up_and_replace_those_that_they_overlap) {
    test_brain meter = open_meter(UT_OF_AGENT);
    const float low[] = {1, 2}, next[] = {3}, high[] = {4, 5}, over[] = {6, 7};
    bind_from(&meter, 0, low, 2);
    bind_from(&meter, UT_NONE - 2, high, 2);
    bind_from(&meter, 2, next, 1);
    const ut_entity agents[] = {UT_NONE - 1, 0, 2, UT_NONE - 2, 1};
    const double wanted[] = {5, 1, 3, 4, 2};
    ut_query query = ut_agents(0, 5);
    query.agents = agents;
    ut_choice choices[5];
    ASSERT_OK(ut_decide(meter.sources, meter.scratch, &query, choices, &error));
    for (int i = 0; i < 5; i++)
        ck_assert(reading(choices[i]) == wanted[i]);
    bind_from(&meter, 1, over, 2);
    ck_assert(reading(test_brain_decide(&meter, 2)) == 7 &&
              reading(test_brain_decide(&meter, UT_NONE - 1)) == 5);
    ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_INPUT,
                   "agent 0: action \"act\": input \"v\" has no column");
    test_brain_close(&meter);
}
END_TEST

START_TEST(a_context_input_reads_one_value_in_place) {
    test_brain meter = open_meter(UT_OF_CONTEXT);
    float value = 3;
    test_brain_bind(&meter, "v", &value, 1);
    value = 9;
    ck_assert(reading(test_brain_decide(&meter, 1000)) == 9);
    value = INFINITY;
    ck_assert(reading(test_brain_decide(&meter, 0)) == 128);
    value = NAN;
    ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_INPUT, "input \"v\" is NaN");
    test_brain_close(&meter);
}
END_TEST

enum { CROWD = 600 };

/* Counts by target if there is one, else by agent. Entities below `zeros` give 0. */
typedef struct tally {
    uint32_t asked[CROWD], zeros;
} tally;

static void count_asks(void *user, const ut_request *request) {
    tally *self = user;
    ck_assert(request->count > 0 && request->count <= 256 && request->context == &error);
    for (uint32_t i = 0; i < request->count; i++) {
        ut_entity entity = request->targets ? request->targets[i] : request->agents[i];
        self->asked[entity]++;
        request->values[i] = entity >= self->zeros;
    }
}

static void decide_crowd(const test_brain *self) {
    static ut_choice choices[CROWD];
    ut_query query = ut_agents(0, CROWD);
    query.context = &error;
    ASSERT_OK(ut_decide(self->sources, self->scratch, &query, choices, &error));
}

START_TEST(a_callback_is_asked_once_and_only_while_it_matters) {
    ut_input_def inputs[] = {ut_input("dear", 0, 1), ut_input("cheap", 0, 1),
                             ut_input("gate", 0, 1), ut_input("outranked", 0, 1)};
    inputs[0].cost = 5;
    inputs[1].cost = 1;
    inputs[2].cost = 9;
    const ut_term_def terms[] = {make_term(0), make_term(1), make_term(0), make_term(3)};
    ut_action_def actions[] = {make_action("low", &terms[3], 1), make_action("high", terms, 3)};
    actions[1].rank = 1;
    actions[1].when = &(uint32_t){2};
    actions[1].when_count = 1;
    ut_brain_def def = make_brain_def(inputs, 4, actions, 2);
    test_brain self = test_brain_open(&def);
    static tally tallies[] = {{.zeros = 400}, {.zeros = 300}, {.zeros = 100}, {.zeros = 0}};
    for (int i = 0; i < 4; i++)
        ASSERT_OK(
            ut_bind(self.sources, inputs[i].name, ut_callback(count_asks, &tallies[i]), &error));
    decide_crowd(&self);
    for (uint32_t i = 0; i < CROWD; i++)
        ck_assert_msg(tallies[2].asked[i] == 1 && tallies[1].asked[i] == (i >= 100) &&
                          tallies[0].asked[i] == (i >= 300) && tallies[3].asked[i] == (i < 400),
                      "agent %u", i);
    test_brain_close(&self);
}
END_TEST

START_TEST(a_target_s_input_is_shared_by_all_agents_of_a_call) {
    test_brain meter = open_meter(UT_OF_TARGET);
    static tally asks;
    ASSERT_OK(ut_bind(meter.sources, "v", ut_callback(count_asks, &asks), &error));
    ASSERT_OK(ut_bind_targets(meter.sources, "all", ut_target_array(NULL, 300), &error));
    decide_crowd(&meter);
    decide_crowd(&meter);
    for (uint32_t i = 0; i < CROWD; i++)
        ck_assert_uint_eq(asks.asked[i], i < 300 ? 2 : 0);
    test_brain_close(&meter);
}
END_TEST

START_TEST(an_array_of_targets_is_read_in_place_and_leaves_out_the_agent) {
    test_brain meter = open_meter(UT_OF_TARGET);
    const float values[] = {1, 9, 5, 5, 20};
    ut_entity list[] = {3, 1, 2};
    test_brain_bind(&meter, "v", values, 5);
    ASSERT_OK(ut_bind_targets(meter.sources, "all", ut_target_array(list, 3), &error));
    ck_assert(test_brain_decide(&meter, 0).target == 1 && test_brain_decide(&meter, 1).target == 3);
    list[0] = 4;
    ck_assert_uint_eq(test_brain_decide(&meter, 0).target, 4);
    list[0] = UT_NONE;
    ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_INPUT, "none of them UT_NONE");
    ut_targets range = ut_target_array(NULL, 2);
    range.first = 2;
    ASSERT_OK(ut_bind_targets(meter.sources, "all", range, &error));
    ck_assert_uint_eq(test_brain_decide(&meter, 0).target, 2);
    ASSERT_OK(ut_bind_targets(meter.sources, "all", ut_target_array(NULL, 0), &error));
    ck_assert_uint_eq(test_brain_decide(&meter, 0).action, UT_NONE);
    test_brain_close(&meter);
}
END_TEST

static uint32_t listings;

/* One buffer serves every agent. Agent 9 fails. */
static uint32_t list_neighbour(void *user, ut_listing *listing) {
    ut_entity *buffer = user;
    ck_assert_str_eq(listing->list, "all");
    listings++;
    *buffer = listing->agent + 1;
    listing->entities = buffer;
    listing->count = 1;
    return listing->agent == 9;
}

START_TEST(a_list_callback_is_asked_for_each_agent_unless_it_is_shared) {
    test_brain meter = open_meter(UT_OF_TARGET);
    const float values[5] = {0};
    ut_entity buffer;
    ut_targets targets = ut_target_callback(list_neighbour, &buffer);
    targets.shared = _i;
    test_brain_bind(&meter, "v", values, 5);
    ASSERT_OK(ut_bind_targets(meter.sources, "all", targets, &error));
    ut_query query = ut_agents(1, 3);
    ut_choice choices[3];
    listings = 0;
    ASSERT_OK(ut_decide(meter.sources, meter.scratch, &query, choices, &error));
    ck_assert_uint_eq(listings, targets.shared ? 1 : 3);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_uint_eq(choices[i].target, targets.shared ? 0 : i + 2);
    if (!targets.shared)
        ASSERT_REFUSED(try_decide(&meter, 9), UT_BAD_INPUT, "the targets \"all\" failed");
    test_brain_close(&meter);
}
END_TEST

static void decide_again(void *user, const ut_request *request) {
    ASSERT_REFUSED(try_decide(user, 0), UT_BUSY, "the scratch is in use");
    request->values[0] = 1;
}

START_TEST(a_callback_cannot_reuse_the_scratch_that_called_it) {
    test_brain meter = open_meter(UT_OF_AGENT);
    ASSERT_OK(ut_bind(meter.sources, "v", ut_callback(decide_again, &meter), &error));
    ck_assert(reading(test_brain_decide(&meter, 0)) == 1);
    test_brain_close(&meter);
}
END_TEST

START_TEST(a_wrong_or_missing_binding_is_named) {
    test_brain meter = open_meter(UT_OF_PAIR), plain = open_meter(UT_OF_AGENT);
    const float value = 0;
    ut_sources *sources = meter.sources;
    ut_source good = ut_column(UT_FLOAT, &value, 0, 2), late = good;
    late.first = UT_NONE - 1;
    ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_ARGUMENT, "input \"v\" has no source");
    ASSERT_REFUSED(ut_bind(sources, "w", good, &error), UT_BAD_ARGUMENT, "no input \"w\"");
    ASSERT_REFUSED(ut_bind(sources, "v", good, &error), UT_BAD_ARGUMENT, "needs a callback");
    ASSERT_REFUSED(ut_bind(plain.sources, "v", late, &error), UT_BAD_ARGUMENT,
                   "past the last entity");
    ASSERT_REFUSED(ut_bind(plain.sources, "v", ut_column(UT_FLOAT, NULL, 4, 1), &error),
                   UT_BAD_ARGUMENT, "needs a source");
    ASSERT_REFUSED(ut_bind(plain.sources, "v", ut_column(UT_FLOAT, &value, 1, 4), &error),
                   UT_BAD_ARGUMENT, "a stride smaller than its values");
    ASSERT_REFUSED(ut_bind(plain.sources, "v", ut_column((ut_type)99, &value, 4, 1), &error),
                   UT_BAD_ARGUMENT, "needs a source");
    ASSERT_OK(ut_bind(plain.sources, "v", ut_column(UT_FLOAT, NULL, 4, 0), &error));
    ASSERT_REFUSED(try_decide(&plain, 0), UT_BAD_INPUT, "has no column");
    ASSERT_OK(ut_bind(sources, "v", ut_callback(count_asks, NULL), &error));
    ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_ARGUMENT, "call ut_bind_targets");
    ASSERT_REFUSED(ut_bind_targets(sources, "any", ut_target_array(NULL, 1), &error),
                   UT_BAD_ARGUMENT, "\"any\"");
    ASSERT_REFUSED(ut_bind_targets(sources, "all", ut_target_array(NULL, UT_NONE), &error),
                   UT_BAD_ARGUMENT, "too long");
    const ut_targets past_the_last = {.first = UT_NONE - 1, .count = 2};
    ASSERT_REFUSED(ut_bind_targets(sources, "all", past_the_last, &error), UT_BAD_ARGUMENT,
                   "too long");
    test_brain_close(&plain);
    test_brain_close(&meter);
}
END_TEST

START_TEST(a_distance_names_the_coordinate_that_lacks_a_column) {
    const float places[] = {0, 1, 2};
    ut_input_def input = ut_input("gap", 0, 10);
    input.kind = UT_INPUT_DISTANCE;
    ut_term_def term = make_term(0);
    ut_action_def action = make_action("act", &term, 1);
    action.targets = "all";
    action.within = _i ? 5 : INFINITY;
    ut_brain_def def = make_brain_def(&input, 1, &action, 1);
    test_brain self = test_brain_open(&def);
    test_brain_bind(&self, "x", places, 3);
    test_brain_bind(&self, "y", places, 2);
    ASSERT_OK(ut_bind_targets(self.sources, "all", ut_target_array(NULL, 3), &error));
    ASSERT_REFUSED(try_decide(&self, 0), UT_BAD_INPUT, "target 2: input \"y\" has no column");
    ASSERT_REFUSED(try_decide(&self, 2), UT_BAD_INPUT, "input \"y\" has no column");
    test_brain_close(&self);
}
END_TEST

START_TEST(a_context_input_keeps_only_its_last_column) {
    test_brain meter = open_meter(UT_OF_CONTEXT);
    const float first = 3, last = 5;
    bind_from(&meter, 0, &first, 1);
    bind_from(&meter, 7, &last, 1);
    ck_assert(reading(test_brain_decide(&meter, 0)) == 5);
    test_brain_close(&meter);
}
END_TEST

START_TEST(a_batch_that_runs_past_a_column_of_any_type_names_the_first_agent_left_out) {
    static const double zeros[20];
    test_brain meter = open_meter(UT_OF_AGENT);
    ASSERT_OK(ut_bind(meter.sources, "v", ut_column((ut_type)_i, zeros, SIZES[_i], 20), &error));
    ut_choice choices[30];
    ut_query query = ut_agents(0, COUNT(choices));
    for (; query.first <= 20; query.first += 20)
        ASSERT_REFUSED(ut_decide(meter.sources, meter.scratch, &query, choices, &error),
                       UT_BAD_INPUT, "agent 20: action \"act\": input \"v\" has no column");
    test_brain_close(&meter);
}
END_TEST

static uint32_t list_as_given(void *given, ut_listing *listing) {
    listing->entities = ((const ut_listing *)given)->entities;
    listing->count = ((const ut_listing *)given)->count;
    return 0;
}

START_TEST(a_list_callback_that_answers_nonsense_fails_a_decision_and_a_report) {
    static const ut_entity none[] = {UT_NONE};
    ut_listing answers[] = {
        {.count = 1}, {.entities = none, .count = 1}, {.entities = none, .count = (1 << 28) + 1}};
    test_brain meter = open_meter(UT_OF_TARGET);
    const float value = 0;
    test_brain_bind(&meter, "v", &value, 1);
    const ut_query query = ut_agents(0, 1);
    ut_report report;
    for (uint32_t i = 0; i < COUNT(answers); i++) {
        ut_targets targets = ut_target_callback(list_as_given, &answers[i]);
        targets.shared = _i;
        ASSERT_OK(ut_bind_targets(meter.sources, "all", targets, &error));
        ASSERT_REFUSED(try_decide(&meter, 0), UT_BAD_INPUT, "at most 268435456 entities");
        ASSERT_REFUSED(ut_explain(meter.sources, meter.scratch, &query, &report, &error),
                       UT_BAD_INPUT, "at most 268435456 entities");
    }
    test_brain_close(&meter);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_distance_names_the_coordinate_that_lacks_a_column, 0, 2);
    tcase_add_loop_test(tests, columns_of_every_type_are_read_at_any_stride_and_alignment, 0,
                        UT_BOOL + 1);
    tcase_add_test(tests, columns_add_up_and_replace_those_that_they_overlap);
    tcase_add_test(tests, a_context_input_reads_one_value_in_place);
    tcase_add_test(tests, a_callback_is_asked_once_and_only_while_it_matters);
    tcase_add_test(tests, a_target_s_input_is_shared_by_all_agents_of_a_call);
    tcase_add_test(tests, an_array_of_targets_is_read_in_place_and_leaves_out_the_agent);
    tcase_add_loop_test(tests, a_list_callback_is_asked_for_each_agent_unless_it_is_shared, 0, 2);
    tcase_add_test(tests, a_callback_cannot_reuse_the_scratch_that_called_it);
    tcase_add_test(tests, a_wrong_or_missing_binding_is_named);
    tcase_add_test(tests, a_context_input_keeps_only_its_last_column);
    tcase_add_loop_test(tests,
                        a_batch_that_runs_past_a_column_of_any_type_names_the_first_agent_left_out,
                        0, UT_BOOL + 1);
    tcase_add_loop_test(tests, a_list_callback_that_answers_nonsense_fails_a_decision_and_a_report,
                        0, 2);
}
