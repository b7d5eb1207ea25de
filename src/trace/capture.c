/* What a job keeps of a decision that is traced. */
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

bool ut_capture_decision(ut_block *block, ut_capture *capture) {
    UT_ASSERT(block->count == 1);
    capture->agent = block->agents[0];
    capture->sources = block->sources;
    capture->adverts = block->scratch->adverts;
    capture->committed = ut_mask_has(&block->committed, 0);
    capture->scores = NULL;
    return capture_eagerly(block, capture) || ut_block_explain(block, true, &capture->report);
}
