#include "base/memo.h"

bool ut_memo_reserve(ut_memo *memo, ut_arena *arena, uint32_t more) {
    uint64_t needed = ((uint64_t)memo->count + more) * 3 / 2 + 1;
    if (needed <= memo->capacity)
        return true;
    uint64_t capacity = memo->capacity ? (uint64_t)memo->capacity * 2 : 16;
    while (capacity < needed)
        capacity *= 2;
    ut_memo grown = {NULL, (uint32_t)capacity, memo->count};
    if (capacity <= UINT32_MAX)
        grown.entries = ut_take_zeroed(arena, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) {
        arena->failed = true;
        return false;
    }
    for (uint32_t i = 0; i < memo->capacity; i++) {
        const ut_memo_entry *entry = &memo->entries[i];
        if (entry->topic)
            *ut_memo_slot(&grown, entry->topic, entry->subject) = *entry;
    }
    *memo = grown;
    return true;
}

ut_memo_value *ut_memo_at(ut_memo *memo, ut_arena *arena, uint64_t topic, uint64_t subject) {
    if (!ut_memo_reserve(memo, arena, 1))
        return NULL;
    ut_memo_entry *entry = ut_memo_slot(memo, topic, subject);
    if (!entry->topic)
        ut_memo_occupy(memo, entry, topic, subject);
    return &entry->value;
}
