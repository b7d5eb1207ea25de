/*
 * The ranges of cells over a box, on the assumption that one forbidden contender is not vetoed:
 * where it is, there is nothing to prove. Cells are worked out as they are asked for.
 */
#ifndef UT_PROOF_BOUNDS_H
#define UT_PROOF_BOUNDS_H

#include "proof/circuit.h"

#define UT_SEVERAL (UT_NONE - 1)

typedef struct ut_bound {
    ut_range range;
    double least;                    /* What the assumption says of it; 0 if nothing. */
    bool raised;                     /* The assumption cut off some of its range. */
    uint32_t depends;                /* The one variable that moves it, UT_NONE or UT_SEVERAL. */
    uint64_t known, assumed, listed; /* Each holds while it equals its stamp in ut_bounds. */
} ut_bound;

/* Cells, each after its arguments. */
typedef struct ut_cell_list {
    uint32_t *cells;
    uint32_t count;
} ut_cell_list;

typedef struct ut_bounds {
    ut_circuit *circuit;
    ut_range *box;
    ut_bound *of;
    ut_cell_list known;
    bool is_vetoed; /* All over the box, against the assumption. */

    /* The cells that ut_bounds_slice redoes. */
    ut_cell_list sliced;
    uint32_t sliced_variable;

    uint64_t stamp, sliced_stamp;
    float *ends;
    ut_lanes *terms;
    uint32_t *order;
} ut_bounds;

/* False if memory ran out. */
bool ut_bounds_open(ut_bounds *bounds, ut_circuit *circuit);

/* Starts on `box`, which the caller has filled in. The contender may be NULL. */
void ut_bounds_begin(ut_bounds *bounds, const ut_contender *assumed);

/* Works out a cell, which is then known until the next box. */
ut_range ut_bounds_of(ut_bounds *bounds, uint32_t cell);

static inline ut_range ut_known_range(const ut_bounds *bounds, uint32_t cell) {
    UT_ASSERT(bounds->of[cell].known == bounds->stamp);
    return bounds->of[cell].range;
}

/* The argument that a known cell equals all over the box, such as a minimum's; or UT_NONE. */
uint32_t ut_bounds_equal_argument(const ut_bounds *bounds, uint32_t cell);

/* Follows such arguments as far as they go. */
uint32_t ut_bounds_simplest(const ut_bounds *bounds, uint32_t cell);

/* A slice is the box with less of one variable. Name that variable, then add the known cells to
 * redo for each slice, which no other variable may move. */
void ut_bounds_begin_slices(ut_bounds *bounds, uint32_t variable);
void ut_bounds_add_to_slices(ut_bounds *bounds, uint32_t cell);

/* Bounds those cells over a part of the variable's range; false if the assumption fails there.
 * Finish with the whole range. */
bool ut_bounds_slice(ut_bounds *bounds, ut_range part);

/* Cuts a range of a variable that is not a point in two, with no value in both. */
void ut_halve(const ut_variable *variable, ut_range whole, ut_range *lower, ut_range *upper);

#endif
