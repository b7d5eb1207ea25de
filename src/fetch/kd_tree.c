#include "base/strict.h"

#include "fetch/kd_tree.h"

#include "base/mask.h"

enum { LEAF_SIZE = 16, DEEPEST = 64 };

struct ut_kd_point {
    double at[3];
    uint32_t place;
};

struct ut_kd_cell {
    double low[3], high[3]; /* Tight around its points. */
    uint32_t first, count, depth, number;
    int axis; /* Along which it is split. */
    bool leaf;
    ut_kd_cell *halves; /* Two, or NULL until it is split. */
};

/* A point, or a cell that no point of its own is nearer than. */
struct ut_kd_queued {
    double squared;
    ut_kd_cell *cell;
    uint32_t place;
};

static ut_kd_cell cell_around(const ut_kd_point *points, uint32_t first, uint32_t count,
                              uint32_t depth) {
    ut_kd_cell cell = {.first = first, .count = count, .depth = depth};
    cell.leaf = count <= LEAF_SIZE || depth == DEEPEST;
    for (int d = 0; d < 3; d++)
        cell.low[d] = cell.high[d] = points[first].at[d];
    for (const ut_kd_point *point = points + first; point < points + first + count; point++) {
        for (int d = 0; d < 3; d++) {
            cell.low[d] = point->at[d] < cell.low[d] ? point->at[d] : cell.low[d];
            cell.high[d] = point->at[d] > cell.high[d] ? point->at[d] : cell.high[d];
        }
    }
    return cell;
}

static ut_kd_cell *root_of(ut_kd_tree *tree) {
    if (tree->root || tree->count == 0)
        return tree->root;
    UT_ASSERT(tree->failed == UT_NONE);
    tree->points = ut_take(tree->arena, tree->count, sizeof *tree->points);
    tree->root = tree->points ? ut_take(tree->arena, 1, sizeof *tree->root) : NULL;
    if (!tree->root)
        return NULL;
    for (uint32_t i = 0; i < tree->count; i++) {
        double height = tree->dimensions > 2 ? tree->position[2][i] : 0;
        tree->points[i] = (ut_kd_point){{tree->position[0][i], tree->position[1][i], height}, i};
    }
    *tree->root = cell_around(tree->points, 0, tree->count, 0);
    return tree->root;
}

/* A cell's halves, or NULL if it is a leaf. */
static ut_kd_cell *halves_of(ut_kd_tree *tree, ut_kd_cell *cell) {
    if (cell->leaf || cell->halves)
        return cell->halves;
    int axis = 0;
    for (int d = 1; d < 3; d++)
        axis = cell->high[d] - cell->low[d] > cell->high[axis] - cell->low[axis] ? d : axis;
    double middle = (cell->low[axis] + cell->high[axis]) / 2;
    ut_kd_point *points = tree->points + cell->first;
    uint32_t below = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        ut_kd_point point = points[i];
        points[i] = points[below];
        points[below] = point;
        below += point.at[axis] < middle;
    }
    cell->halves = below > 0 && below < cell->count ? ut_take(tree->arena, 2, sizeof *cell) : NULL;
    cell->leaf = !cell->halves;
    if (cell->halves) {
        cell->halves[0] = cell_around(tree->points, cell->first, below, cell->depth + 1);
        cell->halves[1] =
            cell_around(tree->points, cell->first + below, cell->count - below, cell->depth + 1);
        cell->halves[0].number = ++tree->last_cell;
        cell->halves[1].number = ++tree->last_cell;
        cell->axis = axis;
    }
    return cell->halves;
}

/* It splits the cells on its way, so no cell that is split later has a closed place. */
static bool count_in_cells(ut_closed_places *closed, uint32_t place, uint32_t change) {
    ut_kd_tree *tree = closed->tree;
    if (!closed->by_cell)
        closed->by_cell = ut_take_zeroed(tree->arena, tree->count, 2 * sizeof *closed->by_cell);
    if (!closed->by_cell)
        return false;
    for (ut_kd_cell *cell = tree->root, *halves; cell;) {
        closed->by_cell[cell->number] += change;
        halves = halves_of(tree, cell);
        cell =
            halves ? &halves[tree->position[cell->axis][place] > halves->high[cell->axis]] : NULL;
    }
    return true;
}

void ut_set_closed(ut_closed_places *closed, uint32_t place, bool is_closed) {
    const uint32_t change = is_closed ? 1 : UINT32_MAX;
    if (ut_has_bit(closed->places, place) == is_closed ||
        (closed->tree && !count_in_cells(closed, place, change)))
        return;
    ut_set_bit(closed->places, place, is_closed);
    closed->count += change;
}

/* How many of a cell's points the search passes over. */
static uint32_t closed_in(const ut_kd_search *search, const ut_kd_cell *cell) {
    return search->closed && search->closed->by_cell ? search->closed->by_cell[cell->number] : 0;
}

/* In the order of the distance kernel, so that the two agree on who is within a limit. */
static double squared_gap_between(const double *a, const double *b) {
    double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static double squared_gap_to_cell(const double *from, const ut_kd_cell *cell) {
    double nearest[3];
    for (int d = 0; d < 3; d++) {
        double inside = from[d] > cell->low[d] ? from[d] : cell->low[d];
        nearest[d] = inside < cell->high[d] ? inside : cell->high[d];
    }
    return squared_gap_between(from, nearest);
}

static bool reserve_found(ut_kd_search *search, uint32_t more) {
    size_t needed = (size_t)search->count + more;
    return needed <= search->capacity ||
           ut_arena_reserve(search->arena, (void *)&search->found, &search->capacity, needed,
                            sizeof *search->found);
}

static void search_cell(ut_kd_search *search, ut_kd_cell *cell) {
    const uint32_t closed = closed_in(search, cell);
    if (closed == cell->count || squared_gap_to_cell(search->from, cell) > search->limit)
        return;
    ut_kd_cell *halves = halves_of(search->tree, cell);
    if (halves) {
        search_cell(search, &halves[0]);
        search_cell(search, &halves[1]);
    } else if (reserve_found(search, cell->count)) {
        const ut_kd_point *points = search->tree->points + cell->first;
        uint32_t count = search->count;
        for (uint32_t i = 0; i < cell->count; i++) {
            if (closed && ut_has_bit(search->closed->places, points[i].place))
                continue;
            search->found[count] = points[i].place;
            count += squared_gap_between(search->from, points[i].at) <= search->limit;
        }
        search->count = count;
    }
}

void ut_kd_find_all(ut_kd_search *search) {
    if (root_of(search->tree))
        search_cell(search, search->tree->root);
}

/* A cell goes before a point that is as near, since it may hold one with an earlier place. */
static bool is_nearer(const ut_kd_queued *a, const ut_kd_queued *b) {
    if (a->squared != b->squared)
        return a->squared < b->squared;
    return !b->cell && (a->cell || a->place < b->place);
}

static void push_nearest(ut_kd_search *search, ut_kd_queued item) {
    if (item.squared > search->limit)
        return;
    if (search->queued == search->queue_capacity &&
        !ut_arena_reserve(search->arena, (void *)&search->queue, &search->queue_capacity,
                          (size_t)search->queued + 64, sizeof item))
        return;
    uint32_t i = search->queued++;
    for (; i > 0 && is_nearer(&item, &search->queue[(i - 1) / 2]); i = (i - 1) / 2)
        search->queue[i] = search->queue[(i - 1) / 2];
    search->queue[i] = item;
}

static ut_kd_queued pop_nearest(ut_kd_search *search) {
    ut_kd_queued *queue = search->queue, top = queue[0], last = queue[--search->queued];
    uint32_t i = 0;
    for (uint32_t child = 1; child < search->queued; i = child, child = 2 * child + 1) {
        child += child + 1 < search->queued && is_nearer(&queue[child + 1], &queue[child]);
        if (!is_nearer(&queue[child], &last))
            break;
        queue[i] = queue[child];
    }
    queue[i] = last;
    return top;
}

/* Goes down the nearer halves to a leaf, queueing each of the farther. */
static void open_cell(ut_kd_search *search, ut_kd_cell *cell) {
    for (ut_kd_cell *halves; (halves = halves_of(search->tree, cell)) != NULL;) {
        const bool open[] = {closed_in(search, &halves[0]) < halves[0].count,
                             closed_in(search, &halves[1]) < halves[1].count};
        if (!open[0] || !open[1]) {
            cell = &halves[open[1]];
            continue;
        }
        double squared[] = {squared_gap_to_cell(search->from, &halves[0]),
                            squared_gap_to_cell(search->from, &halves[1])};
        int farther = squared[1] > squared[0];
        push_nearest(search, (ut_kd_queued){squared[farther], &halves[farther], 0});
        cell = &halves[1 - farther];
    }
    const ut_kd_point *points = search->tree->points + cell->first;
    const bool any_closed = closed_in(search, cell) > 0;
    for (uint32_t i = 0; i < cell->count; i++)
        if (!any_closed || !ut_has_bit(search->closed->places, points[i].place))
            push_nearest(search, (ut_kd_queued){squared_gap_between(search->from, points[i].at),
                                                NULL, points[i].place});
}

void ut_kd_find_nearest(ut_kd_search *search, uint32_t more) {
    if (!search->begun && root_of(search->tree))
        open_cell(search, search->tree->root);
    search->begun = true;
    while (more > 0 && search->queued > 0 && reserve_found(search, 1)) {
        ut_kd_queued item = pop_nearest(search);
        if (item.cell) {
            open_cell(search, item.cell);
        } else {
            search->found[search->count++] = item.place;
            more--;
        }
    }
}
