/* The starting points of definitions. */
#include "define/options.h"
#include "kernels/curve_table.h"

ut_operand ut_number(double value) {
    return (ut_operand){value, UT_NONE};
}

ut_operand ut_from_input(uint32_t input) {
    return (ut_operand){0, input};
}

ut_input_ref ut_refer_to(uint32_t input) {
    return (ut_input_ref){input + 1};
}

ut_input_def ut_input(const char *name, double lo, double hi) {
    return (ut_input_def){
        .name = name, .of = UT_OF_AGENT, .lo = ut_number(lo), .hi = ut_number(hi)};
}

#define USUAL_PARAMETERS(m_, k_, c_, b_) .m = (m_), .k = (k_), .c = (c_), .b = (b_)
#define RETURN_USUAL_CURVE(value, name, usual, ...)                                                \
    case value:                                                                                    \
        return (ut_curve){.kind = kind, USUAL_PARAMETERS usual};

ut_curve ut_default_curve(ut_curve_kind kind) {
    /* NOLINTNEXTLINE(bugprone-branch-clone): rows of the table may agree. */
    switch (kind) { UT_CURVES(RETURN_USUAL_CURVE) }
    return (ut_curve){.kind = kind}; /* For the checks to refuse. */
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

#define SET_USUAL(field, type, usual, ...) def.field = (usual);

ut_action_def ut_default_action_def(const char *name) {
    ut_action_def def = {.name = name};
    UT_ACTION_OPTIONS(SET_USUAL)
    return def;
}

ut_group_def ut_default_group_def(const char *name) {
    return ut_default_action_def(name);
}

ut_goal_def ut_default_goal_def(const char *name, uint32_t input) {
    ut_goal_def def = {.name = name, .input = input, .discontent = UT_NONE};
    UT_GOAL_OPTIONS(SET_USUAL)
    return def;
}

ut_brain_def ut_default_brain_def(void) {
    ut_brain_def def = {.aggregate = UT_GEOMEAN, .position = {"x", "y", NULL}, .travel = UT_NONE};
    UT_BRAIN_OPTIONS(SET_USUAL)
    UT_SELECTOR_OPTIONS(SET_USUAL)
    return def;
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
