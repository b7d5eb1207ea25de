/* Raw values from the host, each asked for at most once, and only for rows that are live. Native
 * columns are simply read again, which costs less than remembering them. */
#include "base/strict.h"

#include "fetch/private.h"

typedef struct agent_column {
    double *raw;
    ut_mask *have;
} agent_column;

static agent_column own_column(const ut_block_cache *cache, uint32_t column) {
    return (agent_column){cache->raw + (size_t)column * cache->width, &cache->have[column]};
}

/* Where a block keeps the agent input with that key, for whichever advert asks. */
static agent_column *keyed_column(ut_fetcher *fetch, uint64_t key) {
    ut_arena *arena = &fetch->block->scratch->block_arena;
    ut_memo_value *entry = ut_memo_at(&fetch->block->cache->memo, arena, key, 0);
    if (entry && !entry->pointer)
        entry->pointer = ut_take_zeroed(arena, 1, sizeof(agent_column));
    return ut_or_halt(fetch, entry ? entry->pointer : NULL);
}

static const agent_column *advert_column(ut_fetcher *fetch, uint64_t key) {
    ut_block_cache *cache = fetch->block->cache;
    for (uint32_t c = 0; !cache->columns_shared && c < fetch->brain->column_count; c++) {
        uint64_t own = fetch->block->sources->inputs[fetch->brain->column_inputs[c]].key;
        agent_column *shared = own ? keyed_column(fetch, own) : NULL;
        if (shared)
            *shared = own_column(cache, c);
    }
    cache->columns_shared = true;
    agent_column *column = keyed_column(fetch, key);
    if (column && !column->raw) {
        ut_arena *arena = &fetch->block->scratch->block_arena;
        column->raw = ut_or_halt(fetch, ut_take(arena, cache->width, sizeof *column->raw));
        column->have = ut_or_halt(fetch, ut_take_zeroed(arena, 1, sizeof *column->have));
    }
    return fetch->halted ? NULL : column;
}

static void fill_column(const ut_block *block, const ut_binding *binding, const char *name,
                        agent_column column, ut_mask missing) {
    ut_request request = {name, block->count, block->agents,
                          NULL, column.raw,   block->scratch->context};
    if (!binding->fetch || ut_mask_count(&missing) == block->count) {
        ut_binding_read(binding, &request);
        *column.have = ut_mask_first(block->count);
        return;
    }
    ut_entity agents[UT_BLOCK];
    double values[UT_BLOCK];
    uint32_t rows[UT_BLOCK];
    size_t count = 0;
    const ut_entity *all = block->agents;
    UT_EACH_ROW (row, missing) {
        rows[count] = row;
        agents[count++] = all[row];
    }
    ut_binding_read(binding,
                    &(ut_request){name, (uint32_t)count, agents, NULL, values, request.context});
    for (size_t i = 0; i < count; i++)
        column.raw[rows[i]] = values[i];
    *column.have = ut_mask_or(*column.have, missing);
}

double ut_fetch_agent_value(const ut_block *block, const ut_sources *sources, uint32_t input,
                            uint32_t row) {
    const ut_binding *binding = &sources->inputs[input];
    const ut_brain_input *info = &sources->brain->inputs[input];
    double value;
    if (sources != block->sources) {
        ut_binding_read(binding, &(ut_request){info->name, 1, &block->agents[row], NULL, &value,
                                               block->scratch->context});
        return value;
    }
    const agent_column column = own_column(block->cache, info->column);
    if (!ut_mask_has(column.have, row)) {
        ut_mask missing = UT_NO_ROWS;
        ut_mask_add(&missing, row);
        fill_column(block, binding, info->name, column, missing);
    }
    return column.raw[row];
}

static const double *fetch_agents(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                                  uint32_t input, double *room, bool *whole) {
    const ut_block *block = fetch->block;
    const ut_binding *binding = &sources->inputs[input];
    const ut_brain_input *info = &sources->brain->inputs[input];
    agent_column own = own_column(block->cache, sources == block->sources ? info->column : 0);
    const agent_column *column =
        sources == block->sources ? &own : advert_column(fetch, binding->key);
    if (!column)
        return memset(room, 0, UT_BLOCK * sizeof *room);
    ut_mask all = ut_mask_first(block->count), missing = ut_mask_without(all, *column->have);
    if (ut_mask_any(&missing)) {
        missing = ut_mask_and(missing, ut_live_in_block(rows));
        if (ut_mask_any(&missing))
            fill_column(block, binding, info->name, *column, missing);
        missing = ut_mask_without(all, *column->have);
    }
    *whole = !ut_mask_any(&missing);
    if (!rows->row)
        return column->raw;
    for (uint32_t i = 0; i < rows->count; i++)
        room[i] = column->raw[rows->row[i]];
    return room;
}

bool ut_normalise_agents(ut_fetcher *fetch, const ut_axis *axis, float *x) {
    const ut_block *block = fetch->block;
    const ut_binding *binding = &block->sources->inputs[axis->input];
    const ut_brain_input *info = &fetch->brain->inputs[axis->input];
    if (info->kind != UT_INPUT_HOST)
        return false;
    agent_column column = own_column(block->cache, info->column);
    ut_mask missing = ut_mask_without(ut_mask_first(block->count), *column.have);
    float room[UT_BLOCK];
    const float *floats = NULL;
    if (ut_mask_any(&missing)) {
        if (binding->fetch)
            return false;
        floats = block->cache->consecutive
                     ? ut_binding_floats(binding, block->agents[0], block->count, room)
                     : NULL;
        if (!floats)
            fill_column(block, binding, info->name, column, missing);
    }
    if (!fetch->kernels->normalise_all(floats ? NULL : column.raw, floats, axis->lo.value,
                                       axis->scale, x, block->count))
        return false;
    if (fetch->agents.row)
        fetch->kernels->pack(x, &fetch->members, fetch->agents.row, fetch->agents.count, x);
    return true;
}

double ut_fetch_one(ut_fetcher *fetch, const ut_sources *sources, uint32_t input,
                    ut_entity target) {
    const ut_brain_input *info = &sources->brain->inputs[input];
    double value;
    ut_fetch_targets(fetch->block->scratch, &sources->inputs[input], info->name,
                     info->of == UT_OF_CONTEXT ? NULL : &target, 1, &value);
    ut_halt_if_no_memory(fetch);
    if (fetch->log)
        ut_log_reading(fetch, sources->brain, input, value);
    return value;
}

/* An input of targets or pairs, over gathered or repeated targets. */
static void fetch_rows(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                       uint32_t input, double *room) {
    const ut_block *block = fetch->block;
    const uint32_t count = fetch->halted ? 0 : ut_mask_count(&rows->live);
    /* Unless most are dead, that costs less than picking out the rows that are live. */
    if (count == 0 ||
        (rows->targets && count * 2 >= rows->count &&
         ut_peek_targets(block, &sources->inputs[input], rows->targets, rows->count, room)))
        return;
    if (rows->targets && count == rows->count) {
        ut_fetch_pairs(block, sources, input, rows->row, rows->targets, count, room);
    } else {
        ut_entity targets[UT_BLOCK];
        double values[UT_BLOCK];
        uint8_t live[UT_BLOCK], block_rows[UT_BLOCK];
        ut_mask_rows(&rows->live, live);
        for (uint32_t i = 0; i < count; i++) {
            block_rows[i] = (uint8_t)ut_block_row(rows, live[i]);
            targets[i] = ut_row_target(rows, live[i]);
        }
        ut_fetch_pairs(block, sources, input, block_rows, targets, count, values);
        for (uint32_t i = 0; i < count; i++)
            room[live[i]] = values[i];
    }
    ut_halt_if_no_memory(fetch);
}

const double *ut_fetch_from_host(ut_fetcher *fetch, const ut_rows *rows, const ut_sources *sources,
                                 uint32_t input, double *room, bool *whole) {
    ut_domain of = sources->brain->inputs[input].of;
    const double *raw = room;
    bool unasked;
    UT_ASSERT(sources->brain->inputs[input].kind == UT_INPUT_HOST);
    whole = whole ? whole : &unasked;
    *whole = false;
    room[0] = 0;
    if (of == UT_OF_CONTEXT || (of == UT_OF_TARGET && !rows->targets)) {
        double value = ut_fetch_one(fetch, sources, input, rows->target);
        for (uint32_t i = 0; i < rows->count; i++)
            room[i] = value;
        return room;
    }
    if (of == UT_OF_AGENT)
        raw = fetch_agents(fetch, rows, sources, input, room, whole);
    else
        fetch_rows(fetch, rows, sources, input, room);
    if (fetch->log && ut_mask_any(&rows->live))
        ut_log_reading(fetch, sources->brain, input, raw[0]);
    return raw;
}
