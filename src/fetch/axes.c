/* Axes: raw values, normalised to 0..1. The agent's own are kept from one action to the next. */
#include "base/strict.h"

#include "fetch/private.h"

static void fail_input(ut_fetcher *fetch, ut_rows *rows, uint32_t i, uint32_t index, double raw) {
    const ut_brain_input *input = &fetch->sources->brain->inputs[index];
    if (input->kind == UT_INPUT_DISTANCE)
        ut_fail_distance(fetch, rows, i, input->name, raw);
    else
        ut_fail_row(fetch, rows, i, UT_FAULT_VALUE, input->name, raw);
}

static const double *fetch_range_end(ut_fetcher *fetch, ut_rows *rows, ut_operand end,
                                     double *room) {
    if (ut_is_constant(end) || !ut_any_live(fetch, rows)) {
        for (uint32_t i = 0; i < rows->count; i++)
            room[i] = end.value;
        return room;
    }
    const double *raw = ut_fetch_input(fetch, rows, end.input, room, NULL);
    UT_EACH_ROW (i, rows->live)
        if (ut_is_nan(raw[i]))
            fail_input(fetch, rows, i, end.input, raw[i]);
    return raw;
}

/* Maps raw values onto 0..1, unclamped, over a range that differs from agent to agent. */
static const double *map_onto_range(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis,
                                    const double *raw, double *room) {
    double lo_room[UT_BLOCK], hi_room[UT_BLOCK];
    const double *lo = fetch_range_end(fetch, rows, axis->lo, lo_room);
    const double *hi = fetch_range_end(fetch, rows, axis->hi, hi_room);
    UT_EACH_ROW (i, rows->live) {
        if (ut_is_range(lo[i], hi[i]))
            room[i] = ut_is_nan(raw[i]) ? raw[i] : (raw[i] - lo[i]) * (1 / (hi[i] - lo[i]));
        else
            ut_fail_row(fetch, rows, i, UT_FAULT_RANGE,
                        fetch->sources->brain->inputs[axis->input].name, lo[i]);
    }
    return room;
}

/* A path need be followed no further than the end of the range. A report shows how long it is. */
static const double *fetch_paths_in_range(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis,
                                          double *room) {
    double lo_room[UT_BLOCK], hi_room[UT_BLOCK];
    const double *lo = fetch_range_end(fetch, rows, axis->lo, lo_room);
    const double *hi = fetch_range_end(fetch, rows, axis->hi, hi_room);
    UT_EACH_ROW (i, rows->live)
        hi_room[i] = lo[i] > hi[i] ? lo[i] : hi[i];
    ut_fetch_spatial(fetch, rows, fetch->sources, axis->input, hi_room, room);
    return room;
}

/* Fills `x` for the live rows, failing those that have none. Returns the rows that it filled. */
static ut_mask normalise_rows(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis, float *x,
                              double *first_raw) {
    double room[UT_BLOCK];
    bool whole = false;
    const double *raw =
        fetch->sources->brain->inputs[axis->input].kind == UT_INPUT_PATH && !fetch->log
            ? fetch_paths_in_range(fetch, rows, axis, room)
            : ut_fetch_input(fetch, rows, axis->input, room, &whole);
    if (first_raw)
        *first_raw = raw[0];
    if (!axis->fixed)
        raw = map_onto_range(fetch, rows, axis, raw, room);
    ut_mask sound = whole && axis->fixed ? ut_mask_first(rows->count) : rows->live;
    fetch->kernels->normalise(raw, axis->fixed ? axis->lo.value : 0, axis->fixed ? axis->scale : 1,
                              x, rows->count, &sound);
    ut_mask failed = ut_mask_without(rows->live, sound);
    if (ut_mask_any(&failed))
        UT_EACH_ROW (i, failed)
            fail_input(fetch, rows, i, axis->input, raw[i]);
    return sound;
}

/* The cache of one of the brain's own agent axes, filled if that asks for nothing; else NULL. */
static inline ut_axis_cache *cache_of(ut_fetcher *fetch, uint32_t index) {
    if (fetch->sources != fetch->block->sources || !fetch->brain->axes[index].cached || fetch->log)
        return NULL;
    ut_axis_cache *cache = &fetch->axes[index];
    if (cache->packing != fetch->packing) {
        cache->packing = fetch->packing;
        cache->whole =
            ut_normalise_agents(fetch, &fetch->brain->axes[index], ut_axis_column(fetch, index));
        cache->ready = ut_mask_first(cache->whole ? fetch->agents.count : 0);
        fetch->has_axes = true;
    }
    return cache;
}

const float *ut_peek_axis(ut_fetcher *fetch, uint32_t index) {
    const ut_axis_cache *cache = cache_of(fetch, index);
    return cache && cache->whole ? ut_axis_column(fetch, index) : NULL;
}

/* Fills `x` for the missing rows alone, and returns those that it filled. A spatial input has no
 * column of raw values from which `normalise_rows` could write the other rows again. */
static ut_mask measure_missing(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis,
                               ut_mask missing, float *x) {
    const ut_mask known = ut_mask_without(rows->live, missing);
    float fresh[UT_BLOCK];
    rows->live = missing;
    const ut_mask filled = normalise_rows(fetch, rows, axis, fresh, NULL);
    rows->live = ut_mask_or(rows->live, known);
    UT_EACH_ROW (i, filled)
        x[i] = fresh[i];
    return filled;
}

const float *ut_fetch_axis(ut_fetcher *fetch, ut_rows *rows, uint32_t index, float *room,
                           double *first_raw) {
    const ut_brain *brain = fetch->sources->brain;
    const ut_axis *axis = &brain->axes[index];
    ut_axis_cache *cache = rows->targets ? NULL : cache_of(fetch, index);
    UT_ASSERT(index < brain->axis_count);
    if (!cache) {
        bool measured =
            brain->inputs[axis->input].kind == UT_INPUT_DISTANCE && axis->fixed && !fetch->log;
        if (!measured || !ut_measure_axis(fetch, rows, axis, room))
            normalise_rows(fetch, rows, axis, room, first_raw);
        return room;
    }
    float *x = ut_axis_column(fetch, index);
    ut_mask missing = ut_mask_without(rows->live, cache->ready);
    if (!ut_mask_any(&missing))
        return x;
    const bool adds =
        brain->inputs[axis->input].kind != UT_INPUT_HOST && ut_mask_any(&cache->ready);
    cache->ready = ut_mask_or(cache->ready, adds ? measure_missing(fetch, rows, axis, missing, x)
                                                 : normalise_rows(fetch, rows, axis, x, NULL));
    return x;
}

float ut_fetch_uniform_axis(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis) {
    UT_ASSERT(ut_is_uniform(fetch, rows, axis) && axis->fixed);
    double raw = ut_fetch_one(fetch, fetch->sources, axis->input, rows->target);
    if (!ut_is_nan(raw))
        return ut_unit((raw - axis->lo.value) * axis->scale);
    UT_EACH_ROW (i, rows->live)
        fail_input(fetch, rows, i, axis->input, raw);
    return 0;
}

ut_mask ut_already_asked(const ut_fetcher *fetch, uint32_t index) {
    const ut_rows *agents = &fetch->eligible;
    const ut_brain *brain = fetch->brain;
    UT_ASSERT(fetch->sources == fetch->block->sources && brain->axes[index].cached);
    const uint32_t column = brain->inputs[brain->axes[index].input].column;
    if (column == UT_NONE)
        return UT_NO_ROWS; /* A spatial input is kept only until the agents are packed. */
    ut_mask have = fetch->block->cache->have[column];
    if (!agents->row || !ut_mask_any(&have))
        return ut_mask_and(have, agents->live);
    ut_mask asked = UT_NO_ROWS;
    for (uint32_t first = 0; first < agents->count; first += 64) {
        uint64_t word = 0;
        for (uint32_t i = agents->count < first + 64 ? agents->count : first + 64; i-- > first;)
            word = word * 2 + ut_mask_has(&have, agents->row[i]);
        asked.word[first / 64] = word;
    }
    return ut_mask_and(asked, agents->live);
}
