/* Walks the cells that a segment passes through. Its ends are rounded to 2^-24 of a cell, and from
 * there the arithmetic is in whole numbers. So the walk is the same both ways, and it knows when it
 * goes exactly through a corner. */
#include "base/strict.h"

#include "space/sight.h"

#include "kernels/paths.h"

#define ONE_CELL (INT64_C(1) << 24)

/* An end that is more cells than this off the grid is moved along the segment, to keep the walk
 * short and its products within 63 bits. */
enum { SURROUND = 64 };

/* The walk along one axis. */
typedef struct heading {
    int64_t at, step; /* A column or a row, and 1 or -1. */
    int64_t crossings;
    int64_t length, to_border; /* In parts of ONE_CELL. */
} heading;

UT_INLINE int64_t part_of_cell(double offset, int64_t cell) {
    const int64_t part = (int64_t)((offset - (double)cell) * (double)ONE_CELL + 0.5);
    return part < ONE_CELL ? part : ONE_CELL - 1;
}

/* With `is_on_grid`, these two leave out what only a place off it needs. */

UT_INLINE heading heading_between(double from, double to, bool is_on_grid) {
    const int64_t first = (int64_t)(is_on_grid ? from : ut_floor(from));
    const int64_t cells = (int64_t)(is_on_grid ? to : ut_floor(to)) - first;
    const int64_t part = part_of_cell(from, first);
    const int64_t gap = cells * ONE_CELL + part_of_cell(to, first + cells) - part;
    const int64_t is_back = gap < 0, step = 1 - 2 * is_back;
    return (heading){first, step, cells * step, gap * step, (1 - is_back) * ONE_CELL - part * step};
}

UT_INLINE bool has_wall(const ut_grid *walls, int64_t cell, int64_t column, int64_t row,
                        bool is_on_grid) {
    return (is_on_grid || ((uint64_t)column < walls->width && (uint64_t)row < walls->height)) &&
           walls->values[cell] > 0;
}

/* `lead` is below 0 if the next border that the segment crosses is a column's, above 0 if it is a
 * row's, and 0 at a corner. Which of the first two it is would be mispredicted, so there is no
 * branch on that. The last crossing is into the end's own cell. */
UT_INLINE bool is_clear(const ut_grid *walls, const double *from, const double *to,
                        bool is_on_grid) {
    heading x = heading_between(from[0], to[0], is_on_grid);
    heading y = heading_between(from[1], to[1], is_on_grid);
    const int64_t per_column = ONE_CELL * y.length, per_row = ONE_CELL * x.length;
    const int64_t down = y.step * walls->width;
    int64_t lead = x.to_border * y.length - y.to_border * x.length;
    int64_t cell = y.at * walls->width + x.at;
    for (int64_t left = x.crossings + y.crossings; left > 1; left--) {
        if (!UT_LIKELY(lead != 0)) {
            if (has_wall(walls, cell + x.step, x.at + x.step, y.at, is_on_grid) &&
                has_wall(walls, cell + down, x.at, y.at + y.step, is_on_grid))
                return false;
            if (--left == 1)
                return true;
            x.at += x.step;
            cell += x.step;
            lead = per_column;
        }
        const int64_t is_across = -(int64_t)(lead < 0);
        x.at += x.step & is_across;
        y.at += y.step & ~is_across;
        cell += down + ((x.step - down) & is_across);
        lead = (lead - per_row) + (int64_t)(((uint64_t)per_row + (uint64_t)per_column) & (uint64_t)is_across);
        if (has_wall(walls, cell, x.at, y.at, is_on_grid))
            return false;
    }
    return true;
}

static inline bool is_near(const ut_grid *walls, const double *end) {
    return end[0] >= -SURROUND && end[0] <= walls->width + SURROUND && end[1] >= -SURROUND &&
           end[1] <= walls->height + SURROUND;
}

/* Moves an end towards the other until it is near the grid. False if it never is. */
static bool bring_near(const ut_grid *walls, double *end, const double *other) {
    for (int axis = 0; axis < 2; axis++) {
        const double far = ut_grid_side(walls, axis) + SURROUND;
        const double near = end[axis] < -SURROUND ? -SURROUND : end[axis] > far ? far : end[axis];
        if (near == end[axis])
            continue;
        if (near < end[axis] ? other[axis] > near : other[axis] < near)
            return false;
        const double slope = (end[1 - axis] - other[1 - axis]) / (end[axis] - other[axis]);
        end[1 - axis] = other[1 - axis] + (near - other[axis]) * slope;
        end[axis] = near;
    }
    return is_near(walls, end);
}

/* Each end is moved by the other's old place, so that it does not matter which is which. */
static bool sees_off_grid(const ut_grid *walls, ut_point from, ut_point to, const double *a,
                          const double *b) {
    double near_a[] = {a[0], a[1]}, near_b[] = {b[0], b[1]};
    if (!ut_is_usual_coordinate(from.x) || !ut_is_usual_coordinate(from.y) ||
        !ut_is_usual_coordinate(to.x) || !ut_is_usual_coordinate(to.y))
        return false;
    return !bring_near(walls, near_a, b) || !bring_near(walls, near_b, a) ||
           is_clear(walls, near_a, near_b, false);
}

bool ut_sees(const ut_grid *walls, ut_point from, ut_point to) {
    const double a[] = {ut_offset_of(walls, 0, from.x), ut_offset_of(walls, 1, from.y)};
    const double b[] = {ut_offset_of(walls, 0, to.x), ut_offset_of(walls, 1, to.y)};
    return UT_LIKELY(ut_is_on_grid(walls, a[0], a[1]) && ut_is_on_grid(walls, b[0], b[1]))
               ? is_clear(walls, a, b, true)
               : sees_off_grid(walls, from, to, a, b);
}
