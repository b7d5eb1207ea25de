/* Calls and blocks, and what a world asks of a block besides decisions. */
#include "base/strict.h"

#include "score/scorer.h"

bool ut_call_begin(ut_scratch *scratch, void *context) {
    if (scratch->busy)
        return false;
    ut_arena_reset(&scratch->call_arena);
    ut_arena_reset(&scratch->block_arena);
    ut_arena_reset(&scratch->pass_arena);
    scratch->busy = true;
    scratch->context = context;
    scratch->strict = false;
    scratch->adverts = NULL;
    scratch->advert_count = 0;
    scratch->fault.kind = UT_FAULT_NONE;
    scratch->memo = (ut_memo){0};
    scratch->advert_order = NULL;
    scratch->advert_momentum = 0;
    scratch->offers = NULL;
    scratch->offer_capacity = 0;
    return true;
}

ut_block *ut_block_open(ut_scratch *scratch, const ut_sources *sources, const ut_entity *agents,
                        uint32_t count) {
    const ut_brain *brain = sources->brain;
    ut_arena *arena = &scratch->block_arena;
    ut_mark mark = ut_arena_mark(arena);
    size_t width = ut_padded(count);
    bool random = brain->select == UT_WEIGHTED || brain->select == UT_SOFTMAX;
    ut_block *block = ut_take(arena, 1, sizeof *block);
    ut_workspace *work = ut_take(arena, 1, sizeof *work);
    uint32_t *numbers = ut_take(arena, 5 * width, sizeof *numbers);
    float *score = ut_take(arena, width, sizeof *score);
    uint64_t *draw = random ? ut_take_zeroed(arena, width, sizeof *draw) : NULL;
    double *raw = ut_take(arena, brain->column_count, width * sizeof *raw);
    ut_mask *have = ut_take_zeroed(arena, brain->column_count, sizeof *have);
    if (arena->failed || !numbers)
        return NULL;
    *work = (ut_workspace){.mark = mark, .width = (uint32_t)width, .raw = raw, .have = have};
    *block = (ut_block){.scratch = scratch,
                        .sources = sources,
                        .count = count,
                        .agents = numbers,
                        .current_action = numbers + width,
                        .current_target = numbers + 2 * width,
                        .draw = draw,
                        .action = numbers + 3 * width,
                        .target = numbers + 4 * width,
                        .score = score,
                        .work = work};
    uint32_t strays = 0;
    for (uint32_t i = 0; i < count; i++)
        strays |= agents[i] ^ (agents[0] + i);
    work->consecutive = strays == 0;
    memcpy(block->agents, agents, count * sizeof *agents);
    memset(numbers + width, 0xFF, 4 * width * sizeof *numbers);
    memset(score, 0, width * sizeof *score);
    return block;
}

void ut_block_close(ut_block *block) {
    ut_arena_rewind(&block->scratch->block_arena, block->work->mark);
}

void ut_block_fail(ut_block *block, uint32_t row, const ut_fault *fault) {
    if (!block->faults)
        block->faults = ut_take(&block->scratch->block_arena, block->count, sizeof *fault);
    if (!block->faults || ut_mask_has(&block->failed, row))
        return;
    block->faults[row] = *fault;
    ut_mask_add(&block->failed, row);
    if (block->scratch->strict)
        block->scratch->fault = *fault;
}

/* Opens a pass with one agent, and that action's turn. */
static bool open_turn(ut_pass *pass, ut_block *block, uint32_t row, uint32_t action) {
    if (!ut_pass_open(pass, block))
        return false;
    ut_mask rows = {{0}};
    ut_mask_add(&rows, row);
    ut_pass_pack(pass, rows);
    ut_turn_open(pass, action);
    return true;
}

static bool fetch_number(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                         ut_operand operand, ut_fault_kind kind, double *number) {
    *number = operand.value;
    if (ut_is_constant(operand))
        return true;
    ut_pass pass;
    bool ok = open_turn(&pass, block, row, action);
    if (ok) {
        ut_rows *rows = &pass.turn.agents;
        const char *name = pass.turn.sources->brain->inputs[operand.input].name;
        double room[UT_BLOCK];
        rows->target = target;
        *number = ut_fetch_bound(&pass, rows, pass.turn.sources, operand.input, room, NULL)[0];
        if (ut_is_nan(*number) || (*number < 0 && kind != UT_FAULT_VALUE))
            ut_fail_row(&pass, rows, 0, ut_is_nan(*number) ? UT_FAULT_VALUE : kind, name, *number);
        ok = ut_any_live(&pass, rows);
    }
    ut_pass_close(&pass);
    return ok;
}

bool ut_block_duration(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *duration) {
    return fetch_number(block, row, action, target, ut_block_action(block, action)->duration,
                        UT_FAULT_DURATION, duration);
}

bool ut_block_capacity(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *capacity) {
    return fetch_number(block, row, action, target, ut_block_action(block, action)->capacity,
                        UT_FAULT_VALUE, capacity);
}

/* An agent's own list is asked for now if only pruning kept the decision from it, so that pruning
 * does not change why an action stops. */
static bool misses_target(ut_pass *pass, uint32_t row) {
    const ut_block *block = pass->block;
    ut_list list;
    if (ut_shared_list(pass, &list))
        return ut_list_lacks(pass, &list, block->current_target[row]);
    const ut_action *winner =
        block->action[row] == UT_NONE ? NULL : ut_block_action(block, block->action[row]);
    float weight_room[UT_LANES];
    pass->soft = true;
    if (winner && !winner->fallback && winner->rank == pass->turn.action->rank &&
        ut_turn_admit(pass, weight_room))
        ut_own_list(pass, 0);
    return ut_mask_has(&block->work->lost, row);
}

bool ut_block_target_lost(ut_block *block, uint32_t row) {
    uint32_t action = block->current_action[row];
    if (action == UT_NONE || block->current_target[row] == UT_NONE ||
        !ut_block_action(block, action)->targeted ||
        (block->action[row] == action && block->target[row] == block->current_target[row]))
        return false;
    if (ut_mask_has(&block->work->listed, row))
        return ut_mask_has(&block->work->lost, row);
    ut_pass pass;
    bool lost = open_turn(&pass, block, row, action) && misses_target(&pass, row);
    ut_pass_close(&pass);
    return lost;
}
