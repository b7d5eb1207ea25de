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
enum { UT_SOLO_INPUTS = 256, UT_SOLO_NODES = 256, UT_SWEEP_VALUES = 1024 };

/* An action in a sweep. Slots are indices into its values. */
typedef struct ut_swept_action {
    uint32_t aggregate, gate; /* Slots; the gate passes above 0. */
    float weight, cutoff, momentum;
    uint32_t weight_input; /* Or UT_NONE. */
    /* The highest key wins: its rank in the top 16 bits, then its score, then its index reversed. */
    uint64_t key;
} ut_swept_action;

/* Its values start with the axes, and then a 1. */
struct ut_sweep {
    const ut_stripe *stripes;
    uint32_t stripe_count;
    const ut_swept_action *actions; /* As declared. */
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
