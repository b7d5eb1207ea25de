#include "base/memory.h"

#include "base/assert.h"

#include <stdlib.h>

struct ut_chunk {
    ut_chunk *next;
    size_t size; /* Bytes allocated, this header included. */
};

enum { SMALLEST_CHUNK = 4096, LARGEST_DOUBLING = 4 << 20, SMALL_ARRAY = 256 };

#ifdef UT_ASSERTIONS
bool (*ut_arena_refuses)(const ut_arena *arena);
#endif

static void *resize_with_malloc(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    (void)old_size;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

ut_allocator ut_allocator_or_default(const ut_allocator *allocator) {
    return allocator && allocator->resize ? *allocator : (ut_allocator){resize_with_malloc, NULL};
}

void *ut_allocate(const ut_allocator *allocator, size_t count, size_t size) {
    UT_ASSERT(count > 0 && size > 0);
    if (count > SIZE_MAX / size)
        return NULL;
    void *block = allocator->resize(allocator->user, NULL, 0, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void ut_free(const ut_allocator *allocator, void *block, size_t count, size_t size) {
    if (block)
        allocator->resize(allocator->user, block, count * size, 0);
}

/* The capacity to grow to, or 0 if there can be none. */
static uint32_t capacity_for(uint64_t wanted, size_t needed, size_t size) {
    uint64_t count = wanted < needed ? needed : wanted;
    return count >= UINT32_MAX || count > SIZE_MAX / size ? 0 : (uint32_t)count;
}

bool ut_grow(const ut_allocator *allocator, void *array, uint32_t *capacity, size_t needed,
             size_t size) {
    if (needed <= *capacity)
        return true;
    uint64_t step = *capacity < SMALL_ARRAY ? *capacity + 8 : *capacity / 8;
    uint32_t count = capacity_for(*capacity + step, needed, size);
    void *items;
    memcpy(&items, array, sizeof items);
    items =
        count ? allocator->resize(allocator->user, items, *capacity * size, count * size) : NULL;
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}

static void enter_chunk(ut_arena *arena, ut_chunk *chunk) {
    unsigned char *start = (unsigned char *)(chunk + 1);
    size_t padding = (UT_ARENA_ALIGN - (uintptr_t)start % UT_ARENA_ALIGN) % UT_ARENA_ALIGN;
    arena->chunk = chunk;
    arena->next = start + padding;
    arena->left = chunk->size - sizeof *chunk - padding;
}

/* Chunks that are too small are passed over, not dropped, so that a job which repeats finds the
 * same places again and allocates nothing. */
void *ut_arena_grow(ut_arena *arena, uint64_t bytes) {
    uint64_t needed = bytes + sizeof(ut_chunk) + UT_ARENA_ALIGN;
    uint64_t size = arena->chunk ? (uint64_t)arena->chunk->size * 2 : SMALLEST_CHUNK;
    ut_chunk **place = arena->chunk ? &arena->chunk->next : &arena->first;
    while (*place && (*place)->size < needed)
        place = &(*place)->next;
    if (!*place) {
        size = size > LARGEST_DOUBLING ? LARGEST_DOUBLING : size;
        size = arena->is_tight ? needed : size < needed ? needed + needed / 4 : size;
        if (size < SIZE_MAX / 2)
            *place = arena->allocator.resize(arena->allocator.user, NULL, 0, (size_t)size);
        if (!*place) {
            arena->failed = true;
            return NULL;
        }
        /* Kernels read the padding of columns, which should not alarm a memory checker. */
        memset(*place, 0, (size_t)size);
        **place = (ut_chunk){NULL, (size_t)size};
    }
    enter_chunk(arena, *place);
    if (*place == arena->first)
        arena->start = ut_arena_mark(arena);
    UT_ASSERT(bytes <= arena->left);
    void *block = arena->next;
    arena->next += bytes;
    arena->left -= (size_t)bytes;
    return block;
}

void *ut_take_copy(ut_arena *arena, const void *items, size_t count, size_t size) {
    void *block = ut_take(arena, count, size);
    return block && count > 0 ? memcpy(block, items, count * size) : block;
}

const char *ut_take_string(ut_arena *arena, const char *text) {
    return ut_take_copy(arena, text, strlen(text) + 1, 1);
}

const char *ut_take_joined(ut_arena *arena, const char *first, const char *second,
                           const char *third) {
    const size_t lengths[] = {strlen(first), strlen(second), strlen(third) + 1};
    char *joined = ut_take(arena, lengths[0] + lengths[1] + lengths[2], 1);
    if (!joined)
        return "";
    memcpy(joined, first, lengths[0]);
    memcpy(joined + lengths[0], second, lengths[1]);
    memcpy(joined + lengths[0] + lengths[1], third, lengths[2]);
    return joined;
}

bool ut_arena_reserve(ut_arena *arena, void *array, uint32_t *capacity, size_t needed,
                      size_t size) {
    if (needed <= *capacity)
        return true;
    uint32_t count = capacity_for(*capacity < 4 ? 8 : (uint64_t)*capacity * 2, needed, size);
    void *items = count ? ut_take(arena, count, size) : NULL;
    if (!items) {
        arena->failed = true;
        return false;
    }
    void *old;
    memcpy(&old, array, sizeof old);
    if (*capacity > 0)
        memcpy(items, old, *capacity * size);
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}

size_t ut_arena_size(const ut_arena *arena) {
    size_t size = 0;
    for (const ut_chunk *chunk = arena->first; chunk; chunk = chunk->next)
        size += chunk->size;
    return size;
}

void ut_arena_free(ut_arena *arena) {
    ut_arena spent = *arena; /* The arena may live in one of its own chunks. */
    *arena = (ut_arena){.allocator = spent.allocator};
    for (ut_chunk *chunk = spent.first, *next; chunk; chunk = next) {
        next = chunk->next;
        ut_free(&spent.allocator, chunk, 1, chunk->size);
    }
}
