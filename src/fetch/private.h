/* What the files behind fetcher.h share. */
#ifndef UT_FETCH_PRIVATE_H
#define UT_FETCH_PRIVATE_H

#include "fetch/fetcher.h"

/* What is known of one of the brain's axes for the fetcher's agents, as of a `packing`. */
typedef struct ut_axis_cache {
    uint32_t packing;
    bool whole; /* All are ready. */
    ut_mask ready;
} ut_axis_cache;

static inline float *ut_axis_column(const ut_fetcher *fetch, uint32_t axis) {
    return fetch->axis_columns + (size_t)axis * fetch->block->cache->width;
}

/* Logs a raw value. Coordinates are left out, since the log has the distance. */
void ut_log_reading(ut_fetcher *fetch, const ut_brain *brain, uint32_t input, double raw);

/* As ut_fetch_input, for an input that the host gives. */
const double *ut_fetch_from_host(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                                 uint32_t input, double *room, bool *whole);

/* An input of the context or of one target. */
double ut_fetch_one(ut_fetcher *fetch, const ut_sources *sources, uint32_t input, ut_entity target);

/* The same for the action's sources, with NULL for the context. False unless it takes no callback
 * and gives a number. */
bool ut_peek_one(const ut_fetcher *fetch, uint32_t input, const ut_entity *target, double *raw);

/* Normalises one of the brain's agent inputs, over a fixed range, for all the fetcher's agents.
 * False, leaving `x` spoilt, if that would take a callback or a value is NaN. Row by row, the
 * skirmish from C takes 42% longer. */
bool ut_normalise_agents(ut_fetcher *fetch, const ut_axis *axis, float *x);

/* NULL unless the list's targets are kept track of. */
ut_closed_places *ut_closed_places_of(const ut_fetcher *fetch);

/* Equal for a shared list wherever its positions are read from the same sources. Never 0. */
uint64_t ut_tree_key(const ut_fetcher *fetch, const ut_list *list);

/* Fills `room` for the live rows, with NaN where `failed`. Returns those within that distance. */
ut_mask ut_measure(ut_fetcher *fetch, const ut_rows *rows, double within, double *room,
                   ut_mask *failed);

/* Normalises the distances of the live rows, over a fixed range. False if one has failed. Doing
 * both in one kernel saves the melee 3%. */
bool ut_measure_axis(ut_fetcher *fetch, const ut_rows *rows, const ut_axis *axis, float *x);

/* One coordinate of the live rows' targets, in `room` or elsewhere. */
const double *ut_fetch_target_coordinates(ut_fetcher *fetch, const ut_rows *rows,
                                          uint32_t dimension, double *room);

/* The tree of a list that is not one of points; NULL if memory ran out. That of an agent's own list
 * is in the fetcher's arena. */
ut_kd_tree *ut_tree_of(ut_fetcher *fetch, const ut_list *list);

/* Fills `room` for the live rows, with a spatial input of those sources. Unless `limits` is NULL, a
 * path that is longer than its row's may be given as infinite. */
void ut_fetch_spatial(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                      uint32_t input, const double *limits, double *room);

/* Fails a row whose distance is NaN. */
void ut_fail_distance(ut_fetcher *fetch, ut_rows *rows, uint32_t i, const char *name, double value);

#endif
