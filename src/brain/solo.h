/*
 * One agent's decision without a block, whose bookkeeping would cost ten times the arithmetic. It
 * serves brains of modest size with no targets, no goals and the selector UT_BEST, and gives the
 * same bits and asks for the same inputs as a block.
 *
 * If every input is at hand it sweeps all the nodes, a vector of them at a time, with no branch to
 * mispredict. Otherwise it walks the actions' steps and fetches as it goes.
 */
#ifndef UT_BRAIN_SOLO_H
#define UT_BRAIN_SOLO_H

#include "brain/fault.h"
#include "brain/sources.h"

/* What fits on the stack. */
enum { UT_SOLO_INPUTS = 256, UT_SOLO_NODES = 256, UT_SWEEP_VALUES = 1024, UT_SWEEP_ACTIONS = 256 };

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
    void *context;
    ut_entity agent;
    uint32_t current; /* An action, or UT_NONE. */
    ut_fault fault;
    double raw[UT_SOLO_INPUTS]; /* By input; ut_unread() for what has not been fetched. */
} ut_solo;

static inline double ut_unread(void) {
    return ut_failed_value(UT_CODE_UNREAD);
}

/* Reads what costs nothing to read: native columns, and the fields that a binding preloads. */
void ut_solo_read(ut_solo *solo);

/* Decides if `raw` has all that the brain uses, and it is sound. It calls nothing of the host's. */
bool ut_solo_sweep(const ut_solo *solo, ut_choice *choice);

/* Decides, or sets `fault` and returns false. */
bool ut_solo_walk(ut_solo *solo, ut_choice *choice);

#endif
