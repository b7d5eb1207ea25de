/* The counting heap. Each block is preceded by its size, so that callers can be held to it. */
#include "base/hash.h"
#include "base/memory.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

enum { GARBAGE = 0xA5 };

static bool refuses_next(test_heap *heap) {
    heap->requests++;
    return heap->fail_at > 0 && heap->requests >= heap->fail_at &&
           heap->requests <= heap->fail_at + heap->again;
}

void *test_heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_heap *heap = user;
    header *old = block ? (header *)block - 1 : NULL;
    size_t held = old ? old->size : 0;
    if (old && held != old_size && !(heap->serves_luajit && old_size < held))
        ck_abort_msg("a block of %zu bytes was passed as one of %zu", held, old_size);

    if (new_size == 0) {
        heap->live -= old != NULL;
        heap->bytes -= held;
        free(old);
        return NULL;
    }
    if ((new_size > held && refuses_next(heap)) || new_size > (size_t)-1 - sizeof(header))
        return NULL;

    long added = old == NULL;
    header *fresh = realloc(old, sizeof(header) + new_size);
    if (!fresh)
        return NULL;
    if (new_size > held)
        memset((char *)(fresh + 1) + held, GARBAGE, new_size - held);
    fresh->size = new_size;
    heap->live += added;
    heap->bytes += new_size - held;
    return fresh + 1;
}

long test_sweep_visits(void) {
    return getenv("UTILITY_FUZZ") ? 8 : 1;
}

#ifdef UT_ASSERTIONS
static uint32_t count_visit(test_places *places, uint32_t key) {
    for (uint32_t tried = 0; tried < TEST_PLACES; tried++) {
        const uint32_t i = (key + tried) % TEST_PLACES;
        if (places->visits[i] == 0 || places->keys[i] == key) {
            places->keys[i] = key;
            return ++places->visits[i];
        }
    }
    abort();
}

/* The depth of the stack tells apart most callers of a function that asks on their behalf. */
static bool refuses_arena(const ut_arena *arena) {
    test_heap *heap = arena->allocator.user;
    if (arena->allocator.resize != test_heap_resize || !heap->fail_at || !heap->visits)
        return false;
    if (heap->places.fail_at != heap->fail_at)
        heap->places = (test_places){.fail_at = heap->fail_at};
    const uint64_t place = ut_hash_in(ut_mix((uintptr_t)__builtin_return_address(0)),
                                      (uintptr_t)__builtin_frame_address(0));
    return count_visit(&heap->places, (uint32_t)place) <= heap->visits && refuses_next(heap);
}
#endif

void test_heap_watch_arenas(void) {
#ifdef UT_ASSERTIONS
    ut_arena_refuses = refuses_arena;
#endif
}
