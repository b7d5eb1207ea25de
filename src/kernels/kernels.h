/*
 * Arithmetic over columns of rows. The kernels are written once, in generic/, against a small shim
 * for each instruction set. Every operation in a shim is correctly rounded and none is fused, so
 * all of them give the same bits.
 *
 * A column holds ut_padded(count) items. What lies beyond `count` is read and written but means
 * nothing. A kernel that takes `keep` removes from it the rows that fail its test.
 */
#ifndef UT_KERNELS_KERNELS_H
#define UT_KERNELS_KERNELS_H

#include "base/assert.h"
#include "base/mask.h"
#include "kernels/shape.h"

enum { UT_LANES = 16 }; /* In the widest vector. */

/* The smallest score above 0. It is far enough from the subnormals that a host which flushes those
 * to zero gets the same results. */
#define UT_TINY 1e-30F
#define UT_HUGE 1e30F

static inline uint32_t ut_padded(uint32_t count) {
    return (count + UT_LANES - 1) & ~(uint32_t)(UT_LANES - 1);
}

/* A column, or one value for all rows: row i is `at[i & wrap]`. */
typedef struct ut_lanes {
    const float *at;
    uint32_t wrap;
} ut_lanes;

static inline ut_lanes ut_varying(const float *column) {
    return (ut_lanes){column, UINT32_MAX};
}

/* `room` holds UT_LANES items. */
static inline ut_lanes ut_uniform(float *room, float value) {
    for (uint32_t i = 0; i < UT_LANES; i++)
        room[i] = value;
    return (ut_lanes){room, 0};
}

static inline ut_lanes ut_zero(void) {
    static const float zeros[UT_LANES] = {0};
    return (ut_lanes){zeros, 0};
}

static inline ut_lanes ut_one(void) {
    static const float ones[UT_LANES] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    return (ut_lanes){ones, 0};
}

static inline float ut_lane(ut_lanes lanes, uint32_t row) {
    return lanes.at[row & lanes.wrap];
}

/* Sums are taken in runs of this many, which keeps the error of long ones small. */
enum { UT_SUM_RUN = 256 };

typedef struct ut_fold {
    ut_aggregator aggregator;
    uint32_t count;
    bool of_curves;       /* Every term is 0 or at least UT_CURVE_FLOOR. */
    const float *weights; /* Under mean, sum and rms. */
    float total;          /* Of the weights. */
} ut_fold;

/* Agents and targets, by coordinate. With `one_target`, `to` holds a single value for each. */
typedef struct ut_pairs {
    const double *from[3], *to[3];
    uint32_t dimensions;
    bool one_target;
} ut_pairs;

/* An axis over up to 64 rows. */
typedef struct ut_leaf {
    const double *raw; /* NULL for the distance. None of the rows that matter is NaN. */
    double lo, scale;
} ut_leaf;

/* What becomes of one goal. */
typedef struct ut_outlook {
    ut_lanes now, effect, rate, duration, travel;
} ut_outlook;

/* Each agent's best candidate so far. */
typedef struct ut_best {
    float *score;
    uint32_t *action, *target, *place;
} ut_best;

/* One action against at most one target, for many agents. */
typedef struct ut_scores {
    const float *score;
    uint32_t action, target, place;
    bool targets; /* Whether the best targets and places matter. */
} ut_scores;

typedef struct ut_vector_curves {
    float m[UT_LANES], k[UT_LANES], c[UT_LANES], b[UT_LANES];
    float at_zero[UT_LANES], sign_below[UT_LANES], invert[UT_LANES];
    const ut_shape *shapes[UT_LANES];
} ut_vector_curves;

/* Up to UT_LANES nodes of one agent that share a form or a fold, one to a lane. Their scores go to
 * `values + to`, and their terms come from the `size` values at `from`. */
typedef struct ut_node_vector {
    uint32_t count, to, from, size;
    const uint32_t *terms; /* UT_LANES indices for each term, counted from `from`. */
    ut_fold fold;          /* Its aggregator is UT_INHERIT for curves. */
    ut_form form;
    bool inverts;
    const ut_vector_curves *curves;
} ut_node_vector;

enum { UT_VECTOR_TERMS = 64 }; /* The most that a vector folds. */

/* The actions of one agent, by lane. A gate is the slot of a value that must be above 0. */
typedef struct ut_action_lanes {
    uint32_t count, from, size;         /* As in a vector. */
    const uint32_t *aggregates, *gates; /* `gates` is NULL if there are none. */
    const float *cutoffs;
} ut_action_lanes;

/* What becomes of each cell of a grid. */
typedef enum ut_cell_operation {
    UT_CELLS_SCALE,    /* cell * k. */
    UT_CELLS_ADD,      /* cell + other * k. */
    UT_CELLS_MULTIPLY, /* cell * other. */
    UT_CELLS_STRETCH   /* (cell - lo) * k, if it is finite. */
} ut_cell_operation;

typedef struct ut_cell_change {
    ut_cell_operation operation;
    double k, lo;
} ut_cell_change;

/* A rectangle of a grid's cells, and one of the same size to add to it. */
typedef struct ut_overlay {
    float *to;
    const float *to_end; /* Of the whole grid. Nothing from there on is touched. */
    const float *from;   /* It has UT_LANES items to spare. */
    uint32_t to_stride, from_stride, columns, rows;
} ut_overlay;

typedef struct ut_kernels {
    const char *name;

    /* x = clamp((raw - lo) * scale). Keeps those that are not NaN. */
    void (*normalise)(const double *raw, double lo, double scale, float *x, uint32_t count,
                      ut_mask *keep);
    /* The same for all rows of `raw`, or of `floats` if that is NULL. False if one may be NaN. */
    bool (*normalise_all)(const double *raw, const float *floats, double lo, double scale, float *x,
                          uint32_t count);
    /* Keeps those that are not NaN. */
    void (*numbers)(const double *raw, uint32_t count, ut_mask *keep);
    /* Both keep what comes out above 0. A curve's `keep` may be NULL. */
    void (*curve)(const ut_shape *shape, const float *x, float *y, uint32_t count, ut_mask *keep);
    void (*fold)(const ut_fold *fold, const ut_lanes *values, const uint32_t *terms, float *y,
                 uint32_t count, ut_mask *keep);

    /* score = aggregate * weight * factor, and at least UT_TINY. Keeps those whose aggregate is
     * above 0 and whose score is above the cutoff. */
    void (*weigh)(ut_lanes aggregate, ut_lanes weight, ut_lanes factor, float cutoff, float *score,
                  uint32_t count, ut_mask *keep);
    /* Keep a >= b, a < b and items == wanted. */
    void (*at_least)(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep);
    void (*below)(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep);
    void (*match)(const uint32_t *items, uint32_t wanted, uint32_t count, ut_mask *keep);

    /* Keeps the pairs whose squared distance is at most `limit`, and in `sound` those whose
     * distance is not NaN. */
    void (*distance)(const ut_pairs *pairs, double limit, double *distance, uint32_t count,
                     ut_mask *keep, ut_mask *sound);
    /* Measures and normalises at once. Keeps those that are not NaN. */
    void (*closeness)(const ut_pairs *pairs, double lo, double scale, float *x, uint32_t count,
                      ut_mask *keep);
    /* Normalises and shapes. Returns the rows that come out above 0. `pairs` has one target. */
    uint64_t (*leaf)(const ut_leaf *leaf, const ut_pairs *pairs, const ut_shape *shape, float *y,
                     uint32_t count);
    /* time = distance / speed. */
    void (*travel)(const double *distance, ut_lanes speed, float *time, uint32_t count);

    /* predicted = max(0, now + effect + rate * (duration + travel)). */
    void (*predict)(const ut_outlook *outlook, float *predicted, uint32_t count);
    /* total += weight * insistence ^ power. */
    void (*discontent)(const float *insistence, float weight, float power, float *total,
                       uint32_t count);
    /* The factors of the two strategies. */
    void (*overall)(const float *before, const float *after, float *factor, uint32_t count);
    void (*urgent)(const float *insistence, const float *effect, float *factor, uint32_t count);

    /* Adds to the scores of those rows. */
    void (*add_to_rows)(float *score, float amount, uint32_t count, const ut_mask *rows);
    /* Sets the scores of those rows. */
    void (*fill)(float *score, float value, uint32_t count, const ut_mask *rows);
    /* Makes each score the best wherever it is higher. Keeps the rows where it ties. */
    void (*keep_higher)(const ut_scores *scores, const ut_best *best, uint32_t count,
                        ut_mask *keep);
    /* Packs the 32-bit items of some rows, given both as a mask and as a list, at the start of
     * `to`, which may be `from` and has room for all the rows. */
    void (*pack)(const void *from, const ut_mask *mask, const uint8_t *rows, uint32_t count,
                 void *to);

    /* Scores vectors in order. */
    void (*score_vectors)(const ut_node_vector *vectors, uint32_t count, float *values);
    /* As `weigh`, but what is vetoed scores 0. */
    void (*score_actions)(const ut_action_lanes *actions, const float *values, const float *weights,
                          float *scores);

    /* These three take a multiple of UT_LANES cells, and give 0 for NaN or below UT_TINY. */
    void (*change_cells)(const ut_cell_change *change, float *cells, const float *other,
                         uint32_t count);
    /* Widens the UT_LANES items of `lowest` and `highest` to take in the finite cells. */
    void (*find_extent)(const float *cells, uint32_t count, float *lowest, float *highest);
    /* (before + 2 own + after) / 4. */
    void (*blend)(const float *before, const float *own, const float *after, float *blended,
                  uint32_t count);
    /* to += from * strength. */
    void (*overlay)(const ut_overlay *overlay, float strength);
} ut_kernels;

/* The kernels that ut_simd names, or NULL. */
const ut_kernels *ut_kernels_chosen(void);
#define UT_NO_KERNELS "UTILITY_SIMD names an instruction set that cannot run here; unset it"

/* The same, except on a processor that lowers its clock for some time after each wide vector. There
 * narrow ones are faster for a caller that spends most of its time on other things. */
const ut_kernels *ut_kernels_for_light_work(void);

/* Those that run here, narrowest first, by index; NULL past the last. */
const ut_kernels *ut_kernels_at(uint32_t index);

/* One row's arithmetic, with the bits of the kernels'. */
static inline float ut_unit(double raw) {
    float x = (float)raw;
    x = x > 0 ? x : 0;
    return x < 1 ? x : 1;
}

/* Both must be above 0. */
static inline float ut_weigh_positive(float aggregate, float weight) {
    float score = aggregate * weight;
    return score > UT_TINY ? score : UT_TINY;
}

float ut_curve_at(const ut_shape *shape, float x);

#endif
