/* A grid's geometry. A cell is known by its index, row * width + column. An offset is a coordinate
 * in cells from the origin, so its floor is a column or a row. Axis 0 is across, and 1 is down. */
#ifndef UT_SPACE_CELLS_H
#define UT_SPACE_CELLS_H

#include "define/limits.h"
#include "kernels/kernels.h"

enum { UT_MAX_GRID_SIDE = 16384, UT_MAX_GRID_CELLS = 1 << 26 };

/* A radius or a limit is widened by this, so that three cells of 0.1 are within 0.3. */
#define UT_REACH_MARGIN (1 + 1e-9)

/* What is wrong with a grid's size, cell or origin; or NULL. */
const char *ut_shape_flaw(const ut_grid *grid);

/* The same, and with anything else about it. `grid` may be NULL. */
const char *ut_grid_flaw(const ut_grid *grid);

bool ut_have_one_shape(const ut_grid *a, const ut_grid *b);

/* The cure if they have not. */
#define UT_ONE_SHAPE "grids that are used together need one shape: width, height, cell and origin"

static inline uint32_t ut_cell_count(const ut_grid *grid) {
    return grid->width * grid->height;
}

static inline uint32_t ut_grid_side(const ut_grid *grid, int axis) {
    return axis == 0 ? grid->width : grid->height;
}

static inline double ut_offset_of(const ut_grid *grid, int axis, double coordinate) {
    return (coordinate - grid->origin[axis]) / grid->cell;
}

static inline double ut_centre_of(const ut_grid *grid, int axis, int32_t column_or_row) {
    return grid->origin[axis] + (column_or_row + 0.5) * grid->cell;
}

static inline ut_point ut_cell_centre(const ut_grid *grid, uint32_t cell) {
    return (ut_point){ut_centre_of(grid, 0, (int32_t)(cell % grid->width)),
                      ut_centre_of(grid, 1, (int32_t)(cell / grid->width))};
}

/* Of offsets. */
static inline bool ut_is_on_grid(const ut_grid *grid, double across, double down) {
    return across >= 0 && across < grid->width && down >= 0 && down < grid->height;
}

/* UT_NONE off the grid, and for NaN. */
static inline uint32_t ut_cell_at(const ut_grid *grid, ut_point place) {
    const double across = ut_offset_of(grid, 0, place.x), down = ut_offset_of(grid, 1, place.y);
    return ut_is_on_grid(grid, across, down) ? (uint32_t)down * grid->width + (uint32_t)across
                                             : UT_NONE;
}

/* `walls` may be NULL. */
static inline bool ut_is_wall(const ut_grid *walls, size_t cell) {
    return walls && walls->values[cell] > 0;
}

/* A number as a cell holds it. */
static inline float ut_cell_value(double number) {
    return number > -UT_TINY && number < UT_TINY ? 0 : (float)number;
}

/* Whether a number is within the limit, as every coordinate but an infinite one must be. */
static inline bool ut_is_within_limit(double value) {
    return ut_bits_of(value) << 1 <= ut_bits_of(UT_MAX_NUMBER) << 1;
}

static inline double ut_floor(double number) {
    const double whole = number > -0x1p52 && number < 0x1p52 ? (double)(int64_t)number : number;
    return whole > number ? whole - 1 : whole;
}

static inline bool ut_is_point_of(const ut_grid *grid, ut_entity entity) {
    return entity != UT_NONE && entity - grid->first_point < ut_cell_count(grid);
}

/* A step to a neighbour. */
typedef struct ut_direction {
    int across, down;
} ut_direction;

enum { UT_DIRECTIONS = 8 };

/* The straight ones come first. */
static inline ut_direction ut_direction_of(int number) {
    static const ut_direction all[UT_DIRECTIONS] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                                    {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
    return all[number];
}

/* The cells whose centres are within `radius` of a place. All three are offsets. */
typedef struct ut_disc {
    double across, down, radius;
} ut_disc;

/* Columns or rows, from `first` to before `end`. */
typedef struct ut_span {
    uint32_t first, end;
} ut_span;

/* A disc of that radius about a place, or about the centre of its cell. */
ut_disc ut_disc_about(const ut_grid *grid, ut_point place, double radius);
ut_disc ut_disc_about_cell(const ut_grid *grid, ut_point place, double radius);

/* The columns or the rows of the grid in which a disc may have cells. */
ut_span ut_disc_span(const ut_grid *grid, const ut_disc *disc, int axis);

/* In cells, from the middle of a disc to the centre of a cell. */
static inline double ut_squared_gap(const ut_disc *disc, uint32_t column, uint32_t row) {
    const double across = column + 0.5 - disc->across, down = row + 0.5 - disc->down;
    return across * across + down * down;
}

#endif
