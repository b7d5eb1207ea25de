/*
 * A k-d tree over one list's targets. A cell is split, at the middle of its longest side, only when
 * a search enters it, so one agent pays about as much as for a scan and many pay for a whole tree.
 */
#ifndef UT_FETCH_KD_TREE_H
#define UT_FETCH_KD_TREE_H

#include "base/memory.h"

typedef struct ut_cell ut_cell;
typedef struct ut_spot ut_spot;

/* Set the first group and zero the rest. */
typedef struct ut_map {
    ut_arena *arena; /* For the tree. */
    uint32_t count, dimensions;
    double *position[3]; /* By place; finite, or NaN for a failure. */
    uint32_t failed;     /* The first place with a failure, or UT_NONE. There is then no tree. */

    ut_spot *spots;
    ut_cell *root;
} ut_map;

typedef struct ut_lead ut_lead;

/* Set the first group and zero the rest. Memory that runs out ends the search. */
typedef struct ut_search {
    ut_map *map;
    ut_arena *arena; /* For the search. */
    double from[3];
    double limit; /* A squared distance. */

    uint32_t *found; /* Places. */
    uint32_t count, capacity;
    ut_lead *leads;
    uint32_t lead_count, lead_capacity;
    bool begun;
} ut_search;

/* Adds to `found` all that are within the limit. */
void ut_search_all(ut_search *search);

/* Adds to `found` up to `more` of the nearest that it has not given yet. The earlier place goes
 * first among equals. */
void ut_search_nearest(ut_search *search, uint32_t more);

#endif
