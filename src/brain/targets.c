/* Pairs a turn's agents with their targets. */
#include "base/strict.h"

#include "brain/pass.h"
#include "brain/spatial.h"

enum {
    /* Up to this length, measuring a whole list in vectors is faster than searching it. */
    SCANNED_LIST = 512,
    /* Beyond this many nodes, pairs are gathered a vector at a time, to bound their memory. */
    WIDE_ACTION = 4096
};

/* Room for gathered pairs. */
typedef struct batch {
    ut_rows rows;
    ut_entity targets[UT_BLOCK];
    uint32_t places[UT_BLOCK];
    uint8_t row[UT_BLOCK], from[UT_BLOCK];
} batch;

static void open_batch(batch *pairs, uint32_t width) {
    pairs->rows = (ut_rows){.width = width,
                            .row = pairs->row,
                            .targets = pairs->targets,
                            .places = pairs->places,
                            .from = pairs->from};
}

static void add_pair(const ut_pass *pass, batch *pairs, uint32_t agent, const ut_list *list,
                     uint32_t place) {
    uint32_t i = pairs->rows.count;
    pairs->targets[i] = list->entities[place];
    pairs->places[i] = place;
    pairs->row[i] = (uint8_t)ut_block_row(&pass->agents, agent);
    pairs->from[i] = (uint8_t)agent;
    pairs->rows.count +=
        pass->turn.action->include_self || list->entities[place] != pass->entities[agent];
}

/* Takes the nearest a few at a time, so that `filter` is asked about no more than it must be. */
static void find_nearest(ut_pass *pass, uint32_t agent, const ut_list *list, ut_search *search) {
    uint32_t wanted = pass->turn.action->nearest, most = pass->trace ? 1 : UT_BLOCK;
    batch pairs;
    open_batch(&pairs, UT_BLOCK);
    while (search->count < wanted && ut_mask_has(&pass->turn.agents.live, agent) && !pass->halted) {
        uint32_t passed = search->count;
        ut_search_nearest(search, wanted - passed < most ? wanted - passed : most);
        if (search->count == passed)
            return;
        pairs.rows.count = 0;
        for (uint32_t i = passed; i < search->count; i++)
            add_pair(pass, &pairs, agent, list, search->found[i]);
        pairs.rows.live = ut_mask_first(pairs.rows.count);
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

static void flush(ut_pass *pass, ut_rows *rows) {
    const ut_turn *turn = &pass->turn;
    rows->live = ut_mask_first(rows->count);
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
    const uint32_t *places = searched ? ut_neighbours(pass, agent, list, &count) : NULL;
    for (uint32_t i = 0; i < count && !pass->halted; i++) {
        add_pair(pass, pairs, agent, list, places ? places[i] : i);
        if (pairs->rows.count == pairs->rows.width)
            flush(pass, &pairs->rows);
    }
}

static void offer_gathered(ut_pass *pass, bool shared) {
    ut_turn *turn = &pass->turn;
    batch pairs;
    open_batch(&pairs, turn->action->node_count > WIDE_ACTION ? UT_LANES : UT_BLOCK);
    if (!ut_rows_furnish(pass, &pairs.rows))
        return;
    UT_EACH_ROW (agent, turn->agents.live) {
        if (pass->halted)
            return;
        ut_mark mark = ut_arena_mark(pass->arena);
        ut_list list = shared ? turn->list : ut_own_list(pass, agent);
        if (list.code)
            ut_fail_list(pass, agent, &list);
        else
            gather_agent(pass, &pairs, agent, &list);
        ut_arena_rewind(pass->arena, mark);
    }
    if (pairs.rows.count > 0 && !pass->halted)
        flush(pass, &pairs.rows);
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
