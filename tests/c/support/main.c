/* Runs one file's tests, each in a process of its own. */
#include "support.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 120 }; /* Only to end a hang: sanitisers make tests many times slower. */

int main(int argc, char **argv) {
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, getenv("UTILITY_FUZZ") ? 0 : TIMEOUT_SECONDS);
    add_tests(tests);
    test_heap_watch_arenas();

    Suite *suite = suite_create(argc > 0 ? argv[0] : "utility");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
