/* A script's grids and spatial brains, shared with a host. */
#include "support/test_brain.h"
#include "support/test_lua.h"

#include <stdlib.h>

enum { UNITS = 24, WIDTH = 13, HEIGHT = 7 };
enum { X, Y, HEADING, ENEMY, FIELDS };

static const char *const names[FIELDS] = {"x", "y", "heading", "enemy"};
static double fields[FIELDS][UNITS];
static lua_State *L;
static ut_error error;

/* Another shape takes the first points, so that the script's entities are not the host's. */
static const char SCRIPT[] =
    "local other = u.around { grid = u.grid { width = 3, height = 3 }, radius = 1 };"
    "u.brain { u.action('other', { targets = other }) }:decide { x = 1, y = 1 };"
    "walls, heat = u.grid { width = 13, height = 7 }, u.grid { width = 13, height = 7 };"
    "walls:fill(function(x, y) return (x * 3 + y * 5) % 7 == 0 end);"
    "heat:fill(function(x, y) return x * y % 3 end);"
    "function declare(walls, heat, units)"
    "  local function consider(kind, options, hi)"
    "    options.range = { hi, -1 }; return u.consider(u[kind](kind, options)) end;"
    "  local angle = consider('angle', { facing = 'heading', from = 'enemy', default = 1 }, 4);"
    "  return u.brain { select = u.weighted(),"
    "    u.action('hide', { targets = u.around { walls = walls, radius = 2.5 }, angle,"
    "      consider('sight', { walls = walls, from = 'enemy', default = 0 }, 2),"
    "      consider('sample', { grid = heat, at = 'target' }, 4),"
    "      consider('count', { list = units, at = 'target', within = 2 }, 6) }),"
    "    u.action('chase', { targets = units, angle,"
    "      consider('distance', { walls = walls, cost = heat }, 7) }) } end;"
    "units, numbers = {}, {};"
    "for i = 1, 24 do units[i], numbers[i] = { id = i - 1 }, i - 1 end;"
    "function choices(brain, agents)"
    "  local context = { walls = walls, heat = heat, units = units };"
    "  local all, lines = brain:decide_all(agents, { seed = 5, context = context }), {};"
    "  for i, target in ipairs(all.target) do"
    "    target = type(target) == 'table' and target.id or target;"
    "    local score = math.floor(all.score[i] * 2 ^ 30);"
    "    lines[i] = ('%s %s %.0f;'):format(all.action[i], tostring(target), score) end;"
    "  return table.concat(lines) end";

/* The script's units get the host's numbers, and `wanted` is what it then chooses alone. */
static void set_up(void) {
    L = test_lua_open(NULL);
    test_lua_run(L, SCRIPT);
    for (int i = 0; i < UNITS; i++) {
        fields[X][i] = i * 7 % WIDTH + 0.25;
        fields[Y][i] = i * 3 % HEIGHT + 0.5;
        fields[HEADING][i] = i - 9;
        fields[ENEMY][i] = i % 5 ? i * 11 % UNITS : -1;
        lua_pushfstring(
            L, "it = units[%d]; it.x, it.y, it.heading, it.enemy = %f, %f, %f, units[%f]", i + 1,
            fields[X][i], fields[Y][i], fields[HEADING][i], fields[ENEMY][i] + 1);
        test_lua_run(L, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    test_lua_run(L, "wanted = choices(declare(walls, heat, 'units'), units);"
                    "assert(wanted:find 'hide %(' and wanted:find 'chase %d', wanted)");
}

static void tear_down(void) {
    lua_close(L);
}

static ut_grid grid_named(const char *name) {
    ut_grid grid;
    lua_getglobal(L, name);
    ASSERT_OK(ut_lua_get_grid(L, -1, &grid, &error));
    lua_pop(L, 1);
    return grid;
}

static void fetch_field(void *field, const ut_request *request) {
    const ut_entity *entities = request->targets ? request->targets : request->agents;
    for (uint32_t i = 0; i < request->count; i++) {
        if (entities[i] >= UNITS)
            ck_abort_msg("asked for %s of %x", request->input, entities[i]);
        request->values[i] = ((const double *)field)[entities[i]];
    }
}

static ut_source source_of(int field, bool by_callback) {
    return by_callback ? ut_callback(fetch_field, fields[field])
                       : ut_column(UT_DOUBLE, fields[field], sizeof(double), UNITS);
}

START_TEST(a_view_shares_the_cells_and_the_shape_of_a_script_s_grid) {
    test_lua_run(L, "map = u.grid { width = 3, height = 2, cell = 2, origin = { -4, 10 },"
                    "  position = { 'x', 'z' } }:set(1, 13, 7)");
    const ut_grid grid = grid_named("map");
    ck_assert(grid.width == 3 && grid.height == 2 && ut_grid_at(&grid, 1, 13) == &grid.values[5]);
    ck_assert(strcmp(grid.position[1], "y") == 0 && grid.first_point == UT_FIRST_POINT);
    ASSERT_OK(ut_grid_scale(&grid, 2, &error));
    test_lua_run(L, "collectgarbage(); assert(map:get(1, 13) == 14)");
}
END_TEST

START_TEST(a_script_s_grid_can_lie_over_the_host_s_floats_and_go_back) {
    const size_t count = (size_t)WIDTH * HEIGHT;
    float *floats = calloc(count, sizeof *floats);
    test_lua_run(L,
                 "brain, rows = declare(walls, heat, 'units'), heat:rows(); choices(brain, units)");
    lua_getglobal(L, "heat");
    ASSERT_OK(ut_lua_set_grid_values(L, -1, floats, count, &error));
    ck_assert_ptr_eq(grid_named("heat").values, floats);
    floats[WIDTH + 2] = 9;
    test_lua_run(L, "assert(heat:get(2, 1) == 9 and choices(brain, units) ~= wanted);"
                    "heat:stamp(12, 6, { radius = 5 }):blur():normalise():scale(2):add(walls);"
                    "heat:flood(units, { walls = walls }):fill(rows);"
                    "assert(choices(brain, units) == wanted); heat:fill(4)");
    ck_assert(floats[0] == 4 && floats[count - 1] == 4);
    ASSERT_OK(ut_lua_set_grid_values(L, -1, NULL, 0, &error));
    free(floats);
    test_lua_run(L, "assert(choices(brain, units) == wanted)");
    ck_assert_int_eq(lua_gettop(L), 1);
}
END_TEST

START_TEST(anything_but_a_grid_and_a_float_for_each_cell_is_refused) {
    float one = 0;
    ut_grid grid;
    lua_getglobal(L, "heat");
    ASSERT_REFUSED(ut_lua_set_grid_values(L, 1, &one, 1, &error), UT_BAD_ARGUMENT,
                   "91 floats, got 1");
    ASSERT_REFUSED(ut_lua_get_grid(L, 1, NULL, &error), UT_BAD_ARGUMENT, "must not be NULL");
    ASSERT_REFUSED(ut_lua_get_grid(NULL, 1, &grid, &error), UT_BAD_ARGUMENT, "no state");
    ck_assert(!luaL_dostring(L, "return units, io.stdout, u.linear {}, 3, nil,"
                                "  select(2, declare(walls, heat, {}):decide(units[1]))"));
    const int top = lua_gettop(L);
    for (int index = 2; index <= top + 1; index++) {
        ASSERT_REFUSED(ut_lua_get_grid(L, index, &grid, &error), UT_BAD_ARGUMENT, "from u.grid");
        ASSERT_REFUSED(ut_lua_set_grid_values(L, index, &one, 1, &error), UT_BAD_ARGUMENT,
                       "from u.grid");
    }
    ck_assert_int_eq(lua_gettop(L), top);
}
END_TEST

/* A grid that is given itself is named after its option, or after the input that samples it. */
START_TEST(a_compiled_brain_makes_the_script_s_choices_and_draws) {
    test_brain self;
    ck_assert(!luaL_dostring(L, _i ? "return declare('walls', 'heat', 'units')"
                                   : "return declare(walls, heat, 'units')"));
    ASSERT_OK(ut_lua_compile(L, -1, NULL, &self.brain, &error));
    ASSERT_OK(ut_sources_create(self.brain, &self.sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &self.scratch, &error));
    const ut_grid walls = grid_named("walls"), heat = grid_named("heat");
    ASSERT_OK(ut_bind_grid(self.sources, "walls", &walls, &error));
    ASSERT_OK(ut_bind_grid(self.sources, _i ? "heat" : "sample", &heat, &error));
    ASSERT_OK(ut_bind_targets(self.sources, "units", ut_target_array(NULL, UNITS), &error));
    for (int i = 0; i < FIELDS; i++)
        ASSERT_OK(ut_bind(self.sources, names[i], source_of(i, _i), &error));
    ut_query query = ut_agents(0, UNITS);
    query.seed = 5;
    ut_choice choices[UNITS];
    ASSERT_OK(ut_decide(self.sources, self.scratch, &query, choices, &error));
    char text[UNITS * 40], *end = text;
    for (const ut_choice *each = choices; each < choices + UNITS; each++) {
        const long score = (long)(each->score * 0x1p30);
        ut_point at;
        end += ut_grid_point(&walls, each->target, &at)
                   ? snprintf(end, 40, "hide (%g, %g) %ld;", at.x, at.y, score)
                   : snprintf(end, 40, "chase %u %ld;", each->target, score);
    }
    lua_getglobal(L, "wanted");
    ck_assert_str_eq(text, lua_tostring(L, -1));
    test_brain_close(&self);
}
END_TEST

/* Binds the fields up to `count`, and attaches `brain`. */
static ut_lua_host *open_host(int count, bool by_callback) {
    ut_lua_host *host;
    ASSERT_OK(ut_lua_host_create(L, NULL, &host, &error));
    for (int i = 0; i < count; i++)
        ASSERT_OK(ut_lua_bind(host, names[i], UT_OF_AGENT, source_of(i, by_callback), &error));
    ASSERT_OK(ut_lua_bind_targets(host, "units", ut_target_array(NULL, UNITS), &error));
    ASSERT_OK(test_lua_attach(host, L, "brain", &error));
    return host;
}

START_TEST(a_host_supplies_places_facings_and_enemies_to_a_script_s_brain) {
    test_lua_run(L, _i / 2 ? "brain = declare('walls', 'heat', 'units')"
                           : "brain = declare(walls, heat, 'units')");
    ut_lua_host *host = open_host(FIELDS, _i % 2);
    test_lua_run(L, "local got = choices(brain, numbers); assert(got == wanted, got);"
                    "local world = u.world { context = { walls = walls, heat = heat } };"
                    "for i = 0, 23 do world:add(i, brain) end;"
                    "local path = os.tmpname();"
                    "local recorder = assert(world:record(path));"
                    "world:tick(1); world:restore(world:save()); world:tick(1);"
                    "recorder:stop(); os.remove(path)");
    ut_lua_host_destroy(host);
    test_lua_run(L, "assert(choices(brain, units) == wanted)");
}
END_TEST

START_TEST(a_script_s_table_of_enemies_may_name_the_host_s_entities) {
    test_lua_run(L, "Enemy = { [0] = 2, [2] = units[1], [3] = 0.5 };"
                    "brain = u.brain { u.action('act', { u.consider(u.distance('gap',"
                    "  { to = Enemy, default = 16, range = { 0, 16 } })) }) }");
    fields[X][2] = fields[X][0] + 4;
    fields[Y][2] = fields[Y][0];
    ut_lua_host *host = open_host(HEADING, _i);
    test_lua_run(L,
                 "assert(select(3, brain:decide(0)) == 0.25 and select(3, brain:decide(1)) == 1)");
    test_lua_fail(L, "brain:decide(2)", "no entity");
    test_lua_fail(L, "brain:decide(3)", "no entity");
    ut_lua_host_destroy(host);
}
END_TEST

START_TEST(an_input_that_the_host_supplies_fails_for_a_point) {
    test_lua_run(
        L, "brain = u.brain { u.action('go', { targets = u.around { walls = walls, radius = 2 },"
           "  u.consider(u.input('heading', { of = 'target' })) }) }");
    ut_lua_host *host = open_host(FIELDS, _i);
    test_lua_fail(L, "brain:decide(0)", "the host supplies \"heading\"");
    ut_lua_host_destroy(host);
}
END_TEST

START_TEST(a_host_s_enemy_from_2_to_the_31_is_no_entity) {
    test_lua_run(L, "brain = u.brain { u.action('act', { u.consider(u.distance('gap',"
                    "  { to = 'enemy', default = 16, range = { 0, 16 } })) }) }");
    ut_lua_host *host = open_host(FIELDS, _i);
    fields[ENEMY][0] = UT_NONE;
    test_lua_run(L, "assert(select(3, brain:decide(0)) == 1)");
    fields[ENEMY][0] = 0x80000001;
    test_lua_fail(L, "brain:decide(0)", "no entity");
    ut_lua_host_destroy(host);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_view_shares_the_cells_and_the_shape_of_a_script_s_grid);
    tcase_add_test(tests, a_script_s_grid_can_lie_over_the_host_s_floats_and_go_back);
    tcase_add_test(tests, anything_but_a_grid_and_a_float_for_each_cell_is_refused);
    tcase_add_loop_test(tests, a_compiled_brain_makes_the_script_s_choices_and_draws, 0, 2);
    tcase_add_loop_test(tests, a_host_supplies_places_facings_and_enemies_to_a_script_s_brain, 0,
                        4);
    tcase_add_loop_test(tests, a_script_s_table_of_enemies_may_name_the_host_s_entities, 0, 2);
    tcase_add_loop_test(tests, an_input_that_the_host_supplies_fails_for_a_point, 0, 2);
    tcase_add_loop_test(tests, a_host_s_enemy_from_2_to_the_31_is_no_entity, 0, 2);
}
