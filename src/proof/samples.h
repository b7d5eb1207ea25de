/* A circuit's exact values at a few points, through the kernels. Only what changed is redone. */
#ifndef UT_PROOF_SAMPLES_H
#define UT_PROOF_SAMPLES_H

#include "proof/claim.h"

typedef struct ut_samples {
    ut_circuit *circuit;
    const ut_kernels *kernels;
    uint32_t capacity, count;
    double *points; /* By variable, then by row. */
    double *values; /* By cell, then by row. */
    float *singles; /* The same, for the kernels. */
    ut_lanes *lanes;
    bool *moved, *stale; /* By variable and by cell. */
    ut_standing *standings;
    double *contests;
} ut_samples;

/* `capacity` is a multiple of UT_LANES, up to UT_BLOCK. False if memory ran out. */
bool ut_samples_open(ut_samples *samples, ut_circuit *circuit, uint32_t capacity);

/* Sets a row, at most the one after the last, to a value for each variable. */
void ut_samples_place(ut_samples *samples, uint32_t row, const double *point);

/* Sets one variable of one row. */
void ut_samples_move(ut_samples *samples, uint32_t row, uint32_t variable, double value);

/* Changes one of a cell's numbers. */
void ut_samples_adjust(ut_samples *samples, uint32_t cell, uint32_t number, double value);

/* Brings the values up to date. */
void ut_samples_update(ut_samples *samples);

static inline double ut_samples_value(const ut_samples *samples, uint32_t cell, uint32_t row) {
    return samples->values[(size_t)cell * samples->capacity + row];
}

/* The threat of one forbidden contender at an updated row; for UT_NONE, the greatest. */
double ut_samples_threat(ut_samples *samples, uint32_t row, uint32_t forbidden);

/* 0 if no threat at an updated row is above `limit`; else it grows with each that is. */
double ut_samples_loss(ut_samples *samples, uint32_t row, double limit);

/* Moves `point` within `box` to raise the threat, a variable at a time, and returns that threat.
 * With UT_NONE for `forbidden`, it raises the negated loss instead, as far as 0. Each round looks
 * more closely. It overwrites the first UT_LANES rows. */
double ut_probe(ut_samples *samples, const ut_range *box, uint32_t forbidden, uint32_t rounds,
                double *point);

/* A value of the variable, about that share of the way through a range of it. */
double ut_part_way(const ut_variable *variable, ut_range range, double share);

#endif
