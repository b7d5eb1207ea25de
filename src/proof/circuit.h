/*
 * A circuit is the arithmetic of one decision, written out as a graph over the variables of a
 * region, with a claim about who may be chosen. lua/utility/tune/proof/ builds it from a plan. Each
 * cell rounds exactly as the scorer does, and equal expressions are one cell.
 *
 *     samples.c, probe.c exact values at points, and a local search for the worst point
 *     enclose.c          intervals that hold all that a curve or a fold gives, rounding included
 *     bounds.c           the same for every cell, over a box
 *     compare.c          one score against another, where they share terms or variables
 *     expand.c, sum.c    for that, scores as sums, and the least that a sum can be
 *     claim.c            from scores to whether the claim is broken
 *     split.c, search.c  branch and bound
 */
#ifndef UT_PROOF_CIRCUIT_H
#define UT_PROOF_CIRCUIT_H

#include "base/memory.h"
#include "kernels/kernels.h"

/* Both ends belong to it. */
typedef struct ut_range {
    double lo, hi;
} ut_range;

typedef struct ut_variable {
    ut_range range;
    const double *choices; /* Rising. If there are any, it takes no other values. */
    uint32_t choice_count;
} ut_variable;

/* In the order of OPERATIONS in lua/utility/tune/proof/circuit.lua. */
typedef enum ut_operation {
    UT_CELL_VARIABLE, /* Number `kind`. */
    UT_CELL_NUMBER,
    UT_CELL_ADD,
    UT_CELL_SUBTRACT,
    UT_CELL_MULTIPLY,
    UT_CELL_DIVIDE, /* By something above 0. */
    UT_CELL_MIN,
    UT_CELL_MAX,
    UT_CELL_LESS,   /* 1 or 0. */
    UT_CELL_AMOUNT, /* As the scorer reads a weight or an effect. */
    UT_CELL_ROOT,
    UT_CELL_POWER,   /* Of a goal's insistence; the exponent is its number. */
    UT_CELL_PICK,    /* The first argument counts from 0 among the others. */
    UT_CELL_AXIS,    /* raw, lo, hi. */
    UT_CELL_CURVE,   /* Of ut_curve_kind `kind`: invert, then m, k, c, b or the points. */
    UT_CELL_FOLD,    /* By ut_aggregator `kind`: of_curves, then a weight for each argument. */
    UT_CELL_WEIGH,   /* aggregate, weight, factor. */
    UT_CELL_OVERALL, /* The factor for discontentment before and after. */
    UT_CELL_OPERATIONS
} ut_operation;

typedef struct ut_circuit_cell {
    ut_operation operation;
    uint32_t kind;
    bool single;          /* Its result is rounded to single precision. */
    const uint32_t *args; /* Earlier cells. */
    uint32_t arg_count;
    double *numbers;
    uint32_t number_count;

    /* Made from `numbers` by ut_cell_prepare. */
    ut_shape shape;
    ut_fold fold;
    ut_point *points;
    ut_segment *segments;
    float *weights;
} ut_circuit_cell;

/* A candidate, as cells. Fallbacks, and choosing nothing, are candidates of very low ranks. */
typedef struct ut_contender {
    const uint32_t *gates; /* All must be above 0. */
    uint32_t gate_count;
    uint32_t score, cutoff, rank;
    uint32_t total; /* The score with momentum. */
    uint32_t bar;   /* Keeps totals below it out of a draw; or UT_NONE. */
    uint32_t order; /* The lower wins a tie. */
} ut_contender;

/* The claim is that no forbidden contender can be chosen. */
typedef struct ut_circuit {
    ut_arena arena;
    ut_variable *variables;
    ut_circuit_cell *cells;
    ut_contender *allowed, *forbidden;
    uint32_t variable_count, cell_count, allowed_count, forbidden_count;
    uint32_t top;         /* Only so many of the best can be drawn; 0 for all. */
    uint32_t widest_cell; /* The most arguments that a cell has. */
    uint64_t work;        /* Done so far. One unit is about one cell over one box. */
} ut_circuit;

static inline bool ut_is_point(ut_range range) {
    return range.lo == range.hi;
}

static inline bool ut_is_fold(const ut_circuit_cell *cell, ut_aggregator aggregator) {
    return cell->operation == UT_CELL_FOLD && cell->kind == aggregator;
}

/* How many of its first arguments are above 0 whenever a cell is. */
static inline uint32_t ut_vetoing_arguments(const ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_FOLD)
        return cell->kind <= UT_MIN ? cell->arg_count : 0;
    return cell->operation == UT_CELL_WEIGH ? 2 : 0;
}

static inline double ut_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double ut_greater(double a, double b) {
    return a > b ? a : b;
}

/* `count` zeroed items that last as long as the circuit; `arena.failed` tells of a failure. */
void *ut_circuit_take(ut_circuit *circuit, size_t count, size_t size);

/* Checks a cell that has just been filled in, and prepares it. */
ut_status ut_circuit_admit(ut_circuit *circuit, uint32_t index);

/* Call it after changing a cell's numbers. */
void ut_cell_prepare(ut_circuit_cell *cell);

/* The result of one of the operations from UT_CELL_ADD to UT_CELL_ROOT. */
double ut_cell_arithmetic(const ut_circuit_cell *cell, double a, double b);

/* Where `raw` lies between two ends. */
float ut_axis_at(double raw, double lo, double hi);

/* The greatest of a variable's choices that is at most `value`, else the least: its index. */
uint32_t ut_choice_below(const ut_variable *variable, double value);

#endif
