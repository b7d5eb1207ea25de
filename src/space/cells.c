#include "base/strict.h"

#include "space/cells.h"

#include <math.h>

static bool is_origin_within_limit(double origin, double cell) {
    return fabs(origin) <= 1e14 && fabs(origin) <= 1e12 * cell;
}

const char *ut_shape_flaw(const ut_grid *grid) {
    if (grid->width - 1 >= UT_MAX_GRID_SIDE || grid->height - 1 >= UT_MAX_GRID_SIDE)
        return "width and height count cells, and each must be from 1 to 16384";
    if (ut_cell_count(grid) > UT_MAX_GRID_CELLS)
        return "width times height is past the limit of 67108864 cells; use larger cells";
    if (!(grid->cell >= 1e-9 && grid->cell <= 1e9))
        return "cell must be from 1e-9 to 1e9";
    if (!is_origin_within_limit(grid->origin[0], grid->cell) ||
        !is_origin_within_limit(grid->origin[1], grid->cell))
        return "origin must be within 1e14 of 0, and within 1e12 cells";
    return NULL;
}

const char *ut_grid_flaw(const ut_grid *grid) {
    if (!grid || !grid->values || !grid->position[0] || !grid->position[1])
        return "it, its values or its position is NULL; start from ut_grid_over";
    return ut_shape_flaw(grid);
}

bool ut_have_one_shape(const ut_grid *a, const ut_grid *b) {
    return a->width == b->width && a->height == b->height && a->cell == b->cell &&
           a->origin[0] == b->origin[0] && a->origin[1] == b->origin[1];
}

ut_disc ut_disc_about(const ut_grid *grid, ut_point place, double radius) {
    return (ut_disc){ut_offset_of(grid, 0, place.x), ut_offset_of(grid, 1, place.y),
                     radius / grid->cell * UT_REACH_MARGIN};
}

ut_disc ut_disc_about_cell(const ut_grid *grid, ut_point place, double radius) {
    const ut_disc disc = ut_disc_about(grid, place, radius);
    return (ut_disc){ut_floor(disc.across) + 0.5, ut_floor(disc.down) + 0.5, disc.radius};
}

/* NaN gives 0. */
static uint32_t clamp_to_side(double offset, uint32_t side) {
    return offset >= side ? side : offset > 0 ? (uint32_t)offset : 0;
}

ut_span ut_disc_span(const ut_grid *grid, const ut_disc *disc, int axis) {
    const double middle = axis == 0 ? disc->across : disc->down;
    const uint32_t side = ut_grid_side(grid, axis);
    return (ut_span){clamp_to_side(-ut_floor(disc->radius + 0.5 - middle), side),
                     clamp_to_side(middle + disc->radius + 0.5, side)};
}
