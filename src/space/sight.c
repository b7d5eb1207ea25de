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

enum { FEW = 32 };

/* A walk that is about to begin. `lead` is below 0 if the next border that it crosses is a
 * column's, above 0 if it is a row's, and 0 at a corner. */
typedef struct walk {
    int64_t lead, per_column, per_row;
    int32_t column, row, across, down; /* The last two are 1 or -1. */
    int32_t crossings;
} walk;

/* A segment along one axis. */
typedef struct heading {
    int64_t first, step, crossings;
    int64_t length, to_border; /* In parts of ONE_CELL. */
} heading;

UT_INLINE int64_t part_of_cell(double offset, int64_t cell) {
    const int64_t part = (int64_t)((offset - (double)cell) * (double)ONE_CELL + 0.5);
    return part < ONE_CELL ? part : ONE_CELL - 1;
}

/* With `is_on_grid`, the next four leave out what only a place off it needs. */

UT_INLINE heading heading_between(double from, double to, bool is_on_grid) {
    const int64_t first = (int64_t)(is_on_grid ? from : ut_floor(from));
    const int64_t cells = (int64_t)(is_on_grid ? to : ut_floor(to)) - first;
    const int64_t part = part_of_cell(from, first);
    const int64_t gap = cells * ONE_CELL + part_of_cell(to, first + cells) - part;
    const int64_t is_back = gap < 0, step = 1 - 2 * is_back;
    return (heading){first, step, cells * step, gap * step, (1 - is_back) * ONE_CELL - part * step};
}

UT_INLINE walk walk_between(const double *from, const double *to, bool is_on_grid) {
    const heading x = heading_between(from[0], to[0], is_on_grid);
    const heading y = heading_between(from[1], to[1], is_on_grid);
    return (walk){.lead = x.to_border * y.length - y.to_border * x.length,
                  .per_column = ONE_CELL * y.length,
                  .per_row = ONE_CELL * x.length,
                  .column = (int32_t)x.first,
                  .row = (int32_t)y.first,
                  .across = (int32_t)x.step,
                  .down = (int32_t)y.step,
                  .crossings = (int32_t)(x.crossings + y.crossings)};
}

UT_INLINE bool has_wall(const ut_grid *walls, int64_t cell, int64_t column, int64_t row,
                        bool is_on_grid) {
    return (is_on_grid || ((uint64_t)column < walls->width && (uint64_t)row < walls->height)) &&
           walls->values[cell] > 0;
}

/* A branch on which border comes next would be mispredicted. The last crossing is into the end's
 * own cell. */
UT_INLINE bool is_clear(const ut_grid *walls, const walk *own, bool is_on_grid) {
    const int64_t across = own->across, down = own->down * (int64_t)walls->width;
    const uint64_t per_both = (uint64_t)own->per_row + (uint64_t)own->per_column;
    int64_t lead = own->lead, column = own->column, row = own->row;
    int64_t cell = row * walls->width + column;
    for (int32_t left = own->crossings; left > 1; left--) {
        if (!UT_LIKELY(lead != 0)) {
            if (has_wall(walls, cell + across, column + across, row, is_on_grid) &&
                has_wall(walls, cell + down, column, row + own->down, is_on_grid))
                return false;
            if (--left == 1)
                return true;
            column += across;
            cell += across;
            lead = own->per_column;
        }
        const int64_t is_across = -(int64_t)(lead < 0);
        column += across & is_across;
        row += own->down & ~is_across;
        cell += down + ((across - down) & is_across);
        lead =
            (int64_t)((uint64_t)lead - (uint64_t)own->per_row + (per_both & (uint64_t)is_across));
        if (has_wall(walls, cell, column, row, is_on_grid))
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
static bool sees_off_grid(const ut_grid *walls, const ut_sight_line *line) {
    const double a[] = {ut_offset_of(walls, 0, line->from.x), ut_offset_of(walls, 1, line->from.y)};
    const double b[] = {ut_offset_of(walls, 0, line->to.x), ut_offset_of(walls, 1, line->to.y)};
    double near_a[] = {a[0], a[1]}, near_b[] = {b[0], b[1]};
    if (!ut_is_within_limit(line->from.x) || !ut_is_within_limit(line->from.y) ||
        !ut_is_within_limit(line->to.x) || !ut_is_within_limit(line->to.y))
        return false;
    if (!bring_near(walls, near_a, b) || !bring_near(walls, near_b, a))
        return true;
    const walk own = walk_between(near_a, near_b, false);
    return is_clear(walls, &own, false);
}

/* Where a walk ends is mispredicted, and the next would then wait for its divisions. So all are
 * prepared first. */
static void look_along_few(const ut_grid *walls, ut_sight_line *lines, uint32_t count) {
    const ut_grid own = *walls; /* Which no store can change. */
    walk walks[FEW];
    for (uint32_t i = 0; i < count; i++) {
        const ut_point from = lines[i].from, to = lines[i].to;
        const double a[] = {ut_offset_of(&own, 0, from.x), ut_offset_of(&own, 1, from.y)};
        const double b[] = {ut_offset_of(&own, 0, to.x), ut_offset_of(&own, 1, to.y)};
        walks[i] = UT_LIKELY(ut_is_on_grid(&own, a[0], a[1]) && ut_is_on_grid(&own, b[0], b[1]))
                       ? walk_between(a, b, true)
                       : (walk){.crossings = -1};
    }
    for (uint32_t i = 0; i < count; i++)
        lines[i].is_clear = UT_LIKELY(walks[i].crossings >= 0) ? is_clear(&own, &walks[i], true)
                                                               : sees_off_grid(walls, &lines[i]);
}

void ut_look_along(const ut_grid *walls, ut_sight_line *lines, uint32_t count) {
    for (uint32_t first = 0; first < count; first += FEW)
        look_along_few(walls, lines + first, count - first < FEW ? count - first : FEW);
}
