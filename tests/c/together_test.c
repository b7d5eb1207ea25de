/* Every feature at once, by every way that there is to a decision. The game and the comparisons are
 * in tests/lua/support/together. */
#include "support/lua_calls.h"

START_TEST(all_ways_to_a_decision_agree_in_random_games_that_mix_all_features) {
    lua_State *L = test_lua_open_in_checkout();
    lua_newtable(L);
    test_add_source_calls(L);
    test_add_world_calls(L);
    test_add_report_calls(L);
    lua_setglobal(L, "calls");
    test_lua_run(L, "package.loaded['support.together.c'] = calls; require 'support.together.run'");
    lua_close(L);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, all_ways_to_a_decision_agree_in_random_games_that_mix_all_features);
}
