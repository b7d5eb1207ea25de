/* Chooses among the candidates that compete. */
#include "base/strict.h"

#include "select/select.h"

#include "base/sort.h"

static bool is_better(const void *left, const void *right) {
    return ut_is_better(left, right);
}

bool ut_sort_scored(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    fetch->halted = fetch->halted || !ut_sort(fetch->arena, all, count, sizeof *all, is_better);
    return !fetch->halted;
}

static const ut_scored *ask_selector(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    const ut_block *block = fetch->block;
    ut_choice *candidates = ut_or_halt(fetch, ut_take(fetch->arena, count, sizeof *candidates));
    const char **names = ut_or_halt(fetch, ut_take(fetch->arena, count, sizeof *names));
    if (!ut_sort_scored(fetch, all, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        candidates[i] = all[i].choice;
        names[i] = ut_block_action(block, all[i].choice.action)->name;
    }
    ut_selection selection = {
        block->agents[all->row], block->scratch->context, candidates, names, count, UT_NONE};
    uint32_t code = block->sources->select(block->sources->select_user, &selection);
    if (code == 0 && (selection.chosen < count || selection.chosen == UT_NONE))
        return selection.chosen < count ? &all[selection.chosen] : NULL;
    ut_fail_row(fetch, &fetch->agents, all->row, UT_FAULT_SELECTOR, "select",
                ut_failed_value(code ? code : UT_CODE_BAD_ANSWER));
    return NULL;
}

/* Adverts of one name are one action, even if each object has a definition of its own. */
static bool merges_by_name(const ut_brain *brain) {
    return brain->adverts && ut_draws_per_action(brain);
}

/* Keeps the best of each name, and of those as many as the selector looks at. Returns how many. */
static uint32_t merge_by_name(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    const uint32_t longest = ut_longest_shortlist(fetch->brain);
    ut_memo names = {0};
    uint32_t kept = 0;
    ut_sort_scored(fetch, all, count);
    for (uint32_t i = 0; i < count && (kept == 0 || kept != longest); i++) {
        const uint64_t name = ut_block_action(fetch->block, all[i].choice.action)->key;
        if (ut_memo_number(&names, fetch->arena, name, 0) > kept)
            all[kept++] = all[i];
    }
    ut_halt_if_no_memory(fetch);
    return kept;
}

/* NULL for none. */
static const ut_scored *select_one(ut_fetcher *fetch, ut_scored *all, uint32_t count) {
    switch (fetch->brain->select) {
    case UT_WEIGHTED:
    case UT_SOFTMAX:
        return ut_draw_winner(
            fetch, all, merges_by_name(fetch->brain) ? merge_by_name(fetch, all, count) : count);
    case UT_CUSTOM:
        return ask_selector(fetch, all, count);
    case UT_BEST: /* It keeps its best as it goes. */
        break;
    }
    UT_ASSERT(false);
    return NULL;
}

bool ut_prepare_selector(ut_scorer *scorer) {
    const ut_brain *brain = scorer->fetch.brain;
    return brain->select == UT_BEST ||
           ut_scorer_collect(scorer, merges_by_name(brain) ? 0 : ut_longest_shortlist(brain),
                             ut_least_ratio(brain), ut_draws_per_action(brain));
}

void ut_run_selector(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_block *block = fetch->block;
    fetch->action = NULL;
    ut_scorer_set_agents(scorer, ut_mask_first(block->count));
    for (uint32_t row = 0; row < block->count && !fetch->halted; row++) {
        const ut_shortlist *list = &scorer->shortlists[row];
        if (list->count == 0 || ut_mask_has(&block->failed, row))
            continue;
        const ut_mark mark = ut_arena_mark(fetch->arena);
        const ut_scored *winner = select_one(fetch, list->items, list->count);
        ut_block_choose(block, row, winner ? winner->choice : UT_NO_CHOICE);
        ut_arena_rewind(fetch->arena, mark);
    }
}
