#include "base/sort.h"

/* Merges the sorted runs start..middle and middle..end, with `spare` holding the first. */
static void merge_runs(char *start, const char *middle, const char *end, char *spare, size_t size,
                       ut_before_fn *before) {
    if (!before(middle, middle - size))
        return;
    const char *left = memcpy(spare, start, (size_t)(middle - start));
    const char *left_end = left + (middle - start);
    for (const char *right = middle; left < left_end; start += size) {
        const char **next = right < end && before(right, left) ? &right : &left;
        memcpy(start, *next, size);
        *next += size;
    }
}

bool ut_sort(ut_arena *arena, void *items, size_t count, size_t size, ut_before_fn *before) {
    if (count < 2)
        return true;
    ut_mark mark = ut_arena_mark(arena);
    char *spare = ut_take(arena, count, size);
    if (!spare)
        return false;
    char *base = items;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t i = 0; i + run < count; i += 2 * run) {
            size_t end = i + 2 * run < count ? i + 2 * run : count;
            merge_runs(base + i * size, base + (i + run) * size, base + end * size, spare, size,
                       before);
        }
    }
    ut_arena_rewind(arena, mark);
    return true;
}
