/* Where things are, for spatial inputs and lists of points. As with distances, the coordinates are
 * always the deciding brain's, even for an advert. */
#ifndef UT_FETCH_PLACES_H
#define UT_FETCH_PLACES_H

#include "fetch/values.h"

/* A grid, and the two of the deciding brain's coordinates that it lies in. */
typedef struct ut_placed_grid {
    const ut_grid *grid;
    uint32_t axes[2];
    uint32_t code; /* Why there is none, or 0. */
} ut_placed_grid;

/* The grids of a ut_space, which have one shape. Each that it lacks is NULL. */
typedef struct ut_space_grids {
    const ut_placed_grid *placed; /* Its `grid`. */
    const ut_grid *walls, *cost;
    uint32_t code; /* Why they cannot be used, or 0. */
} ut_space_grids;

ut_space_grids ut_fetch_grids(const ut_block *block, const ut_sources *sources,
                              const ut_space *space);

/* An agent, a target, or an object that an agent holds. What the brain lacks is 0. */
typedef struct ut_place {
    double at[3], facing[3];
    uint32_t code; /* Why there is none, or 0. */
} ut_place;

/* The code for a coordinate or a facing that is NaN. `usual` is for one that has no better. */
uint32_t ut_place_failure(double value, uint32_t usual);

/* Sets the `code` of a place from its values. */
void ut_check_place(ut_place *place);

/* The `from` of a space, with its facing, or else its `to`. That must not be the target. */
ut_place ut_fetch_place(const ut_block *block, const ut_sources *sources, const ut_space *space,
                        bool is_from, uint32_t row);

/* ---- Points ---- */

/* One agent's points for a list of the block's brain, in an arena. */
void ut_list_points(const ut_block *block, uint32_t row, uint32_t list, ut_arena *arena,
                    ut_list *points);

/* The grid of such a list. NULL for a list of the host's, for UT_NONE, or if it has failed. */
const ut_placed_grid *ut_grid_of_list(const ut_block *block, uint32_t list);

/* The same for an action's list, if the target is one of its points. */
const ut_placed_grid *ut_grid_of_point(const ut_block *block, uint32_t action, ut_entity target);

static inline bool ut_lies_in(const ut_placed_grid *grid, uint32_t dimension) {
    return dimension == grid->axes[0] || dimension == grid->axes[1];
}

/* One coordinate of some points. A point has no height of its own, so it is taken to be at its
 * agent's, which is `own`. */
void ut_locate_points(const ut_placed_grid *grid, const ut_entity *points, uint32_t count,
                      uint32_t dimension, double own, double *coordinates);

static inline double ut_point_coordinate(const ut_placed_grid *grid, ut_entity point,
                                         uint32_t dimension, double own) {
    double coordinate;
    ut_locate_points(grid, &point, 1, dimension, own, &coordinate);
    return coordinate;
}

#endif
