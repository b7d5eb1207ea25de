/*
 * A k-d tree over one list's targets. A cell is split, at the middle of its longest side, only when
 * a search enters it, so one agent pays about as much as for a scan and many pay for a whole tree.
 */
#ifndef UT_FETCH_KD_TREE_H
#define UT_FETCH_KD_TREE_H

#include "base/memory.h"

typedef struct ut_kd_cell ut_kd_cell;
typedef struct ut_kd_point ut_kd_point;

/* Set the first group and zero the rest. */
typedef struct ut_kd_tree {
    ut_arena *arena; /* For the tree. */
    uint32_t count, dimensions;
    double *position[3]; /* By place; finite, or NaN for a failure. */
    uint32_t failed;     /* The first place with a failure, or UT_NONE. There is then no tree. */

    ut_kd_point *points;
    ut_kd_cell *root;
    uint32_t last_cell; /* They are numbered as they are made, from 0. */
} ut_kd_tree;

/* Some places of a list, which a search passes over. Set `places` and zero the rest. */
typedef struct ut_closed_places {
    uint64_t *places; /* A bit for each. */
    uint32_t count;
    ut_kd_tree *tree;  /* If the list is searched, set this before any is closed. */
    uint32_t *by_cell; /* How many are in each. */
} ut_closed_places;

/* Memory that runs out shows in the tree's arena, and leaves the place open. */
void ut_set_closed(ut_closed_places *closed, uint32_t place, bool is_closed);

typedef struct ut_kd_queued ut_kd_queued;

/* Set the first group and zero the rest. Memory that runs out ends the search. */
typedef struct ut_kd_search {
    ut_kd_tree *tree;
    ut_arena *arena; /* For the search. */
    double from[3];
    double limit;                   /* A squared distance. */
    const ut_closed_places *closed; /* Or NULL. */

    uint32_t *found; /* Places. */
    uint32_t count, capacity;
    ut_kd_queued *queue;
    uint32_t queued, queue_capacity;
    bool begun;
} ut_kd_search;

/* Adds to `found` all that are within the limit. */
void ut_kd_find_all(ut_kd_search *search);

/* Adds to `found` up to `more` of the nearest that it has not given yet. The earlier place goes
 * first among equals. */
void ut_kd_find_nearest(ut_kd_search *search, uint32_t more);

#endif
