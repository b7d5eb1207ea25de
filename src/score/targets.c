/* Pairs a turn's agents with their targets. */
#include "base/strict.h"

#include "fetch/kd_tree.h"
#include "score/scorer.h"

enum {
    /* Up to this length, measuring a whole list in vectors is faster than searching it. */
    SCANNED_LIST = 512,
    /* Beyond this many nodes, pairs are gathered a vector at a time, to bound their memory. */
    WIDE_ACTION = 4096
};

/* Room for gathered pairs, and for a vector more. */
typedef struct batch {
    ut_rows rows;
    ut_entity targets[UT_BLOCK + UT_LANES];
    uint32_t places[UT_BLOCK + UT_LANES];
    uint8_t row[UT_BLOCK + UT_LANES], from[UT_BLOCK + UT_LANES];
} batch;

static void open_batch(batch *pairs, uint32_t width) {
    pairs->rows = (ut_rows){.width = width,
                            .row = pairs->row,
                            .targets = pairs->targets,
                            .places = pairs->places,
                            .from = pairs->from};
}

/* Pairs an agent with up to UT_LANES more targets, whose entities and places the caller writes. A
 * loop to `count` would mispredict its end for every short list. */
static inline void add_agent(const ut_pass *pass, batch *pairs, uint32_t agent, uint32_t count) {
    const uint32_t first = pairs->rows.count;
    memset(pairs->row + first, (int)ut_block_row(&pass->agents, agent), UT_LANES);
    memset(pairs->from + first, (int)agent, UT_LANES);
    pairs->rows.count = first + count;
}

/* `count` is at most UT_LANES. */
static inline void add_places(const ut_pass *pass, batch *pairs, uint32_t agent,
                              const ut_list *list, const uint32_t *places, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        pairs->targets[pairs->rows.count + i] = list->entities[places[i]];
        pairs->places[pairs->rows.count + i] = places[i];
    }
    add_agent(pass, pairs, agent, count);
}

/* The same for the places from `first`. */
static inline void add_stretch(const ut_pass *pass, batch *pairs, uint32_t agent,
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
    add_agent(pass, pairs, agent, count);
}

/* Makes the pairs live, but for those of an agent with itself. */
static void start_rows(const ut_pass *pass, batch *pairs) {
    pairs->rows.live = ut_mask_first(pairs->rows.count);
    const ut_entity *agents = pass->entities;
    for (uint32_t i = 0, count = pass->turn.action->include_self ? 0 : pairs->rows.count; i < count;
         i++)
        if (agents[pairs->from[i]] == pairs->targets[i])
            ut_mask_remove(&pairs->rows.live, i);
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Takes the nearest a few at a time, so that `filter` is asked about no more than it must be. */
static void find_nearest(ut_pass *pass, uint32_t agent, const ut_list *list, ut_search *search) {
    uint32_t wanted = pass->turn.action->nearest, most = pass->trace ? 1 : UT_BLOCK;
    batch pairs;
    open_batch(&pairs, UT_BLOCK);
    while (search->count < wanted && ut_mask_has(&pass->turn.agents.live, agent) && !pass->halted) {
        uint32_t passed = search->count;
        ut_search_nearest(search, least(wanted - passed, most));
        if (search->count == passed)
            return;
        pairs.rows.count = 0;
        for (uint32_t i = passed; i < search->count; i += UT_LANES)
            add_places(pass, &pairs, agent, list, search->found + i,
                       least(search->count - i, UT_LANES));
        start_rows(pass, &pairs);
        ut_bar_targets(pass, &pairs.rows);
        search->count = passed;
        UT_EACH_ROW (i, pairs.rows.live)
            search->found[search->count++] = pairs.places[i];
    }
}

const uint32_t *ut_neighbours(ut_pass *pass, uint32_t agent, const ut_list *list, uint32_t *count) {
    const ut_action *action = pass->turn.action;
    ut_search search = {.arena = pass->arena, .limit = action->within * action->within};
    search.map = list->count > 0 ? ut_stand(pass, agent, list, search.from) : NULL;
    if (search.map && action->nearest > 0)
        find_nearest(pass, agent, list, &search);
    else if (search.map)
        ut_search_all(&search);
    pass->halted = pass->halted || ut_call_starved(pass->block->scratch);
    *count = search.count;
    return search.found;
}

static void flush(ut_pass *pass, batch *pairs) {
    const ut_turn *turn = &pass->turn;
    ut_rows *rows = &pairs->rows;
    start_rows(pass, pairs);
    for (uint32_t i = 0; ut_mask_any(&pass->block->failed) && i < rows->count; i++)
        if (!ut_mask_has(&turn->agents.live, rows->from[i]))
            ut_mask_remove(&rows->live, i);
    if (turn->action->nearest == 0 && ut_any_live(pass, rows))
        ut_bar_targets(pass, rows);
    for (uint32_t i = 0; i < turn->action->export_count; i++) {
        uint32_t node = turn->action->exports[i];
        rows->values[node] =
            ut_spread(rows, turn->agents.values[node], rows->room + (size_t)node * rows->width);
    }
    ut_offer_rows(pass, rows);
    rows->count = 0;
}

static void gather_agent(ut_pass *pass, batch *pairs, uint32_t agent, const ut_list *list) {
    const ut_action *action = pass->turn.action;
    uint32_t count = list->count;
    bool searched = action->nearest > 0 || ut_is_finite(action->within);
    if (!searched && count <= UT_LANES && pairs->rows.count + count < pairs->rows.width) {
        add_stretch(pass, pairs, agent, list, 0, count);
        return;
    }
    const uint32_t *places = searched ? ut_neighbours(pass, agent, list, &count) : NULL;
    for (uint32_t done = 0, more; done < count && !pass->halted; done += more) {
        more = least(least(count - done, UT_LANES), pairs->rows.width - pairs->rows.count);
        if (searched)
            add_places(pass, pairs, agent, list, places + done, more);
        else
            add_stretch(pass, pairs, agent, list, done, more);
        if (pairs->rows.count == pairs->rows.width)
            flush(pass, pairs);
    }
}

static void offer_gathered(ut_pass *pass, bool shared) {
    ut_turn *turn = &pass->turn;
    const ut_block *block = pass->block;
    ut_list *kept = shared ? NULL : ut_kept_lists(block, turn->action->list);
    batch pairs;
    open_batch(&pairs, turn->action->node_count > WIDE_ACTION ? UT_LANES : UT_BLOCK);
    if (!ut_rows_furnish(pass, &pairs.rows))
        return;
    UT_EACH_ROW (agent, turn->agents.live) {
        if (pass->halted)
            return;
        const ut_mark mark = ut_arena_mark(pass->arena);
        ut_list room;
        const ut_list *list = shared ? &turn->list
                                     : ut_fetch_own_list(block, ut_block_row(&turn->agents, agent),
                                                         turn->number, kept, &room);
        if (list->code)
            ut_fail_list(pass, agent, list);
        else
            gather_agent(pass, &pairs, agent, list);
        ut_arena_rewind(pass->arena, mark);
    }
    ut_halt_if_starved(pass);
    if (pairs.rows.count > 0 && !pass->halted)
        flush(pass, &pairs);
}

static void offer_one_by_one(ut_pass *pass) {
    ut_turn *turn = &pass->turn;
    const ut_action *action = turn->action;
    ut_rows rows = turn->agents;
    double distances[UT_BLOCK];
    ut_entity lowest = turn->list.count > 1 ? UT_NONE : 0,
              highest = ~lowest; /* Of the agents, or wider. */
    for (uint32_t i = 0; turn->list.count > 1 && i < rows.count; i++) {
        lowest = pass->entities[i] < lowest ? pass->entities[i] : lowest;
        highest = pass->entities[i] > highest ? pass->entities[i] : highest;
    }
    if (turn->list.count > 1)
        turn->known =
            ut_or_halt(pass, ut_take_zeroed(pass->arena, action->node_count, sizeof *turn->known));
    for (rows.place = 0; rows.place < turn->list.count && ut_any_live(pass, &turn->agents);
         rows.place++) {
        rows.target = turn->list.entities[rows.place];
        rows.live = turn->agents.live;
        if (!action->include_self && rows.target >= lowest && rows.target <= highest) {
            ut_mask self = rows.live;
            pass->kernels->match(pass->entities, rows.target, rows.count, &self);
            rows.live = ut_mask_without(rows.live, self);
        }
        if (ut_is_finite(action->within))
            ut_keep_within(pass, &rows, action->within, distances);
        ut_bar_targets(pass, &rows);
        ut_offer_rows(pass, &rows);
    }
}

/* A gathered pair costs about as much as sixteen rows against one target, and each such target as
 * much as 64 more. */
static bool suits_one_by_one(const ut_turn *turn) {
    return turn->list.code == 0 && turn->action->nearest == 0 &&
           (!ut_is_finite(turn->action->within) || turn->list.count <= SCANNED_LIST) &&
           (turn->list.count == 1 ||
            ut_mask_count(&turn->agents.live) * 16 >= turn->agents.count + 64);
}

void ut_offer_targets(ut_pass *pass) {
    bool shared = ut_shared_list(pass, &pass->turn.list);
    if (shared && suits_one_by_one(&pass->turn))
        offer_one_by_one(pass);
    else
        offer_gathered(pass, shared);
}
