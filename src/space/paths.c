/* A place is an index in the window's `distances`. */
#include "base/strict.h"

#include "space/paths.h"

#include "base/hints.h"

#define DIAGONAL 1.4142135623730951
#define WALL (-1.0)

/* A first window has at most this radius. */
enum { FIRST_RADIUS = 24 };

typedef struct ut_waiting_cell {
    double distance;
    uint32_t place, cell;
} waiting_cell;

/* ---- The window ---- */

static ut_span span_about(uint32_t middle, uint32_t radius, uint32_t side) {
    return (ut_span){middle > radius ? middle - radius : 0,
                     side - middle > radius ? middle + radius + 1 : side};
}

static void clear_row(const ut_paths *paths, uint32_t row, double *restrict distances) {
    const uint32_t count = paths->columns.end - paths->columns.first;
    const size_t first = (size_t)row * paths->shape->width + paths->columns.first;
    const float *restrict walls = paths->walls ? paths->walls->values + first : NULL;
    const double values[] = {UT_INFINITY, WALL};
    distances[-1] = distances[count] = WALL;
    for (size_t i = 0; i < count; i++)
        distances[i] = values[walls && walls[i] > 0];
}

static uint32_t longest_side(uint32_t radius, uint32_t side) {
    return (2 * radius < side ? 2 * radius + 1 : side) + 2;
}

/* For a window of that radius, wherever it lies. No place is in one bucket twice. */
static bool reserve_window(ut_paths *paths, uint32_t radius) {
    const uint32_t size =
        longest_side(radius, paths->shape->width) * longest_side(radius, paths->shape->height);
    if (size > paths->capacity) {
        paths->capacity = size;
        paths->distances = ut_take(paths->arena, size, sizeof *paths->distances);
        for (int i = 0; i < 3 && !paths->cost; i++)
            paths->buckets[i].places = ut_take(paths->arena, size, sizeof(uint32_t));
    }
    return !paths->arena->failed;
}

static bool open_window(ut_paths *paths, uint32_t middle, uint32_t radius) {
    const ut_grid *shape = paths->shape;
    if (!reserve_window(paths, radius))
        return false;
    paths->radius = radius;
    paths->columns = span_about(middle % shape->width, radius, shape->width);
    paths->rows = span_about(middle / shape->width, radius, shape->height);
    paths->stride = paths->columns.end - paths->columns.first + 2;
    const uint32_t size = paths->stride * (paths->rows.end - paths->rows.first + 2);
    for (uint32_t i = 0; i < paths->stride; i++)
        paths->distances[i] = paths->distances[size - 1 - i] = WALL;
    for (uint32_t row = paths->rows.first; row < paths->rows.end; row++)
        clear_row(paths, row, paths->distances + ut_window_place(paths, paths->columns.first, row));
    paths->settled = 0;
    paths->has_met_bad_cost = false;
    paths->next_bucket = paths->heap_count = 0;
    for (int i = 0; i < 3; i++)
        paths->buckets[i].count = 0;
    return true;
}

static bool has_whole_grid(const ut_paths *paths) {
    return paths->columns.end - paths->columns.first == paths->shape->width &&
           paths->rows.end - paths->rows.first == paths->shape->height;
}

/* Whether a step from a place, or to it, passes between no walls. A path that begins in a wall
 * clears it, but no shortest path cuts the corner of its own start. */
static inline bool cuts_no_corner(const ut_paths *paths, const double *at, ut_direction step) {
    return !step.across || !step.down ||
           (at[step.across] >= 0 && at[(ptrdiff_t)step.down * (ptrdiff_t)paths->stride] >= 0);
}

static inline double length_of(ut_direction step) {
    return step.across && step.down ? DIAGONAL : 1;
}

/* ---- Without costs ---- */

/* Offers a place a distance that belongs in the bucket that ends at `end`, and returns where that
 * bucket's next place goes. Branches here would be mispredicted twice for each cell. */
static inline uint32_t *offer(double *distances, uint32_t place, double distance, double end,
                              uint32_t *next) {
    const double old = distances[place];
    distances[place] = distance < old ? distance : old;
    *next = place;
    return next + ((distance < old) & (old >= end));
}

/* No step is shorter than 1, so the cells of one bucket cannot improve each other, and they need
 * no order. No step is as long as 2, so three buckets are enough. */
static void empty_bucket(ut_paths *paths) {
    const uint32_t whole = paths->next_bucket++, down = paths->stride;
    struct ut_bucket *own = &paths->buckets[whole % 3], *near = &paths->buckets[(whole + 1) % 3],
                     *far = &paths->buckets[(whole + 2) % 3];
    double *distances = paths->distances;
    const double near_end = whole + 2.0, never[] = {0, UT_INFINITY};
    uint32_t *next[] = {near->places + near->count, far->places + far->count};
    for (const uint32_t *each = own->places, *end = each + own->count; each < end; each++) {
        const uint32_t at = *each;
        if (distances[at] < whole)
            continue; /* It has since been put in an earlier bucket. */
        const double straight = distances[at] + 1, diagonal = distances[at] + DIAGONAL;
        const double west = never[distances[at - 1] < 0], east = never[distances[at + 1] < 0];
        const double north = diagonal + never[distances[at - down] < 0],
                     south = diagonal + never[distances[at + down] < 0];
        uint32_t *to = offer(distances, at - 1, straight, near_end, next[0]);
        to = offer(distances, at + 1, straight, near_end, to);
        to = offer(distances, at - down, straight, near_end, to);
        next[0] = offer(distances, at + down, straight, near_end, to);
        const bool is_far = diagonal >= near_end;
        to = offer(distances, at - down - 1, north + west, near_end + is_far, next[is_far]);
        to = offer(distances, at - down + 1, north + east, near_end + is_far, to);
        to = offer(distances, at + down - 1, south + west, near_end + is_far, to);
        next[is_far] = offer(distances, at + down + 1, south + east, near_end + is_far, to);
    }
    own->count = 0;
    near->count = (uint32_t)(next[0] - near->places);
    far->count = (uint32_t)(next[1] - far->places);
    paths->settled = near->count + far->count > 0 ? near_end : UT_INFINITY;
}

/* ---- With costs ---- */

static void push_waiting(ut_paths *paths, waiting_cell cell) {
    if (!ut_arena_reserve(paths->arena, (void *)&paths->heap, &paths->heap_capacity,
                          (size_t)paths->heap_count + 1, sizeof cell))
        return;
    uint32_t i = paths->heap_count++;
    for (; i > 0 && paths->heap[(i - 1) / 2].distance > cell.distance; i = (i - 1) / 2)
        paths->heap[i] = paths->heap[(i - 1) / 2];
    paths->heap[i] = cell;
}

static waiting_cell pop_nearest(ut_paths *paths) {
    waiting_cell *heap = paths->heap;
    const uint32_t count = --paths->heap_count;
    const waiting_cell nearest = heap[0], last = heap[count];
    uint32_t i = 0;
    for (uint32_t child = 1; child < count; i = child, child = 2 * i + 1) {
        child += heap[child + 1].distance < heap[child].distance;
        if (last.distance <= heap[child].distance)
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return nearest;
}

static void leave_nearest(ut_paths *paths) {
    const waiting_cell from = pop_nearest(paths);
    const double *at = &paths->distances[from.place];
    for (int d = 0; d < UT_DIRECTIONS && *at == from.distance; d++) {
        const ut_direction step = ut_direction_of(d);
        const uint32_t place =
            from.place + (uint32_t)(step.down * (int)paths->stride + step.across);
        const uint32_t cell =
            from.cell + (uint32_t)(step.down * (int)paths->shape->width + step.across);
        if (paths->distances[place] <= from.distance || !cuts_no_corner(paths, at, step))
            continue;
        paths->has_met_bad_cost = ut_is_bad_cost(paths->cost->values[cell]);
        if (paths->has_met_bad_cost)
            return;
        const double distance = from.distance + length_of(step) * paths->cost->values[cell];
        if (distance < paths->distances[place]) {
            paths->distances[place] = distance;
            push_waiting(paths, (waiting_cell){distance, place, cell});
        }
    }
    paths->settled = paths->heap_count > 0 ? paths->heap[0].distance : UT_INFINITY;
}

/* ---- The search ---- */

static void add_start(ut_paths *paths, uint32_t cell) {
    const uint32_t width = paths->shape->width;
    const uint32_t place = (uint32_t)ut_window_place(paths, cell % width, cell / width);
    struct ut_bucket *first = &paths->buckets[0];
    if (paths->distances[place] == 0)
        return;
    paths->distances[place] = 0;
    if (paths->cost)
        push_waiting(paths, (waiting_cell){0, place, cell});
    else
        first->places[first->count++] = place;
}

static void start_search(ut_paths *paths, uint32_t from, uint32_t radius) {
    paths->start = from;
    if (open_window(paths, from, radius))
        add_start(paths, from);
}

static uint32_t gap_between(uint32_t a, uint32_t b) {
    return a < b ? b - a : a - b;
}

/* Whether the cells that the search will leave next may have neighbours outside the window. */
static bool has_come_to_rim(const ut_paths *paths) {
    if (has_whole_grid(paths) || !paths->cost)
        return !has_whole_grid(paths) && paths->next_bucket >= paths->radius;
    const uint32_t width = paths->shape->width, cell = paths->heap[0].cell;
    return gap_between(cell % width, paths->start % width) >= paths->radius ||
           gap_between(cell / width, paths->start / width) >= paths->radius;
}

/* Takes the search a little further. False if it has settled all that is within a limit in cells,
 * or cannot go on. */
static bool advance(ut_paths *paths, double limit) {
    if (paths->settled > limit || !ut_is_finite(paths->settled) || paths->has_met_bad_cost ||
        paths->arena->failed)
        return false;
    if (has_come_to_rim(paths))
        start_search(paths, paths->start, 2 * paths->radius);
    else if (paths->cost)
        leave_nearest(paths);
    else
        empty_bucket(paths);
    return !paths->arena->failed;
}

/* Wide enough that a distance beyond it is above the limit even in single precision. */
static double limit_in_cells(const ut_paths *paths, double limit) {
    return limit > 0 ? limit / paths->shape->cell * (1 + 1e-6) : 0;
}

/* Of a window whose rim a search without costs will not come to; or else the most. */
static uint32_t radius_for(double cells, uint32_t most) {
    return cells < most ? (uint32_t)cells + 1 : most;
}

/* The shortest way that is known so far. */
static double distance_so_far(const ut_paths *paths, uint32_t column, uint32_t row, double cost) {
    if (column < paths->columns.first || column >= paths->columns.end || row < paths->rows.first ||
        row >= paths->rows.end)
        return UT_INFINITY;
    const double *at = &paths->distances[ut_window_place(paths, column, row)];
    if (UT_LIKELY(*at >= 0))
        return *at;
    double best = UT_INFINITY;
    for (int d = 0; d < UT_DIRECTIONS; d++) {
        const ut_direction step = ut_direction_of(d);
        const double before = at[(ptrdiff_t)step.down * (ptrdiff_t)paths->stride + step.across];
        if (before >= 0 && cuts_no_corner(paths, at, step) &&
            before + length_of(step) * cost < best)
            best = before + length_of(step) * cost;
    }
    return best;
}

double ut_path_distance(ut_paths *paths, uint32_t from, uint32_t to, double limit) {
    const double cells = limit_in_cells(paths, limit), not_a_number = ut_double_of(UINT64_MAX);
    const float cost = paths->cost ? paths->cost->values[to] : 1;
    if (from == to || ut_is_bad_cost(cost))
        return from == to ? 0 : not_a_number;
    if (paths->radius == 0 || paths->start != from)
        start_search(paths, from, radius_for(cells, FIRST_RADIUS));
    const uint32_t row = to / paths->shape->width, column = to - row * paths->shape->width;
    while (!paths->arena->failed) {
        const double distance = distance_so_far(paths, column, row, cost);
        if (distance <= paths->settled)
            return ut_cell_value(distance * paths->shape->cell);
        if (!advance(paths, cells))
            break;
    }
    return paths->has_met_bad_cost && paths->settled <= cells ? not_a_number : UT_INFINITY;
}

static bool search_up_to(ut_paths *paths, double limit) {
    const double cells = limit_in_cells(paths, limit);
    while (advance(paths, cells))
        continue;
    UT_ASSERT(!paths->has_met_bad_cost);
    return !paths->arena->failed;
}

bool ut_reserve_search(ut_paths *paths, double limit) {
    return reserve_window(paths, radius_for(limit_in_cells(paths, limit), UT_MAX_GRID_SIDE));
}

bool ut_search_from(ut_paths *paths, uint32_t from, double limit) {
    UT_ASSERT(!paths->cost);
    start_search(paths, from, radius_for(limit_in_cells(paths, limit), UT_MAX_GRID_SIDE));
    return search_up_to(paths, limit);
}

bool ut_search_from_all(ut_paths *paths, const ut_point *places, uint32_t count, double limit) {
    if (!open_window(paths, 0, UT_MAX_GRID_SIDE))
        return false;
    paths->settled = UT_INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = ut_cell_at(paths->shape, places[i]);
        if (cell != UT_NONE) {
            add_start(paths, cell);
            paths->settled = 0;
        }
    }
    return search_up_to(paths, limit);
}
