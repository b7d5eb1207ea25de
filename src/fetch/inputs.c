/* The raw values of each kind of input. */
#include "base/strict.h"

#include "fetch/private.h"

static void fetch_since(const ut_fetcher *fetch, const ut_rows *rows, const ut_brain_input *input,
                        double *room) {
    const ut_block *block = fetch->block;
    const uint64_t action = input->action ? input->action : fetch->action->key;
    UT_EACH_ROW (i, rows->live)
        room[i] = block->history
                      ? block->history->since(block->history_user, ut_block_row(rows, i), action)
                      : UT_SINCE_NEVER;
}

static void fetch_running(const ut_fetcher *fetch, const ut_rows *rows, double *room) {
    const ut_block *block = fetch->block;
    UT_EACH_ROW (i, rows->live) {
        const uint32_t row = ut_block_row(rows, i);
        room[i] = block->history &&
                          ut_is_current(block, row, fetch->action_number, ut_row_target(rows, i))
                      ? block->history->running(block->history_user, row)
                      : 0;
    }
}

static void fetch_current_target(const ut_fetcher *fetch, const ut_rows *rows, double *room) {
    UT_EACH_ROW (i, rows->live)
        room[i] = fetch->block->current_target[ut_block_row(rows, i)] == ut_row_target(rows, i);
}

static void fetch_plan_cost(const ut_fetcher *fetch, const ut_rows *rows, double *room) {
    UT_EACH_ROW (i, rows->live)
        room[i] = fetch->plan_costs ? fetch->plan_costs[ut_agent_row(rows, i)] : 0;
}

static inline const double *fetch_raw(ut_fetcher *fetch, const ut_rows *rows,
                                      const ut_sources *sources, uint32_t input, double *room,
                                      bool *whole) {
    const ut_brain *brain = sources->brain;
    ut_mask failed;
    switch (brain->inputs[input].kind) {
    case UT_INPUT_HOST:
        return ut_fetch_from_host(fetch, rows, sources, input, room, whole);
    case UT_INPUT_DISTANCE:
        ut_measure(fetch, rows, UT_INFINITY, room, &failed);
        break;
    case UT_INPUT_SINCE:
        fetch_since(fetch, rows, &brain->inputs[input], room);
        break;
    case UT_INPUT_RUNNING:
        fetch_running(fetch, rows, room);
        break;
    case UT_INPUT_CURRENT_TARGET:
        fetch_current_target(fetch, rows, room);
        break;
    case UT_INPUT_PLAN_COST:
        fetch_plan_cost(fetch, rows, room);
        break;
    case UT_INPUT_SAMPLE:
    case UT_INPUT_SIGHT:
    case UT_INPUT_PATH:
    case UT_INPUT_ANGLE:
    case UT_INPUT_COUNT:
        ut_fetch_spatial(fetch, rows, sources, input, NULL, room);
        break;
    }
    if (fetch->log)
        ut_log_reading(fetch, brain, input, room[0]);
    return room;
}

const double *ut_fetch_input(ut_fetcher *fetch, const ut_rows *rows, uint32_t input, double *room,
                             bool *whole) {
    return fetch_raw(fetch, rows, fetch->sources, input, room, whole);
}

/* Fails the row unless its value obeys the rule. */
static inline bool accept_number(ut_fetcher *fetch, ut_rows *rows, uint32_t i,
                                 const ut_brain_input *input, ut_fault_kind kind, double value) {
    const ut_fault_kind fault = ut_amount_fault(kind, value);
    if (fault != UT_FAULT_NONE && input->kind == UT_INPUT_DISTANCE)
        ut_fail_distance(fetch, rows, i, input->name, value);
    else if (fault != UT_FAULT_NONE)
        ut_fail_row(fetch, rows, i, fault, input->name, value);
    return fault == UT_FAULT_NONE;
}

void ut_fetch_numbers(ut_fetcher *fetch, ut_rows *rows, const ut_sources *sources, uint32_t input,
                      ut_fault_kind kind, double *room) {
    double spare[UT_BLOCK];
    if (!ut_any_live(fetch, rows))
        return;
    const double *raw = fetch_raw(fetch, rows, sources, input, spare, NULL);
    UT_EACH_ROW (i, rows->live)
        room[i] = accept_number(fetch, rows, i, &sources->brain->inputs[input], kind, raw[i])
                      ? raw[i]
                      : 0;
}

ut_lanes ut_fetch_amounts(ut_fetcher *fetch, ut_rows *rows, const ut_sources *sources,
                          ut_operand operand, ut_fault_kind kind, float *room) {
    if (ut_is_constant(operand))
        return ut_uniform(room, ut_amount(operand.value));
    if (!ut_any_live(fetch, rows))
        return ut_varying(room);
    double spare[UT_BLOCK];
    const ut_brain_input *input = &sources->brain->inputs[operand.input];
    const double *raw = fetch_raw(fetch, rows, sources, operand.input, spare, NULL);
    if (input->of == UT_OF_TARGET && !rows->targets &&
        ut_amount_fault(kind, raw[0]) == UT_FAULT_NONE)
        return ut_uniform(room, ut_amount(raw[0]));
    UT_EACH_ROW (i, rows->live)
        if (accept_number(fetch, rows, i, input, kind, raw[i]))
            room[i] = ut_amount(raw[i]);
    return ut_varying(room);
}

/* One at a time, since a binding may decline a long run that it would read in parts. */
bool ut_peek_one(const ut_fetcher *fetch, uint32_t input, const ut_entity *target, double *raw) {
    const ut_binding *binding = &fetch->sources->inputs[input];
    if (!binding->fetch)
        ut_binding_read(binding, &(ut_request){.count = 1, .targets = target, .values = raw});
    return (!binding->fetch || ut_peek_targets(fetch->block, binding, target, 1, raw)) &&
           !ut_is_nan(*raw);
}

static bool peek_amount(const ut_fetcher *fetch, uint32_t input, ut_entity target, float *amount) {
    double raw;
    const bool known = ut_peek_one(fetch, input, &target, &raw);
    *amount = known ? ut_amount(raw) : 0;
    return known;
}

ut_lanes ut_peek_amounts(const ut_fetcher *fetch, const ut_rows *rows, ut_operand operand,
                         ut_mask *known, float *room) {
    *known = UT_NO_ROWS;
    if (fetch->sources->brain->inputs[operand.input].of != UT_OF_TARGET)
        return ut_zero();
    if (!rows->targets) {
        if (!peek_amount(fetch, operand.input, rows->target, room))
            return ut_zero();
        *known = rows->live;
        return ut_uniform(room, room[0]);
    }
    UT_EACH_ROW (i, rows->live)
        if (peek_amount(fetch, operand.input, rows->targets[i], &room[i]))
            ut_mask_add(known, i);
    return ut_varying(room);
}
