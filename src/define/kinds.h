/* A row for each value of the public enums, with its name. kinds.c switches over the rows, so a
 * value without one fails the build. The curves' rows are in kernels/curve_table.h. */
#ifndef UT_DEFINE_KINDS_H
#define UT_DEFINE_KINDS_H

#include "utility.h"

enum {
    UT_VETOES = 1,     /* A zero among its terms makes it zero. */
    UT_MULTIPLIES = 2, /* Its logarithm is a sum over its terms. */
    UT_WEIGHS = 4,     /* Its terms' weights count. */
    UT_DIVIDES = 8     /* By the sum of those weights. */
};

/* Then which of those traits it has. */
#define UT_AGGREGATORS(ROW)                                                                        \
    ROW(UT_INHERIT, inherit, 0)                                                                    \
    ROW(UT_GEOMEAN, geomean, UT_VETOES | UT_MULTIPLIES)                                            \
    ROW(UT_PRODUCT, product, UT_VETOES | UT_MULTIPLIES)                                            \
    ROW(UT_COMPENSATED, compensated, UT_VETOES | UT_MULTIPLIES)                                    \
    ROW(UT_MIN, min, UT_VETOES)                                                                    \
    ROW(UT_MAX, max, 0)                                                                            \
    ROW(UT_MEAN, mean, UT_WEIGHS | UT_DIVIDES)                                                     \
    ROW(UT_SUM, sum, UT_WEIGHS)                                                                    \
    ROW(UT_RMS, rms, UT_WEIGHS | UT_DIVIDES)

/* Then what an input of that kind depends on, given its `def`. */
#define UT_INPUT_KINDS(ROW)                                                                        \
    ROW(UT_INPUT_HOST, host, def->of)                                                              \
    ROW(UT_INPUT_DISTANCE, distance, UT_OF_PAIR)                                                   \
    ROW(UT_INPUT_SINCE, since, UT_OF_AGENT)                                                        \
    ROW(UT_INPUT_RUNNING, running, UT_OF_PAIR)                                                     \
    ROW(UT_INPUT_CURRENT_TARGET, current_target, UT_OF_PAIR)                                       \
    ROW(UT_INPUT_SAMPLE, sample, ut_space_domain(def))                                             \
    ROW(UT_INPUT_SIGHT, sight, ut_space_domain(def))                                               \
    ROW(UT_INPUT_PATH, path, ut_space_domain(def))                                                 \
    ROW(UT_INPUT_ANGLE, angle, ut_space_domain(def))                                               \
    ROW(UT_INPUT_COUNT, count, ut_space_domain(def))                                               \
    ROW(UT_INPUT_PLAN_COST, plan_cost, UT_OF_AGENT)

#define UT_DOMAINS(ROW)                                                                            \
    ROW(UT_OF_CONTEXT, context)                                                                    \
    ROW(UT_OF_AGENT, agent)                                                                        \
    ROW(UT_OF_TARGET, target)                                                                      \
    ROW(UT_OF_PAIR, pair)

#define UT_SELECTORS(ROW)                                                                          \
    ROW(UT_BEST, best)                                                                             \
    ROW(UT_WEIGHTED, weighted)                                                                     \
    ROW(UT_SOFTMAX, softmax)                                                                       \
    ROW(UT_CUSTOM, custom)

#define UT_STRATEGIES(ROW)                                                                         \
    ROW(UT_OVERALL, overall)                                                                       \
    ROW(UT_URGENT, urgent)

/* The name of a value of one enum, or NULL if it has no such value. Values count from 0. */
typedef const char *ut_name_fn(uint32_t value);
ut_name_fn ut_aggregator_name, ut_curve_name, ut_domain_name, ut_input_kind_name, ut_selector_name,
    ut_strategy_name;

/* The value that has that name, or UT_NONE. */
uint32_t ut_value_named(ut_name_fn *name_of, const char *name);

/* Of an input whose kind is known. */
ut_domain ut_input_domain(const ut_input_def *def);

/* What a definition gives names to. A name is unique among its kind. */
typedef enum ut_name_kind {
    UT_NAME_INPUT,
    UT_NAME_ACTION,
    UT_NAME_GOAL,
    UT_NAME_LIST,
    UT_NAME_GRID,
    UT_NAME_FACT,
    UT_NAME_GROUP /* Unique among actions too. */
} ut_name_kind;

static inline bool ut_has_trait(ut_aggregator aggregator, unsigned trait) {
#define UT_BIT_IF_TRAIT(value, name, traits) | (uint32_t)(((traits)&trait) != 0) << (value)
    return (0 UT_AGGREGATORS(UT_BIT_IF_TRAIT)) >> aggregator & 1;
}

static inline bool ut_vetoes(ut_aggregator aggregator) {
    return ut_has_trait(aggregator, UT_VETOES);
}

static inline bool ut_weighs(ut_aggregator aggregator) {
    return ut_has_trait(aggregator, UT_WEIGHS);
}

/* Whether a term is a curve over an input, rather than made of other terms. */
static inline bool ut_is_leaf(const ut_term_def *term) {
    return term->aggregator == UT_INHERIT && term->input != UT_NONE;
}

/* The name of a term that is given none. */
static inline const char *ut_usual_term_name(const ut_input_def *inputs, const ut_term_def *term) {
    if (ut_is_leaf(term))
        return inputs[term->input].name;
    return term->aggregator == UT_INHERIT ? "curve" : ut_aggregator_name(term->aggregator);
}

static inline bool ut_needs_target(ut_domain of) {
    return of >= UT_OF_TARGET;
}

#endif
