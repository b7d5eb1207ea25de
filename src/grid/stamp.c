/* A pattern is a rectangle of a stamp's curve, by cell. All stamps of one radius share one, unless
 * it is large or walls shape it. */
#include "base/strict.h"

#include "define/curves.h"
#include "grid/calls.h"
#include "space/paths.h"

#include <math.h>

#define CALLER "ut_grid_stamp"

/* The largest radius, in cells, whose pattern is kept; and the cells of all that are. */
enum { LARGEST_SHARED = 127, MOST_SHARED_CELLS = 1 << 20 };

/* Times the least that a curve gives, a strength below this could be subnormal. */
#define WEAKEST 1e-24

typedef struct stamper {
    const ut_grid *grid;
    const ut_kernels *kernels;
    ut_arena *arena;
    ut_shape shape;
    ut_paths paths; /* Its `walls` may be NULL. */
    ut_memo patterns;
    uint32_t shared_cells;
    float *x, *row; /* Room for one row of a pattern, before the curve and after it. */
} stamper;

/* One stamp, where it lies on the grid. */
typedef struct footprint {
    ut_disc disc;
    ut_span columns, rows;
    double radius; /* In the game's units. */
} footprint;

/* In the game's units, and infinite for a cell that the stamp does not reach. */
static double distance_within(const stamper *self, const footprint *print, uint32_t column,
                              uint32_t row) {
    if (self->paths.walls)
        return ut_reached_distance(&self->paths, column, row, print->radius);
    const double gap = ut_squared_gap(&print->disc, column, row);
    return gap <= print->disc.radius * print->disc.radius ? sqrt(gap) * self->grid->cell
                                                          : UT_INFINITY;
}

/* `pattern` has room for a padded row. */
static void draw_row(const stamper *self, const footprint *print, uint32_t row, float *pattern) {
    const uint32_t count = print->columns.end - print->columns.first;
    const float unreached = 2;
    for (uint32_t i = 0; i < count; i++) {
        const double distance = distance_within(self, print, print->columns.first + i, row);
        self->x[i] = !ut_is_finite(distance) ? unreached
                     : distance == 0         ? 0
                                             : ut_unit(distance / print->radius);
    }
    self->kernels->curve(&self->shape, self->x, pattern, count, NULL);
    for (uint32_t i = 0; i < count; i++)
        pattern[i] = self->x[i] == unreached ? 0 : pattern[i];
}

static uint32_t shared_side(const footprint *print) {
    return 2 * (uint32_t)print->disc.radius + 1;
}

/* The whole square about a stamp, or NULL if it is not to be kept. */
static const float *shared_pattern(stamper *self, const footprint *print) {
    if (self->paths.walls || print->disc.radius > LARGEST_SHARED)
        return NULL;
    const uint64_t key = ut_bits_of(print->radius);
    if (ut_memo_has(&self->patterns, 1, key))
        return ut_memo_slot(&self->patterns, 1, key)->value.pointer;
    const uint32_t side = shared_side(print);
    if (self->shared_cells + side * side > MOST_SHARED_CELLS)
        return NULL;
    ut_memo_value *entry = ut_memo_at(&self->patterns, self->arena, 1, key);
    float *pattern = ut_take_zeroed(self->arena, side * side + UT_LANES, sizeof *pattern);
    if (!entry || !pattern)
        return NULL;
    const footprint whole = {
        {side * 0.5, side * 0.5, print->disc.radius}, {0, side}, {0, side}, print->radius};
    for (size_t row = 0; row <= side / 2; row++)
        draw_row(self, &whole, (uint32_t)row, pattern + row * side);
    for (size_t row = 0; row < side / 2; row++)
        memcpy(pattern + (side - 1 - row) * side, pattern + row * side, side * sizeof *pattern);
    self->shared_cells += side * side;
    return entry->pointer = pattern;
}

static footprint footprint_of(const ut_grid *grid, const ut_stamp *stamp) {
    const ut_disc disc = ut_disc_about_cell(grid, (ut_point){stamp->x, stamp->y}, stamp->radius);
    return (footprint){disc, ut_disc_span(grid, &disc, 0), ut_disc_span(grid, &disc, 1),
                       stamp->radius};
}

/* False for a stamp off the grid, from where there is no path. */
static bool search_about(stamper *self, const ut_stamp *stamp) {
    const uint32_t cell = ut_cell_at(self->grid, (ut_point){stamp->x, stamp->y});
    return cell != UT_NONE && ut_search_from(&self->paths, cell, stamp->radius);
}

static void apply_stamp(stamper *self, const ut_stamp *stamp) {
    const ut_grid *grid = self->grid;
    const footprint print = footprint_of(grid, stamp);
    if ((stamp->strength > -WEAKEST && stamp->strength < WEAKEST) ||
        print.columns.first >= print.columns.end || print.rows.first >= print.rows.end ||
        (self->paths.walls && !search_about(self, stamp)))
        return;
    ut_overlay overlay = {.to = grid->values + (size_t)print.rows.first * grid->width +
                                print.columns.first,
                          .to_end = grid->values + ut_cell_count(grid),
                          .from = shared_pattern(self, &print),
                          .to_stride = grid->width,
                          .columns = print.columns.end - print.columns.first,
                          .rows = print.rows.end - print.rows.first};
    if (overlay.from) {
        const double half = (overlay.from_stride = shared_side(&print)) * 0.5;
        overlay.from += (size_t)(print.rows.first + half - print.disc.down) * overlay.from_stride +
                        (size_t)(print.columns.first + half - print.disc.across);
        self->kernels->overlay(&overlay, (float)stamp->strength);
        return;
    }
    overlay.from = self->row;
    overlay.rows = 1;
    for (uint32_t row = print.rows.first; row < print.rows.end; row++) {
        draw_row(self, &print, row, self->row);
        overlay.to = grid->values + (size_t)row * grid->width + print.columns.first;
        self->kernels->overlay(&overlay, (float)stamp->strength);
    }
}

/* Takes all the memory first, so that a failure leaves no stamp applied. */
static bool prepare_stamper(stamper *self, const ut_curve *curve, const ut_stamp *stamps,
                            uint32_t count) {
    const uint32_t widest = self->grid->width + 2 * LARGEST_SHARED + 2 * UT_LANES;
    ut_segment *segments =
        ut_take(self->arena, ut_has_points(curve) ? curve->point_count + 1 : 0, sizeof *segments);
    self->x = ut_take_zeroed(self->arena, widest, sizeof *self->x);
    self->row = ut_take_zeroed(self->arena, widest, sizeof *self->row);
    if (self->arena->failed)
        return false;
    if (ut_has_points(curve))
        ut_segments_make(curve, segments);
    self->shape = ut_shape_make(curve, segments);
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && stamps[i].radius == stamps[i - 1].radius)
            continue;
        const footprint print = footprint_of(self->grid, &stamps[i]);
        shared_pattern(self, &print);
        largest = print.radius > largest ? print.radius : largest;
    }
    return self->paths.walls ? ut_reserve_search(&self->paths, largest) : !self->arena->failed;
}

static ut_status check_stamps(const ut_stamp *stamps, uint32_t count, ut_error *error) {
    if (!stamps && count > 0) {
        ut_fail(error, UT_BAD_ARGUMENT, CALLER ": stamps is NULL, but its count is not 0");
        return UT_BAD_ARGUMENT;
    }
    for (const ut_stamp *each = stamps; count > 0 && each < stamps + count; each++)
        if (ut_is_nan(each->x) || ut_is_nan(each->y) || !ut_is_within_limit(each->strength) ||
            !ut_is_within_limit(each->radius) || each->radius < 0)
            return ut_fail(error, UT_BAD_ARGUMENT,
                           CALLER ": stamps[%lu] must have no NaN, a radius from 0 to 1e15, and a "
                                  "strength from -1e15 to 1e15",
                           (unsigned long)(each - stamps));
    return UT_OK;
}

ut_status ut_grid_stamp(const ut_grid *grid, const ut_stamp *stamps, uint32_t count,
                        const ut_curve *curve, const ut_grid *walls, ut_scratch *scratch,
                        ut_error *error) {
    static const ut_curve falling = {.kind = UT_LINEAR, .m = -1, .k = 1, .b = 1};
    const char *flaw = curve ? ut_curve_flaw(curve) : NULL;
    stamper self = {.grid = grid, .paths = {.shape = grid, .walls = walls}};
    UT_RETURN_UNLESS_OK(ut_check_grid(CALLER, grid, &self.kernels, error));
    UT_RETURN_UNLESS_OK(ut_check_other_grid(CALLER, grid, "walls", walls, error));
    UT_RETURN_UNLESS_OK(check_stamps(stamps, count, error));
    if (flaw || (walls && walls->values == grid->values))
        return ut_fail(error, UT_BAD_ARGUMENT, CALLER ": %s",
                       flaw ? flaw : "walls is the grid that is stamped; keep them in another");
    UT_RETURN_UNLESS_OK(ut_begin_grid_call(CALLER, scratch, error));
    self.arena = self.paths.arena = &scratch->call_arena;
    const bool is_prepared = prepare_stamper(&self, curve ? curve : &falling, stamps, count);
    for (uint32_t i = 0; is_prepared && i < count; i++)
        apply_stamp(&self, &stamps[i]);
    return ut_end_grid_call(scratch, error);
}
