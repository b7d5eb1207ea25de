/* A fetcher's agents: packing them, and failing them. */
#include "fetch/private.h"

struct ut_packed_agents {
    ut_entity entities[UT_BLOCK], current_targets[UT_BLOCK];
    uint32_t current_actions[UT_BLOCK];
    uint8_t row[UT_BLOCK];
};

void ut_fetcher_open(ut_fetcher *fetch, ut_block *block) {
    const ut_sources *sources = block->sources;
    const ut_brain *brain = sources->brain;
    ut_block_cache *cache = block->cache;
    ut_arena *arena = &block->scratch->scoring_arena;
    fetch->block = block;
    fetch->brain = brain;
    fetch->kernels = sources->kernels;
    fetch->arena = arena;
    fetch->mark = ut_arena_mark(arena);
    fetch->tolerates_faults = false;
    fetch->fault.kind = UT_FAULT_NONE;
    fetch->log = NULL;
    fetch->packing = 0;
    fetch->agents.row = NULL;
    fetch->action = NULL;
    fetch->sources = sources;
    fetch->axes = ut_take(arena, brain->axis_count, sizeof *fetch->axes);
    fetch->axis_columns = ut_take(arena, brain->axis_count, cache->width * sizeof(float));
    fetch->packed = ut_take(arena, 1, sizeof *fetch->packed);
    fetch->position_room = ut_take(arena, brain->dimensions ? 9 * UT_BLOCK : 0, sizeof(double));
    fetch->halted = ut_memory_ran_out(block->scratch);
    if (fetch->halted)
        return;
    for (uint32_t i = 0; i < brain->axis_count; i++)
        fetch->axes[i].packing = 0;
    if (sources->preload && !cache->preloaded)
        sources->preload(sources->user,
                         &(ut_preload){block->agents, block->count, cache->raw, cache->width,
                                       cache->have, block->scratch->context});
    cache->preloaded = true;
}

void ut_fetcher_set_agents(ut_fetcher *fetch, ut_mask block_rows) {
    const ut_block *block = fetch->block;
    fetch->packing++;
    fetch->has_axes = false;
    fetch->located = (ut_mask){{0}};
    fetch->agents = (ut_rows){
        .count = block->count, .width = block->cache->width, .live = block_rows, .target = UT_NONE};
    fetch->entities = block->agents;
    fetch->current_actions = block->current_action;
    fetch->current_targets = block->current_target;
}

static void pack_axes(ut_fetcher *fetch, const uint8_t *rows, uint32_t count) {
    const ut_mask live = fetch->agents.live;
    for (uint32_t axis = 0; axis < fetch->brain->axis_count; axis++) {
        ut_axis_cache *cache = &fetch->axes[axis];
        ut_mask missing =
            cache->packing == fetch->packing ? ut_mask_without(live, cache->ready) : live;
        if (ut_mask_any(&missing))
            continue;
        float *x = ut_axis_column(fetch, axis);
        fetch->kernels->pack(x, &live, rows, count, x);
        cache->packing++;
        cache->whole = true;
        cache->ready = ut_mask_first(count);
    }
}

void ut_fetcher_pack(ut_fetcher *fetch, const uint8_t *rows, uint32_t count) {
    struct ut_packed_agents *packed = fetch->packed;
    const ut_mask *live = &fetch->agents.live;
    UT_ASSERT(count > 0 && count == ut_mask_count(live));
    if (fetch->has_axes)
        pack_axes(fetch, rows, count);
    fetch->packing++;
    fetch->located = (ut_mask){{0}};
    fetch->kernels->pack(fetch->entities, live, rows, count, packed->entities);
    fetch->kernels->pack(fetch->current_actions, live, rows, count, packed->current_actions);
    if (fetch->brain->targeted)
        fetch->kernels->pack(fetch->current_targets, live, rows, count, packed->current_targets);
    if (!fetch->agents.row) {
        fetch->members = *live;
        memcpy(packed->row, rows, count);
    } else {
        for (uint32_t i = 0; i < count; i++)
            packed->row[i] = packed->row[rows[i]];
        fetch->members = ut_mask_of(packed->row, count);
    }
    fetch->agents = (ut_rows){.count = count,
                              .width = ut_padded(count),
                              .live = ut_mask_first(count),
                              .row = packed->row,
                              .target = UT_NONE};
    fetch->entities = packed->entities;
    fetch->current_actions = packed->current_actions;
    fetch->current_targets = packed->current_targets;
}

void ut_fetcher_set_action(ut_fetcher *fetch, uint32_t number) {
    const ut_block *block = fetch->block;
    fetch->action = ut_block_action(block, number);
    fetch->action_number = number;
    fetch->sources = ut_block_sources(block, number);
    fetch->eligible = fetch->agents;
    fetch->plan_costs = NULL;
    fetch->list = (ut_list){0};
    fetch->tree = NULL;
    fetch->closing.targets = NULL;
}

ut_lanes ut_column_for_rows(const ut_rows *rows, ut_lanes column, float *room) {
    if (!rows->from || column.wrap == 0)
        return column;
    for (uint32_t i = 0; i < rows->count; i++)
        room[i] = column.at[rows->from[i]];
    return ut_varying(room);
}

void ut_log_reading(ut_fetcher *fetch, const ut_brain *brain, uint32_t input, double raw) {
    ut_read_log *log = fetch->log;
    UT_ASSERT(fetch->agents.count == 1);
    if (input >= brain->declared_inputs)
        return;
    if (ut_arena_reserve(&fetch->block->scratch->call_arena, (void *)&log->readings, &log->capacity,
                         log->count + 1, sizeof *log->readings))
        log->readings[log->count++] = (ut_reading){brain->inputs[input].name, input, raw};
    else
        fetch->halted = true;
}

static void fail_agent(ut_fetcher *fetch, ut_rows *rows, uint32_t i, const ut_fault *fault) {
    ut_block *block = fetch->block;
    uint32_t row = ut_block_row(rows, i), agent = ut_agent_row(rows, i);
    for (uint32_t other = 0; rows->from && other < rows->count; other++)
        if (rows->from[other] == agent)
            ut_mask_remove(&rows->live, other);
    ut_mask_remove(&fetch->agents.live, agent);
    ut_mask_remove(&fetch->eligible.live, agent);
    if (!fetch->halted)
        ut_block_fail(block, row, fault);
    fetch->halted = fetch->halted || block->scratch->strict;
    ut_halt_if_no_memory(fetch);
}

/* If the fault is that of one of the brain's spatial inputs, it says what the code cannot. */
static void add_space(const ut_brain *brain, ut_fault *fault) {
    for (uint32_t i = 0; brain->space && i < brain->declared_inputs; i++) {
        if (brain->inputs[i].name != fault->name || !ut_is_spatial(brain->inputs[i].kind))
            continue;
        const ut_space *space = &brain->space->inputs[i];
        const uint32_t holder = fault->code == UT_CODE_NO_FROM ? space->from
                                : fault->code == UT_CODE_NO_TO ? space->to
                                                               : UT_NONE;
        fault->holder = holder < brain->input_count ? brain->inputs[holder].name : NULL;
        fault->is_count = brain->inputs[i].kind == UT_INPUT_COUNT;
    }
}

void ut_fail_row(ut_fetcher *fetch, ut_rows *rows, uint32_t i, ut_fault_kind kind, const char *name,
                 double value) {
    UT_ASSERT(i < rows->count && kind != UT_FAULT_NONE);
    ut_fault fault = {.kind = kind,
                      .code = ut_failure_code(value),
                      .name = name,
                      .action = fetch->action ? fetch->action->name : NULL,
                      .agent = fetch->block->agents[ut_block_row(rows, i)],
                      .target = ut_row_target(rows, i),
                      .value = value};
    add_space(fetch->brain, &fault);
    if (fetch->sources->brain != fetch->brain)
        add_space(fetch->sources->brain, &fault);
    ut_mask_remove(&rows->live, i);
    if (!fetch->tolerates_faults)
        fail_agent(fetch, rows, i, &fault);
    else if (fetch->fault.kind == UT_FAULT_NONE)
        fetch->fault = fault;
    fetch->last_failure = value;
}
