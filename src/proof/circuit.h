/*
 * The prover settles a claim: that no forbidden candidate can be chosen anywhere in a region.
 *
 *     circuit    the arithmetic of one decision, as a graph; lua/utility/tune/proof builds it
 *     cell       one operation in it, rounded as the scorer rounds; equal expressions are one cell
 *     variable   a raw value that the region leaves open
 *     point, box a value, or a range, for each variable
 *     contender  a candidate, as cells
 *     threat     how near a forbidden contender comes to being chosen; above 1 it can be
 *
 *     samples.c, probe.c exact values at points, and a local search for the greatest threat
 *     intervals.c        intervals that hold all that a curve or a fold gives, rounding included
 *     bounds.c           the same for every cell, over a box
 *     chains.c           the cost and the first step of a purpose's chain, at a point or over a box
 *     compare.c          one score against another, where they share terms or variables
 *     expand.c, sum.c    for that, scores as sums, and the least that a sum can be
 *     claim.c            from scores to threats
 *     split.c, search.c  branch and bound
 */
#ifndef UT_PROOF_CIRCUIT_H
#define UT_PROOF_CIRCUIT_H

#include "base/memory.h"
#include "define/kinds.h"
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

/* Each operation, its name in Lua, and what its counts of `args` and `numbers` must satisfy. These
 * are monotone in each argument, and end with their result for the first, a, and the last, b. */
/* clang-format off */
#define UT_ARITHMETIC(ROW)                                                                         \
    ROW(UT_CELL_ADD,      add,      args == 2, a + b)                                              \
    ROW(UT_CELL_SUBTRACT, subtract, args == 2, a - b)                                              \
    ROW(UT_CELL_MULTIPLY, multiply, args == 2, a * b)                                              \
    ROW(UT_CELL_SCALE,    scale,    args == 2, a * b) /* Neither is below 0. */                    \
    ROW(UT_CELL_DIVIDE,   divide,   args == 2, a / b) /* b is above 0. */                          \
    ROW(UT_CELL_MIN,      min,      args == 2, ut_lesser(a, b))                                    \
    ROW(UT_CELL_MAX,      max,      args == 2, ut_greater(a, b))                                   \
    ROW(UT_CELL_LESS,     less,     args == 2, a < b)                                              \
    ROW(UT_CELL_AMOUNT,   amount,   args == 1, ut_amount(a))                                       \
    ROW(UT_CELL_ROOT,     root,     args == 1, sqrt(a))

/* The others end with what they take: arguments; numbers. */
#define UT_OPERATIONS(ROW)                                                                         \
    UT_ARITHMETIC(ROW)                                                                             \
    ROW(UT_CELL_VARIABLE, variable, args == 0, "its index is `kind`")                              \
    ROW(UT_CELL_NUMBER,   number,   args == 0 && numbers == 1, "; the number")                     \
    ROW(UT_CELL_POWER,    power,    args == 1 && numbers == 1, "an insistence; the exponent")      \
    ROW(UT_CELL_PICK,     pick,     args >= 2, "an index from 0, then those to pick from")         \
    ROW(UT_CELL_AXIS,     axis,     args == 3, "raw, lo, hi")                                      \
    ROW(UT_CELL_CURVE,    curve,    args == 1 && numbers >= 5, "x; invert, m, k, c, b or points")  \
    ROW(UT_CELL_FOLD,     fold,     args >= 1 && numbers == args + 1, "terms; of_curves, weights") \
    ROW(UT_CELL_WEIGH,    weigh,    args == 3, "aggregate, weight, the goals' factor")             \
    ROW(UT_CELL_OVERALL,  overall,  args == 2, "discontentment before and after")                  \
    ROW(UT_CELL_COST,     cost,     args >= 1 && numbers >= 1, "see chains.h")                     \
    ROW(UT_CELL_LEAD,     lead,     args >= 1 && numbers >= 1, "likewise")
/* clang-format on */

#define UT_OPERATION_VALUE(value, ...) value,
typedef enum ut_operation { UT_OPERATIONS(UT_OPERATION_VALUE) } ut_operation;
ut_name_fn ut_operation_name;

/* In a switch, UT_ARITHMETIC(UT_CASE) labels all of those. */
#define UT_CASE(value, ...) case value:

typedef struct ut_chains ut_chains;

typedef struct ut_circuit_cell {
    ut_operation operation;
    uint32_t kind;        /* A curve's kind, a fold's aggregator or a variable's index. */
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

    ut_chains *chains; /* Of a cost or a lead, else NULL. */
} ut_circuit_cell;

/* A candidate, as cells. Fallbacks, and choosing nothing, are candidates of very low ranks. */
typedef struct ut_contender {
    const uint32_t *gates; /* All must be above 0. */
    uint32_t gate_count;
    uint32_t score, cutoff, rank;
    uint32_t total;          /* The score with momentum. */
    uint32_t draw_threshold; /* Keeps totals below it out of a draw; or UT_NONE. */
    uint32_t lead;           /* If not UT_NONE, it is forbidden only where this is above 1. */
    uint32_t order;          /* The lower wins a tie. */
    uint32_t entrant;        /* Neighbours that share it take only one place among the `top`. */
} ut_contender;

/* The claim is that no forbidden contender can be chosen. */
typedef struct ut_circuit {
    ut_arena arena;
    ut_arena spare; /* For searches for chains. */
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

static inline bool ut_is_fold_that(const ut_circuit_cell *cell, unsigned trait) {
    return cell->operation == UT_CELL_FOLD && ut_has_trait(cell->fold.aggregator, trait);
}

static inline bool ut_is_product(const ut_circuit_cell *cell) {
    return cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_MULTIPLY ||
           cell->operation == UT_CELL_SCALE;
}

/* How many of its first arguments are above 0 whenever a cell is. */
static inline uint32_t ut_vetoing_arguments(const ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_WEIGH || cell->operation == UT_CELL_SCALE)
        return 2;
    if (cell->operation == UT_CELL_AMOUNT)
        return 1;
    return ut_is_fold_that(cell, UT_VETOES) ? cell->arg_count : 0;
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
ut_status ut_circuit_admit(ut_circuit *circuit, ut_circuit_cell *cell);

/* Call it after changing a cell's numbers. */
void ut_cell_prepare(ut_circuit_cell *cell);

/* The result of an operation in UT_ARITHMETIC. */
double ut_cell_arithmetic(const ut_circuit_cell *cell, double a, double b);

/* Where `raw` lies between two ends. */
float ut_axis_at(double raw, double lo, double hi);

/* The greatest of a variable's choices that is at most `value`, else the least: its index. */
uint32_t ut_choice_below(const ut_variable *variable, double value);

#endif
