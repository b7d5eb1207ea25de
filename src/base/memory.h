/* Memory from the host's allocator: single blocks, growing arrays, and arenas. */
#ifndef UT_BASE_MEMORY_H
#define UT_BASE_MEMORY_H

#include "utility.h"

#include <string.h>

/* The host's allocator, or malloc for NULL. */
ut_allocator ut_allocator_or_default(const ut_allocator *allocator);

/* `count` zeroed items, or NULL. */
void *ut_allocate(const ut_allocator *allocator, size_t count, size_t size);

/* Frees `count` items. NULL is allowed. */
void ut_free(const ut_allocator *allocator, void *block, size_t count, size_t size);

/* Makes room for `needed` items in the array whose pointer `array` points to. New items are not
 * zeroed. On failure nothing changes. A large array grows by only an eighth, since a world has
 * several for every agent. */
bool ut_grow(const ut_allocator *allocator, void *array, uint32_t *capacity, size_t needed,
             size_t size);

typedef struct ut_chunk ut_chunk;

/* A place to rewind to. */
typedef struct ut_mark {
    ut_chunk *chunk;
    unsigned char *next;
    size_t left;
} ut_mark;

/* A stack of memory that keeps its chunks when it is rewound. Zero it and set the allocator. */
typedef struct ut_arena {
    ut_allocator allocator;
    ut_chunk *first, *chunk;
    unsigned char *next;
    size_t left;
    ut_mark start; /* Of the first chunk. */
    bool is_tight; /* Its chunks are no larger than they must be. */
    bool failed;   /* Set by a failed request; only the owner clears it. */
} ut_arena;

enum { UT_ARENA_ALIGN = 64 };

void *ut_arena_grow(ut_arena *arena, uint64_t bytes);

#ifdef UT_ASSERTIONS
/* An arena seldom needs its allocator, so tests set this to refuse any one request to an arena. */
extern bool (*ut_arena_refuses)(const ut_arena *arena);
#endif

/* What so many bytes take up in an arena. */
static inline uint64_t ut_aligned(uint64_t bytes) {
    return (bytes + UT_ARENA_ALIGN - 1) & ~(uint64_t)(UT_ARENA_ALIGN - 1);
}

/* `count` items, not zeroed and aligned for any vector; or NULL. */
static inline void *ut_take(ut_arena *arena, size_t count, size_t size) {
#ifdef UT_ASSERTIONS
    if (ut_arena_refuses && ut_arena_refuses(arena)) {
        arena->failed = true;
        return NULL;
    }
#endif
    uint64_t bytes = ut_aligned((uint64_t)count * size);
    if (bytes >= arena->left)
        return ut_arena_grow(arena, bytes);
    void *block = arena->next;
    arena->next += bytes;
    arena->left -= (size_t)bytes;
    return block;
}

static inline void *ut_take_zeroed(ut_arena *arena, size_t count, size_t size) {
    void *block = ut_take(arena, count, size);
    if (block && count * size > 0 && count * size <= UT_ARENA_ALIGN)
        return memset(block, 0, UT_ARENA_ALIGN); /* Which takes no call. */
    return block ? memset(block, 0, count * size) : NULL;
}

void *ut_take_copy(ut_arena *arena, const void *items, size_t count, size_t size);
const char *ut_take_string(ut_arena *arena, const char *text);

/* Three strings as one. If memory runs out it is empty, and the arena has `failed`. */
const char *ut_take_joined(ut_arena *arena, const char *first, const char *second,
                           const char *third);

/* As ut_grow, for an array in an arena. It doubles, since what it outgrows is left behind. */
bool ut_arena_reserve(ut_arena *arena, void *array, uint32_t *capacity, size_t needed, size_t size);

static inline ut_mark ut_arena_mark(const ut_arena *arena) {
    return (ut_mark){arena->chunk, arena->next, arena->left};
}

static inline void ut_arena_rewind(ut_arena *arena, ut_mark mark) {
    arena->chunk = mark.chunk;
    arena->next = mark.next;
    arena->left = mark.left;
}

/* The bytes that it holds. */
size_t ut_arena_size(const ut_arena *arena);

/* Forgets all that was taken, and any failure. */
static inline void ut_arena_reset(ut_arena *arena) {
    arena->failed = false;
    ut_arena_rewind(arena, arena->start);
}

/* Gives the chunks back to the allocator. */
void ut_arena_free(ut_arena *arena);

#endif
