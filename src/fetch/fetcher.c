/* A pass's agents: packing them, and failing them. */
#include "score/scorer.h"

/* The block's columns, for agents that are packed. */
struct ut_packed {
    ut_entity entities[UT_BLOCK], current_targets[UT_BLOCK];
    uint32_t current_actions[UT_BLOCK];
    float score[UT_BLOCK];
    uint32_t action[UT_BLOCK], target[UT_BLOCK], place[UT_BLOCK];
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
    pass->kernels = block->sources->kernels;
    pass->arena = arena;
    pass->mark = ut_arena_mark(arena);
    pass->collects = brain->select != UT_BEST;
    pass->soft = pass->has_leaders = false;
    pass->fault.kind = UT_FAULT_NONE;
    pass->trace = NULL;
    pass->packing = pass->offer_count = 0;
    pass->needs = NULL;
    pass->agents.row = NULL;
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
        pass->axes[i].packing = pass->axes[i].asked_packing = 0;
    if (!block->work->preloaded)
        preload(block);
    return true;
}

void ut_pass_close(ut_pass *pass) {
    ut_arena_rewind(pass->arena, pass->mark);
}

void ut_pass_settle(ut_pass *pass) {
    const ut_block block = *pass->block; /* Which no store can change. */
    const struct ut_packed *packed = pass->packed;
    const bool targeted = pass->brain->targeted;
    for (uint32_t i = 0, count = pass->agents.row && !pass->collects ? pass->agents.count : 0;
         i < count; i++) {
        block.score[packed->row[i]] = packed->score[i];
        block.action[packed->row[i]] = packed->action[i];
        if (targeted)
            block.target[packed->row[i]] = packed->target[i];
    }
}

/* `rows` lists the agents that are live. */
static void pack_columns(ut_pass *pass, const uint8_t *rows, uint32_t count) {
    struct ut_packed *packed = pass->packed;
    const void *from[] = {pass->entities,       pass->current_actions, pass->leaders.score,
                          pass->leaders.action, pass->current_targets, pass->leaders.target,
                          pass->leaders.place};
    void *to[] = {packed->entities,        packed->current_actions, packed->score, packed->action,
                  packed->current_targets, packed->target,          packed->place};
    for (size_t i = 0; i < (pass->brain->targeted ? 7U : 4U); i++)
        pass->kernels->pack(from[i], &pass->agents.live, rows, count, to[i]);
    if (!pass->agents.row) {
        pass->members = pass->agents.live;
        memcpy(packed->row, rows, count);
    } else {
        for (uint32_t i = 0; i < count; i++)
            packed->row[i] = packed->row[rows[i]];
        pass->members = ut_mask_of(packed->row, count);
    }
    pass->agents = (ut_rows){.count = count,
                             .width = ut_padded(count),
                             .live = ut_mask_first(count),
                             .row = packed->row,
                             .target = UT_NONE};
    pass->entities = packed->entities;
    pass->current_actions = packed->current_actions;
    pass->current_targets = packed->current_targets;
    pass->leaders = (ut_leaders){packed->score, packed->action, packed->target, packed->place};
}

void ut_pass_shrink(ut_pass *pass) {
    uint8_t rows[UT_BLOCK];
    const ut_mask live = pass->agents.live;
    const uint32_t count = ut_mask_rows(&live, rows);
    ut_pass_settle(pass);
    for (uint32_t axis = 0; pass->has_axes && axis < pass->brain->axis_count; axis++) {
        ut_axis_cache *cache = &pass->axes[axis];
        ut_mask missing =
            cache->packing == pass->packing ? ut_mask_without(live, cache->ready) : live;
        if (ut_mask_any(&missing))
            continue;
        float *x = pass->x + (size_t)axis * pass->block->work->width;
        pass->kernels->pack(x, &live, rows, count, x);
        cache->packing++;
        cache->whole = true;
        cache->ready = ut_mask_first(count);
    }
    pass->packing++;
    pass->located = (ut_mask){{0}};
    pack_columns(pass, rows, count);
}

void ut_pass_pack(ut_pass *pass, ut_mask rows) {
    const ut_block *block = pass->block;
    uint32_t count = ut_mask_count(&rows);
    pass->packing++;
    pass->has_axes = false;
    pass->located = (ut_mask){{0}};
    pass->agents = (ut_rows){
        .count = block->count, .width = block->work->width, .live = rows, .target = UT_NONE};
    pass->entities = block->agents;
    pass->current_actions = block->current_action;
    pass->current_targets = block->current_target;
    pass->leaders = (ut_leaders){block->score, block->action, block->target, pass->places};
    if (count * 2 <= block->count)
        ut_pass_shrink(pass);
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
    if (!pass->halted)
        ut_block_fail(block, row, fault);
    pass->halted = pass->halted || block->scratch->strict;
    ut_halt_if_starved(pass);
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
