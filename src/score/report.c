/* Reports: the scorer's own steps, run one candidate at a time with no pruning and no vetoes. */
#include "base/strict.h"

#include "base/sort.h"
#include "score/report.h"

typedef struct explainer {
    ut_pass pass;
    ut_trace trace;
    ut_arena *arena; /* The call's. */
    uint32_t row;    /* The agent's, in the block. */
    bool brief;
    ut_candidate *candidates;
    uint32_t count, capacity;
} explainer;

static const ut_mask ONE_ROW = {{1}};

const char *ut_verdict_name(ut_verdict verdict) {
    static const char names[][12] = {"chosen", "lost",     "outranked",  "vetoed",
                                     "when",   "filter",   "no targets", "cooldown",
                                     "retry",  "capacity", "committed",  "fallback"};
    return (unsigned)verdict <= UT_FALLBACK ? names[verdict] : NULL;
}

static void *keep(explainer *e, const void *items, size_t count, size_t size) {
    return ut_or_halt(&e->pass, ut_take_copy(e->arena, items, count, size));
}

static void describe_fault(explainer *e, ut_candidate *candidate) {
    ut_error error;
    ut_fault_describe(&e->pass.fault, false, &error);
    candidate->error = keep(e, error.message, strlen(error.message) + 1, 1);
    candidate->code = e->pass.fault.code;
}

/* Adds a candidate, as far as the trace has got. Returns it, or NULL. */
static ut_candidate *record(explainer *e, const ut_rows *rows, ut_verdict verdict) {
    const ut_turn *turn = &e->pass.turn;
    if (!ut_arena_reserve(e->arena, (void *)&e->candidates, &e->capacity, (size_t)e->count + 1,
                          sizeof *e->candidates))
        return ut_or_halt(&e->pass, NULL);
    ut_candidate *candidate = &e->candidates[e->count++];
    *candidate = (ut_candidate){
        .name = turn->action->name,
        .choice = {turn->number, rows->target, 0},
        .verdict = verdict,
        .place = rows->target == UT_NONE ? UT_NONE : rows->place,
        .rank = turn->action->rank,
        .weight = turn->weight.at[0],
        .distance = e->trace.distance,
        .readings = keep(e, e->trace.readings, e->trace.reading_count, sizeof(ut_reading)),
        .reading_count = e->trace.reading_count,
    };
    ut_offer offer = {candidate->choice, e->row, rows->place};
    candidate->luck = e->pass.block->draw ? ut_luck(&e->pass, &offer) : 0;
    if (e->pass.fault.kind != UT_FAULT_NONE)
        describe_fault(e, candidate);
    return candidate;
}

/* A term that fails scores 0, and the rest go on. */
static void run_nodes(explainer *e, ut_rows *rows, ut_steps steps) {
    for (const ut_step *step = steps.items; step < steps.items + steps.count && !e->pass.halted;
         step++) {
        rows->live = ONE_ROW;
        ut_run_step(&e->pass, rows, step, false);
        if (step->kind != UT_STEP_NODE)
            continue;
        ut_term_report *term = &e->trace.terms[step->index];
        if (!ut_mask_any(&rows->live)) {
            rows->values[step->index] = ut_zero();
            term->raw = ut_is_nan(term->raw)
                            ? term->raw
                            : ut_failed_value(ut_failure_code(e->pass.last_failure));
            term->x = 0;
        }
        term->score = rows->values[step->index].at[0];
        if (e->pass.turn.action->nodes[step->index].fold.aggregator != UT_INHERIT)
            term->x = term->score;
    }
    rows->live = ONE_ROW;
}

/* `bar` is what keeps it from competing, or UT_LOST for nothing. */
static void score_candidate(explainer *e, ut_rows *rows, ut_verdict bar, bool sound) {
    ut_pass *pass = &e->pass;
    ut_trace *trace = &e->trace;
    float score[UT_LANES] = {0};
    run_nodes(e, rows, pass->turn.action->target_steps);
    if (sound && !pass->halted)
        ut_score_rows(pass, rows, score);
    bool vetoed = !sound || !ut_mask_any(&rows->live);
    ut_candidate *candidate = record(e, rows, bar == UT_LOST && vetoed ? UT_VETOED : bar);
    if (!candidate)
        return;
    candidate->choice.score = score[0];
    candidate->momentum = trace->momentum;
    candidate->term_count = pass->turn.action->node_count;
    candidate->terms = keep(e, trace->terms, candidate->term_count, sizeof *trace->terms);
    if (trace->forecast) {
        candidate->goal_count = pass->brain->goal_count;
        candidate->goals = keep(e, trace->goals, candidate->goal_count, sizeof *trace->goals);
        candidate->time = trace->time;
        candidate->discontentment = trace->discontentment;
    }
}

/* The first reason stands. The row lives on, so that it is scored all the same. */
static ut_verdict barred(ut_rows *rows, ut_verdict so_far, ut_verdict reason) {
    bool live = ut_mask_any(&rows->live);
    rows->live = ONE_ROW;
    return so_far == UT_LOST && !live ? reason : so_far;
}

static ut_verdict bar_commitment(const explainer *e, ut_entity target, ut_verdict so_far) {
    const ut_block *block = e->pass.block;
    uint32_t current = block->current_action[e->row];
    if (so_far != UT_LOST || !ut_mask_has(&block->committed, e->row) || current == UT_NONE ||
        (current == e->pass.turn.number && target == block->current_target[e->row]))
        return so_far;
    const ut_action *action = e->pass.turn.action;
    return action->fallback || action->rank <= ut_block_action(block, current)->rank ? UT_COMMITTED
                                                                                     : so_far;
}

static void explain_target(explainer *e, ut_rows *rows, ut_verdict bar, bool sound, bool near) {
    ut_pass *pass = &e->pass;
    const ut_action *action = pass->turn.action;
    double distance[UT_LANES];
    if (action->nearest > 0 || ut_is_finite(action->within))
        ut_keep_within(pass, rows, action->within, distance);
    bool gated = !ut_mask_any(&rows->live);
    if (!gated && (near || !e->brief)) {
        bar = bar_commitment(e, rows->target, bar);
        ut_bar_retry(pass, rows);
        bar = barred(rows, bar, UT_RETRY);
        bool timed_out = bar == UT_RETRY;
        if (ut_is_constant(action->capacity))
            ut_bar_capacity(pass, rows);
        bar = barred(rows, bar, UT_CAPACITY);
        if (near || timed_out || bar == UT_CAPACITY || !ut_is_constant(action->capacity))
            ut_run_steps(pass, rows, action->filter);
        gated = !ut_mask_any(&rows->live);
        if (!gated && !ut_is_constant(action->capacity))
            ut_bar_capacity(pass, rows);
        bar = gated ? bar : barred(rows, bar, UT_CAPACITY);
    }
    if (!gated && (near || bar == UT_RETRY || bar == UT_CAPACITY))
        score_candidate(e, rows, bar, sound);
    else if (near || !e->brief)
        record(e, rows, UT_FILTER);
}

/* By place, whether `within` and `nearest` let a target through; NULL if there is neither. */
static const bool *find_near(explainer *e, const ut_list *list) {
    ut_pass *pass = &e->pass;
    if (pass->turn.action->nearest == 0 && !ut_is_finite(pass->turn.action->within))
        return NULL;
    uint32_t count, readings = e->trace.reading_count;
    const uint32_t *places = ut_neighbours(pass, 0, list, &count);
    bool *near = ut_or_halt(pass, ut_take_zeroed(pass->arena, list->count, sizeof *near));
    for (uint32_t i = 0; near && i < count; i++)
        near[places[i]] = true;
    e->trace.reading_count = readings;
    return near;
}

static void explain_targets(explainer *e, ut_verdict bar, bool sound) {
    ut_pass *pass = &e->pass;
    ut_turn *turn = &pass->turn;
    ut_list list = ut_shared_list(pass, &turn->list) ? turn->list : ut_own_list(pass, 0);
    if (list.code)
        ut_fail_list(pass, 0, &list);
    const bool *near = find_near(e, &list);
    const ut_fault fault = pass->fault;
    const uint32_t readings = e->trace.reading_count, before = e->count;
    ut_verdict absence = UT_NO_TARGETS;
    ut_rows rows = turn->agents;
    for (rows.place = 0; rows.place < list.count && !pass->halted; rows.place++) {
        rows.target = list.entities[rows.place];
        if (rows.target == pass->entities[0] && !turn->action->include_self)
            continue;
        absence = UT_FILTER;
        rows.live = ONE_ROW;
        if (!near || near[rows.place] || !e->brief)
            explain_target(e, &rows, bar, sound, !near || near[rows.place]);
        pass->fault = fault;
        e->trace.reading_count = readings;
        e->trace.forecast = false;
        e->trace.momentum = 0;
        e->trace.distance = ut_failed_value(0);
    }
    if (e->count == before)
        record(e, &turn->agents, bar == UT_LOST ? absence : bar);
}

static bool open_terms(explainer *e) {
    ut_pass *pass = &e->pass;
    const ut_action *action = pass->turn.action;
    ut_term_report *terms = e->trace.terms =
        ut_or_halt(pass, ut_take(pass->arena, action->node_count, sizeof *terms));
    for (uint32_t n = 0; terms && n < action->node_count; n++) {
        const ut_node *node = &action->nodes[n];
        uint32_t input =
            node->axis == UT_NONE ? UT_NONE : pass->turn.sources->brain->axes[node->axis].input;
        terms[n] = (ut_term_report){.name = node->name, .depth = node->depth, .input = input};
    }
    return ut_rows_furnish(pass, &pass->turn.agents);
}

static void explain_scored(explainer *e, ut_verdict bar, float *weight_room) {
    ut_pass *pass = &e->pass;
    ut_rows *agent = &pass->turn.agents;
    if (!open_terms(e))
        return;
    ut_turn_weigh(pass, weight_room);
    bool sound = ut_mask_any(&agent->live);
    run_nodes(e, agent, pass->turn.action->agent_steps);
    ut_read_needs(pass);
    sound = sound && ut_mask_any(&agent->live);
    agent->live = ONE_ROW;
    if (pass->turn.action->targeted)
        explain_targets(e, bar, sound);
    else
        score_candidate(e, agent, bar, sound);
}

static void explain_action(explainer *e, uint32_t number) {
    ut_pass *pass = &e->pass;
    ut_rows *agent = &pass->turn.agents;
    ut_turn_open(pass, number);
    const ut_action *action = pass->turn.action;
    float weight_room[UT_LANES];
    pass->turn.weight = ut_uniform(weight_room, ut_is_constant(action->weight) ? action->bound : 0);
    pass->fault.kind = UT_FAULT_NONE;
    e->trace = (ut_trace){.goals = e->trace.goals,
                          .distance = ut_failed_value(0),
                          .readings = e->trace.readings,
                          .reading_capacity = e->trace.reading_capacity};
    ut_bar_cooldown(pass);
    ut_verdict bar = barred(agent, UT_LOST, UT_COOLDOWN);
    if (!action->targeted) {
        ut_bar_retry(pass, agent);
        bar = bar_commitment(e, UT_NONE, barred(agent, bar, UT_RETRY));
    }
    ut_run_steps(pass, agent, action->when);
    if (!ut_mask_any(&agent->live))
        record(e, agent, bar == UT_LOST || bar == UT_COMMITTED ? UT_WHEN : bar);
    else if (action->fallback)
        record(e, agent, bar == UT_LOST ? UT_FALLBACK : bar);
    else
        explain_scored(e, bar, weight_room);
}

/* What a committed agent carries on with may have no candidate of its own. */
static void mark_chosen(explainer *e, ut_choice choice) {
    ut_candidate *chosen = NULL;
    for (ut_candidate *c = e->candidates; c < e->candidates + e->count && !chosen; c++)
        if (c->choice.action == choice.action &&
            (c->choice.target == choice.target || c->choice.target == UT_NONE))
            chosen = c;
    if (!chosen) {
        float weight_room[UT_LANES];
        ut_turn_open(&e->pass, choice.action);
        const ut_action *action = e->pass.turn.action;
        e->pass.turn.weight =
            ut_uniform(weight_room, ut_is_constant(action->weight) ? action->bound : 0);
        e->pass.fault.kind = UT_FAULT_NONE;
        e->trace.reading_count = 0;
        chosen = record(e, &e->pass.turn.agents, UT_CHOSEN);
    }
    if (chosen) {
        chosen->verdict = UT_CHOSEN;
        chosen->choice.target = choice.target;
    }
}

static void mark_outranked(explainer *e) {
    double top = -UT_INFINITY;
    for (const ut_candidate *c = e->candidates; c < e->candidates + e->count; c++)
        top = c->verdict == UT_LOST && c->rank > top ? c->rank : top;
    for (ut_candidate *c = e->candidates; c < e->candidates + e->count; c++)
        c->verdict = c->verdict == UT_LOST && c->rank < top ? UT_OUTRANKED : c->verdict;
}

static bool is_listed_sooner(const void *left, const void *right) {
    const ut_candidate *a = left, *b = right;
    if (a->verdict == UT_CHOSEN || b->verdict == UT_CHOSEN)
        return a->verdict == UT_CHOSEN;
    return a->choice.score > b->choice.score;
}

static void explain_all(explainer *e) {
    ut_pass *pass = &e->pass;
    const ut_scratch *scratch = pass->block->scratch;
    uint32_t own = pass->brain->action_count,
             adverts = pass->brain->adverts ? scratch->advert_count : 0;
    ut_mask rows = {{0}};
    ut_mask_add(&rows, e->row);
    ut_pass_pack(pass, rows);
    pass->soft = true;
    pass->trace = &e->trace;
    e->trace.goals =
        ut_or_halt(pass, ut_take(pass->arena, pass->brain->goal_count, sizeof *e->trace.goals));
    for (uint32_t number = 0; number < own + adverts && !pass->halted; number++) {
        ut_mark mark = ut_arena_mark(pass->arena);
        if (number < own || scratch->adverts[number - own].count > 0)
            explain_action(e, number);
        ut_arena_rewind(pass->arena, mark);
    }
}

bool ut_block_explain_row(ut_block *block, uint32_t row, bool brief, ut_report *report) {
    explainer e = {.arena = &block->scratch->call_arena, .row = row, .brief = brief};
    ut_choice choice = ut_block_choice(block, row);
    if (ut_pass_open(&e.pass, block))
        explain_all(&e);
    if (!e.pass.halted && e.count > 0)
        mark_outranked(&e);
    if (!e.pass.halted && choice.action != UT_NONE)
        mark_chosen(&e, choice);
    bool ok = !e.pass.halted &&
              ut_sort(e.pass.arena, e.candidates, e.count, sizeof *e.candidates, is_listed_sooner);
    ut_pass_close(&e.pass);
    *report = (ut_report){choice, e.candidates, ok ? e.count : 0};
    return ok;
}
