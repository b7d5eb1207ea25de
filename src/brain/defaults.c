/* The starting points of definitions. */
#include "base/error.h"

ut_operand ut_number(double value) {
    return (ut_operand){value, UT_NONE};
}

ut_operand ut_from_input(uint32_t input) {
    return (ut_operand){0, input};
}

ut_input_def ut_input(const char *name, double lo, double hi) {
    return (ut_input_def){
        .name = name, .of = UT_OF_AGENT, .lo = ut_number(lo), .hi = ut_number(hi)};
}

ut_curve ut_default_curve(ut_curve_kind kind) {
    static const struct {
        double m, k, c, b;
    } usual[UT_SPLINE + 1] = {
        [UT_LINEAR] = {1, 1, 0, 0},        [UT_QUADRATIC] = {1, 2, 0, 0},
        [UT_LOGISTIC] = {10, 1, 0.5, 0},   [UT_LOGIT] = {10, 1, 0, 0.5},
        [UT_GAUSSIAN] = {0.15, 1, 0.5, 0}, [UT_EXPONENTIAL] = {-5, 1, 0, 0},
        [UT_RECIPROCAL] = {0.1, 1, 0, 0},  [UT_SINE] = {1, 0.5, 0, 0.5},
        [UT_SMOOTHSTEP] = {1, 1, 0.5, 0},  [UT_STEP] = {1, 1, 0.5, 0},
    };
    if ((unsigned)kind > UT_SPLINE)
        return (ut_curve){.kind = kind};
    return (ut_curve){kind,          false,         usual[kind].m, usual[kind].k,
                      usual[kind].c, usual[kind].b, NULL,          0};
}

ut_term_def ut_consider(uint32_t input, ut_curve curve) {
    return (ut_term_def){
        .input = input, .curve = curve, .lo = ut_number(0), .hi = ut_number(1), .weight = 1};
}

ut_term_def ut_reshape(const ut_term_def *term, ut_curve curve) {
    ut_term_def def = ut_consider(UT_NONE, curve);
    def.terms = term;
    def.term_count = 1;
    return def;
}

ut_term_def ut_aggregate(ut_aggregator aggregator, const ut_term_def *terms, uint32_t count) {
    ut_term_def def = ut_reshape(terms, ut_default_curve(UT_LINEAR));
    def.aggregator = aggregator;
    def.term_count = count;
    return def;
}

ut_action_def ut_default_action_def(const char *name) {
    return (ut_action_def){.name = name,
                           .weight = ut_number(1),
                           .cutoff = -1,
                           .momentum = -1,
                           .within = UT_INFINITY,
                           .duration = ut_number(0),
                           .capacity = ut_number(1)};
}

ut_goal_def ut_default_goal_def(const char *name, uint32_t input) {
    return (ut_goal_def){name, input, ut_number(0), 1, 2, UT_NONE};
}

ut_brain_def ut_default_brain_def(void) {
    return (ut_brain_def){.aggregate = UT_GEOMEAN,
                          .temperature = 0.1,
                          .reroll = UT_INFINITY,
                          .position = {"x", "y", NULL},
                          .speed = ut_number(0),
                          .travel = UT_NONE};
}

ut_source ut_column(ut_type type, const void *base, size_t stride, uint32_t count) {
    return (ut_source){.base = base, .stride = stride, .type = type, .count = count};
}

ut_source ut_callback(ut_fetch_fn *fetch, void *user) {
    return (ut_source){.fetch = fetch, .user = user};
}

ut_targets ut_target_array(const ut_entity *entities, uint32_t count) {
    return (ut_targets){.entities = entities, .count = count, .shared = true};
}

ut_targets ut_target_callback(ut_list_fn *list, void *user) {
    return (ut_targets){.list = list, .user = user};
}

ut_query ut_agents(ut_entity first, uint32_t count) {
    return (ut_query){.first = first, .count = count};
}
