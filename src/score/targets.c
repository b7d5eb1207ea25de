/* Pairs an action's eligible agents with their targets, in whichever layout is fastest. */
#include "base/strict.h"

#include "score/private.h"

enum {
    /* Up to this length, measuring a whole list in vectors is faster than searching it. */
    SCANNED_LIST = 512,
    /* Beyond this many nodes, pairs are gathered a vector at a time, to bound their memory. */
    WIDE_ACTION = 4096
};

/* Room for gathered pairs, and for a vector more. */
typedef struct gathered {
    ut_rows rows;
    ut_entity targets[UT_BLOCK + UT_LANES];
    uint32_t places[UT_BLOCK + UT_LANES];
    uint8_t row[UT_BLOCK + UT_LANES], from[UT_BLOCK + UT_LANES];
} gathered;

static void open_pairs(gathered *pairs, uint32_t width) {
    pairs->rows = (ut_rows){.width = width,
                            .row = pairs->row,
                            .targets = pairs->targets,
                            .places = pairs->places,
                            .from = pairs->from};
}

/* Pairs an agent with up to UT_LANES more targets, whose entities and places the caller writes. A
 * loop to `count` would mispredict its end for every short list. */
static inline void pair_agent(const ut_fetcher *fetch, gathered *pairs, uint32_t agent,
                              uint32_t count) {
    const uint32_t first = pairs->rows.count;
    UT_ASSERT(count <= UT_LANES && first + count <= pairs->rows.width);
    memset(pairs->row + first, (int)ut_block_row(&fetch->agents, agent), UT_LANES);
    memset(pairs->from + first, (int)agent, UT_LANES);
    pairs->rows.count = first + count;
}

static inline void pair_places(const ut_fetcher *fetch, gathered *pairs, uint32_t agent,
                               const ut_list *list, const uint32_t *places, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        pairs->targets[pairs->rows.count + i] = list->entities[places[i]];
        pairs->places[pairs->rows.count + i] = places[i];
    }
    pair_agent(fetch, pairs, agent, count);
}

/* The same for the places from `first`. */
static inline void pair_run(const ut_fetcher *fetch, gathered *pairs, uint32_t agent,
                            const ut_list *list, uint32_t first, uint32_t count) {
    ut_entity *targets = pairs->targets + pairs->rows.count;
    uint32_t *places = pairs->places + pairs->rows.count;
    if (count == 0)
        return;
    if (!list->key && first % UT_LANES == 0) /* An agent's own list is padded, being in an arena. */
        memcpy(targets, list->entities + first, UT_LANES * sizeof *targets);
    else
        memcpy(targets, list->entities + first, count * sizeof *targets);
    for (uint32_t i = 0; i < UT_LANES; i++)
        places[i] = first + i;
    pair_agent(fetch, pairs, agent, count);
}

/* Makes the pairs live, but for those of an agent with itself. */
static void start_pairs(const ut_fetcher *fetch, gathered *pairs) {
    pairs->rows.live = ut_mask_first(pairs->rows.count);
    const ut_entity *agents = fetch->entities;
    for (uint32_t i = 0, count = fetch->action->include_self ? 0 : pairs->rows.count; i < count;
         i++)
        if (agents[pairs->from[i]] == pairs->targets[i])
            ut_mask_remove(&pairs->rows.live, i);
}

static uint32_t fewer(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Takes the nearest a few at a time, so that `filter` is asked about no more than it must be. */
static void find_nearest(ut_scorer *scorer, uint32_t agent, const ut_list *list,
                         ut_kd_search *search) {
    const ut_fetcher *fetch = &scorer->fetch;
    const uint32_t wanted = fetch->action->nearest, most = fetch->log ? 1 : UT_BLOCK;
    gathered pairs;
    open_pairs(&pairs, UT_BLOCK);
    while (search->count < wanted && ut_mask_has(&fetch->eligible.live, agent) && !fetch->halted) {
        const uint32_t passed = search->count;
        ut_kd_find_nearest(search, fewer(wanted - passed, most));
        if (search->count == passed)
            return;
        pairs.rows.count = 0;
        for (uint32_t i = passed; i < search->count; i += UT_LANES)
            pair_places(fetch, &pairs, agent, list, search->found + i,
                        fewer(search->count - i, UT_LANES));
        start_pairs(fetch, &pairs);
        ut_run_target_stages(scorer, &pairs.rows);
        search->count = passed;
        UT_EACH_ROW (i, pairs.rows.live)
            search->found[search->count++] = pairs.places[i];
    }
}

/* The places of the targets that `within` and `nearest` leave an agent, in the fetcher's arena.
 * Those of `nearest` have passed the target stages. */
static const uint32_t *find_neighbours(ut_scorer *scorer, uint32_t agent, const ut_list *list,
                                       uint32_t *count) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    const double within = ut_within_for(scorer, agent);
    ut_kd_search search = {.arena = fetch->arena, .limit = within * within};
    const bool started = list->count > 0 && ut_start_search(fetch, agent, list, &search);
    if (started && action->nearest > 0)
        find_nearest(scorer, agent, list, &search);
    else if (started)
        ut_kd_find_all(&search);
    ut_halt_if_no_memory(fetch);
    *count = search.count;
    return search.found;
}

/* Scores the pairs, and makes room for more. */
static void score_pairs(ut_scorer *scorer, gathered *pairs) {
    const ut_fetcher *fetch = &scorer->fetch;
    const ut_action *action = fetch->action;
    ut_rows *rows = &pairs->rows;
    start_pairs(fetch, pairs);
    for (uint32_t i = 0; ut_mask_any(&fetch->block->failed) && i < rows->count; i++)
        if (!ut_mask_has(&fetch->eligible.live, rows->from[i]))
            ut_mask_remove(&rows->live, i);
    for (uint32_t i = 0; i < action->agent_node_count; i++) {
        const uint32_t node = action->agent_nodes[i];
        rows->values[node] = ut_column_for_rows(rows, fetch->eligible.values[node],
                                                rows->room + (size_t)node * rows->width);
    }
    ut_sink_rows(scorer, rows,
                 (action->nearest > 0 || ut_run_target_stages(scorer, rows)) &&
                     ut_run_score_stages(scorer, rows));
    rows->count = 0;
}

static void gather_agent(ut_scorer *scorer, gathered *pairs, uint32_t agent, const ut_list *list) {
    ut_fetcher *fetch = &scorer->fetch;
    const bool searched = ut_searches(fetch->action);
    uint32_t count = list->count;
    /* A short list is not worth the loop below. With the peeking in fetch_rows, that saves the
     * everyday batch 3%. */
    if (!searched && count <= UT_LANES && pairs->rows.count + count < pairs->rows.width) {
        pair_run(fetch, pairs, agent, list, 0, count);
        return;
    }
    ut_reopen_held_targets(fetch, agent);
    const uint32_t *places = searched                 ? find_neighbours(scorer, agent, list, &count)
                             : fetch->closing.targets ? ut_open_places(fetch, &count)
                                                      : NULL;
    for (uint32_t done = 0, more; done < count && !fetch->halted; done += more) {
        more = fewer(fewer(count - done, UT_LANES), pairs->rows.width - pairs->rows.count);
        if (places)
            pair_places(fetch, pairs, agent, list, places + done, more);
        else
            pair_run(fetch, pairs, agent, list, done, more);
        if (pairs->rows.count == pairs->rows.width)
            score_pairs(scorer, pairs);
    }
}

static void score_gathered(ut_scorer *scorer, bool shared) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_block *block = fetch->block;
    ut_list *kept = shared ? NULL : ut_kept_lists(block, fetch->action->list);
    gathered pairs;
    open_pairs(&pairs, fetch->action->node_count > WIDE_ACTION ? UT_LANES : UT_BLOCK);
    if (shared)
        ut_track_closed_targets(fetch);
    if (!ut_allocate_nodes(scorer, &pairs.rows))
        return;
    UT_EACH_ROW (agent, fetch->eligible.live) {
        if (fetch->halted)
            return;
        const ut_mark mark = ut_arena_mark(fetch->arena);
        const uint32_t row = ut_block_row(&fetch->eligible, agent);
        ut_list room;
        const ut_list *list =
            shared ? &fetch->list
                   : ut_fetch_own_list(block, row, fetch->action_number, kept, &room);
        if (list->code)
            ut_fail_list(fetch, agent, list);
        else
            gather_agent(scorer, &pairs, agent, list);
        /* A search is kept only until another agent's begins. */
        if (fetch->action->finds_paths && pairs.rows.count > 0 && !fetch->halted)
            score_pairs(scorer, &pairs);
        ut_arena_rewind(fetch->arena, mark);
    }
    ut_halt_if_no_memory(fetch);
    if (pairs.rows.count > 0 && !fetch->halted)
        score_pairs(scorer, &pairs);
}

/* Takes all the eligible agents against one target of the fetcher's list at a time. */
static void score_by_target(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    const ut_list *list = &fetch->list;
    ut_rows rows = fetch->eligible;
    ut_entity lowest = list->count > 1 ? UT_NONE : 0, highest = ~lowest; /* Of agents, or wider. */
    for (uint32_t i = 0; list->count > 1 && i < rows.count; i++) {
        lowest = fetch->entities[i] < lowest ? fetch->entities[i] : lowest;
        highest = fetch->entities[i] > highest ? fetch->entities[i] : highest;
    }
    if (list->count > 1)
        scorer->known = ut_or_halt(
            fetch, ut_take_zeroed(fetch->arena, fetch->action->node_count, sizeof *scorer->known));
    for (rows.place = 0; rows.place < list->count && ut_any_live(fetch, &fetch->eligible);
         rows.place++) {
        rows.target = list->entities[rows.place];
        rows.live = fetch->eligible.live;
        if (!fetch->action->include_self && rows.target >= lowest && rows.target <= highest) {
            ut_mask self = rows.live;
            fetch->kernels->match(fetch->entities, rows.target, rows.count, &self);
            rows.live = ut_mask_without(rows.live, self);
        }
        if (ut_mask_any(&rows.live) && (!scorer->report || ut_report_target(scorer, rows.place)))
            ut_sink_rows(scorer, &rows,
                         ut_run_target_stages(scorer, &rows) && ut_run_score_stages(scorer, &rows));
    }
}

/* A gathered pair costs about as much as sixteen rows against one target, and each such target as
 * much as 64 more. Gathered, the melee takes six times as long. */
static bool is_faster_by_target(const ut_fetcher *fetch) {
    return fetch->list.code == 0 && fetch->action->nearest == 0 && !fetch->action->finds_paths &&
           fetch->action->varies.within == UT_NONE &&
           (!ut_is_finite(fetch->action->within) || fetch->list.count <= SCANNED_LIST) &&
           (fetch->list.count == 1 ||
            ut_mask_count(&fetch->eligible.live) * 16 >= fetch->eligible.count + 64);
}

/* By place, which targets a decision's search would find. The report hears nothing of it. */
static const bool *search_for_report(ut_scorer *scorer) {
    ut_fetcher *fetch = &scorer->fetch;
    ut_report_sink *report = scorer->report;
    uint32_t count, readings = report->log.count;
    scorer->report = NULL;
    const uint32_t *places = find_neighbours(scorer, 0, &fetch->list, &count);
    scorer->report = report;
    report->log.count = readings;
    bool *near = ut_or_halt(fetch, ut_take_zeroed(fetch->arena, fetch->list.count, sizeof *near));
    for (uint32_t i = 0; near && i < count; i++)
        near[places[i]] = true;
    return near;
}

static void report_targets(ut_scorer *scorer, bool shared) {
    ut_fetcher *fetch = &scorer->fetch;
    if (!shared)
        fetch->list = ut_fetch_agent_list(fetch, 0);
    if (fetch->list.code)
        ut_fail_list(fetch, 0, &fetch->list);
    scorer->report->near = ut_searches(fetch->action) ? search_for_report(scorer) : NULL;
    ut_report_begin_targets(scorer);
    score_by_target(scorer);
    ut_report_end_targets(scorer);
}

void ut_score_targets(ut_scorer *scorer) {
    const bool shared = ut_fetch_common_list(&scorer->fetch);
    if (scorer->report)
        report_targets(scorer, shared);
    else if (shared && is_faster_by_target(&scorer->fetch))
        score_by_target(scorer);
    else
        score_gathered(scorer, shared);
}
