/* A stable sort. qsort may allocate, and orders equal items differently from one C library to the
 * next. */
#ifndef UT_BASE_SORT_H
#define UT_BASE_SORT_H

#include "base/memory.h"

typedef bool ut_before_fn(const void *a, const void *b);

/* Sorts in place, borrowing as much again from `arena`. False if memory ran out. */
bool ut_sort(ut_arena *arena, void *items, size_t count, size_t size, ut_before_fn *before);

#endif
