/*
 * The quick paths for one agent. They give the same bits and ask for the same inputs as a scorer,
 * whose bookkeeping costs a single row several times its arithmetic.
 *
 *   - Lazily: the stages run on one number at a time, and fetch as they go. Targets lie side by
 *     side in the lanes. With a scorer instead, `decide` takes 2.4 times as long in the everyday
 *     benchmark, and 3.1 times on the skirmish's callbacks.
 *   - Eagerly, if every input is at hand: the nodes lie side by side in the lanes, and there is no
 *     branch to mispredict. Lazily instead, `decide` on the skirmish's fields takes 1.8 times as
 *     long.
 */
#ifndef UT_SINGLE_SINGLE_H
#define UT_SINGLE_SINGLE_H

#include "compile/eager.h"
#include "fetch/block.h"

/* Whether these paths handle all of a brain's features. Outside a world no timer runs and nothing
 * is claimed. In one, `within` is left to a scorer, whose k-d tree serves the whole tick. */
static inline bool ut_single_handles(const ut_brain *brain, bool in_world) {
    const uint64_t only_outside =
        UT_TIMER_FEATURES | UT_HAS(claim) | UT_HAS(capacity) | UT_HAS(within);
    const uint64_t all = UT_LAZY_FEATURES | UT_HAS(targets) | UT_HAS(filter) | only_outside;
    const uint64_t inputs = UT_EAGER_INPUTS | UT_HAS_INPUT(CURRENT_TARGET);
    return ut_has_only(brain->features,
                       (ut_features){in_world ? all & ~only_outside : all, UT_LAZY_VARYING,
                                     in_world ? inputs & ~UT_TIMER_INPUTS : inputs});
}

/* Decides for a block of one agent that is not committed. */
void ut_single_decide_block(ut_block *block);

/* As ut_decide for one agent, in a call that has begun. `*choice` is the current one at first. */
void ut_single_decide(ut_scratch *scratch, const ut_sources *sources, ut_entity agent,
                      ut_choice *choice);

/* For a trace: the raw values of a block's one agent by input, and its scores by action, as a
 * report would have them. False unless the brain is eager and every input is at hand. */
bool ut_single_score_all(const ut_block *block, double *raw, float *scores);

/* In place of a score, where a `when` gate has failed. */
#define UT_GATE_CLOSED (-1.0F)

/* ---- The parts of those, for a binding that has read the agent's fields itself ---- */

typedef struct ut_single {
    const ut_sources *sources;
    const ut_block *block; /* Keeps what is fetched. NULL will do if ut_needs_no_block. */
    void *context;
    ut_entity agent;
    uint32_t current; /* An action, or UT_NONE. */
    ut_fault fault;
    double raw[UT_SINGLE_INPUTS]; /* By input; ut_unread() for what has not been fetched. */
} ut_single;

static inline double ut_single_operand(const double *raw, ut_operand operand) {
    return ut_is_constant(operand) ? operand.value : raw[operand.input];
}

/* Reads what costs nothing to read: native columns, and the fields that a binding preloads. */
void ut_single_read(ut_single *single);

void ut_single_fetch(ut_single *single, uint32_t input);

/* Fetches an input that needs no target, unless that has been done. */
static inline void ut_single_ask(ut_single *single, uint32_t input) {
    if (ut_failure_code(single->raw[input]) == UT_CODE_UNREAD)
        ut_single_fetch(single, input);
}

/* Decides if `raw` has all that the brain uses, and it is sound, unless closed groups make the lazy
 * path cheaper. It calls nothing of the host's. */
bool ut_decide_eagerly(const ut_single *single, ut_choice *choice);

/* Likewise gives the scores of ut_single_score_all. */
bool ut_score_all_eagerly(const ut_single *single, float *scores);

/* Decides, or sets `fault` and returns false. */
bool ut_decide_lazily(ut_single *single, ut_choice *choice);

#endif
