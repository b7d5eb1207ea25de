/* What a job keeps of a decision that is traced. */
#include "base/strict.h"

#include "decide/decide.h"
#include "single/single.h"
#include "trace/writer.h"

static bool capture_eagerly(ut_block *block, ut_capture *capture) {
    const ut_brain *brain = block->sources->brain;
    ut_arena *arena = &block->scratch->call_arena;
    if (capture->committed || block->has_cooldown_spans || !brain->eager ||
        !ut_single_handles(brain, true))
        return false;
    const ut_mark mark = ut_arena_mark(arena);
    double *raw =
        ut_take(arena, 1, brain->input_count * sizeof *raw + brain->action_count * sizeof(float));
    float *scores = raw ? (void *)(raw + brain->input_count) : NULL;
    if (!scores || !ut_single_score_all(block, raw, scores)) {
        ut_arena_rewind(arena, mark);
        return false;
    }
    capture->report = (ut_report){.choice = ut_block_choice(block, 0)};
    capture->raw = raw;
    capture->scores = scores;
    return true;
}

static bool capture_groups(const ut_block *block, ut_capture *capture) {
    const ut_brain *brain = block->sources->brain;
    capture->group = block->current_group ? block->current_group[0] : UT_NONE;
    capture->cooling = NULL;
    capture->cooling_count = 0;
    for (uint32_t g = 0, room = 0; g < brain->group_count; g++) {
        const ut_group *group = &brain->groups[g];
        if (!block->history->cooling(block->history_user, 0, group->key, group->cooldown))
            continue;
        if (!ut_arena_reserve(&block->scratch->call_arena, (void *)&capture->cooling, &room,
                              (size_t)capture->cooling_count + 1, sizeof *capture->cooling))
            return false;
        capture->cooling[capture->cooling_count++] = g;
    }
    return true;
}

static double running_time(const ut_block *block) {
    const uint32_t current = block->current_action[0];
    const bool fades = block->sources->brain->features.used & (UT_HAS(fade) | UT_HAS(brain_fade));
    return current != UT_NONE && (fades || ut_block_action(block, current)->fade > 0)
               ? block->history->running(block->history_user, 0)
               : ut_unread();
}

/* Every candidate of the report has read the committed action's rank. If that is the action's own
 * `since`, the reading would pass for the candidate's. */
static void correct_readings(const ut_block *block, const ut_report *report, const char *since) {
    for (uint32_t i = 0; i < report->count; i++) {
        const ut_candidate *candidate = &report->candidates[i];
        ut_reading *readings = (ut_reading *)candidate->readings; /* The call's own. */
        const uint64_t key = ut_block_action(block, candidate->choice.action)->key;
        for (uint32_t r = 0; r < candidate->reading_count; r++)
            if (readings[r].name == since)
                readings[r].raw = block->history->since(block->history_user, 0, key);
    }
}

/* No candidate need have read it, and a failure here must not change the decision. */
static void capture_committed_rank(ut_block *block, ut_capture *capture) {
    const ut_choice held = ut_intended(block, 0);
    const uint32_t rank = ut_block_action(block, held.action)->varies.rank;
    const ut_mask failed = block->failed;
    if (rank == UT_NONE)
        return;
    if (!ut_block_number(block, 0, held.action, held.target, ut_from_input(rank), UT_FAULT_VALUE,
                         &capture->rank))
        capture->rank = ut_unread();
    block->failed = failed;
    const ut_brain_input *input = &ut_block_sources(block, held.action)->brain->inputs[rank];
    if (ut_asks_action(input))
        correct_readings(block, &capture->report, input->name);
}

static bool capture_point_grids(const ut_block *block, ut_capture *capture) {
    const ut_brain *brain = block->sources->brain;
    capture->point_grids = NULL;
    if (!(brain->features.used & UT_HAS(around)))
        return true;
    capture->point_grids = ut_take(&block->scratch->call_arena, brain->list_count, sizeof(void *));
    for (uint32_t list = 0; capture->point_grids && list < brain->list_count; list++)
        capture->point_grids[list] = ut_grid_of_list(block, list);
    return capture->point_grids != NULL;
}

bool ut_capture_decision(ut_block *block, ut_capture *capture) {
    UT_ASSERT(block->count == 1);
    capture->agent = block->agents[0];
    capture->sources = block->sources;
    capture->adverts = block->scratch->adverts;
    capture->committed =
        block->purposes ? block->purposes[0].holds_step : ut_mask_has(&block->committed, 0);
    capture->scores = NULL;
    capture->running = running_time(block);
    capture->rank = ut_unread();
    if (!capture_eagerly(block, capture) && !ut_block_explain(block, true, &capture->report))
        return false;
    if (capture->committed || (block->purposes && block->purposes[0].is_committed))
        capture_committed_rank(block, capture);
    capture->planning = ut_block_plans(block) ? ut_survey_planning(block) : NULL;
    if (ut_block_plans(block) && !capture->planning)
        return false;
    return capture_groups(block, capture) && capture_point_grids(block, capture);
}
