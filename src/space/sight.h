/* Line of sight. */
#ifndef UT_SPACE_SIGHT_H
#define UT_SPACE_SIGHT_H

#include "space/cells.h"

typedef struct ut_sight_line {
    ut_point from, to;
    bool is_clear;
} ut_sight_line;

/* Sets whether each line has no wall on it, leaving out the cells of its ends. One with a
 * coordinate that is past the limit is never clear. */
void ut_look_along(const ut_grid *walls, ut_sight_line *lines, uint32_t count);

#endif
