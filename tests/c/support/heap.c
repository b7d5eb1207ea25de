/* The counting heap. Each block is preceded by its size, so that callers can be held to it. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

enum { GARBAGE = 0xA5 };

void *test_heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    test_heap *heap = user;
    header *old = block ? (header *)block - 1 : NULL;
    size_t held = old ? old->size : 0;
    if (old && held != old_size)
        ck_abort_msg("a block of %zu bytes was passed as one of %zu", held, old_size);

    if (new_size == 0) {
        heap->live -= old != NULL;
        heap->bytes -= held;
        free(old);
        return NULL;
    }
    if (++heap->requests == heap->fail_at || new_size > (size_t)-1 - sizeof(header))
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
