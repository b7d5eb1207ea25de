/* Lists of targets, each asked for at most once. */
#include "base/hash.h"
#include "fetch/fetcher.h"
#include "fetch/places.h"

static uint32_t flaw_in(const ut_entity *entities, uint32_t count, ut_entity limit) {
    if (count > UT_MAX_TARGETS || (count > 0 && !entities))
        return UT_CODE_BAD_ANSWER;
    bool is_beyond = false;
    for (uint32_t i = 0; i < count; i++)
        is_beyond |= entities[i] >= limit;
    return is_beyond ? UT_CODE_BAD_ANSWER : 0;
}

static const ut_entity *count_from(ut_arena *arena, ut_entity first, uint32_t count) {
    ut_entity *entities = ut_take(arena, count, sizeof *entities);
    for (uint32_t i = 0; entities && i < count; i++)
        entities[i] = first + i;
    return entities;
}

static inline void ask_list(ut_scratch *scratch, const ut_sources *sources, uint32_t index,
                            ut_entity agent, ut_arena *arena, ut_list *list) {
    const ut_list_binding *binding = &sources->lists[index];
    const ut_targets *targets = &binding->targets;
    ut_listing listing = {sources->brain->lists[index], agent, scratch->context, NULL, 0};
    scratch->list_arena = arena;
    uint32_t code = targets->list ? targets->list(targets->user, &listing) : 0;
    if (!targets->list) {
        listing.count = targets->count;
        listing.entities = targets->entities ? targets->entities
                                             : count_from(arena, targets->first, targets->count);
    }
    if (!binding->in_place && !code && !arena->failed) {
        code = flaw_in(listing.entities, listing.count, binding->entity_limit);
        if (targets->list && !code)
            listing.entities =
                ut_take_copy(arena, listing.entities, listing.count, sizeof(ut_entity));
    }
    *list = (ut_list){listing.entities, code || arena->failed ? 0 : listing.count, code, 0};
}

void ut_ask_own_list(const ut_block *block, uint32_t row, uint32_t index, ut_arena *arena,
                     ut_list *list) {
    if (block->sources->lists[index].is_around)
        ut_list_points(block, row, index, arena, list);
    else
        ask_list(block->scratch, block->sources, index, block->agents[row], arena, list);
}

/* An advert's lists have no place among those that a block keeps for its own brain. */
static ut_list *kept_list(const ut_block *block, const ut_sources *sources, uint32_t index,
                          uint32_t row) {
    ut_arena *arena = &block->scratch->block_arena;
    if (sources == block->sources) {
        ut_list *kept = ut_kept_lists(block, index);
        return kept ? &kept[row] : NULL;
    }
    ut_memo_value *entry = ut_memo_at(&block->cache->memo, arena, sources->lists[index].key, row);
    if (entry && !entry->pointer)
        entry->pointer = ut_take_zeroed(arena, 1, sizeof(ut_list));
    return entry ? entry->pointer : NULL;
}

ut_list ut_fetch_counted_list(const ut_block *block, const ut_sources *sources, uint32_t index,
                              uint32_t row) {
    ut_scratch *scratch = block->scratch;
    ut_list list = {0};
    if (sources->lists[index].targets.shared) {
        ut_fetch_shared_list(scratch, sources, index, &list);
        return list;
    }
    ut_list *kept = kept_list(block, sources, index, row);
    if (kept && !kept->entities && !kept->code)
        ask_list(scratch, sources, index, block->agents[row], &scratch->block_arena, kept);
    return kept ? *kept : list;
}

void ut_fetch_shared_list(ut_scratch *scratch, const ut_sources *sources, uint32_t index,
                          ut_list *list) {
    const uint64_t key = sources->lists[index].key;
    ut_arena *arena = &scratch->call_arena;
    ut_memo_value *entry = ut_memo_at(&scratch->memo, arena, key, UT_NONE);
    ut_list *kept = entry ? entry->pointer : NULL;
    if (entry && !kept) {
        kept = entry->pointer = ut_take(arena, 1, sizeof *kept);
        if (kept) {
            ask_list(scratch, sources, index, UT_NONE, arena, kept);
            kept->key = key;
        }
    }
    *list = kept ? *kept : (ut_list){0};
}

static bool scan_lacks(const ut_list *list, ut_entity entity) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->entities[i] == entity)
            return false;
    return !list->code;
}

void ut_note_listed(const ut_block *block, uint32_t row, const ut_list *list) {
    ut_mask_add(&block->cache->listed, row);
    if (scan_lacks(list, block->current_target[row]))
        ut_mask_add(&block->cache->lost, row);
}

bool ut_fetch_common_list(ut_fetcher *fetch) {
    ut_scratch *scratch = fetch->block->scratch;
    UT_ASSERT(fetch->action->targeted);
    if (fetch->action_number >= fetch->brain->action_count) {
        const ut_advert *advert =
            &scratch->adverts[fetch->action_number - fetch->brain->action_count];
        fetch->list = (ut_list){advert->objects, advert->count, 0, ut_address_key(advert)};
        return true;
    }
    if (!fetch->sources->lists[fetch->action->list].targets.shared)
        return false;
    ut_fetch_shared_list(scratch, fetch->sources, fetch->action->list, &fetch->list);
    ut_halt_if_no_memory(fetch);
    return true;
}

ut_list ut_fetch_agent_list(ut_fetcher *fetch, uint32_t agent) {
    ut_list room, *kept = ut_kept_lists(fetch->block, fetch->action->list);
    const ut_list *list = ut_fetch_own_list(fetch->block, ut_block_row(&fetch->eligible, agent),
                                            fetch->action_number, kept, &room);
    ut_halt_if_no_memory(fetch);
    return *list;
}

bool ut_list_lacks(ut_scratch *scratch, const ut_list *list, ut_entity entity) {
    enum { SHORT_LIST = 64 };
    UT_ASSERT(list->key != 0 || list->count == 0);
    if (list->count <= SHORT_LIST)
        return scan_lacks(list, entity);
    /* UT_NONE is a member from when the others are. */
    uint64_t topic = ut_hash_in(list->key, 1) | 1;
    bool known = ut_memo_has(&scratch->memo, topic, UT_NONE);
    for (uint32_t i = 0; !known && i <= list->count; i++)
        if (!ut_memo_at(&scratch->memo, &scratch->call_arena, topic,
                        i < list->count ? list->entities[i] : UT_NONE))
            return false;
    return !ut_memo_has(&scratch->memo, topic, entity);
}

void ut_fail_list(ut_fetcher *fetch, uint32_t agent, const ut_list *list) {
    ut_fail_row(fetch, &fetch->eligible, agent, UT_FAULT_LIST,
                fetch->brain->lists[fetch->action->list], ut_failed_value(list->code));
}
