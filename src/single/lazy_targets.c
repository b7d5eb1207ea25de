/* One agent's targets lie side by side in the lanes, and go through the stages together. */
#include "base/strict.h"

#include "single/lazy.h"

enum { WIDTH = 64 }; /* One word says which of WIDTH rows are live. */

/* In `peeked`, after the inputs: all of `pairs` is there. */
#define LOCATED (UINT64_C(1) << 63)

typedef struct ut_lazy_rows {
    const ut_entity *targets;
    uint32_t count;
    uint64_t live;
} target_rows;

static double *target_column(const ut_lazy *lazy, uint32_t input) {
    return lazy->columns + (size_t)input * WIDTH;
}

/* Whether an input's column is full, with no failure in it, and nothing was asked of the host. */
static inline bool peek_column(ut_lazy *lazy, const target_rows *rows, uint32_t input,
                               bool is_coordinate) {
    const uint64_t bit = input < 63 ? UINT64_C(1) << input : 0;
    const ut_binding *binding = &lazy->sources->inputs[input];
    double *column = target_column(lazy, input);
    if (lazy->peeked & bit)
        return true;
    if (!binding->peek ||
        !binding->peek(binding->user, lazy->single->context, rows->targets, rows->count, column))
        return false;
    for (uint32_t i = 0, count = is_coordinate ? rows->count : 0; i < count; i++)
        if (!UT_LIKELY(ut_is_within_limit(column[i])))
            return false;
    lazy->peeked |= bit;
    return true;
}

/* Fills an input's column for the live rows, and with 0 for the rest. */
static void ask_column(const ut_lazy *lazy, const target_rows *rows, uint32_t input) {
    static const uint8_t first_row[WIDTH] = {0};
    const ut_block *block = lazy->single->block;
    double *column = target_column(lazy, input);
    UT_ASSERT(rows->count > 0 && rows->count <= WIDTH);
    if (rows->live == UINT64_MAX >> (WIDTH - rows->count)) {
        ut_fetch_pairs(block, block->sources, input, first_row, rows->targets, rows->count, column);
        return;
    }
    ut_entity targets[WIDTH];
    uint32_t count = 0;
    for (uint64_t left = rows->live; left; left &= left - 1)
        targets[count++] = rows->targets[ut_lowest_bit(left)];
    ut_fetch_pairs(block, block->sources, input, first_row, targets, count, column);
    for (uint32_t i = rows->count; i-- > 0;)
        column[i] = rows->live >> i & 1 ? column[--count] : 0;
}

/* The functions from here on return false if no row is left, or something failed. */

static bool ask_input(ut_lazy *lazy, target_rows *rows, uint32_t index) {
    const ut_brain_input *input = &lazy->brain->inputs[index];
    double *column = target_column(lazy, index);
    if (input->kind == UT_INPUT_CURRENT_TARGET) {
        for (uint32_t i = 0; i < rows->count; i++)
            column[i] = rows->targets[i] == lazy->single->block->current_target[0];
        return true;
    }
    if (input->kind != UT_INPUT_HOST || !ut_needs_target(input->of)) {
        if (!ut_lazy_have(lazy, index))
            return false;
        for (uint32_t i = 0; i < rows->count; i++)
            column[i] = lazy->single->raw[index];
        return true;
    }
    ask_column(lazy, rows, index);
    for (uint32_t i = 0; i < rows->count; i++)
        if (ut_is_nan(column[i]))
            return ut_lazy_fail(lazy, UT_FAULT_VALUE, input->name, rows->targets[i], column[i]);
    return true;
}

static bool ask_positions(ut_lazy *lazy, target_rows *rows, const char *name) {
    const ut_pairs *pairs = &lazy->pairs;
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        const uint32_t input = ut_coordinate(lazy->brain, d, UT_OF_TARGET);
        const uint32_t own = ut_coordinate(lazy->brain, d, UT_OF_AGENT);
        double *column = target_column(lazy, input), *raw = lazy->single->raw;
        ut_single_ask(lazy->single, own);
        raw[own] = ut_checked_coordinate(lazy->brain, own, raw[own]);
        if (peek_column(lazy, rows, input, true))
            continue;
        ask_column(lazy, rows, input);
        ut_checked_coordinates(lazy->brain, input, column, rows->count, column);
    }
    for (uint64_t left = rows->live; left; left &= left - 1) {
        const uint32_t row = ut_lowest_bit(left);
        double failure = 0;
        for (uint32_t d = pairs->dimensions; d-- > 0;)
            failure = ut_first_failure(*pairs->to[d], pairs->from[d][row], failure);
        if (!ut_is_nan(failure))
            continue;
        name = ut_distance_culprit(lazy->sources, lazy->single->agent, rows->targets[row], name,
                                   failure);
        return ut_lazy_fail(lazy, UT_FAULT_VALUE, name, rows->targets[row], failure);
    }
    return true;
}

static inline bool peek_positions(ut_lazy *lazy, const target_rows *rows) {
    if (lazy->peeked & LOCATED)
        return true;
    for (uint32_t d = 0; d < lazy->pairs.dimensions; d++)
        if (!ut_is_within_limit(*lazy->pairs.to[d]) ||
            !peek_column(lazy, rows, ut_coordinate(lazy->brain, d, UT_OF_TARGET), true))
            return false;
    lazy->peeked |= LOCATED;
    return true;
}

/* Makes `pairs` good for the live rows. A failure is blamed on `name`. */
static bool locate(ut_lazy *lazy, target_rows *rows, const char *name) {
    return peek_positions(lazy, rows) || ask_positions(lazy, rows, name);
}

/* Of rows that have been located. Returns the live ones that are within that distance. */
static uint64_t measure(const ut_lazy *lazy, const target_rows *rows, double within,
                        double *distances) {
    ut_mask near = {{rows->live}}, ignored = {{0}};
    lazy->brain->light_kernels->distance(&lazy->pairs, within * within, distances, rows->count,
                                         &near, &ignored);
    return near.word[0];
}

static bool keep_within(ut_lazy *lazy) {
    target_rows *rows = lazy->rows;
    double distances[WIDTH];
    if (!ut_searches(lazy->action))
        return true;
    if (!locate(lazy, rows, "position"))
        return false;
    rows->live = measure(lazy, rows, lazy->action->within, distances);
    return rows->live != 0;
}

/* Fetches what an axis needs, and says in `leaf` how to normalise it. */
static bool fetch_leaf(ut_lazy *lazy, target_rows *rows, const ut_axis *axis, ut_leaf *leaf) {
    const ut_brain_input *input = &lazy->brain->inputs[axis->input];
    const bool is_distance = input->kind == UT_INPUT_DISTANCE;
    if (is_distance ? !locate(lazy, rows, input->name)
                    : !(input->of == UT_OF_TARGET && peek_column(lazy, rows, axis->input, false)) &&
                          !ask_input(lazy, rows, axis->input))
        return false;
    leaf->raw = is_distance ? NULL : target_column(lazy, axis->input);
    leaf->lo = axis->lo.value;
    leaf->scale = axis->scale;
    return axis->fixed || ut_lazy_range(lazy, axis, &leaf->lo, &leaf->scale);
}

/* A kernel would have to wait for the answers to reach memory, so this takes them one by one. */
static bool pass_gate(ut_lazy *lazy, target_rows *rows, const ut_axis *axis) {
    ut_leaf gate;
    double distances[WIDTH];
    if (!fetch_leaf(lazy, rows, axis, &gate))
        return false;
    if (!gate.raw)
        measure(lazy, rows, UT_INFINITY, distances);
    const double *raw = gate.raw ? gate.raw : distances;
    uint64_t passed = 0;
    for (uint32_t i = rows->count; i-- > 0;)
        passed = passed * 2 + (ut_unit((raw[i] - gate.lo) * gate.scale) > 0);
    rows->live &= passed;
    return rows->live != 0;
}

static bool pass_filter(ut_lazy *lazy) {
    const ut_steps gates = lazy->action->filter;
    for (uint32_t i = 0; i < gates.count; i++)
        if (!pass_gate(lazy, lazy->rows, &lazy->brain->axes[gates.items[i].index]))
            return false;
    return true;
}

static bool run_lazy_target_stages(ut_lazy *lazy) {
    static const struct {
        UT_TARGET_STAGES(UT_LAZY_STAGE)
    } stages = {.within = keep_within, .filter = pass_filter};
    return true UT_TARGET_STAGES(UT_RUN_LAZY_STAGE);
}

static inline bool score_leaf(ut_lazy *lazy, target_rows *rows, const ut_step *step,
                              const ut_node *node, float *y, bool vetoes) {
    ut_leaf leaf = {NULL, step->lo, step->scale};
    if (step->source == UT_FROM_TARGET && peek_column(lazy, rows, step->input, false))
        leaf.raw = target_column(lazy, step->input);
    else if (!(step->source == UT_FROM_DISTANCE && peek_positions(lazy, rows)) &&
             !fetch_leaf(lazy, rows, &lazy->brain->axes[node->axis], &leaf))
        return false;
    const uint64_t positive =
        lazy->brain->light_kernels->leaf(&leaf, &lazy->pairs, &node->shape, y, rows->count);
    rows->live &= vetoes ? positive : UINT64_MAX;
    return rows->live != 0;
}

/* A curve over a node, or an aggregate. */
static bool score_branch(const ut_lazy *lazy, target_rows *rows, const ut_node *node,
                         const ut_lanes *values, float *y, bool vetoes) {
    ut_mask positive = {{rows->live}};
    if (node->fold.aggregator == UT_INHERIT)
        lazy->brain->light_kernels->curve(&node->shape, values[node->children[0]].at, y,
                                          rows->count, &positive);
    else
        lazy->brain->light_kernels->fold(&node->fold, values, node->children, y, rows->count,
                                         &positive);
    rows->live = vetoes ? positive.word[0] : rows->live;
    return rows->live != 0;
}

/* `room` has WIDTH items for each node. */
static bool score_target_terms(ut_lazy *lazy, target_rows *rows, ut_lanes *values, float *room) {
    const ut_action *action = lazy->action;
    const ut_step *step = action->target_steps.items, *end = step + action->target_steps.count;
    const bool vetoes = ut_vetoes(action->fold.aggregator);
    for (; step < end; step++) {
        const ut_node *node = &action->nodes[step->index];
        float *y = room + (size_t)step->index * WIDTH;
        values[step->index] = ut_varying(y);
        if (node->axis == UT_NONE
                ? !score_branch(lazy, rows, node, values, y, vetoes & step->vetoes)
                : !score_leaf(lazy, rows, step, node, y, vetoes & step->vetoes))
            return false;
    }
    return true;
}

static void keep_best_target(ut_lazy *lazy, const target_rows *rows, const ut_lanes *values) {
    const ut_action *action = lazy->action;
    const ut_entity current = lazy->single->block->current_target[0];
    float aggregates[WIDTH], best = 0;
    ut_mask positive;
    positive.word[0] = rows->live;
    if (action->fold.count > 0)
        lazy->brain->light_kernels->fold(&action->fold, values, action->children, aggregates,
                                         rows->count, &positive);
    uint32_t row = 0;
    for (uint64_t left = positive.word[0]; left; left &= left - 1) {
        const uint32_t i = ut_lowest_bit(left);
        const float score =
            ut_lazy_score(lazy, action->fold.count > 0 ? aggregates[i] : 1,
                          rows->targets[i] == current ? lazy->momentum : lazy->group_momentum);
        row = score > best ? i : row;
        best = v_max(score, best);
    }
    ut_lazy_keep_if_best(lazy, rows->targets[row], best);
}

/* Takes up to WIDTH of a list's targets. What was peeked at stays if they are the same as before.
 */
static bool open_rows(ut_lazy *lazy, target_rows *rows, const ut_list *list, uint32_t first) {
    rows->targets = list->entities + first;
    rows->count = list->count - first < WIDTH ? list->count - first : WIDTH;
    uint64_t live = UINT64_MAX >> (WIDTH - rows->count);
    const ut_entity self = lazy->action->include_self ? UT_NONE : lazy->single->agent;
    for (uint32_t i = 0; i < rows->count; i++)
        if (!UT_LIKELY(rows->targets[i] != self))
            live &= ~(UINT64_C(1) << i);
    if (lazy->peeked_list != lazy->action->list || list->count > WIDTH)
        lazy->peeked = 0;
    lazy->peeked_list = lazy->action->list;
    rows->live = live;
    return live != 0;
}

static void score_list(ut_lazy *lazy, const ut_list *list, ut_arena *arena) {
    const ut_action *action = lazy->action;
    ut_lanes values[UT_SINGLE_NODES];
    float *room = ut_take(arena, action->node_count, WIDTH * sizeof *room);
    if (!room)
        return;
    for (uint32_t i = 0; i < action->agent_node_count; i++) {
        const size_t node = action->agent_nodes[i];
        values[node] = ut_uniform(room + node * WIDTH, lazy->values[node]);
    }
    target_rows rows;
    lazy->rows = &rows;
    for (uint32_t first = 0; first < list->count && !lazy->failed; first += WIDTH)
        if (open_rows(lazy, &rows, list, first) && run_lazy_target_stages(lazy) &&
            score_target_terms(lazy, &rows, values, room))
            keep_best_target(lazy, &rows, values);
    lazy->rows = NULL;
}

static void open_columns(ut_lazy *lazy, ut_arena *arena) {
    lazy->columns = ut_take(arena, lazy->brain->input_count, WIDTH * sizeof *lazy->columns);
    lazy->pairs.dimensions = lazy->brain->dimensions;
    lazy->pairs.one_target = true;
    for (uint32_t d = 0; lazy->columns && d < lazy->pairs.dimensions; d++) {
        lazy->pairs.from[d] = target_column(lazy, ut_coordinate(lazy->brain, d, UT_OF_TARGET));
        lazy->pairs.to[d] = &lazy->single->raw[ut_coordinate(lazy->brain, d, UT_OF_AGENT)];
    }
}

void ut_lazy_score_targets(ut_lazy *lazy) {
    const ut_block *block = lazy->single->block;
    ut_scratch *scratch = block->scratch;
    ut_arena *arena = &scratch->scoring_arena;
    const uint32_t index = lazy->action->list;
    if (!lazy->columns)
        open_columns(lazy, arena);
    const ut_mark mark = ut_arena_mark(arena);
    ut_list room;
    const ut_list *list = &room;
    if (block->sources->lists[index].targets.shared)
        ut_fetch_shared_list(scratch, block->sources, index, &room);
    else
        list = ut_fetch_own_list(block, 0, lazy->number, ut_kept_lists(block, index), &room);
    if (list->code)
        ut_lazy_fail(lazy, UT_FAULT_LIST, lazy->brain->lists[index], UT_NONE,
                     ut_failed_value(list->code));
    else if (list->count > 0 && lazy->columns)
        score_list(lazy, list, arena);
    ut_arena_rewind(arena, mark);
    lazy->failed |= ut_memory_ran_out(scratch);
}
