/* The layout with which one agent can be decided eagerly (single/single.h): all its nodes are
 * scored, a vector of them at a time. */
#ifndef UT_COMPILE_EAGER_H
#define UT_COMPILE_EAGER_H

#include "compile/brain.h"

/* What fits on the stack. */
enum { UT_EAGER_VALUES = 1024, UT_EAGER_ACTIONS = 256 };

/* The features that it handles. The options of goals and of random selectors are among them, since
 * they mean nothing without those. So are timers, since none runs outside a world. */
#define UT_EAGER_FEATURES                                                                          \
    (UT_HAS(varying_range) | UT_HAS(nested_terms) | UT_HAS(when) | UT_HAS(weight) |                \
     UT_HAS(cutoff) | UT_HAS(brain_cutoff) | UT_HAS(momentum) | UT_HAS(brain_momentum) |           \
     UT_HAS(rank) | UT_HAS(fallback) | UT_HAS(include_self) | UT_HAS(duration) | UT_HAS(commit) |  \
     UT_HAS(select_best) | UT_HAS(top) | UT_HAS(min_ratio) | UT_HAS(temperature) |                 \
     UT_HAS(reroll) | UT_HAS(speed) | UT_HAS(travel) | UT_HAS(resume) | UT_HAS(groups) |           \
     UT_TIMER_FEATURES)
#define UT_TIMER_FEATURES                                                                          \
    (UT_HAS(cooldown) | UT_HAS(retry_after) | UT_HAS(fade) | UT_HAS(brain_fade) |                  \
     UT_HAS(group_cooldown))
#define UT_EAGER_INPUTS (UT_HAS_INPUT(HOST) | UT_HAS_INPUT(DISTANCE) | UT_TIMER_INPUTS)
#define UT_TIMER_INPUTS (UT_HAS_INPUT(SINCE) | UT_HAS_INPUT(RUNNING))
#define UT_EAGER_VARYING                                                                           \
    (UT_HAS(weight) | UT_HAS(duration) | UT_HAS(capacity) | UT_HAS(speed) | UT_HAS(commit) |       \
     UT_HAS(cooldown) | UT_HAS(retry_after) | UT_HAS(group_cooldown))

/* What the lazy path adds to those, before it comes to targets. */
#define UT_LAZY_FEATURES (UT_EAGER_FEATURES | UT_HAS(group_weight) | UT_HAS(group_momentum))
#define UT_LAZY_VARYING                                                                            \
    (UT_EAGER_VARYING | UT_HAS(cutoff) | UT_HAS(brain_cutoff) | UT_HAS(momentum) |                 \
     UT_HAS(brain_momentum) | UT_HAS(group_momentum))

/* Whether one agent can be decided from its raw values alone, outside a world. */
static inline bool ut_needs_no_block(const ut_brain *brain) {
    return ut_has_only(brain->features,
                       (ut_features){UT_LAZY_FEATURES, UT_LAZY_VARYING, UT_EAGER_INPUTS});
}

/* Its values start with the axes, and then a 1. Its actions are as declared. */
struct ut_eager_layout {
    const ut_node_vector *vectors;
    uint32_t vector_count;
    ut_action_lanes actions;
    const float *weights; /* 1 for a fallback. */
    bool has_weight_inputs;
    /* The highest key wins. It has the rank in its top 16 bits, 0 for a fallback; then room for the
     * score; then the index, reversed. */
    const uint64_t *keys;
};

#endif
