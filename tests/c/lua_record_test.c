/* A brain from ut_lua_compile has the paths and the definition that it has in Lua. The comparisons
 * are in support/compiled_brains.lua. */
#include "compile/brain.h"
#include "support/test_lua.h"
#include "support/test_trace.h"

#include <stdlib.h>

static ut_error error;

static void fetch_ones(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = 1;
}

/* Each input has another value, so that the ends of ranges differ. */
static ut_sources *bind_anything(const ut_brain *brain) {
    static double values[1000];
    ut_sources *sources;
    ASSERT_OK(ut_sources_create(brain, &sources, &error));
    static float cells[8 * 8];
    const ut_grid grid = ut_grid_over(cells, 8, 8);
    ck_assert(brain->input_count <= sizeof values / sizeof *values);
    for (uint32_t i = 0; i < brain->input_count; i++) {
        const ut_brain_input *input = &brain->inputs[i];
        values[i] = brain->space ? 1 + i % 3 : 1 + i; /* An object is one of the entities. */
        const ut_source source = input->of == UT_OF_PAIR ? ut_callback(fetch_ones, NULL)
                                                         : ut_column(UT_DOUBLE, &values[i], 0, 4);
        if (input->kind == UT_INPUT_HOST)
            ASSERT_OK(ut_bind(sources, input->name, source, &error));
    }
    for (uint32_t i = 0; i < brain->list_count; i++)
        if (!ut_around_of(brain, i))
            ASSERT_OK(ut_bind_targets(sources, brain->lists[i], ut_target_array(NULL, 4), &error));
    for (uint32_t i = 0; i < ut_grid_count(brain); i++)
        ASSERT_OK(ut_bind_grid(sources, brain->space->grids[i].name, &grid, &error));
    return sources;
}

static void push_trace(lua_State *L, const ut_brain *brain) {
    ut_sources *sources = bind_anything(brain);
    test_trace trace = {0};
    ut_world *world;
    const ut_world_def def = ut_default_world_def();
    const ut_agent_def agent = ut_default_agent_def(sources, 0);
    const ut_record_def recording = ut_default_record_def(test_trace_write, &trace);
    ASSERT_OK(ut_world_create(&def, NULL, &world, &error));
    ASSERT_OK(ut_world_add(world, &agent, NULL, &error));
    ASSERT_OK(ut_world_record(world, &recording, &error));
    ASSERT_OK(ut_world_tick(world, 1, NULL, &error));
    ut_world_destroy(world);
    ut_sources_destroy(sources);
    lua_pushstring(L, trace.text);
    free(trace.text);
}

/* trace_from_c(brain, changes) gives the trace of one decision, or nil and a message. */
static int trace_from_c(lua_State *L) {
    static ut_param params[10000];
    uint32_t count = 0;
    for (lua_pushnil(L); lua_next(L, 2) && count < sizeof params / sizeof *params; lua_pop(L, 1))
        params[count++] = (ut_param){lua_tostring(L, -2), lua_tonumber(L, -1), false};
    ut_brain *brain, *tuned;
    ASSERT_OK(ut_lua_compile(L, 1, NULL, &brain, &error));
    if (ut_brain_with(brain, params, count, &tuned, &error) == UT_OK)
        push_trace(L, tuned);
    else
        lua_pushnil(L);
    lua_pushstring(L, error.message);
    ut_brain_destroy(brain);
    ut_brain_destroy(tuned);
    return 2;
}

static void compare(const char *name) {
    lua_State *L = test_lua_open_in_checkout();
    lua_register(L, "trace_from_c", trace_from_c);
    lua_pushstring(L, name);
    lua_setglobal(L, "comparison");
    test_lua_run(L, "dofile 'tests/c/support/compiled_brains.lua' [comparison]()");
    lua_close(L);
}

START_TEST(random_brains_have_the_same_paths_and_definitions) {
    compare("random_brains");
}

START_TEST(brains_that_plan_are_described_alike) {
    compare("planning_brains");
}

START_TEST(awkward_names_give_the_same_paths) {
    compare("awkward_names");
}

START_TEST(spaces_are_described_alike) {
    compare("spatial_brain");
}

START_TEST(a_brain_keeps_its_key_and_its_untuned_numbers) {
    compare("loaded_brain");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, random_brains_have_the_same_paths_and_definitions);
    tcase_add_test(tests, brains_that_plan_are_described_alike);
    tcase_add_test(tests, awkward_names_give_the_same_paths);
    tcase_add_test(tests, spaces_are_described_alike);
    tcase_add_test(tests, a_brain_keeps_its_key_and_its_untuned_numbers);
}
