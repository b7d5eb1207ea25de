#include "world/index.h"

enum { LARGEST_INDEX = 1 << 30 };

bool ut_index_reserve(ut_index *index, const ut_allocator *allocator, size_t more) {
    uint64_t needed = (uint64_t)index->count + more, capacity = index->capacity;
    if (needed * 4 <= capacity * 3)
        return true;
    for (capacity = 16; needed * 4 > capacity * 3; capacity *= 2)
        if (capacity == LARGEST_INDEX)
            return false;
    ut_index old = *index;
    ut_index_entry *entries = ut_allocate(allocator, (size_t)capacity, sizeof *entries);
    if (!entries)
        return false;
    *index = (ut_index){entries, (uint32_t)capacity, 0};
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].item)
            ut_index_add(index, old.entries[i].hash, old.entries[i].item);
    ut_index_free(&old, allocator);
    return true;
}

void ut_index_free(ut_index *index, const ut_allocator *allocator) {
    ut_free(allocator, index->entries, index->capacity, sizeof *index->entries);
}

void ut_index_add(ut_index *index, uint32_t hash, uint32_t item) {
    UT_ASSERT(item != 0 && index->count < index->capacity / 4 * 3);
    uint32_t mask = index->capacity - 1, at = hash & mask;
    while (index->entries[at].item)
        at = (at + 1) & mask;
    index->entries[at] = (ut_index_entry){hash, item};
    index->count++;
}

/* Later entries move back into the gap, so churn leaves no tombstones. */
void ut_index_remove(ut_index *index, uint32_t hash, uint32_t item) {
    ut_index_entry *entries = index->entries;
    uint32_t mask = index->capacity - 1, gap = hash & mask;
    while (entries[gap].item != item)
        gap = (gap + 1) & mask;
    for (uint32_t at = (gap + 1) & mask; entries[at].item; at = (at + 1) & mask) {
        if (((at - entries[at].hash) & mask) >= ((at - gap) & mask)) {
            entries[gap] = entries[at];
            gap = at;
        }
    }
    entries[gap].item = 0;
    index->count--;
}
