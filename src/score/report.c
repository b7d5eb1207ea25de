#include "score/private.h"

#define FIRST_ROW ((ut_mask){{1}})

const char *ut_verdict_name(ut_verdict verdict) {
    static const char names[][12] = {
        "chosen", "lost",     "outranked", "vetoed",   "when",  "filter",  "no targets", "cooldown",
        "retry",  "capacity", "committed", "fallback", "means", "no plan", "over budget"};
    return (unsigned)verdict <= UT_OVER_BUDGET ? names[verdict] : NULL;
}

void ut_report_open(ut_scorer *scorer, ut_report_sink *report) {
    ut_fetcher *fetch = &scorer->fetch;
    UT_ASSERT(fetch->agents.count == 1 && ut_block_row(&fetch->agents, 0) == 0);
    scorer->report = report;
    fetch->log = &report->log;
    fetch->tolerates_faults = true;
    report->goals =
        ut_or_halt(fetch, ut_take(fetch->arena, fetch->brain->goal_count, sizeof *report->goals));
}

void ut_report_action(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_report_sink *report = scorer->report;
    fetch->fault.kind = UT_FAULT_NONE;
    report->notes = (ut_notes){.verdict = UT_LOST};
    report->obstacles = NULL;
    report->obstacle_count = 0;
    /* What a gate or a failure keeps from being read is shown as this. */
    scorer->room->rank[0] = scorer->room->within[0] = scorer->room->cutoff[0] = 0;
    scorer->room->group_momentum[0] = scorer->room->current_momentum[0] = 0;
    report->log.count = 0;
    report->log.distance = ut_failed_value(0);
    report->terms =
        ut_or_halt(fetch, ut_take(fetch->arena, fetch->action->node_count, sizeof *report->terms));
    const ut_group *group = NULL;
    for (uint32_t n = 0, term = 0; report->terms && n < fetch->action->node_count; n++) {
        const ut_node *node = &fetch->action->nodes[n];
        uint32_t input =
            node->axis == UT_NONE ? UT_NONE : fetch->sources->brain->axes[node->axis].input;
        group = node->depth > 0 ? group : ut_group_of_term(fetch->brain, fetch->action, term++);
        report->terms[n] = (ut_term_report){.name = node->name,
                                            .depth = node->depth,
                                            .input = input,
                                            .group = group ? group->name : NULL};
    }
}

bool ut_report_dropped(ut_scorer *scorer, ut_rows *row, ut_stage_kind kind, ut_verdict verdict) {
    ut_notes *notes = &scorer->report->notes;
    UT_ASSERT(row->count == 1 && (kind != UT_STAGE_PRUNES || scorer->fetch.halted));
    if (kind == UT_STAGE_READS || kind == UT_STAGE_VETOES)
        notes->vetoed = true; /* The verdict waits for the end, so that any other goes first. */
    else if (notes->verdict == UT_LOST || verdict == UT_FILTER)
        notes->verdict = verdict;
    notes->failed = notes->failed || kind == UT_STAGE_READS;
    row->live = FIRST_ROW;
    return kind != UT_STAGE_ENDS && !scorer->fetch.halted;
}

void ut_report_node(ut_scorer *scorer, ut_rows *row, uint32_t node) {
    const ut_fetcher *fetch = &scorer->fetch;
    ut_term_report *term = &scorer->report->terms[node];
    if (!ut_mask_any(&row->live)) {
        row->values[node] = ut_zero();
        if (!ut_is_nan(term->raw))
            term->raw = ut_failed_value(ut_failure_code(fetch->last_failure));
        term->x = 0;
    }
    term->score = row->values[node].at[0];
    if (fetch->action->nodes[node].fold.aggregator != UT_INHERIT)
        term->x = term->score;
    row->live = FIRST_ROW;
}

static void *copy_for_call(ut_fetcher *fetch, const void *items, size_t count, size_t size) {
    return ut_or_halt(fetch, ut_take_copy(&fetch->block->scratch->call_arena, items, count, size));
}

static void add_details(ut_scorer *scorer, ut_candidate *candidate) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_report_sink *report = scorer->report;
    if (fetch->fault.kind != UT_FAULT_NONE && !report->brief) {
        ut_error error;
        ut_fault_describe(&fetch->fault, false, &error);
        candidate->error = copy_for_call(fetch, error.message, strlen(error.message) + 1, 1);
        candidate->code = fetch->fault.code;
    }
    if (report->notes.has_terms) {
        const bool vetoed = report->notes.vetoed;
        candidate->choice.score = vetoed ? 0 : scorer->room->score[0];
        candidate->momentum = vetoed ? 0 : report->notes.momentum;
        UT_ASSERT(!vetoed || candidate->verdict != UT_LOST);
    }
    if (report->notes.has_terms && !report->brief) {
        candidate->term_count = fetch->action->node_count;
        candidate->terms =
            copy_for_call(fetch, report->terms, candidate->term_count, sizeof *report->terms);
    }
    if (report->notes.has_forecast && !report->brief) {
        candidate->goal_count = fetch->brain->goal_count;
        candidate->goals =
            copy_for_call(fetch, report->goals, candidate->goal_count, sizeof *report->goals);
    }
}

void ut_report_candidate(ut_scorer *scorer, const ut_rows *row) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_report_sink *report = scorer->report;
    const float step_cost = fetch->action->conditions && !fetch->halted
                                ? ut_read_for_plans(scorer, row)
                                : (float)ut_failed_value(0);
    fetch->halted =
        fetch->halted ||
        !ut_arena_reserve(&fetch->block->scratch->call_arena, (void *)&report->candidates,
                          &report->capacity, (size_t)report->count + 1, sizeof(ut_candidate));
    if (fetch->halted)
        return;
    report->candidates[report->count] = (ut_candidate){
        .name = fetch->action->name,
        .choice = {fetch->action_number, row->target, 0},
        .verdict = report->notes.verdict,
        .place = row->target == UT_NONE ? UT_NONE : row->place,
        .rank = ut_rank_for(scorer, 0),
        .weight = scorer->weight.at[0],
        .time = report->notes.time,
        .discontentment = report->notes.discontentment,
        .distance = report->log.distance,
        .readings =
            copy_for_call(fetch, report->log.readings, report->log.count, sizeof(ut_reading)),
        .reading_count = report->log.count,
        .group = fetch->action->group == UT_NONE ? NULL
                                                 : fetch->brain->groups[fetch->action->group].name,
        .step_cost = step_cost,
    };
    ut_candidate *candidate = &report->candidates[report->count++];
    add_details(scorer, candidate);
    if (ut_block_plans(fetch->block))
        ut_report_plan(scorer, candidate);
}

void ut_report_begin_targets(ut_scorer *scorer) {
    ut_report_sink *report = scorer->report;
    report->before_targets.notes = report->notes;
    report->before_targets.fault = scorer->fetch.fault;
    report->before_targets.readings = report->log.count;
    report->before_targets.candidates = report->count;
    report->has_target = false;
    scorer->fetch.eligible.live = FIRST_ROW;
}

static void forget_target(ut_scorer *scorer) {
    ut_report_sink *report = scorer->report;
    report->notes = report->before_targets.notes;
    scorer->fetch.fault = report->before_targets.fault;
    report->log.count = report->before_targets.readings;
    report->log.distance = ut_failed_value(0);
}

bool ut_report_target(ut_scorer *scorer, uint32_t place) {
    ut_report_sink *report = scorer->report;
    forget_target(scorer);
    report->has_target = true;
    return !report->brief || !report->near || report->near[place];
}

void ut_report_end_targets(ut_scorer *scorer) {
    ut_report_sink *report = scorer->report;
    if (report->count > report->before_targets.candidates)
        return;
    forget_target(scorer);
    if (report->notes.verdict == UT_LOST)
        report->notes.verdict = report->has_target ? UT_FILTER : UT_NO_TARGETS;
    ut_report_candidate(scorer, &scorer->fetch.eligible);
}
