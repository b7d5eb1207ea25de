/* Raw values from the host, each asked for at most once, and only for rows that are live. Native
 * columns are simply read again, which costs less than remembering them. */
#include "base/strict.h"

#include "score/report.h"

typedef struct agent_column {
    double *raw;
    ut_mask *have;
} agent_column;

static agent_column own_column(const ut_workspace *work, uint32_t column) {
    return (agent_column){work->raw + (size_t)column * work->width, &work->have[column]};
}

/* Where a block keeps the agent input with that key, for whichever advert asks. */
static agent_column *keyed_column(ut_pass *pass, uint64_t key) {
    ut_arena *arena = &pass->block->scratch->block_arena;
    ut_memo_value *entry = ut_memo_at(&pass->block->work->memo, arena, key, 0);
    if (entry && !entry->pointer)
        entry->pointer = ut_take_zeroed(arena, 1, sizeof(agent_column));
    return ut_or_halt(pass, entry ? entry->pointer : NULL);
}

static const agent_column *advert_column(ut_pass *pass, uint64_t key) {
    ut_workspace *work = pass->block->work;
    for (uint32_t c = 0; !work->columns_shared && c < pass->brain->column_count; c++) {
        uint64_t own = pass->block->sources->inputs[pass->brain->column_inputs[c]].key;
        agent_column *shared = own ? keyed_column(pass, own) : NULL;
        if (shared)
            *shared = own_column(work, c);
    }
    work->columns_shared = true;
    agent_column *column = keyed_column(pass, key);
    if (column && !column->raw) {
        ut_arena *arena = &pass->block->scratch->block_arena;
        column->raw = ut_or_halt(pass, ut_take(arena, work->width, sizeof *column->raw));
        column->have = ut_or_halt(pass, ut_take_zeroed(arena, 1, sizeof *column->have));
    }
    return pass->halted ? NULL : column;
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

static const double *fetch_agents(ut_pass *pass, const ut_rows *rows, const ut_sources *sources,
                                  uint32_t input, double *room, bool *whole) {
    const ut_block *block = pass->block;
    const ut_binding *binding = &sources->inputs[input];
    const ut_brain_input *info = &sources->brain->inputs[input];
    agent_column own = own_column(block->work, sources == block->sources ? info->column : 0);
    const agent_column *column =
        sources == block->sources ? &own : advert_column(pass, binding->key);
    if (!column)
        return memset(room, 0, UT_BLOCK * sizeof *room);
    ut_mask all = ut_mask_first(block->count), missing = ut_mask_without(all, *column->have);
    if (ut_mask_any(&missing)) {
        missing = ut_mask_and(missing, ut_in_block(rows, rows->live));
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

bool ut_fetch_axis(ut_pass *pass, const ut_axis *axis, float *x) {
    const ut_block *block = pass->block;
    const ut_binding *binding = &block->sources->inputs[axis->input];
    const ut_brain_input *info = &pass->brain->inputs[axis->input];
    agent_column column = own_column(block->work, info->column);
    ut_mask missing = ut_mask_without(ut_mask_first(block->count), *column.have);
    float room[UT_BLOCK];
    const float *floats = NULL;
    if (ut_mask_any(&missing)) {
        if (binding->fetch)
            return false;
        floats = block->work->consecutive
                     ? ut_binding_floats(binding, block->agents[0], block->count, room)
                     : NULL;
        if (!floats)
            fill_column(block, binding, info->name, column, missing);
    }
    if (!pass->kernels->normalise_all(floats ? NULL : column.raw, floats, axis->lo.value,
                                      axis->scale, x, block->count))
        return false;
    if (pass->agents.row)
        pass->kernels->pack(x, &pass->members, pass->agents.row, pass->agents.count, x);
    return true;
}

double ut_fetch_one(ut_pass *pass, const ut_sources *sources, uint32_t input, ut_entity target) {
    const ut_brain_input *info = &sources->brain->inputs[input];
    double value;
    ut_fetch_targets(pass->block->scratch, &sources->inputs[input], info->name,
                     info->of == UT_OF_CONTEXT ? NULL : &target, 1, &value);
    ut_halt_if_starved(pass);
    ut_trace_reading(pass, sources->brain, input, value);
    return value;
}

/* An input of targets or pairs, over gathered or repeated targets. */
static void fetch_rows(ut_pass *pass, const ut_rows *rows, const ut_sources *sources,
                       uint32_t input, double *room) {
    const ut_block *block = pass->block;
    const uint32_t count = pass->halted ? 0 : ut_mask_count(&rows->live);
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
    ut_halt_if_starved(pass);
}

const double *ut_fetch_bound(ut_pass *pass, const ut_rows *rows, const ut_sources *sources,
                             uint32_t input, double *room, bool *whole) {
    ut_domain of = sources->brain->inputs[input].of;
    const double *raw = room;
    bool unasked;
    whole = whole ? whole : &unasked;
    *whole = false;
    room[0] = 0;
    if (of == UT_OF_CONTEXT || (of == UT_OF_TARGET && !rows->targets)) {
        double value = ut_fetch_one(pass, sources, input, rows->target);
        for (uint32_t i = 0; i < rows->count; i++)
            room[i] = value;
        return room;
    }
    if (of == UT_OF_AGENT)
        raw = fetch_agents(pass, rows, sources, input, room, whole);
    else
        fetch_rows(pass, rows, sources, input, room);
    if (pass->trace && ut_mask_any(&rows->live))
        ut_trace_reading(pass, sources->brain, input, raw[0]);
    return raw;
}

ut_lanes ut_fetch_amounts(ut_pass *pass, ut_rows *rows, const ut_sources *sources,
                          ut_operand operand, ut_fault_kind kind, float *room) {
    if (ut_is_constant(operand) || !ut_any_live(pass, rows))
        return ut_is_constant(operand) ? ut_uniform(room, ut_amount(operand.value))
                                       : ut_varying(room);
    double spare[UT_BLOCK];
    const double *raw = ut_fetch_bound(pass, rows, sources, operand.input, spare, NULL);
    const char *name = sources->brain->inputs[operand.input].name;
    UT_EACH_ROW (i, rows->live) {
        if (ut_is_nan(raw[i]))
            ut_fail_row(pass, rows, i, UT_FAULT_VALUE, name, raw[i]);
        else if (kind != UT_FAULT_VALUE && (raw[i] < 0 || (raw[i] == 0 && kind == UT_FAULT_SPEED)))
            ut_fail_row(pass, rows, i, kind, name, raw[i]);
        else
            room[i] = ut_amount(raw[i]);
    }
    return ut_varying(room);
}
