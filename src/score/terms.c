/* An action's steps: gates, and nodes that shape an axis by a curve or fold other nodes. */
#include "base/strict.h"

#include "base/hash.h"
#include "score/private.h"

bool ut_allocate_nodes(ut_scorer *scorer, ut_rows *rows) {
    ut_fetcher *fetch = &scorer->fetch;
    const uint32_t nodes = fetch->action->node_count;
    rows->values = ut_or_halt(fetch, ut_take(fetch->arena, nodes, sizeof *rows->values));
    rows->room = ut_or_halt(fetch, ut_take(fetch->arena, nodes, rows->width * sizeof *rows->room));
    return !fetch->halted;
}

/* Where the call keeps a node's scores for the targets of the action's list, or NULL. Without it
 * the melee takes 13% longer. */
static float *known_scores(ut_scorer *scorer, uint32_t node) {
    ut_fetcher *fetch = &scorer->fetch;
    if (!scorer->known || scorer->known[node])
        return scorer->known ? scorer->known[node] : NULL;
    ut_scratch *scratch = fetch->block->scratch;
    UT_ASSERT(fetch->list.key != 0);
    uint64_t topic = ut_hash_in(ut_address_key(fetch->sources), fetch->list.key) | 1;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena, topic,
                                      (uintptr_t)&fetch->action->nodes[node]);
    if (entry && !entry->pointer) {
        float *scores = entry->pointer =
            ut_take(&scratch->call_arena, fetch->list.count, sizeof *scores);
        for (uint32_t i = 0; scores && i < fetch->list.count; i++)
            scores[i] = -1;
    }
    scorer->known[node] = ut_or_halt(fetch, entry ? entry->pointer : NULL);
    return scorer->known[node];
}

static float score_uniform(ut_scorer *scorer, ut_rows *rows, uint32_t index, const ut_axis *axis) {
    ut_fetcher *fetch = &scorer->fetch;
    float *known = axis->of == UT_OF_TARGET ? known_scores(scorer, index) : NULL;
    if (known && known[rows->place] >= 0)
        return known[rows->place];
    float y =
        ut_curve_at(&fetch->action->nodes[index].shape, ut_fetch_uniform_axis(fetch, rows, axis));
    if (known && ut_any_live(fetch, rows))
        known[rows->place] = y;
    return y;
}

static void score_node(ut_scorer *scorer, ut_rows *rows, uint32_t index, bool vetoes) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_node *node = &fetch->action->nodes[index];
    float *y = rows->room + (size_t)index * rows->width;
    ut_mask ignored = UT_NO_ROWS, *keep = vetoes ? &rows->live : &ignored;
    ut_term_report *term = scorer->report ? &scorer->report->terms[index] : NULL;
    UT_ASSERT(index < fetch->action->node_count);
    rows->values[index] = ut_varying(y);
    if (node->fold.aggregator != UT_INHERIT) {
        fetch->kernels->fold(&node->fold, rows->values, node->children, y, rows->count, keep);
        return;
    }
    const ut_axis *axis = node->axis == UT_NONE ? NULL : &fetch->sources->brain->axes[node->axis];
    ut_lanes x = axis ? ut_varying(y) : rows->values[node->children[0]];
    if (axis ? ut_is_uniform(fetch, rows, axis) : x.wrap == 0) {
        float score =
            axis ? score_uniform(scorer, rows, index, axis) : ut_curve_at(&node->shape, x.at[0]);
        rows->values[index] = ut_uniform(y, score);
        if (score == 0)
            *keep = UT_NO_ROWS;
        return;
    }
    if (axis)
        x.at = ut_fetch_axis(fetch, rows, node->axis, y, term ? &term->raw : NULL);
    if (term)
        term->x = x.at[0];
    fetch->kernels->curve(&node->shape, x.at, y, rows->count, vetoes ? keep : NULL);
}

static void run_gate(ut_fetcher *fetch, ut_rows *rows, uint32_t index) {
    const ut_axis *axis = &fetch->sources->brain->axes[index];
    float room[UT_BLOCK];
    if (!ut_is_uniform(fetch, rows, axis))
        fetch->kernels->below(ut_zero(), ut_varying(ut_fetch_axis(fetch, rows, index, room, NULL)),
                              rows->count, &rows->live);
    else if (ut_fetch_uniform_axis(fetch, rows, axis) == 0)
        rows->live = UT_NO_ROWS;
}

/* For a trace it only vetoes, since a replay may find another cost and then wants what is behind.
 */
static void run_traced_cost_gate(ut_scorer *scorer, ut_rows rows, uint32_t index) {
    run_gate(&scorer->fetch, &rows, index);
    if (scorer->report && !ut_mask_any(&rows.live))
        scorer->report->notes.vetoed = true;
}

void ut_run_step(ut_scorer *scorer, ut_rows *rows, const ut_step *step, bool vetoes) {
    switch (step->kind) {
    case UT_STEP_GATE:
        if (scorer->is_traced &&
            scorer->fetch.sources->brain->inputs[step->input].kind == UT_INPUT_PLAN_COST)
            run_traced_cost_gate(scorer, *rows, step->index);
        else
            run_gate(&scorer->fetch, rows, step->index);
        break;
    case UT_STEP_NODE:
        score_node(scorer, rows, step->index, vetoes && step->vetoes && !scorer->report);
        if (scorer->report)
            ut_report_node(scorer, rows, step->index);
        break;
    case UT_STEP_EFFECTS:
        UT_ASSERT(rows == &scorer->fetch.eligible);
        ut_keep_useful(scorer);
        break;
    case UT_STEP_NEEDS:
        UT_ASSERT(rows == &scorer->fetch.eligible);
        ut_keep_planned(scorer);
        break;
    }
}

void ut_run_steps(ut_scorer *scorer, ut_rows *rows, ut_steps steps) {
    const bool vetoes = ut_vetoes(scorer->fold.aggregator);
    /* The action's own fold comes right after the last, and finds any zero itself. */
    for (uint32_t i = 0; i < steps.count && ut_any_live(&scorer->fetch, rows); i++)
        ut_run_step(scorer, rows, &steps.items[i], vetoes && i + 1 < steps.count);
}

/* A veto could spare nothing here, so it does not look for one. Step by step, the skirmish from C
 * takes 14% longer. */
bool ut_score_nodes_at_once(ut_scorer *scorer, ut_rows *agents) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    if (action->targeted || action->has_effects || action->is_purpose || scorer->goals ||
        scorer->report)
        return false;
    for (uint32_t n = 0; n < action->node_count; n++) {
        const uint32_t axis = action->nodes[n].axis;
        if (axis != UT_NONE && !(agents->values[n].at = ut_peek_axis(fetch, axis)))
            return false;
    }
    for (uint32_t n = action->node_count; n-- > 0;) {
        float *y = agents->room + (size_t)n * agents->width;
        if (action->nodes[n].axis == UT_NONE) {
            score_node(scorer, agents, n, false);
            continue;
        }
        fetch->kernels->curve(&action->nodes[n].shape, agents->values[n].at, y, agents->count,
                              NULL);
        agents->values[n] = ut_varying(y);
    }
    return true;
}
