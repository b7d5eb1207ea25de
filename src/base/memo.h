/* A hash table in an arena that only grows: what has been worked out during one call. */
#ifndef UT_BASE_MEMO_H
#define UT_BASE_MEMO_H

#include "base/assert.h"
#include "base/memory.h"

typedef union ut_memo_value {
    double number;
    uint64_t index;
    void *pointer;
} ut_memo_value;

typedef struct ut_memo_entry {
    uint64_t topic; /* 0 marks a free entry. */
    uint64_t subject;
    ut_memo_value value;
} ut_memo_entry;

/* Zero it to start. */
typedef struct ut_memo {
    ut_memo_entry *entries;
    uint32_t capacity, count;
} ut_memo;

/* Makes sure that `more` keys can be added, with no entry moving meanwhile. */
bool ut_memo_reserve(ut_memo *memo, ut_arena *arena, uint32_t more);

/* The entry of a key, or the free one where it belongs. */
static inline ut_memo_entry *ut_memo_slot(const ut_memo *memo, uint64_t topic, uint64_t subject) {
    UT_ASSERT(topic != 0 && memo->count < memo->capacity);
    uint64_t hash = (topic * UINT64_C(0xD6E8FEB86659FD93) + subject) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xBF58476D1CE4E5B9);
    for (uint32_t i = (uint32_t)(hash >> 32);; i++) {
        ut_memo_entry *entry = &memo->entries[i & (memo->capacity - 1)];
        if (entry->topic == 0 || (entry->topic == topic && entry->subject == subject))
            return entry;
    }
}

static inline bool ut_memo_has(const ut_memo *memo, uint64_t topic, uint64_t subject) {
    return memo->entries && ut_memo_slot(memo, topic, subject)->topic != 0;
}

/* Takes a free entry for a key. Its value is zero. */
static inline void ut_memo_occupy(ut_memo *memo, ut_memo_entry *entry, uint64_t topic,
                                  uint64_t subject) {
    UT_ASSERT(entry->topic == 0);
    entry->topic = topic;
    entry->subject = subject;
    memo->count++;
}

/* The value of a key, added as zero if it is new, and valid until the next addition; or NULL if
 * memory ran out. */
ut_memo_value *ut_memo_at(ut_memo *memo, ut_arena *arena, uint64_t topic, uint64_t subject);

/* For a memo with no other use: numbers keys from 1 as they are first seen. 0 if memory ran out. */
static inline uint32_t ut_memo_number(ut_memo *memo, ut_arena *arena, uint64_t topic,
                                      uint64_t subject) {
    ut_memo_value *value = ut_memo_at(memo, arena, topic, subject);
    if (value && value->index == 0)
        value->index = memo->count;
    return value ? (uint32_t)value->index : 0;
}

#endif
