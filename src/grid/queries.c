/* The calls that only read a grid. */
#include "base/strict.h"

#include "space/sight.h"

float *ut_grid_at(const ut_grid *grid, double x, double y) {
    const uint32_t cell = ut_grid_flaw(grid) ? UT_NONE : ut_cell_at(grid, (ut_point){x, y});
    return cell == UT_NONE ? NULL : &grid->values[cell];
}

static bool give_centre(const ut_grid *grid, uint32_t cell, ut_point *centre) {
    if (cell != UT_NONE && centre)
        *centre = ut_cell_centre(grid, cell);
    return cell != UT_NONE;
}

bool ut_grid_point(const ut_grid *grid, ut_entity entity, ut_point *centre) {
    return !ut_grid_flaw(grid) && ut_is_point_of(grid, entity) &&
           give_centre(grid, entity - grid->first_point, centre);
}

bool ut_grid_sight(const ut_grid *walls, double x1, double y1, double x2, double y2) {
    ut_sight_line line = {{x1, y1}, {x2, y2}, false};
    ut_look_along(walls, &line, ut_grid_flaw(walls) ? 0 : 1);
    return line.is_clear;
}

/* The highest of the cells times `sign`. */
static bool find_best_cell(const ut_grid *grid, ut_point place, double radius, float sign,
                           ut_point *centre) {
    if (ut_grid_flaw(grid) || !ut_is_within_limit(place.x) || !ut_is_within_limit(place.y) ||
        !(radius >= 0))
        return false;
    const ut_disc disc = ut_disc_about_cell(grid, place, radius);
    const ut_span columns = ut_disc_span(grid, &disc, 0), rows = ut_disc_span(grid, &disc, 1);
    uint32_t found = UT_NONE;
    double best = -UT_INFINITY, nearest = UT_INFINITY;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        for (uint32_t column = columns.first; column < columns.end; column++) {
            const double value = sign * grid->values[row * grid->width + column];
            const double gap = ut_squared_gap(&disc, column, row);
            if (gap <= disc.radius * disc.radius &&
                (value > best || (value == best && gap < nearest))) {
                found = row * grid->width + column;
                best = value;
                nearest = gap;
            }
        }
    }
    return give_centre(grid, found, centre);
}

bool ut_grid_highest(const ut_grid *grid, double x, double y, double radius, ut_point *centre) {
    return find_best_cell(grid, (ut_point){x, y}, radius, 1, centre);
}

bool ut_grid_lowest(const ut_grid *grid, double x, double y, double radius, ut_point *centre) {
    return find_best_cell(grid, (ut_point){x, y}, radius, -1, centre);
}

static bool is_blocked(const ut_grid *grid, const ut_grid *walls, uint32_t cell) {
    return walls && walls->values == grid->values ? !ut_is_finite(grid->values[cell])
                                                  : ut_is_wall(walls, cell);
}

/* A wall has a distance of 0 if the flood began in it, and a path may then end there. */
static uint32_t step_from(const ut_grid *grid, const ut_grid *walls, uint32_t cell,
                          ut_direction step) {
    const uint32_t own_column = cell % grid->width, own_row = cell / grid->width;
    const uint32_t column = own_column + (uint32_t)step.across, row = own_row + (uint32_t)step.down;
    const uint32_t next = row * grid->width + column;
    if (column >= grid->width || row >= grid->height || !ut_is_finite(grid->values[next]) ||
        (is_blocked(grid, walls, next) && grid->values[next] != 0))
        return UT_NONE;
    const bool cuts_corner = step.across && step.down &&
                             (is_blocked(grid, walls, own_row * grid->width + column) ||
                              is_blocked(grid, walls, row * grid->width + own_column));
    return cuts_corner ? UT_NONE : next;
}

bool ut_grid_downhill(const ut_grid *grid, const ut_grid *walls, double x, double y,
                      ut_point *centre) {
    if (ut_grid_flaw(grid) || (walls && (ut_grid_flaw(walls) || !ut_have_one_shape(grid, walls))))
        return false;
    const uint32_t own = ut_cell_at(grid, (ut_point){x, y});
    uint32_t lowest = own;
    for (int d = 0; own != UT_NONE && d < UT_DIRECTIONS; d++) {
        const uint32_t next = step_from(grid, walls, own, ut_direction_of(d));
        if (next != UT_NONE && grid->values[next] < grid->values[lowest])
            lowest = next;
    }
    return give_centre(grid, lowest == own ? UT_NONE : lowest, centre);
}
