/*
 * The features of a brain are all that it uses that can change a decision. The general scorer
 * handles every one. A specialised path, like the prover, lists those that it handles and takes
 * only brains that have no other. Each option, selector, strategy and kind of input is a feature by
 * having a row, so a new one is right before any specialised path has heard of it.
 *
 * Curves and aggregators are not features, since all paths leave them to the same kernels.
 */
#ifndef UT_DEFINE_FEATURES_H
#define UT_DEFINE_FEATURES_H

#include "define/kinds.h"
#include "define/options.h"

/* Those that have no row elsewhere. */
#define UT_OTHER_FEATURES(ROW)                                                                     \
    ROW(targets)                                                                                   \
    ROW(around)                                                                                    \
    ROW(when)                                                                                      \
    ROW(filter)                                                                                    \
    ROW(nested_terms)                                                                              \
    ROW(varying_range)                                                                             \
    ROW(target_range) /* An end of a range depends on the target. */                               \
    ROW(groups)                                                                                    \
    ROW(group_weight) /* A product of weights, of which one varies. */                             \
    ROW(group_momentum)                                                                            \
    ROW(group_cooldown)                                                                            \
    ROW(claim)                                                                                     \
    ROW(effects)                                                                                   \
    ROW(goals)                                                                                     \
    ROW(discontent)                                                                                \
    ROW(travel)                                                                                    \
    ROW(needs)                                                                                     \
    ROW(gives)                                                                                     \
    ROW(large) /* Set by the compiler: more inputs or nodes than fit on the stack. */

#define UT_OPTION_FEATURE(field, type, usual, rule, reach, feature) UT_FEATURE(feature)
#define UT_SELECTOR_FEATURE(value, name) UT_FEATURE(select_##name)
#define UT_STRATEGY_FEATURE(value, name) UT_FEATURE(strategy_##name)

/* Applies the macro UT_FEATURE to each, but for the kinds of input, which are a set apart. */
#define UT_EACH_FEATURE                                                                            \
    UT_ACTION_OPTIONS(UT_OPTION_FEATURE)                                                           \
    UT_GOAL_OPTIONS(UT_OPTION_FEATURE)                                                             \
    UT_SELECTOR_OPTIONS(UT_OPTION_FEATURE)                                                         \
    UT_BRAIN_OPTIONS(UT_OPTION_FEATURE)                                                            \
    UT_SELECTORS(UT_SELECTOR_FEATURE)                                                              \
    UT_STRATEGIES(UT_STRATEGY_FEATURE)                                                             \
    UT_OTHER_FEATURES(UT_FEATURE)

#define UT_FEATURE(name) UT_FEATURE_##name,
typedef enum ut_feature { UT_EACH_FEATURE UT_FEATURE_COUNT } ut_feature;
#undef UT_FEATURE

_Static_assert(UT_FEATURE_COUNT <= 64, "a set of features has a bit for each");

/* A feature's bit, as in UT_HAS(momentum) or UT_HAS_INPUT(SINCE). */
#define UT_HAS(name) (UINT64_C(1) << UT_FEATURE_##name)
#define UT_HAS_INPUT(kind) (UINT64_C(1) << UT_INPUT_##kind)

typedef struct ut_features {
    uint64_t used;
    uint64_t varying; /* The options among them that come from an input somewhere. */
    uint64_t inputs;  /* By kind. */
} ut_features;

/* Of a definition from ut_flat_def. */
ut_features ut_features_of(const ut_brain_def *def);

/* Of one of its actions, leaving aside its terms and its groups. */
ut_features ut_features_of_action(const ut_action_def *def);

/* Those of the kinds of input follow the rest, as "input_host" and so on. */
ut_name_fn ut_feature_name;

static inline bool ut_has_only(ut_features features, ut_features handled) {
    return ((features.used & ~handled.used) | (features.varying & ~handled.varying) |
            (features.inputs & ~handled.inputs)) == 0;
}

#endif
