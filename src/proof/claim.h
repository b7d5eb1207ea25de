/* From the scores of contenders to how near the claim is to being broken. */
#ifndef UT_PROOF_CLAIM_H
#define UT_PROOF_CLAIM_H

#include "proof/circuit.h"

/* Stands for a threat that no change of a score would lift. */
#define UT_MOST_THREAT 1e9

/* The threat of a tie that goes the wrong way. */
#define UT_TIE_THREAT (1 + 1e-9)

/* A contender's numbers: at a point, or at their best or worst over a box. */
typedef struct ut_standing {
    bool open; /* Its gates pass. */
    double score, cutoff, rank, total;
    double draw_threshold; /* 0 if it has none. */
    double lead;           /* Of a forbidden one; UT_MOST_THREAT if it has none. */
    uint32_t order, entrant;
} ut_standing;

/*
 * Above 1 if and only if the forbidden contender can be chosen, provided that it is the best of the
 * forbidden. It is roughly the factor by which some score must change to reverse that. `contests`
 * holds a number for each allowed contender. One that has a lead is among those too, as a rival to
 * all but itself.
 */
double ut_threat(const ut_circuit *circuit, const ut_standing *forbidden,
                 const ut_standing *allowed, double *contests);

#endif
