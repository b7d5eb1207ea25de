/* What every C test shares. A test file defines add_tests, and main.c runs them. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "define/kinds.h"

#include <check.h>
#include <stddef.h>
#include <string.h>

/* For calls that were given `&error`. */
#define ASSERT_OK(call) ck_assert_msg((call) == UT_OK, "%s", error.message)
#define ASSERT_REFUSED(call, wanted, text)                                                         \
    ck_assert_msg((call) == (wanted) && error.status == (wanted) && strstr(error.message, text),   \
                  "status %d, and the last message was: %s", error.status, error.message)

/* Under a heap that refuses one request, a second try must succeed. */
#define RETRIED(call)                                                                              \
    if ((call) != UT_OK) {                                                                         \
        ck_assert_int_eq(error.status, UT_NO_MEMORY);                                              \
        ASSERT_OK(call);                                                                           \
    }

/* Calls tcase_add_test(tests, name) for each test in the file. */
void add_tests(TCase *tests);

/* How many values an enum has, so that a loop over them takes in each new one. */
static inline int count_of_kinds(ut_name_fn *name_of) {
    int count = 1;
    while (name_of((uint32_t)count))
        count++;
    return count;
}

enum { TEST_PLACES = 1024 };

/* The places in the code that have asked an arena for memory since `fail_at` was set to this. */
typedef struct test_places {
    long fail_at;
    uint32_t keys[TEST_PLACES], visits[TEST_PLACES];
} test_places;

/* A heap that counts, and can refuse. Start from {0}, and use it as
 * `ut_allocator allocator = {test_heap_resize, &heap}`. */
typedef struct test_heap {
    long fail_at;       /* The request to refuse, counting from 1; 0 refuses none. */
    long again;         /* How many more to refuse after it: Lua collects and asks again. */
    long visits;        /* How many requests to an arena count, from each place in the code. */
    long requests;      /* Calls that asked for more memory, a refused one included. */
    long live;          /* Blocks not yet freed. */
    size_t bytes;       /* Their total size. */
    bool serves_luajit; /* Which understates the size of a closure that it could not finish. */
    test_places places;
} test_heap;

/* The `visits` of a sweep: 1, or more under UTILITY_FUZZ. */
long test_sweep_visits(void);

/* Makes `visits` work, in a build with assertions, while a heap has a `fail_at`. */
void test_heap_watch_arenas(void);

/* Fails the test if old_size is not the size that the block was given. New bytes are not zero. */
void *test_heap_resize(void *heap, void *block, size_t old_size, size_t new_size);

#endif
