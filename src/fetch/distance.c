/* Positions and distances. They are always the deciding brain's, even for an advert. */
#include "base/strict.h"

#include "base/hash.h"
#include "fetch/places.h"
#include "fetch/private.h"

/* From this length, a list's positions are read together even if no search needs its tree. That
 * saves the melee 5%. */
enum { INDEXED_LIST = 8 };

static const char *coordinate_name(const ut_fetcher *fetch, uint32_t dimension) {
    return fetch->brain->inputs[ut_coordinate(fetch->brain, dimension, UT_OF_AGENT)].name;
}

static void read_coordinates(ut_fetcher *fetch, const ut_list *list, ut_kd_tree *tree, uint32_t d) {
    const uint32_t input = ut_coordinate(fetch->brain, d, UT_OF_TARGET);
    const ut_binding *binding = &fetch->block->sources->inputs[input];
    double *position = tree->position[d] =
        ut_or_halt(fetch, ut_take(tree->arena, list->count, sizeof(double)));
    for (uint32_t first = 0; position && first < list->count; first += UT_BLOCK) {
        uint32_t count = list->count - first < UT_BLOCK ? list->count - first : UT_BLOCK;
        ut_fetch_targets(fetch->block->scratch, binding, coordinate_name(fetch, d),
                         list->entities + first, count, position + first);
        for (uint32_t i = first; i < first + count; i++) {
            position[i] = ut_checked_coordinate(fetch->brain, input, position[i]);
            tree->failed = i < tree->failed && ut_is_nan(position[i]) ? i : tree->failed;
        }
    }
}

static ut_kd_tree *empty_tree(ut_fetcher *fetch, const ut_list *list, ut_arena *arena) {
    const ut_kd_tree tree = {.arena = arena,
                             .count = list->count,
                             .dimensions = fetch->brain->dimensions,
                             .failed = UT_NONE};
    return ut_or_halt(fetch, ut_take_copy(arena, &tree, 1, sizeof tree));
}

static ut_kd_tree *new_tree(ut_fetcher *fetch, const ut_list *list, ut_arena *arena) {
    ut_kd_tree *tree = empty_tree(fetch, list, arena);
    for (uint32_t d = 0; tree && d < tree->dimensions; d++)
        read_coordinates(fetch, list, tree, d);
    ut_halt_if_no_memory(fetch);
    return fetch->halted ? NULL : tree;
}

/* The grid of which a target of the action in hand is a point; or NULL. */
static inline const ut_placed_grid *grid_of_point(const ut_fetcher *fetch, ut_entity target) {
    return fetch->brain->space ? ut_grid_of_point(fetch->block, fetch->action_number, target)
                               : NULL;
}

static ut_kd_tree *tree_of_points(ut_fetcher *fetch, const ut_list *list,
                                  const ut_placed_grid *grid, uint32_t agent) {
    ut_kd_tree *tree = empty_tree(fetch, list, fetch->arena);
    for (uint32_t d = 0; tree && d < tree->dimensions; d++) {
        const double own = fetch->position[d][agent];
        tree->position[d] = ut_or_halt(fetch, ut_take(fetch->arena, list->count, sizeof(double)));
        if (tree->position[d])
            ut_locate_points(grid, list->entities, list->count, d, ut_is_finite(own) ? own : 0,
                             tree->position[d]);
    }
    return fetch->halted ? NULL : tree;
}

uint64_t ut_tree_key(const ut_fetcher *fetch, const ut_list *list) {
    const ut_binding *inputs = fetch->block->sources->inputs;
    uint64_t key = ut_mix(list->key);
    for (uint32_t d = 0; d < fetch->brain->dimensions; d++)
        key = ut_hash_in(key, inputs[ut_coordinate(fetch->brain, d, UT_OF_TARGET)].key);
    return key | 1;
}

ut_kd_tree *ut_tree_of(ut_fetcher *fetch, const ut_list *list) {
    if (!list->key)
        return new_tree(fetch, list, fetch->arena);
    ut_scratch *scratch = fetch->block->scratch;
    const uint64_t topic = ut_tree_key(fetch, list);
    ut_memo_value *entry =
        ut_or_halt(fetch, ut_memo_at(&scratch->memo, &scratch->call_arena, topic, 0));
    ut_kd_tree *tree = entry ? entry->pointer : NULL;
    if (entry && !tree) {
        tree = new_tree(fetch, list, &scratch->call_arena);
        ut_memo_slot(&scratch->memo, topic, 0)->value.pointer = tree; /* The entry has moved. */
    }
    return tree;
}

/* Of the action's list. */
static ut_kd_tree *tree_of(ut_fetcher *fetch, const ut_list *list) {
    if (list->key && !fetch->tree)
        fetch->tree = ut_tree_of(fetch, list);
    return list->key ? fetch->tree : ut_tree_of(fetch, list);
}

static const double *fetch_coordinates(ut_fetcher *fetch, const ut_rows *rows, uint32_t dimension,
                                       ut_domain of, double *room, bool *whole) {
    const uint32_t input = ut_coordinate(fetch->brain, dimension, of);
    const double *raw = ut_fetch_from_host(fetch, rows, fetch->block->sources, input, room, whole);
    return ut_checked_coordinates(fetch->brain, input, raw, rows->count, room);
}

const double *ut_fetch_target_coordinates(ut_fetcher *fetch, const ut_rows *rows,
                                          uint32_t dimension, double *room) {
    const ut_placed_grid *grid = grid_of_point(fetch, ut_row_target(rows, 0));
    UT_ASSERT(!grid || rows->targets || rows->count == 1);
    if (!grid)
        return fetch_coordinates(fetch, rows, dimension, UT_OF_TARGET, room, NULL);
    if (!ut_lies_in(grid, dimension))
        return fetch_coordinates(fetch, rows, dimension, UT_OF_AGENT, room, NULL);
    ut_locate_points(grid, rows->targets ? rows->targets : &rows->target, rows->count, dimension, 0,
                     room);
    return room;
}

/* Makes `fetch->position` good for those of the fetcher's agents. */
static void locate_agents(ut_fetcher *fetch, ut_mask agents) {
    ut_rows rows = fetch->agents;
    rows.live = ut_mask_without(agents, fetch->located);
    if (!ut_mask_any(&rows.live))
        return;
    bool all = true;
    for (uint32_t d = 0; d < fetch->brain->dimensions; d++) {
        bool whole;
        fetch->position[d] = fetch_coordinates(fetch, &rows, d, UT_OF_AGENT,
                                               fetch->position_room + (size_t)d * UT_BLOCK, &whole);
        all = all && whole;
    }
    fetch->located = all ? ut_mask_first(rows.count) : ut_mask_or(fetch->located, rows.live);
}

bool ut_start_search(ut_fetcher *fetch, uint32_t agent, const ut_list *list, ut_kd_search *search) {
    ut_rows *agents = &fetch->eligible;
    double *position = search->from;
    locate_agents(fetch, agents->live);
    const ut_placed_grid *grid = grid_of_point(fetch, list->entities[0]);
    const ut_kd_tree *tree = search->tree =
        grid ? tree_of_points(fetch, list, grid, agent) : tree_of(fetch, list);
    ut_closed_places *closed = ut_closed_places_of(fetch);
    search->closed = closed;
    if (closed)
        closed->tree = search->tree;
    for (uint32_t d = 0; tree && d < tree->dimensions; d++) {
        position[d] = fetch->position[d][agent];
        bool lost = tree->failed != UT_NONE && ut_is_nan(tree->position[d][tree->failed]);
        if (!lost && !ut_is_nan(position[d]))
            continue;
        agents->target = lost ? list->entities[tree->failed] : UT_NONE;
        ut_fail_row(fetch, agents, agent, UT_FAULT_VALUE, coordinate_name(fetch, d),
                    lost ? tree->position[d][tree->failed] : position[d]);
        agents->target = UT_NONE;
        return false;
    }
    return tree != NULL;
}

/* The tree that has the positions of the action's shared list, if they are read together. */
static const ut_kd_tree *indexed_list(ut_fetcher *fetch) {
    const bool is_long = fetch->list.key && fetch->list.count >= INDEXED_LIST;
    return is_long && !fetch->tolerates_faults ? tree_of(fetch, &fetch->list) : NULL;
}

static void pair_with_one(ut_fetcher *fetch, const ut_rows *rows, ut_pairs *pairs, double *room) {
    const ut_kd_tree *tree = indexed_list(fetch);
    const ut_placed_grid *grid = tree ? NULL : grid_of_point(fetch, rows->target);
    UT_ASSERT(!grid || rows->count == 1); /* Each agent has its own list of points. */
    locate_agents(fetch, rows->live);
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        uint32_t input = ut_coordinate(fetch->brain, d, UT_OF_TARGET);
        room[d] = tree   ? tree->position[d][rows->place]
                  : grid ? ut_point_coordinate(grid, rows->target, d, fetch->position[d][0])
                         : ut_checked_coordinate(
                               fetch->brain, input,
                               ut_fetch_one(fetch, fetch->block->sources, input, rows->target));
        pairs->from[d] = fetch->position[d];
        pairs->to[d] = &room[d];
    }
}

static void pair_gathered(ut_fetcher *fetch, const ut_rows *rows, ut_pairs *pairs, double *room) {
    const ut_kd_tree *tree = fetch->tree ? fetch->tree : indexed_list(fetch);
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        double *from = room + (size_t)2 * d * UT_BLOCK, *to = from + UT_BLOCK;
        pairs->from[d] = fetch_coordinates(fetch, rows, d, UT_OF_AGENT, from, NULL);
        pairs->to[d] = tree ? to : ut_fetch_target_coordinates(fetch, rows, d, to);
        for (uint32_t i = 0; tree && i < rows->count; i++)
            to[i] = tree->position[d][rows->places[i]];
    }
}

static void restore_failure(const ut_pairs *pairs, uint32_t i, double *distance) {
    for (uint32_t d = pairs->dimensions; d-- > 0;) {
        double from = pairs->from[d][i], to = pairs->to[d][pairs->one_target ? 0 : i];
        distance[i] = ut_first_failure(from, to, distance[i]);
    }
}

static ut_pairs pair_up(ut_fetcher *fetch, const ut_rows *rows) {
    UT_ASSERT(ut_mask_any(&rows->live) && fetch->brain->dimensions >= 2);
    ut_pairs pairs = {.dimensions = fetch->brain->dimensions, .one_target = !rows->targets};
    double *spare = fetch->position_room + (size_t)3 * UT_BLOCK;
    if (pairs.one_target)
        pair_with_one(fetch, rows, &pairs, spare);
    else
        pair_gathered(fetch, rows, &pairs, spare);
    return pairs;
}

bool ut_measure_axis(ut_fetcher *fetch, const ut_rows *rows, const ut_axis *axis, float *x) {
    ut_pairs pairs = pair_up(fetch, rows);
    ut_mask sound = rows->live;
    fetch->kernels->closeness(&pairs, axis->lo.value, axis->scale, x, rows->count, &sound);
    sound = ut_mask_without(rows->live, sound);
    return !ut_mask_any(&sound);
}

ut_mask ut_measure(ut_fetcher *fetch, const ut_rows *rows, double within, double *room,
                   ut_mask *failed) {
    if (!ut_mask_any(&rows->live))
        return *failed = rows->live;
    ut_pairs pairs = pair_up(fetch, rows);
    ut_mask near = rows->live, sound = rows->live;
    fetch->kernels->distance(&pairs, within * within, room, rows->count, &near, &sound);
    *failed = ut_mask_without(rows->live, sound);
    if (ut_mask_any(failed))
        UT_EACH_ROW (i, *failed)
            restore_failure(&pairs, i, room);
    if (fetch->log)
        fetch->log->distance = room[0];
    return near;
}

static bool lacks_column(const ut_binding *binding, ut_entity entity) {
    for (uint32_t c = 0; c < binding->column_count; c++)
        if (entity - binding->columns[c].first < binding->columns[c].count)
            return false;
    return !binding->fetch;
}

const char *ut_distance_culprit(const ut_sources *sources, ut_entity agent, ut_entity target,
                                const char *name, double failure) {
    const ut_brain *brain = sources->brain;
    const uint32_t outside = ut_far_coordinate(ut_failure_code(failure));
    if (outside != UT_NONE)
        return brain->inputs[brain->declared_inputs + outside].name;
    bool uncovered = ut_failure_code(failure) == UT_CODE_NO_COLUMN;
    for (uint32_t d = brain->dimensions; uncovered && d-- > 0;)
        if (lacks_column(&sources->inputs[ut_coordinate(brain, d, UT_OF_AGENT)], agent) ||
            lacks_column(&sources->inputs[ut_coordinate(brain, d, UT_OF_TARGET)], target))
            name = brain->inputs[ut_coordinate(brain, d, UT_OF_AGENT)].name;
    return name;
}

void ut_fail_distance(ut_fetcher *fetch, ut_rows *rows, uint32_t i, const char *name,
                      double value) {
    ut_entity agent = fetch->block->agents[ut_block_row(rows, i)];
    name = ut_distance_culprit(fetch->block->sources, agent, ut_row_target(rows, i), name, value);
    ut_fail_row(fetch, rows, i, UT_FAULT_VALUE, name, value);
}

void ut_keep_within(ut_fetcher *fetch, ut_rows *rows, double within, double *room) {
    ut_mask failed, near = ut_measure(fetch, rows, within, room, &failed);
    UT_EACH_ROW (i, failed)
        ut_fail_distance(fetch, rows, i, "position", room[i]);
    rows->live = ut_mask_and(rows->live, near);
}

ut_lanes ut_fetch_travel(ut_fetcher *fetch, ut_rows *rows, ut_lanes speed, float *room) {
    if (fetch->action->targeted && fetch->brain->travel != UT_NONE)
        return ut_fetch_amounts(fetch, rows, fetch->block->sources,
                                ut_from_input(fetch->brain->travel), UT_FAULT_TRAVEL, room);
    if (!ut_travels_at_speed(fetch) || !ut_any_live(fetch, rows))
        return ut_zero();
    double distances[UT_BLOCK];
    ut_keep_within(fetch, rows, UT_INFINITY, distances);
    fetch->kernels->travel(distances, speed, room, rows->count);
    return ut_varying(room);
}
