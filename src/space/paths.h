/*
 * Path distances, by Dijkstra's search. It goes only as far as it has been asked to, and carries on
 * from there when it is asked for more.
 *
 * It works in a window: a part of the grid about its start, with a rim of walls. A search that
 * comes to the rim starts again in a window twice as wide. So its cost does not depend on the
 * grid's size.
 *
 * A distance is the least of all paths' sums, each taken in order and in double precision. That
 * does not depend on the order in which the search meets them.
 */
#ifndef UT_SPACE_PATHS_H
#define UT_SPACE_PATHS_H

#include "base/memory.h"
#include "space/cells.h"

/* Set the first group and zero the rest. Memory that runs out shows in the arena. */
typedef struct ut_paths {
    const ut_grid *shape;
    const ut_grid *walls, *cost; /* Either may be NULL. */
    ut_arena *arena;

    /* These are in cells. A wall's distance is negative, and one not yet reached is infinite. */
    double *distances;
    double settled; /* No distance up to this can fall any further. */
    uint32_t capacity, stride;
    ut_span columns, rows;  /* Of the window, inside its rim. */
    uint32_t start, radius; /* The radius is 0 before the first search. */
    bool has_met_bad_cost;

    /* Without `cost`, the cells that wait are sorted by the whole part of their distance. */
    struct ut_bucket {
        uint32_t *places;
        uint32_t count;
    } buckets[3];
    uint32_t next_bucket;
    /* With it, they are in a heap. */
    struct ut_waiting_cell *heap;
    uint32_t heap_count, heap_capacity;
} ut_paths;

/* The distance between two cells, in the game's units and as a cell would hold it. The last step
 * may be into a wall. It is infinite if there is no path, and may be if it is above `limit`. It is
 * NaN if a cost that is negative or NaN came first. Asking from the last start again carries on. */
double ut_path_distance(ut_paths *paths, uint32_t from, uint32_t to, double limit);

/* The rest are false if memory ran out. */

/* Searches up to a limit from some places at once, in a window of the whole grid. No cost may be
 * bad. */
bool ut_search_from_all(ut_paths *paths, const ut_point *places, uint32_t count, double limit);

/* The same from one cell and without costs, in a window that has all cells within the limit. */
bool ut_search_from(ut_paths *paths, uint32_t from, double limit);

/* Takes all the memory that such a search needs, from any cell. */
bool ut_reserve_search(ut_paths *paths, double limit);

static inline bool ut_is_bad_cost(float cost) {
    return !(cost >= 0);
}

static inline size_t ut_window_place(const ut_paths *paths, uint32_t column, uint32_t row) {
    return (size_t)(row - paths->rows.first + 1) * paths->stride + column - paths->columns.first +
           1;
}

/* Of a cell in the window, in the game's units. It is infinite for a wall, or above the limit. */
static inline double ut_reached_distance(const ut_paths *paths, uint32_t column, uint32_t row,
                                         double limit) {
    const double distance =
        paths->distances[ut_window_place(paths, column, row)] * paths->shape->cell;
    return distance >= 0 && distance <= limit * UT_REACH_MARGIN ? distance : UT_INFINITY;
}

#endif
