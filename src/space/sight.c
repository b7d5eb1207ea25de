/* Walks the cells that a segment passes through. Its ends are rounded to 2^-24 of a cell, and from
 * there the arithmetic is in whole numbers. So the walk is the same both ways, and it knows when it
 * goes exactly through a corner. */
#include "base/strict.h"

#include "space/sight.h"

#define ONE_CELL (INT64_C(1) << 24)

/* An end that is more cells than this off the grid is moved along the segment, to keep the walk
 * short and its products within 63 bits. */
enum { SURROUND = 64 };

/* The walk along one axis. */
typedef struct heading {
    int32_t at, step; /* A column or a row, and 1 or -1. */
    uint32_t crossings;
    int64_t length, to_border; /* In parts of ONE_CELL. */
} heading;

static int64_t fixed_offset(double offset, int32_t cell) {
    const int64_t part = (int64_t)((offset - cell) * (double)ONE_CELL + 0.5);
    return cell * ONE_CELL + (part < ONE_CELL ? part : ONE_CELL - 1);
}

static inline heading heading_between(double from, double to) {
    const int32_t first = (int32_t)ut_floor(from), last = (int32_t)ut_floor(to);
    const int64_t start = fixed_offset(from, first), gap = fixed_offset(to, last) - start;
    const int64_t part = start - first * ONE_CELL;
    return gap >= 0 ? (heading){first, 1, (uint32_t)(last - first), gap, ONE_CELL - part}
                    : (heading){first, -1, (uint32_t)(first - last), -gap, part};
}

static inline bool has_wall(const ut_grid *walls, int32_t column, int32_t row) {
    return (uint32_t)column < walls->width && (uint32_t)row < walls->height &&
           walls->values[(size_t)row * walls->width + (size_t)column] > 0;
}

/* `lead` is below 0 if the next border that the segment crosses is a column's, above 0 if it is a
 * row's, and 0 at a corner. Which of the first two it is would be mispredicted, so there is no
 * branch on that. The last crossing is into the end's own cell. */
static bool is_clear(const ut_grid *walls, heading x, heading y) {
    const int64_t per_column = ONE_CELL * y.length, per_row = ONE_CELL * x.length;
    int64_t lead = x.to_border * y.length - y.to_border * x.length;
    for (uint32_t left = x.crossings + y.crossings; left > 1; left--) {
        if (lead == 0) {
            if (has_wall(walls, x.at + x.step, y.at) && has_wall(walls, x.at, y.at + y.step))
                return false;
            if (--left == 1)
                return true;
        }
        const int64_t across = -(int64_t)(lead <= 0), down = -(int64_t)(lead >= 0);
        x.at += x.step & (int32_t)across;
        y.at += y.step & (int32_t)down;
        lead += (per_column & across) - (per_row & down);
        if (has_wall(walls, x.at, y.at))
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

bool ut_sees(const ut_grid *walls, ut_point from, ut_point to) {
    double a[] = {ut_offset_of(walls, 0, from.x), ut_offset_of(walls, 1, from.y)};
    double b[] = {ut_offset_of(walls, 0, to.x), ut_offset_of(walls, 1, to.y)};
    if (!UT_LIKELY(is_near(walls, a) && is_near(walls, b))) {
        const double old_a[] = {a[0], a[1]}, old_b[] = {b[0], b[1]};
        if (!ut_is_usual_coordinate(from.x) || !ut_is_usual_coordinate(from.y) ||
            !ut_is_usual_coordinate(to.x) || !ut_is_usual_coordinate(to.y))
            return false;
        if (!bring_near(walls, a, old_b) || !bring_near(walls, b, old_a))
            return true;
    }
    return is_clear(walls, heading_between(a[0], b[0]), heading_between(a[1], b[1]));
}
