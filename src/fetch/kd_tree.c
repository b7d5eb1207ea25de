#include "base/strict.h"

#include "fetch/kd_tree.h"

enum { LEAF_SIZE = 16, DEEPEST = 64 };

struct ut_spot {
    double at[3];
    uint32_t place;
};

struct ut_cell {
    double low[3], high[3]; /* Tight around its spots. */
    uint32_t first, count, depth;
    bool leaf;
    ut_cell *halves; /* Two, or NULL until it is split. */
};

/* A spot, or a cell that no spot of its own is nearer than. */
struct ut_lead {
    double squared;
    ut_cell *cell;
    uint32_t place;
};

static ut_cell cell_around(const ut_spot *spots, uint32_t first, uint32_t count, uint32_t depth) {
    ut_cell cell = {.first = first, .count = count, .depth = depth};
    cell.leaf = count <= LEAF_SIZE || depth == DEEPEST;
    for (int d = 0; d < 3; d++)
        cell.low[d] = cell.high[d] = spots[first].at[d];
    for (const ut_spot *spot = spots + first; spot < spots + first + count; spot++) {
        for (int d = 0; d < 3; d++) {
            cell.low[d] = spot->at[d] < cell.low[d] ? spot->at[d] : cell.low[d];
            cell.high[d] = spot->at[d] > cell.high[d] ? spot->at[d] : cell.high[d];
        }
    }
    return cell;
}

static ut_cell *root_of(ut_map *map) {
    if (map->root || map->count == 0)
        return map->root;
    map->spots = ut_take(map->arena, map->count, sizeof *map->spots);
    map->root = map->spots ? ut_take(map->arena, 1, sizeof *map->root) : NULL;
    if (!map->root)
        return NULL;
    for (uint32_t i = 0; i < map->count; i++) {
        double height = map->dimensions > 2 ? map->position[2][i] : 0;
        map->spots[i] = (ut_spot){{map->position[0][i], map->position[1][i], height}, i};
    }
    *map->root = cell_around(map->spots, 0, map->count, 0);
    return map->root;
}

/* A cell's halves, or NULL if it is a leaf. */
static ut_cell *halves_of(ut_map *map, ut_cell *cell) {
    if (cell->leaf || cell->halves)
        return cell->halves;
    int axis = 0;
    for (int d = 1; d < 3; d++)
        axis = cell->high[d] - cell->low[d] > cell->high[axis] - cell->low[axis] ? d : axis;
    double middle = (cell->low[axis] + cell->high[axis]) / 2;
    ut_spot *spots = map->spots + cell->first;
    uint32_t below = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        ut_spot spot = spots[i];
        spots[i] = spots[below];
        spots[below] = spot;
        below += spot.at[axis] < middle;
    }
    cell->halves = below > 0 && below < cell->count ? ut_take(map->arena, 2, sizeof *cell) : NULL;
    cell->leaf = !cell->halves;
    if (cell->halves) {
        cell->halves[0] = cell_around(map->spots, cell->first, below, cell->depth + 1);
        cell->halves[1] =
            cell_around(map->spots, cell->first + below, cell->count - below, cell->depth + 1);
    }
    return cell->halves;
}

/* In the order of the distance kernel, so that the two agree on who is within a limit. */
static double squared_distance(const double *a, const double *b) {
    double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static double squared_distance_to_cell(const double *from, const ut_cell *cell) {
    double nearest[3];
    for (int d = 0; d < 3; d++) {
        double inside = from[d] > cell->low[d] ? from[d] : cell->low[d];
        nearest[d] = inside < cell->high[d] ? inside : cell->high[d];
    }
    return squared_distance(from, nearest);
}

static bool make_room(ut_search *search, uint32_t more) {
    size_t needed = (size_t)search->count + more;
    return needed <= search->capacity ||
           ut_arena_reserve(search->arena, (void *)&search->found, &search->capacity, needed,
                            sizeof *search->found);
}

static void search_cell(ut_search *search, ut_cell *cell) {
    if (squared_distance_to_cell(search->from, cell) > search->limit)
        return;
    ut_cell *halves = halves_of(search->map, cell);
    if (halves) {
        search_cell(search, &halves[0]);
        search_cell(search, &halves[1]);
    } else if (make_room(search, cell->count)) {
        const ut_spot *spots = search->map->spots + cell->first;
        uint32_t count = search->count;
        for (uint32_t i = 0; i < cell->count; i++) {
            search->found[count] = spots[i].place;
            count += squared_distance(search->from, spots[i].at) <= search->limit;
        }
        search->count = count;
    }
}

void ut_search_all(ut_search *search) {
    if (root_of(search->map))
        search_cell(search, search->map->root);
}

/* A cell goes before a spot that is as near, since it may hold one with an earlier place. */
static bool goes_before(const ut_lead *a, const ut_lead *b) {
    if (a->squared != b->squared)
        return a->squared < b->squared;
    return !b->cell && (a->cell || a->place < b->place);
}

static void push_lead(ut_search *search, ut_lead lead) {
    if (lead.squared > search->limit)
        return;
    if (search->lead_count == search->lead_capacity &&
        !ut_arena_reserve(search->arena, (void *)&search->leads, &search->lead_capacity,
                          (size_t)search->lead_count + 64, sizeof lead))
        return;
    uint32_t i = search->lead_count++;
    for (; i > 0 && goes_before(&lead, &search->leads[(i - 1) / 2]); i = (i - 1) / 2)
        search->leads[i] = search->leads[(i - 1) / 2];
    search->leads[i] = lead;
}

static ut_lead pop_lead(ut_search *search) {
    ut_lead *leads = search->leads, top = leads[0], last = leads[--search->lead_count];
    uint32_t i = 0;
    for (uint32_t kid = 1; kid < search->lead_count; i = kid, kid = 2 * kid + 1) {
        kid += kid + 1 < search->lead_count && goes_before(&leads[kid + 1], &leads[kid]);
        if (!goes_before(&leads[kid], &last))
            break;
        leads[i] = leads[kid];
    }
    leads[i] = last;
    return top;
}

/* Goes down the nearer halves to a leaf, leaving a lead for each of the farther. */
static void open_cell(ut_search *search, ut_cell *cell) {
    for (ut_cell *halves; (halves = halves_of(search->map, cell)) != NULL;) {
        double squared[] = {squared_distance_to_cell(search->from, &halves[0]),
                            squared_distance_to_cell(search->from, &halves[1])};
        int farther = squared[1] > squared[0];
        push_lead(search, (ut_lead){squared[farther], &halves[farther], 0});
        cell = &halves[1 - farther];
    }
    const ut_spot *spots = search->map->spots + cell->first;
    for (uint32_t i = 0; i < cell->count; i++)
        push_lead(search,
                  (ut_lead){squared_distance(search->from, spots[i].at), NULL, spots[i].place});
}

void ut_search_nearest(ut_search *search, uint32_t more) {
    if (!search->begun && root_of(search->map))
        open_cell(search, search->map->root);
    search->begun = true;
    while (more > 0 && search->lead_count > 0 && make_room(search, 1)) {
        ut_lead lead = pop_lead(search);
        if (lead.cell) {
            open_cell(search, lead.cell);
        } else {
            search->found[search->count++] = lead.place;
            more--;
        }
    }
}
