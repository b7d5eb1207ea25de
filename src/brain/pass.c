/* A pass's agents: packing them, and failing them. */
#include "brain/pass.h"

/* The block's columns, for agents that are packed. */
struct ut_packed {
    ut_entity entities[UT_BLOCK], current_targets[UT_BLOCK];
    uint32_t current_actions[UT_BLOCK];
    float best[UT_BLOCK];
    uint8_t row[UT_BLOCK];
};

static void preload(ut_block *block) {
    ut_workspace *work = block->work;
    const ut_sources *sources = block->sources;
    work->preloaded = true;
    if (sources->preload)
        sources->preload(sources->user,
                         &(ut_preload){block->agents, block->count, work->raw, work->width,
                                       work->have, block->scratch->context});
}

bool ut_pass_open(ut_pass *pass, ut_block *block) {
    const ut_brain *brain = block->sources->brain;
    ut_arena *arena = &block->scratch->pass_arena;
    uint32_t width = block->work->width;
    pass->block = block;
    pass->brain = brain;
    pass->kernels = brain->kernels;
    pass->arena = arena;
    pass->mark = ut_arena_mark(arena);
    pass->collects = brain->select != UT_BEST;
    pass->soft = false;
    pass->fault.kind = UT_FAULT_NONE;
    pass->trace = NULL;
    pass->packing = pass->offer_count = 0;
    pass->needs = NULL;
    pass->turn.action = NULL;
    pass->axes = ut_take(arena, brain->axis_count, sizeof *pass->axes);
    pass->x = ut_take(arena, brain->axis_count, width * sizeof *pass->x);
    pass->places = ut_take(arena, width, sizeof *pass->places);
    pass->packed = ut_take(arena, 1, sizeof *pass->packed);
    pass->position_room = ut_take(arena, brain->dimensions ? 9 * UT_BLOCK : 0, sizeof(double));
    pass->halted =
        (brain->goal_count > 0 && !ut_needs_open(pass)) || ut_call_starved(block->scratch);
    if (pass->halted)
        return false;
    for (uint32_t i = 0; i < brain->axis_count; i++)
        pass->axes[i].packing = 0;
    if (!block->work->preloaded)
        preload(block);
    return true;
}

void ut_pass_close(ut_pass *pass) {
    ut_arena_rewind(pass->arena, pass->mark);
}

void ut_pass_pack(ut_pass *pass, ut_mask rows) {
    const ut_block *block = pass->block;
    struct ut_packed *packed = pass->packed;
    uint32_t count = ut_mask_count(&rows);
    pass->packing++;
    pass->located = (ut_mask){{0}};
    if (count == block->count || count * 2 > block->count) {
        pass->agents = (ut_rows){
            .count = block->count, .width = block->work->width, .live = rows, .target = UT_NONE};
        pass->entities = block->agents;
        pass->current_actions = block->current_action;
        pass->current_targets = block->current_target;
        pass->best = block->score;
        return;
    }
    ut_mask_rows(&rows, packed->row);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = packed->row[i];
        packed->entities[i] = block->agents[row];
        packed->current_actions[i] = block->current_action[row];
        packed->current_targets[i] = block->current_target[row];
        packed->best[i] = block->score[row];
    }
    pass->agents = (ut_rows){.count = count,
                             .width = ut_padded(count),
                             .live = ut_mask_first(count),
                             .row = packed->row,
                             .target = UT_NONE};
    pass->entities = packed->entities;
    pass->current_actions = packed->current_actions;
    pass->current_targets = packed->current_targets;
    pass->best = packed->best;
}

ut_mask ut_in_block(const ut_rows *rows, ut_mask mask) {
    if (!rows->row)
        return mask;
    ut_mask found = {{0}};
    UT_EACH_ROW (i, mask)
        ut_mask_add(&found, rows->row[i]);
    return found;
}

ut_lanes ut_spread(const ut_rows *rows, ut_lanes column, float *room) {
    if (!rows->from || column.wrap == 0)
        return column;
    for (uint32_t i = 0; i < rows->count; i++)
        room[i] = column.at[rows->from[i]];
    return ut_varying(room);
}

static void fail_agent(ut_pass *pass, ut_rows *rows, uint32_t i, const ut_fault *fault) {
    ut_block *block = pass->block;
    uint32_t row = ut_block_row(rows, i), agent = ut_agent_row(rows, i);
    for (uint32_t other = 0; rows->from && other < rows->count; other++)
        if (rows->from[other] == agent)
            ut_mask_remove(&rows->live, other);
    ut_mask_remove(&pass->agents.live, agent);
    ut_mask_remove(&pass->turn.agents.live, agent);
    if (!block->faults)
        block->faults =
            ut_or_halt(pass, ut_take(&block->scratch->block_arena, block->count, sizeof *fault));
    if (pass->halted || ut_mask_has(&block->failed, row))
        return;
    block->faults[row] = *fault;
    ut_mask_add(&block->failed, row);
    if (block->scratch->strict) {
        block->scratch->fault = *fault;
        pass->halted = true;
    }
}

void ut_fail_row(ut_pass *pass, ut_rows *rows, uint32_t i, ut_fault_kind kind, const char *name,
                 double value) {
    ut_fault fault = {.kind = kind,
                      .code = ut_failure_code(value),
                      .name = name,
                      .action = pass->turn.action ? pass->turn.action->name : NULL,
                      .agent = pass->block->agents[ut_block_row(rows, i)],
                      .target = ut_row_target(rows, i),
                      .value = value};
    ut_mask_remove(&rows->live, i);
    if (!pass->soft)
        fail_agent(pass, rows, i, &fault);
    else if (pass->fault.kind == UT_FAULT_NONE)
        pass->fault = fault;
    pass->last_failure = value;
}
