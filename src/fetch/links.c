/* Few pairs of an agent and a target have a link, so a block lists its agents' links by name and
 * target instead of asking about every pair. Asking made a tick with `retry_after` 15 times as
 * long.
 */
#include "base/strict.h"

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
            ut_memo_value *entry = ut_memo_at(*links, arena, link.name, link.target);
            if (entry && !entry->pointer)
                entry->pointer = ut_take_zeroed(arena, 1, sizeof(ut_linked));
            ut_linked *linked = ut_or_halt(fetch, entry ? entry->pointer : NULL);
            if (linked) {
                ut_mask_add(&linked->rows, row);
                linked->oldest = link.age > linked->oldest ? link.age : linked->oldest;
            }
        }
    }
    return *links;
}

ut_linked ut_find_linked(ut_fetcher *fetch, const ut_rows *rows, ut_mask among, ut_link_kind kind,
                         uint64_t name) {
    const ut_memo *links = links_of(fetch, kind);
    ut_linked found = {0};
    if (fetch->halted || links->count == 0)
        return found;
    const ut_linked *in_block =
        rows->targets ? NULL : ut_memo_slot(links, name, rows->target)->value.pointer;
    if (!rows->targets && (!in_block || !rows->row))
        return in_block ? (ut_linked){ut_mask_and(among, in_block->rows), in_block->oldest} : found;
    UT_EACH_ROW (i, among) {
        if (rows->targets)
            in_block = ut_memo_slot(links, name, rows->targets[i])->value.pointer;
        if (in_block && ut_mask_has(&in_block->rows, rows->row[i])) {
            ut_mask_add(&found.rows, i);
            found.oldest = in_block->oldest > found.oldest ? in_block->oldest : found.oldest;
        }
    }
    return found;
}
