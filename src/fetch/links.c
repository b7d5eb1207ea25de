/* Few pairs of an agent and a target have a link, so a block lists its agents' links by target
 * instead of asking about every pair. Asking made a tick with `retry_after` 15 times as long. */
#include "fetch/fetcher.h"

/* An agent's own links do not change while it may still be decided, so once is enough. */
static const ut_memo *links_of(ut_fetcher *fetch, ut_link_kind kind) {
    const ut_block *block = fetch->block;
    ut_arena *arena = &block->scratch->block_arena;
    ut_memo **links = &block->cache->links[kind];
    if (*links)
        return *links;
    *links = ut_or_halt(fetch, ut_take_zeroed(arena, 1, sizeof **links));
    for (uint32_t row = 0; row < block->count && !fetch->halted; row++) {
        ut_link link = {.kind = kind};
        while (!fetch->halted && block->history->next_link(block->history_user, row, &link)) {
            ut_memo_value *rows = ut_memo_at(*links, arena, 1, link.target);
            if (rows && !rows->pointer)
                rows->pointer = ut_take_zeroed(arena, 1, sizeof(ut_mask));
            if (ut_or_halt(fetch, rows ? rows->pointer : NULL))
                ut_mask_add(rows->pointer, row);
        }
    }
    return *links;
}

/* Rows of the block; NULL for none. */
static const ut_mask *linked_to(const ut_memo *links, ut_entity target) {
    return ut_memo_slot(links, 1, target)->value.pointer;
}

ut_mask ut_linked_rows(ut_fetcher *fetch, const ut_rows *rows, ut_mask among, ut_link_kind kind) {
    if (!rows->targets && rows->target == UT_NONE)
        return among;
    const ut_memo *links = links_of(fetch, kind);
    if (fetch->halted || links->count == 0)
        return UT_NO_ROWS;
    const ut_mask *linked = rows->targets ? NULL : linked_to(links, rows->target);
    if (!rows->targets && (!linked || !rows->row))
        return linked ? ut_mask_and(among, *linked) : UT_NO_ROWS;
    ut_mask found = UT_NO_ROWS;
    UT_EACH_ROW (i, among) {
        linked = rows->targets ? linked_to(links, rows->targets[i]) : linked;
        if (linked && ut_mask_has(linked, rows->row[i]))
            ut_mask_add(&found, i);
    }
    return found;
}
