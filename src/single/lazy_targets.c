/*
 * A solo's targets lie side by side in the lanes, and go through their action's steps together.
 *
 * A leaf whose values can be peeked at is put off, and scored with others of its kind. They are
 * caught up with before anything is asked of the host, so that their vetoes spare it as ever.
 */
#include "base/strict.h"

#include "single/lazy.h"

enum { WIDTH = 64, MOST_PUT_OFF = 8 }; /* One word says which of WIDTH rows are live. */

/* In `peeked`, after the inputs: all of `pairs` is there. */
#define LOCATED (UINT64_C(1) << 63)

typedef struct target_rows {
    const ut_entity *targets;
    uint32_t count;
    uint64_t live;
    ut_leaf put_off[MOST_PUT_OFF];
    uint32_t put_off_count;
} target_rows;

/* Returns whether any row is still live. */
static inline bool catch_up(const ut_walker *w, target_rows *rows) {
    if (rows->put_off_count > 0)
        rows->live &= ~w->brain->light_kernels->leaves(rows->put_off, rows->put_off_count,
                                                       &w->pairs, rows->count);
    rows->put_off_count = 0;
    return rows->live != 0;
}

static double *column_of(const ut_walker *w, uint32_t input) {
    return w->columns + (size_t)input * WIDTH;
}

/* Whether an input's column is full, with no failure in it, and nothing was asked of the host. */
static inline bool peek_column(ut_walker *w, const target_rows *rows, uint32_t input,
                               bool is_coordinate) {
    const uint64_t bit = input < 63 ? UINT64_C(1) << input : 0;
    const ut_binding *binding = &w->sources->inputs[input];
    double *column = column_of(w, input);
    if (w->peeked & bit)
        return true;
    if (!binding->peek ||
        !binding->peek(binding->user, w->solo->context, rows->targets, rows->count, column))
        return false;
    for (uint32_t i = 0, count = is_coordinate ? rows->count : 0; i < count; i++)
        if (!UT_LIKELY(fabs(column[i]) <= UT_MAX_NUMBER))
            column[i] = ut_clamp_coordinate(column[i]);
    w->peeked |= bit;
    return true;
}

/* Fills an input's column for the live rows, and with 0 for the rest. */
static void ask_column(const ut_walker *w, const target_rows *rows, uint32_t input) {
    static const uint8_t first_row[WIDTH] = {0};
    const ut_block *block = w->solo->block;
    double *column = column_of(w, input);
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

static bool ask_input(ut_walker *w, target_rows *rows, uint32_t index) {
    const ut_brain_input *input = &w->brain->inputs[index];
    double *column = column_of(w, index);
    if (!catch_up(w, rows))
        return false;
    if (input->kind != UT_INPUT_HOST || !ut_needs_target(input->of)) {
        if (!ut_walker_have(w, index))
            return false;
        for (uint32_t i = 0; i < rows->count; i++)
            column[i] = w->solo->raw[index];
        return true;
    }
    ask_column(w, rows, index);
    for (uint32_t i = 0; i < rows->count; i++)
        if (ut_is_nan(column[i]))
            return ut_walker_fail(w, UT_FAULT_VALUE, input->name, rows->targets[i], column[i]);
    return true;
}

static bool ask_positions(ut_walker *w, target_rows *rows, const char *name) {
    const ut_pairs *pairs = &w->pairs;
    if (!catch_up(w, rows))
        return false;
    for (uint32_t d = 0; d < pairs->dimensions; d++) {
        const uint32_t input = ut_coordinate(w->brain, d, UT_OF_TARGET);
        ut_solo_ask(w->solo, ut_coordinate(w->brain, d, UT_OF_AGENT));
        if (peek_column(w, rows, input, true))
            continue;
        ask_column(w, rows, input);
        ut_clamp_coordinates(column_of(w, input), rows->count);
    }
    for (uint64_t left = rows->live; left; left &= left - 1) {
        const uint32_t row = ut_lowest_bit(left);
        double failure = 0;
        for (uint32_t d = pairs->dimensions; d-- > 0;)
            failure = ut_first_failure(*pairs->to[d], pairs->from[d][row], failure);
        if (!ut_is_nan(failure))
            continue;
        name = ut_distance_culprit(w->sources, w->solo->agent, rows->targets[row], name, failure);
        return ut_walker_fail(w, UT_FAULT_VALUE, name, rows->targets[row], failure);
    }
    return true;
}

static inline bool peek_positions(ut_walker *w, const target_rows *rows) {
    if (w->peeked & LOCATED)
        return true;
    for (uint32_t d = 0; d < w->pairs.dimensions; d++)
        if (ut_is_nan(*w->pairs.to[d]) ||
            !peek_column(w, rows, ut_coordinate(w->brain, d, UT_OF_TARGET), true))
            return false;
    w->peeked |= LOCATED;
    return true;
}

/* Makes the walker's `pairs` good for the live rows. A failure is blamed on `name`. */
static bool locate(ut_walker *w, target_rows *rows, const char *name) {
    return peek_positions(w, rows) || ask_positions(w, rows, name);
}

/* Of rows that have been located. Returns the live ones that are within that distance. */
static uint64_t measure(const ut_walker *w, const target_rows *rows, double within,
                        double *distances) {
    ut_mask near = {{rows->live}}, ignored = {{0}};
    w->brain->light_kernels->distance(&w->pairs, within * within, distances, rows->count, &near,
                                      &ignored);
    return near.word[0];
}

static bool keep_within(ut_walker *w, target_rows *rows) {
    double distances[WIDTH];
    if (!locate(w, rows, "position"))
        return false;
    rows->live = measure(w, rows, w->action->within, distances);
    return rows->live != 0;
}

/* Fetches what an axis needs, and says in `leaf` how to normalise it. */
static bool fetch_axis(ut_walker *w, target_rows *rows, const ut_axis *axis, ut_leaf *leaf) {
    const ut_brain_input *input = &w->brain->inputs[axis->input];
    const bool is_distance = input->kind == UT_INPUT_DISTANCE;
    if (is_distance ? !locate(w, rows, input->name)
                    : !(input->of == UT_OF_TARGET && peek_column(w, rows, axis->input, false)) &&
                          !ask_input(w, rows, axis->input))
        return false;
    leaf->raw = is_distance ? NULL : column_of(w, axis->input);
    leaf->lo = axis->lo.value;
    leaf->scale = axis->scale;
    return axis->fixed || (catch_up(w, rows) && ut_walker_range(w, axis, &leaf->lo, &leaf->scale));
}

/* A kernel would have to wait for the answers to reach memory, so this takes them one by one. */
static bool pass_gate(ut_walker *w, target_rows *rows, const ut_axis *axis) {
    ut_leaf gate;
    double distances[WIDTH];
    if (!fetch_axis(w, rows, axis, &gate))
        return false;
    if (!gate.raw)
        measure(w, rows, UT_INFINITY, distances);
    const double *raw = gate.raw ? gate.raw : distances;
    uint64_t passed = 0;
    for (uint32_t i = rows->count; i-- > 0;)
        passed = passed * 2 + (ut_unit((raw[i] - gate.lo) * gate.scale) > 0);
    rows->live &= passed;
    return rows->live != 0;
}

static inline bool score_leaf(ut_walker *w, target_rows *rows, const ut_step *step,
                              const ut_node *node, float *y, bool vetoes) {
    ut_leaf leaf = {NULL, step->lo, step->scale, &node->shape, y, vetoes};
    if (step->source == UT_FROM_TARGET && peek_column(w, rows, step->input, false)) {
        leaf.raw = column_of(w, step->input);
    } else if (!(step->source == UT_FROM_DISTANCE && peek_positions(w, rows))) {
        ut_leaf asked = leaf;
        if (!fetch_axis(w, rows, &w->brain->axes[node->axis], &asked))
            return false;
        rows->put_off[rows->put_off_count++] = asked;
        return catch_up(w, rows); /* The next try at peeking would overwrite its column. */
    }
    rows->put_off[rows->put_off_count++] = leaf;
    return rows->put_off_count < MOST_PUT_OFF || catch_up(w, rows);
}

/* A curve over a node, or an aggregate. */
static bool score_branch(const ut_walker *w, target_rows *rows, const ut_node *node,
                         const ut_lanes *values, float *y, bool vetoes) {
    if (!catch_up(w, rows))
        return false;
    ut_mask positive = {{rows->live}};
    if (node->fold.aggregator == UT_INHERIT)
        w->brain->light_kernels->curve(&node->shape, values[node->kids[0]].at, y, rows->count,
                                       &positive);
    else
        w->brain->light_kernels->fold(&node->fold, values, node->kids, y, rows->count, &positive);
    rows->live = vetoes ? positive.word[0] : rows->live;
    return rows->live != 0;
}

/* `room` has WIDTH items for each node. */
static bool run_steps(ut_walker *w, target_rows *rows, ut_lanes *values, float *room) {
    const ut_action *action = w->action;
    const ut_step *step = action->filter.items, *end = step + action->filter.count;
    for (; step < end; step++)
        if (!pass_gate(w, rows, &w->brain->axes[step->index]))
            return false;
    const bool vetoes = ut_vetoes(action->fold.aggregator);
    for (step = action->target_steps.items, end = step + action->target_steps.count; step < end;
         step++) {
        const ut_node *node = &action->nodes[step->index];
        float *y = room + (size_t)step->index * WIDTH;
        values[step->index] = ut_varying(y);
        if (node->axis == UT_NONE ? !score_branch(w, rows, node, values, y, vetoes & step->vetoes)
                                  : !score_leaf(w, rows, step, node, y, vetoes & step->vetoes))
            return false;
    }
    return catch_up(w, rows);
}

static void offer_rows(ut_walker *w, const target_rows *rows, const ut_lanes *values) {
    const ut_action *action = w->action;
    const ut_entity current = w->solo->block->current_target[0];
    float aggregates[WIDTH], best = 0;
    ut_mask positive;
    positive.word[0] = rows->live;
    if (action->fold.count > 0)
        w->brain->light_kernels->fold(&action->fold, values, action->kids, aggregates, rows->count,
                                      &positive);
    uint32_t row = 0;
    for (uint64_t left = positive.word[0]; left; left &= left - 1) {
        const uint32_t i = ut_lowest_bit(left);
        float score = ut_weigh_positive(action->fold.count > 0 ? aggregates[i] : 1, w->weight);
        if (!UT_LIKELY(score > action->cutoff))
            continue;
        score += rows->targets[i] == current ? w->momentum : 0;
        row = score > best ? i : row;
        best = v_max(score, best);
    }
    ut_walker_offer(w, rows->targets[row], best);
}

/* Takes up to WIDTH of a list's targets. What was peeked at stays if they are the same as before.
 */
static bool open_rows(ut_walker *w, target_rows *rows, const ut_list *list, uint32_t first) {
    rows->targets = list->entities + first;
    rows->count = list->count - first < WIDTH ? list->count - first : WIDTH;
    rows->put_off_count = 0;
    uint64_t live = UINT64_MAX >> (WIDTH - rows->count);
    const ut_entity self = w->action->include_self ? UT_NONE : w->solo->agent;
    for (uint32_t i = 0; i < rows->count; i++)
        if (!UT_LIKELY(rows->targets[i] != self))
            live &= ~(UINT64_C(1) << i);
    if (w->peeked_list != w->action->list || list->count > WIDTH)
        w->peeked = 0;
    w->peeked_list = w->action->list;
    rows->live = live;
    return live != 0;
}

static void score_list(ut_walker *w, const ut_list *list, ut_arena *arena) {
    const ut_action *action = w->action;
    ut_lanes values[UT_SOLO_NODES];
    float *room = ut_take(arena, action->node_count, WIDTH * sizeof *room);
    if (!room)
        return;
    for (uint32_t i = 0; i < action->export_count; i++) {
        const size_t node = action->exports[i];
        values[node] = ut_uniform(room + node * WIDTH, w->values[node]);
    }
    for (uint32_t first = 0; first < list->count && !w->failed; first += WIDTH) {
        target_rows rows;
        if (open_rows(w, &rows, list, first) &&
            (!ut_is_finite(action->within) || keep_within(w, &rows)) &&
            run_steps(w, &rows, values, room))
            offer_rows(w, &rows, values);
    }
}

static void open_columns(ut_walker *w, ut_arena *arena) {
    w->columns = ut_take(arena, w->brain->input_count, WIDTH * sizeof *w->columns);
    w->pairs.dimensions = w->brain->dimensions;
    w->pairs.one_target = true;
    for (uint32_t d = 0; w->columns && d < w->pairs.dimensions; d++) {
        w->pairs.from[d] = column_of(w, ut_coordinate(w->brain, d, UT_OF_TARGET));
        w->pairs.to[d] = &w->solo->raw[ut_coordinate(w->brain, d, UT_OF_AGENT)];
    }
}

void ut_walk_targets(ut_walker *w) {
    const ut_block *block = w->solo->block;
    ut_scratch *scratch = block->scratch;
    ut_arena *arena = &scratch->pass_arena;
    const uint32_t index = w->action->list;
    if (!w->columns)
        open_columns(w, arena);
    const ut_mark mark = ut_arena_mark(arena);
    ut_list room;
    const ut_list *list = &room;
    if (block->sources->lists[index].targets.shared)
        ut_fetch_shared_list(scratch, block->sources, index, &room);
    else
        list = ut_fetch_own_list(block, 0, w->number, ut_kept_lists(block, index), &room);
    if (list->code)
        ut_walker_fail(w, UT_FAULT_LIST, w->brain->lists[index], UT_NONE,
                       ut_failed_value(list->code));
    else if (list->count > 0 && w->columns)
        score_list(w, list, arena);
    ut_arena_rewind(arena, mark);
    w->failed |= ut_call_starved(scratch);
}
