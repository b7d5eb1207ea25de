/*
 * Branch and bound. For each forbidden contender the region is cut into boxes until, in each, it
 * is vetoed or kept out by allowed ones. The box in most danger and the oldest are cut in turn, so
 * a counterexample is reached however narrow it is, even while some other part cannot be settled.
 */
#ifndef UT_PROOF_SEARCH_H
#define UT_PROOF_SEARCH_H

#include "proof/samples.h"
#include "proof/split.h"

enum { UT_MOST_BOXES = 1 << 22 };

typedef enum ut_proof_status { UT_OPEN, UT_PROVED, UT_REFUTED, UT_TOO_MANY_BOXES } ut_proof_status;

typedef struct ut_box ut_box;

typedef struct ut_proof {
    ut_circuit *circuit;
    ut_proof_status verdict; /* Boxes may be too many for the limit or for the memory. */
    double *worst; /* The point of the greatest threat seen; a counterexample if refuted. */
    double threat;
    double settled; /* A measure of progress, from 0 to 1. */

    ut_samples samples;
    ut_bounds bounds;
    ut_blame *blames;
    ut_standing *standings;
    double *contests, *point;
    uint32_t started; /* How many forbidden contenders have had their first box. */
    uint64_t probing; /* The work that went into probes. */
    ut_box *boxes;
    uint32_t *queue;
    uint32_t oldest, cut_count;
    uint32_t box_count, box_capacity, queue_count, queue_capacity;
} ut_proof;

/* False if memory ran out. Close it in either case, before the circuit. */
bool ut_proof_open(ut_proof *search, ut_circuit *circuit);
void ut_proof_close(ut_proof *search);

/* Goes on until there is a verdict or the circuit's work has reached `until`. How the work is
 * divided among calls changes nothing. */
void ut_proof_run(ut_proof *search, uint64_t until);

#endif
