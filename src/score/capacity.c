/* Whether a target has room for a claim. That depends on the target alone, except for the few
 * agents that hold it already. */
#include "base/strict.h"

#include "score/private.h"

static bool has_no_room(uint32_t taken, float capacity) {
    return (double)taken + 1 > capacity;
}

/* Of the rows `among`, those whose target has no room for one more. */
static ut_mask find_full(const ut_fetcher *fetch, const ut_rows *rows, ut_mask among,
                         ut_lanes capacity) {
    const ut_history *history = fetch->block->history;
    const void *user = fetch->block->history_user;
    const uint64_t claim = fetch->action->claim_key;
    ut_mask full = UT_NO_ROWS;
    if (!rows->targets && capacity.wrap == 0)
        return has_no_room(history->holders(user, claim, rows->target), capacity.at[0]) ? among
                                                                                        : full;
    UT_EACH_ROW (i, among)
        if (has_no_room(history->holders(user, claim, ut_row_target(rows, i)),
                        ut_lane(capacity, i)))
            ut_mask_add(&full, i);
    return full;
}

/* So many of the filter's `gates` have run. */
static void drop_full(ut_fetcher *fetch, ut_rows *rows, ut_mask among, ut_lanes capacity,
                      uint32_t gates) {
    const ut_block *block = fetch->block;
    const ut_mask asked = ut_rows_that_may_be_full(fetch, rows, among);
    const ut_mask full = find_full(fetch, rows, asked, capacity);
    ut_close_full(fetch, rows, asked, full, gates);
    if (!ut_mask_any(&full))
        return;
    rows->live = ut_mask_without(rows->live, full);
    const uint64_t claim = fetch->action->claim_key;
    const ut_linked holders = ut_find_linked(fetch, rows, full, UT_LINK_CLAIM, claim);
    UT_EACH_ROW (i, holders.rows) {
        uint32_t rivals = block->history->rivals(block->history_user, ut_block_row(rows, i), claim,
                                                 ut_row_target(rows, i));
        if (!has_no_room(rivals, ut_lane(capacity, i)))
            ut_mask_add(&rows->live, i);
    }
}

/* Peeking only spares the filter, so it is left out if there is none, and for a report. */
void ut_drop_full_if_known(ut_fetcher *fetch, ut_rows *rows) {
    const ut_action *action = fetch->action;
    float room[UT_BLOCK];
    if (ut_is_constant(action->capacity)) {
        drop_full(fetch, rows, rows->live, ut_uniform(room, ut_amount(action->capacity.value)), 0);
    } else if (action->filter.count > 0 && !fetch->log) {
        ut_mask known;
        const ut_lanes capacity = ut_peek_amounts(fetch, rows, action->capacity, &known, room);
        drop_full(fetch, rows, known, capacity, 0);
    }
}

void ut_drop_full_by_fetching(ut_fetcher *fetch, ut_rows *rows) {
    float room[UT_BLOCK];
    const ut_lanes capacity = ut_fetch_amounts(fetch, rows, fetch->sources, fetch->action->capacity,
                                               UT_FAULT_VALUE, room);
    drop_full(fetch, rows, rows->live, capacity, fetch->action->filter.count);
}
