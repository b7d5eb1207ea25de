/* Gates and nodes: raw values are normalised, shaped by curves and folded. */
#include "base/strict.h"

#include "base/hash.h"
#include "score/report.h"

bool ut_rows_furnish(ut_pass *pass, ut_rows *rows) {
    uint32_t nodes = pass->turn.action->node_count;
    rows->values = ut_or_halt(pass, ut_take(pass->arena, nodes, sizeof *rows->values));
    rows->room = ut_or_halt(pass, ut_take(pass->arena, nodes, rows->width * sizeof *rows->room));
    return !pass->halted;
}

static float *cached_axis(const ut_pass *pass, uint32_t index) {
    return pass->x + (size_t)index * pass->block->work->width;
}

static double time_of(const ut_pass *pass, const ut_rows *rows, uint32_t i,
                      const ut_brain_input *input) {
    const ut_block *block = pass->block;
    uint32_t row = ut_block_row(rows, i);
    if (input->kind == UT_INPUT_SINCE) {
        uint64_t action = input->action ? input->action : pass->turn.action->key;
        return block->history ? block->history->since(block->history_user, row, action)
                              : UT_INFINITY;
    }
    bool running = block->history && block->current_action[row] == pass->turn.number &&
                   block->current_target[row] == ut_row_target(rows, i);
    return running ? block->history->running(block->history_user, row) : 0;
}

static const double *fetch_raw(ut_pass *pass, const ut_rows *rows, uint32_t index, double *room,
                               bool *whole) {
    const ut_sources *sources = pass->turn.sources;
    const ut_brain_input *input = &sources->brain->inputs[index];
    if (input->kind == UT_INPUT_HOST)
        return ut_fetch_bound(pass, rows, sources, index, room, whole);
    ut_mask failed;
    if (input->kind == UT_INPUT_DISTANCE)
        ut_measure(pass, rows, UT_INFINITY, room, &failed);
    else
        UT_EACH_ROW (i, rows->live)
            room[i] = time_of(pass, rows, i, input);
    ut_trace_reading(pass, sources->brain, index, room[0]);
    return room;
}

static void fail_input(ut_pass *pass, ut_rows *rows, ut_mask failed, uint32_t input,
                       const double *raw) {
    const ut_brain_input *failing = &pass->turn.sources->brain->inputs[input];
    UT_EACH_ROW (i, failed) {
        if (failing->kind == UT_INPUT_DISTANCE)
            ut_fail_distance(pass, rows, i, failing->name, raw[i]);
        else
            ut_fail_row(pass, rows, i, UT_FAULT_VALUE, failing->name, raw[i]);
    }
}

static const double *fetch_end(ut_pass *pass, ut_rows *rows, ut_operand end, double *room) {
    if (ut_is_constant(end) || !ut_any_live(pass, rows)) {
        for (uint32_t i = 0; i < rows->count; i++)
            room[i] = end.value;
        return room;
    }
    const double *raw = ut_fetch_bound(pass, rows, pass->turn.sources, end.input, room, NULL);
    UT_EACH_ROW (i, rows->live)
        if (ut_is_nan(raw[i]))
            ut_fail_row(pass, rows, i, UT_FAULT_VALUE,
                        pass->turn.sources->brain->inputs[end.input].name, raw[i]);
    return raw;
}

/* Maps raw values onto 0..1, unclamped, over a range that differs from agent to agent. */
static const double *stretch(ut_pass *pass, ut_rows *rows, const ut_axis *axis, const double *raw,
                             double *room) {
    double lo_room[UT_BLOCK], hi_room[UT_BLOCK];
    const double *lo = fetch_end(pass, rows, axis->lo, lo_room);
    const double *hi = fetch_end(pass, rows, axis->hi, hi_room);
    UT_EACH_ROW (i, rows->live) {
        if (ut_is_range(lo[i], hi[i]))
            room[i] = ut_is_nan(raw[i]) ? raw[i] : (raw[i] - lo[i]) * (1 / (hi[i] - lo[i]));
        else
            ut_fail_row(pass, rows, i, UT_FAULT_RANGE,
                        pass->turn.sources->brain->inputs[axis->input].name, lo[i]);
    }
    return room;
}

/* Fills `x` for the live rows, failing those that have none. Returns the rows that it filled. */
static ut_mask normalise(ut_pass *pass, ut_rows *rows, const ut_axis *axis, float *x,
                         double *first_raw) {
    double room[UT_BLOCK];
    bool whole = false;
    const double *raw = fetch_raw(pass, rows, axis->input, room, &whole);
    if (first_raw)
        *first_raw = raw[0];
    if (!axis->fixed)
        raw = stretch(pass, rows, axis, raw, room);
    ut_mask sound = whole && axis->fixed ? ut_mask_first(rows->count) : rows->live;
    pass->kernels->normalise(raw, axis->fixed ? axis->lo.value : 0, axis->fixed ? axis->scale : 1,
                             x, rows->count, &sound);
    ut_mask failed = ut_mask_without(rows->live, sound);
    if (ut_mask_any(&failed))
        fail_input(pass, rows, failed, axis->input, raw);
    return sound;
}

/* The cache of one of the brain's own agent axes, filled if that asks for nothing; else NULL. */
static inline ut_axis_cache *cache_of(ut_pass *pass, const ut_rows *rows, uint32_t index) {
    if (pass->turn.sources != pass->block->sources || !pass->brain->axes[index].cached ||
        rows->targets || pass->trace)
        return NULL;
    ut_axis_cache *cache = &pass->axes[index];
    if (cache->packing != pass->packing) {
        cache->packing = pass->packing;
        cache->whole = ut_fetch_axis(pass, &pass->brain->axes[index], cached_axis(pass, index));
        cache->ready = ut_mask_first(cache->whole ? pass->agents.count : 0);
        pass->has_axes = true;
    }
    return cache;
}

/* An axis for the live rows. The agent's own axes are kept from one action to the next. */
static const float *axis_column(ut_pass *pass, ut_rows *rows, uint32_t index, float *room,
                                double *first_raw) {
    const ut_brain *brain = pass->turn.sources->brain;
    const ut_axis *axis = &brain->axes[index];
    ut_axis_cache *cache = cache_of(pass, rows, index);
    if (!cache) {
        bool measured =
            brain->inputs[axis->input].kind == UT_INPUT_DISTANCE && axis->fixed && !pass->trace;
        if (!measured || !ut_measure_axis(pass, rows, axis, room))
            normalise(pass, rows, axis, room, first_raw);
        return room;
    }
    ut_mask missing = ut_mask_without(rows->live, cache->ready);
    if (ut_mask_any(&missing))
        cache->ready =
            ut_mask_or(cache->ready, normalise(pass, rows, axis, cached_axis(pass, index), NULL));
    return cached_axis(pass, index);
}

static bool is_uniform(const ut_pass *pass, const ut_rows *rows, const ut_axis *axis) {
    return !pass->trace &&
           (axis->of == UT_OF_CONTEXT || (axis->of == UT_OF_TARGET && !rows->targets));
}

/* An axis that is the same for all rows. If it fails, so do they. */
static float axis_value(ut_pass *pass, ut_rows *rows, const ut_axis *axis) {
    const ut_sources *sources = pass->turn.sources;
    double raw = ut_fetch_one(pass, sources, axis->input, rows->target);
    if (ut_is_nan(raw)) {
        UT_EACH_ROW (i, rows->live)
            ut_fail_row(pass, rows, i, UT_FAULT_VALUE, sources->brain->inputs[axis->input].name,
                        raw);
        return 0;
    }
    return ut_unit((raw - axis->lo.value) * axis->scale);
}

/* Where the call keeps a node's scores for the targets of the turn's list, or NULL. */
static float *known_scores(ut_pass *pass, uint32_t node) {
    ut_turn *turn = &pass->turn;
    if (!turn->known || turn->known[node])
        return turn->known ? turn->known[node] : NULL;
    ut_scratch *scratch = pass->block->scratch;
    uint64_t topic = ut_hash_in(ut_address_key(turn->sources), turn->list.key) | 1;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena, topic,
                                      (uintptr_t)&turn->action->nodes[node]);
    if (entry && !entry->pointer) {
        float *scores = entry->pointer =
            ut_take(&scratch->call_arena, turn->list.count, sizeof *scores);
        for (uint32_t i = 0; scores && i < turn->list.count; i++)
            scores[i] = -1;
    }
    turn->known[node] = ut_or_halt(pass, entry ? entry->pointer : NULL);
    return turn->known[node];
}

static float score_uniform(ut_pass *pass, ut_rows *rows, uint32_t index, const ut_axis *axis) {
    float *known = axis->of == UT_OF_TARGET ? known_scores(pass, index) : NULL;
    if (known && known[rows->place] >= 0)
        return known[rows->place];
    float y = ut_curve_at(&pass->turn.action->nodes[index].shape, axis_value(pass, rows, axis));
    if (known && ut_any_live(pass, rows))
        known[rows->place] = y;
    return y;
}

static void score_node(ut_pass *pass, ut_rows *rows, uint32_t index, bool vetoes) {
    const ut_node *node = &pass->turn.action->nodes[index];
    float *y = rows->room + (size_t)index * rows->width;
    ut_mask ignored = {{0}}, *keep = vetoes ? &rows->live : &ignored;
    ut_term_report *report = pass->trace ? &pass->trace->terms[index] : NULL;
    rows->values[index] = ut_varying(y);
    if (node->fold.aggregator != UT_INHERIT) {
        pass->kernels->fold(&node->fold, rows->values, node->kids, y, rows->count, keep);
        return;
    }
    const ut_axis *axis =
        node->axis == UT_NONE ? NULL : &pass->turn.sources->brain->axes[node->axis];
    ut_lanes x = axis ? ut_varying(y) : rows->values[node->kids[0]];
    if (axis ? is_uniform(pass, rows, axis) : x.wrap == 0) {
        float score =
            axis ? score_uniform(pass, rows, index, axis) : ut_curve_at(&node->shape, x.at[0]);
        rows->values[index] = ut_uniform(y, score);
        if (score == 0)
            *keep = (ut_mask){{0}};
        return;
    }
    if (axis)
        x.at = axis_column(pass, rows, node->axis, y, report ? &report->raw : NULL);
    if (report)
        report->x = x.at[0];
    pass->kernels->curve(&node->shape, x.at, y, rows->count, vetoes ? keep : NULL);
}

static void run_gate(ut_pass *pass, ut_rows *rows, uint32_t index) {
    const ut_axis *axis = &pass->turn.sources->brain->axes[index];
    float room[UT_BLOCK];
    if (!is_uniform(pass, rows, axis))
        pass->kernels->below(ut_zero(), ut_varying(axis_column(pass, rows, index, room, NULL)),
                             rows->count, &rows->live);
    else if (axis_value(pass, rows, axis) == 0)
        rows->live = (ut_mask){{0}};
}

void ut_run_step(ut_pass *pass, ut_rows *rows, const ut_step *step, bool vetoes) {
    if (step->kind == UT_STEP_NODE)
        score_node(pass, rows, step->index, vetoes && step->vetoes);
    else if (step->kind == UT_STEP_GATE)
        run_gate(pass, rows, step->index);
    else
        ut_keep_useful(pass);
}

void ut_run_steps(ut_pass *pass, ut_rows *rows, ut_steps steps) {
    bool vetoes = ut_vetoes(pass->turn.fold.aggregator);
    /* The action's own fold comes right after the last, and finds any zero itself. */
    for (uint32_t i = 0; i < steps.count && ut_any_live(pass, rows); i++)
        ut_run_step(pass, rows, &steps.items[i], vetoes && i + 1 < steps.count);
}

bool ut_run_at_once(ut_pass *pass) {
    const ut_action *action = pass->turn.action;
    ut_rows *rows = &pass->turn.agents;
    if (action->targeted || action->has_effects || pass->needs)
        return false;
    for (uint32_t n = 0; n < action->node_count; n++) {
        if (action->nodes[n].axis == UT_NONE)
            continue;
        const ut_axis_cache *cache = cache_of(pass, rows, action->nodes[n].axis);
        if (!cache || !cache->whole)
            return false;
    }
    for (uint32_t n = action->node_count; n-- > 0;) {
        const ut_node *node = &action->nodes[n];
        float *y = rows->room + (size_t)n * rows->width;
        rows->values[n] = ut_varying(y);
        if (node->axis == UT_NONE)
            score_node(pass, rows, n, false);
        else
            pass->kernels->curve(&node->shape, cached_axis(pass, node->axis), y, rows->count, NULL);
    }
    return true;
}
