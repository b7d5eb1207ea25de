/*
 * The quick path for one agent. For a single row, a pass's bookkeeping costs several times the
 * arithmetic: the everyday benchmark's `decide` takes 2.5 times as long without this. It gives the
 * same bits and asks for the same inputs as a pass.
 *
 * If every input is at hand it sweeps all the nodes, a vector of them at a time, with no branch to
 * mispredict. Otherwise it walks the actions' steps and fetches as it goes.
 */
#ifndef UT_SINGLE_SINGLE_H
#define UT_SINGLE_SINGLE_H

#include "fetch/block.h"

/* What fits on the stack. */
enum { UT_SWEEP_VALUES = 1024, UT_SWEEP_ACTIONS = 256 };

/* What both ways handle. The options of goals and of random selectors mean nothing without those.
 */
#define UT_SOLO_FEATURES                                                                           \
    (UT_HAS(input_host) | UT_HAS(input_distance) | UT_HAS(varying_range) | UT_HAS(nested_terms) |  \
     UT_HAS(when) | UT_HAS(weight) | UT_HAS(cutoff) | UT_HAS(brain_cutoff) | UT_HAS(momentum) |    \
     UT_HAS(brain_momentum) | UT_HAS(rank) | UT_HAS(fallback) | UT_HAS(include_self) |             \
     UT_HAS(duration) | UT_HAS(commit) | UT_HAS(select_best) | UT_HAS(top) | UT_HAS(min_ratio) |   \
     UT_HAS(temperature) | UT_HAS(reroll) | UT_HAS(speed) | UT_HAS(travel))
#define UT_SOLO_VARYING (UT_HAS(weight) | UT_HAS(duration) | UT_HAS(capacity) | UT_HAS(speed))
#define UT_TIMER_FEATURES                                                                          \
    (UT_HAS(cooldown) | UT_HAS(retry_after) | UT_HAS(input_since) | UT_HAS(input_running))

/* Whether it needs no block outside a world, where no timer ever runs. */
static inline bool ut_is_solo(const ut_brain *brain) {
    return ut_has_only(brain->features,
                       (ut_features){UT_SOLO_FEATURES | UT_TIMER_FEATURES, UT_SOLO_VARYING});
}

/* Its values start with the axes, and then a 1. Its actions are as declared. */
struct ut_sweep {
    const ut_stripe *stripes;
    uint32_t stripe_count;
    ut_finals finals;
    const float *weights; /* 1 for a fallback. */
    bool has_weight_inputs;
    /* If each axis is fixed and has the index of its input: their `lo`, then their `scale`, padded.
     */
    const double *ranges;
    /* The highest key wins. It has the rank in its top 16 bits, 0 for a fallback; then room for the
     * score; then the index, reversed. */
    const uint64_t *keys;
};

typedef struct ut_solo {
    const ut_sources *sources;
    const ut_block
        *block; /* Of this one agent, to keep what is fetched; NULL will do if the brain is solo. */
    void *context;
    ut_entity agent;
    uint32_t current; /* An action, or UT_NONE. */
    ut_fault fault;
    double raw[UT_SOLO_INPUTS]; /* By input; ut_unread() for what has not been fetched. */
} ut_solo;

static inline double ut_solo_operand(const double *raw, ut_operand operand) {
    return ut_is_constant(operand) ? operand.value : raw[operand.input];
}

/* Reads what costs nothing to read: native columns, and the fields that a binding preloads. */
void ut_solo_read(ut_solo *solo);

void ut_solo_fetch(ut_solo *solo, uint32_t input);

/* Fetches an input that needs no target, unless that has been done. */
static inline void ut_solo_ask(ut_solo *solo, uint32_t input) {
    if (ut_failure_code(solo->raw[input]) == UT_CODE_UNREAD)
        ut_solo_fetch(solo, input);
}

/* Decides if `raw` has all that the brain uses, and it is sound. It calls nothing of the host's. */
bool ut_solo_sweep(const ut_solo *solo, ut_choice *choice);

/* Decides, or sets `fault` and returns false. */
bool ut_solo_walk(ut_solo *solo, ut_choice *choice);

/* Whether a walk handles all that the brain can do, given a block. Outside a world no timer runs
 * and nothing is claimed. In one, `within` takes a pass, whose k-d tree serves the tick's other
 * blocks. */
static inline bool ut_can_walk(const ut_brain *brain, bool in_world) {
    const uint64_t anywhere = UT_SOLO_FEATURES | UT_HAS(targets) | UT_HAS(filter);
    const uint64_t worldly = UT_TIMER_FEATURES | UT_HAS(claim) | UT_HAS(capacity) | UT_HAS(within);
    return ut_has_only(brain->features,
                       (ut_features){anywhere | (in_world ? 0 : worldly), UT_SOLO_VARYING});
}

/* Decides for a block of one agent that is not committed, if it can walk. */
void ut_solo_decide(ut_block *block);

/* As ut_decide, in a call that has begun, for one agent of a brain that can walk. `*choice` is the
 * current one at first. */
void ut_solo_decide_once(ut_scratch *scratch, const ut_sources *sources, ut_entity agent,
                         ut_choice *choice);

#endif
