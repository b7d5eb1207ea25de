/* Positions and distances. They are always the deciding brain's, even for an advert. */
#include "base/strict.h"

#include "base/hash.h"
#include "fetch/kd_tree.h"
#include "score/report.h"

/* A shorter list is not worth a map when no search needs one. */
enum { MAPPED_LIST = 8 };

static const char *coordinate_name(const ut_pass *pass, uint32_t dimension) {
    return pass->brain->inputs[ut_coordinate(pass->brain, dimension, UT_OF_AGENT)].name;
}

static void survey(ut_pass *pass, const ut_list *list, ut_map *map, uint32_t d) {
    const ut_binding *binding =
        &pass->block->sources->inputs[ut_coordinate(pass->brain, d, UT_OF_TARGET)];
    double *position = map->position[d] =
        ut_or_halt(pass, ut_take(map->arena, list->count, sizeof(double)));
    for (uint32_t first = 0; position && first < list->count; first += UT_BLOCK) {
        uint32_t count = list->count - first < UT_BLOCK ? list->count - first : UT_BLOCK;
        ut_fetch_targets(pass->block->scratch, binding, coordinate_name(pass, d),
                         list->entities + first, count, position + first);
        for (uint32_t i = first; i < first + count; i++) {
            position[i] = ut_clamp_coordinate(position[i]);
            map->failed = i < map->failed && ut_is_nan(position[i]) ? i : map->failed;
        }
    }
}

static ut_map *new_map(ut_pass *pass, const ut_list *list, ut_arena *arena) {
    ut_map *map = ut_or_halt(pass, ut_take(arena, 1, sizeof *map));
    if (!map)
        return NULL;
    *map = (ut_map){.arena = arena,
                    .count = list->count,
                    .dimensions = pass->brain->dimensions,
                    .failed = UT_NONE};
    for (uint32_t d = 0; d < map->dimensions; d++)
        survey(pass, list, map, d);
    ut_halt_if_starved(pass);
    return pass->halted ? NULL : map;
}

ut_map *ut_map_of(ut_pass *pass, const ut_list *list) {
    if (!list->key)
        return new_map(pass, list, pass->arena);
    if (pass->turn.map)
        return pass->turn.map;
    ut_scratch *scratch = pass->block->scratch;
    uint64_t topic = ut_mix(list->key);
    for (uint32_t d = 0; d < pass->brain->dimensions; d++)
        topic = ut_hash_in(
            topic, pass->block->sources->inputs[ut_coordinate(pass->brain, d, UT_OF_TARGET)].key);
    ut_memo_value *entry =
        ut_or_halt(pass, ut_memo_at(&scratch->memo, &scratch->call_arena, topic | 1, 0));
    ut_map *map = entry ? entry->pointer : NULL;
    if (entry && !map) {
        map = new_map(pass, list, &scratch->call_arena);
        ut_memo_slot(&scratch->memo, topic | 1, 0)->value.pointer = map; /* The entry has moved. */
    }
    pass->turn.map = map;
    return map;
}

/* Makes `pass->position` good for those of the pass's agents. */
static void locate(ut_pass *pass, ut_mask agents) {
    ut_rows rows = pass->agents;
    rows.live = ut_mask_without(agents, pass->located);
    if (!ut_mask_any(&rows.live))
        return;
    bool all = true;
    for (uint32_t d = 0; d < pass->brain->dimensions; d++) {
        bool whole;
        pass->position[d] = ut_fetch_bound(pass, &rows, pass->block->sources,
                                           ut_coordinate(pass->brain, d, UT_OF_AGENT),
                                           pass->position_room + (size_t)d * UT_BLOCK, &whole);
        all = all && whole;
    }
    pass->located = all ? ut_mask_first(rows.count) : ut_mask_or(pass->located, rows.live);
}

ut_map *ut_stand(ut_pass *pass, uint32_t agent, const ut_list *list, double *position) {
    ut_rows *agents = &pass->turn.agents;
    locate(pass, agents->live);
    ut_map *map = ut_map_of(pass, list);
    for (uint32_t d = 0; map && d < map->dimensions; d++) {
        position[d] = pass->position[d][agent];
        bool lost = map->failed != UT_NONE && ut_is_nan(map->position[d][map->failed]);
        if (!lost && !ut_is_nan(position[d]))
            continue;
        agents->target = lost ? list->entities[map->failed] : UT_NONE;
        ut_fail_row(pass, agents, agent, UT_FAULT_VALUE, coordinate_name(pass, d),
                    lost ? map->position[d][map->failed] : position[d]);
        agents->target = UT_NONE;
        return NULL;
    }
    return map;
}

static void pair_with_one(ut_pass *pass, const ut_rows *rows, ut_pairs *pairs, double *room) {
    const ut_list *list = &pass->turn.list;
    const ut_map *map = list->count >= MAPPED_LIST && !pass->soft ? ut_map_of(pass, list) : NULL;
    locate(pass, rows->live);
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        uint32_t input = ut_coordinate(pass->brain, d, UT_OF_TARGET);
        room[d] = map ? map->position[d][rows->place]
                      : ut_clamp_coordinate(
                            ut_fetch_one(pass, pass->block->sources, input, rows->target));
        pairs->from[d] = pass->position[d];
        pairs->to[d] = &room[d];
    }
}

static void pair_gathered(ut_pass *pass, const ut_rows *rows, ut_pairs *pairs, double *room) {
    const ut_sources *sources = pass->block->sources;
    const ut_map *map = pass->turn.map;
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        double *from = room + (size_t)2 * d * UT_BLOCK, *to = from + UT_BLOCK;
        pairs->from[d] = ut_fetch_bound(pass, rows, sources,
                                        ut_coordinate(pass->brain, d, UT_OF_AGENT), from, NULL);
        pairs->to[d] = to;
        if (!map)
            ut_fetch_bound(pass, rows, sources, ut_coordinate(pass->brain, d, UT_OF_TARGET), to,
                           NULL);
        for (uint32_t i = 0; map && i < rows->count; i++)
            to[i] = map->position[d][rows->places[i]];
        if (!map)
            ut_clamp_coordinates(to, rows->count);
    }
}

static void restore_failure(const ut_pairs *pairs, uint32_t i, double *distance) {
    for (uint32_t d = pairs->dimensions; d-- > 0;) {
        double from = pairs->from[d][i], to = pairs->to[d][pairs->one_target ? 0 : i];
        distance[i] = ut_first_failure(from, to, distance[i]);
    }
}

/* Some row must be live, or no position may have been read yet. */
static ut_pairs pair_up(ut_pass *pass, const ut_rows *rows) {
    ut_pairs pairs = {.dimensions = pass->brain->dimensions, .one_target = !rows->targets};
    double *spare = pass->position_room + (size_t)3 * UT_BLOCK;
    if (pairs.one_target)
        pair_with_one(pass, rows, &pairs, spare);
    else
        pair_gathered(pass, rows, &pairs, spare);
    return pairs;
}

bool ut_measure_axis(ut_pass *pass, const ut_rows *rows, const ut_axis *axis, float *x) {
    ut_pairs pairs = pair_up(pass, rows);
    ut_mask sound = rows->live;
    pass->kernels->closeness(&pairs, axis->lo.value, axis->scale, x, rows->count, &sound);
    sound = ut_mask_without(rows->live, sound);
    return !ut_mask_any(&sound);
}

ut_mask ut_measure(ut_pass *pass, const ut_rows *rows, double within, double *room,
                   ut_mask *failed) {
    if (!ut_mask_any(&rows->live))
        return *failed = rows->live;
    ut_pairs pairs = pair_up(pass, rows);
    ut_mask near = rows->live, sound = rows->live;
    pass->kernels->distance(&pairs, within * within, room, rows->count, &near, &sound);
    *failed = ut_mask_without(rows->live, sound);
    if (ut_mask_any(failed))
        UT_EACH_ROW (i, *failed)
            restore_failure(&pairs, i, room);
    if (pass->trace)
        pass->trace->distance = room[0];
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
    bool uncovered = ut_failure_code(failure) == UT_CODE_NO_COLUMN;
    for (uint32_t d = brain->dimensions; uncovered && d-- > 0;)
        if (lacks_column(&sources->inputs[ut_coordinate(brain, d, UT_OF_AGENT)], agent) ||
            lacks_column(&sources->inputs[ut_coordinate(brain, d, UT_OF_TARGET)], target))
            name = brain->inputs[ut_coordinate(brain, d, UT_OF_AGENT)].name;
    return name;
}

void ut_fail_distance(ut_pass *pass, ut_rows *rows, uint32_t i, const char *name, double value) {
    ut_entity agent = pass->block->agents[ut_block_row(rows, i)];
    name = ut_distance_culprit(pass->block->sources, agent, ut_row_target(rows, i), name, value);
    ut_fail_row(pass, rows, i, UT_FAULT_VALUE, name, value);
}

void ut_keep_within(ut_pass *pass, ut_rows *rows, double within, double *room) {
    ut_mask failed, near = ut_measure(pass, rows, within, room, &failed);
    UT_EACH_ROW (i, failed)
        ut_fail_distance(pass, rows, i, "position", room[i]);
    rows->live = ut_mask_and(rows->live, near);
}
