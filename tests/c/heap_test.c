/* Every test of leaks and of failed allocations trusts the counting heap, so it is tested too. */
#include "support/support.h"

START_TEST(the_test_heap_counts_blocks_until_they_are_freed) {
    test_heap heap = {0};
    void *block = test_heap_resize(&heap, NULL, 0, 10);
    block = test_heap_resize(&heap, block, 10, 30);
    ck_assert_int_eq(heap.live, 1);
    ck_assert_uint_eq(heap.bytes, 30);
    test_heap_resize(&heap, block, 30, 0);
    ck_assert_int_eq(heap.live, 0);
    ck_assert_uint_eq(heap.bytes, 0);
}
END_TEST

START_TEST(the_test_heap_refuses_only_the_chosen_request) {
    test_heap heap = {.fail_at = 2};
    void *block = test_heap_resize(&heap, NULL, 0, 10);
    ck_assert_ptr_null(test_heap_resize(&heap, block, 10, 20));
    block = test_heap_resize(&heap, block, 10, 20);
    ck_assert_ptr_nonnull(block);
    test_heap_resize(&heap, block, 20, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_test_heap_counts_blocks_until_they_are_freed);
    tcase_add_test(tests, the_test_heap_refuses_only_the_chosen_request);
}
