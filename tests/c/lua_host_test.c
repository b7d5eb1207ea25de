/* What a host supplies to a script's brains. */
#include "support/test_lua.h"

enum { UNITS = 3 };

static struct unit {
    float health, x, y;
    int32_t ammo;
} units[UNITS];

static lua_State *L;
static ut_lua_host *host;
static ut_error error;

#define COLUMN(type, field) ut_column(type, &units[0].field, sizeof units[0], UNITS)

static void bind(const char *name, ut_domain of, ut_source source) {
    ASSERT_OK(ut_lua_bind(host, name, of, source, &error));
}

static void attach(const char *name) {
    ASSERT_OK(test_lua_attach(host, L, name, &error));
}

static void set_up(void) {
    for (int i = 0; i < UNITS; i++)
        units[i] = (struct unit){25.0F * (float)(i + 1), 10.0F * (float)i, 0, i};
    L = test_lua_open(NULL);
    test_lua_run(L,
                 "function one(name, options)"
                 "  return u.brain { u.action('act', { u.consider(u.input(name, options)) }) } end;"
                 "function score(brain, agent) return select(3, brain:decide(agent)) end;"
                 "brain = one('health', { range = { 0, 100 } })");
    ASSERT_OK(ut_lua_host_create(L, NULL, &host, &error));
    bind("health", UT_OF_AGENT, COLUMN(UT_FLOAT, health));
}

static void tear_down(void) {
    if (L)
        lua_close(L);
    ut_lua_host_destroy(host);
}

START_TEST(a_column_is_read_in_place_by_every_call) {
    attach("brain");
    test_lua_run(L, "assert(score(brain, 1) == 0.5)");
    units[1].health = 100;
    test_lua_run(L, "local all = brain:decide_all { 2, 1, 0 };"
                    "assert(all.score[1] == 0.75 and all.score[2] == 1 and all.score[3] == 0.25);"
                    "assert(brain:top(1)[1].score == 1);"
                    "assert(brain:explain(1).candidates[1].terms[1].raw == 100)");
}
END_TEST

START_TEST(the_script_supplies_the_rest_and_runs_the_hooks) {
    test_lua_run(L,
                 "log, Mood = {}, { [0] = 1, 0, 1 };"
                 "brain = u.brain { aggregate = 'product', u.action('act', {"
                 "  u.consider(u.input('health', { range = { 0, 100 } })),"
                 "  u.consider(u.input('mood', { field = Mood })),"
                 "  u.consider(u.input('luck', { get = function(_, context) return context end })),"
                 "  start = function(agent) log[#log + 1] = agent end }) };"
                 "world = u.world { context = 0.5 };"
                 "for agent = 0, 2 do world:add(agent, brain) end");
    attach("world");
    test_lua_run(L, "world:tick(1); assert(table.concat(log, ' ') == '0 2');"
                    "assert(select(3, world:current(2)) == 0.375)");
}
END_TEST

START_TEST(the_remaining_fields_are_still_read_in_batches) {
    static float many[1000];
    test_lua_run(
        L, "Mood, agents = {}, {};"
           "for i = 1, 1000 do Mood[i - 1], agents[i] = 0.5, i - 1 end;"
           "brain = u.brain { u.action('act', { aggregate = 'max',"
           "  u.consider(u.input('health')), u.consider(u.input('mood', { field = Mood })) }) };"
           "function count_readers() local count = 0;"
           "  debug.sethook(function()"
           "    if debug.getinfo(2, 'S').source:find 'readers' then count = count + 1 end"
           "  end, 'c');"
           "  assert(brain:decide_all(agents).score[1000] == 0.5);"
           "  debug.sethook(); return count end");
    bind("health", UT_OF_AGENT, ut_column(UT_FLOAT, many, sizeof many[0], 1000));
    attach("brain");
    test_lua_run(L, "assert(count_readers() == 0); assert(count_readers() == 0)");
}
END_TEST

START_TEST(fields_goals_positions_and_lists_are_found_by_name) {
    test_lua_run(L, "brain = u.brain { goals = { u.goal('ammo') }, u.action('rob', {"
                    "  targets = 'others', weight = 'x', effects = { ammo = -1 }, within = 15,"
                    "  u.consider(u.input('prey', { of = 'target', field = 'health',"
                    "                               range = { 0, 'health' } })) }) }");
    attach("brain");
    bind("x", UT_OF_AGENT, COLUMN(UT_FLOAT, x));
    bind("y", UT_OF_TARGET, COLUMN(UT_FLOAT, y));
    bind("ammo", UT_OF_AGENT, COLUMN(UT_INT32, ammo));
    ASSERT_OK(ut_lua_bind_targets(host, "others", ut_target_array(NULL, UNITS), &error));
    /* Weight 20, health 50 of 75, and discontentment from 4 to 1. */
    test_lua_run(L, "local action, target, score = brain:decide(2);"
                    "assert(target == 1 and math.abs(score - 20 * 50 / 75 * 5 / 7) < 1e-4)");
}
END_TEST

static const char SHOOTER[] =
    "function shooter(options) options[1] = u.action('shoot', { needs = { ammo = true, fit = true "
    "} });"
    "  options[2] = u.action('load', { means = true, gives = { ammo = true }, cost = 'x' });"
    "  options[3] = u.action('heal', { means = true, gives = { fit = true }, duration = 1 });"
    "  options.facts = { fit = u.input('health', { range = { 50, 100 } }) };"
    "  return u.brain(options) end;"
    "function spell(plan) local names = {};"
    "  for i, step in ipairs(plan) do names[i] = step.action end;"
    "  return table.concat(names, ' ') .. (' %g'):format(plan.cost) end";

static void declare_shooter(const char *code) {
    test_lua_run(L, SHOOTER);
    test_lua_run(L, code);
    bind("ammo", UT_OF_AGENT, COLUMN(UT_INT32, ammo));
    bind("x", UT_OF_AGENT, COLUMN(UT_FLOAT, x));
}

START_TEST(facts_and_costs_are_found_by_name) {
    declare_shooter("brain = shooter {}");
    attach("brain");
    units[0].x = 4;
    test_lua_run(
        L, "assert(spell(brain:plan(0)) == 'load heal shoot 5');"
           "assert(table.concat(brain:decide_all { 0, 1, 2 }.action, ' ') == 'load heal shoot')");
}
END_TEST

/* One input has the fact's name and another range, and only the advert needs "y". */
START_TEST(a_fact_is_found_by_its_field_and_in_an_advert) {
    declare_shooter(
        "world = u.world(); world:add(1, shooter { adverts = true,"
        "  [4] = u.action('gloat', { u.consider(u.input('ammo', { range = { 5, 9 } })) }) });"
        "world:advertise(2, u.action('pray', { needs = { y = false }, gives = { fit = true },"
        "  means = true, cost = 0.5 }))");
    bind("y", UT_OF_AGENT, COLUMN(UT_FLOAT, y));
    attach("world");
    test_lua_run(L, "assert(spell(world:plan(1)) == 'pray shoot 0.5')");
    units[1].y = 1;
    test_lua_run(L, "assert(spell(world:plan(1)) == 'heal shoot 1')");
}
END_TEST

START_TEST(a_compiled_brain_takes_its_facts_by_name) {
    declare_shooter("brain = shooter {}");
    lua_getglobal(L, "brain");
    ut_brain *brain;
    ut_sources *sources;
    ut_scratch *scratch;
    ASSERT_OK(ut_lua_compile(L, -1, NULL, &brain, &error));
    ASSERT_OK(ut_sources_create(brain, &sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    ASSERT_OK(ut_bind(sources, "ammo", COLUMN(UT_INT32, ammo), &error));
    ASSERT_OK(ut_bind(sources, "health", COLUMN(UT_FLOAT, health), &error));
    ASSERT_OK(ut_bind(sources, "x", COLUMN(UT_FLOAT, x), &error));
    const ut_query query = ut_agents(0, 1);
    ut_plan plan;
    ASSERT_OK(ut_find_plan(sources, scratch, &query, &plan, &error));
    ck_assert(plan.count == 3 && plan.cost == 1 && strcmp(plan.steps[0].name, "load") == 0);
    ut_scratch_destroy(scratch);
    ut_sources_destroy(sources);
    ut_brain_destroy(brain);
}
END_TEST

START_TEST(a_list_in_a_field_of_the_agent_is_found_by_its_path) {
    test_lua_run(
        L, "brain = u.brain { u.action('hit', { targets = u.field 'senses.foes', u.consider("
           "  u.input('prey', { of = 'target', field = 'health', range = { 0, 100 } })) }) }");
    attach("brain");
    test_lua_run(L, "assert(score(brain, { senses = { foes = { 0, 1 } } }) == 0.5)");
    ASSERT_OK(ut_lua_bind_targets(host, "senses.foes", ut_target_array(NULL, UNITS), &error));
    test_lua_run(L, "assert(score(brain, 0) == 0.75)");
}
END_TEST

START_TEST(an_input_s_own_name_comes_before_its_field) {
    test_lua_run(L, "brain = one('x', { field = 'health', range = { 0, 100 } });"
                    "mapped = one('kind', { field = 'health', values = { high = 0.125 } })");
    attach("brain");
    attach("mapped");
    test_lua_run(L,
                 "assert(score(brain, 2) == 0.75 and score(mapped, { health = 'high' }) == 0.125)");
    bind("x", UT_OF_AGENT, COLUMN(UT_FLOAT, x));
    test_lua_run(L, "assert(math.abs(score(brain, 2) - 0.2) < 1e-6)");
}
END_TEST

static void fetch_health(void *user, const ut_request *request) {
    ck_assert(!request->context && !request->targets && user == units);
    ck_assert_str_eq(request->input, "health");
    for (uint32_t i = 0; i < request->count; i++) {
        ck_assert_uint_lt(request->agents[i], UNITS);
        request->values[i] = units[request->agents[i]].health;
    }
}

static uint32_t list_next(void *user, ut_listing *listing) {
    static const ut_entity next[] = {1, 2};
    (void)user;
    ck_assert(!listing->context && listing->agent < UNITS);
    listing->entities = next + listing->agent;
    listing->count = 1;
    return listing->agent == 2;
}

START_TEST(a_callback_gets_entities_where_it_asked_for_them) {
    test_lua_run(
        L, "brain = u.brain { u.action('hit', { targets = 'next', u.consider("
           "  u.input('prey', { of = 'target', field = 'health', range = { 0, 100 } })) }) }");
    bind("health", UT_OF_AGENT, ut_callback(fetch_health, units));
    ASSERT_OK(ut_lua_bind_targets(host, "next", ut_target_callback(list_next, NULL), &error));
    attach("brain");
    test_lua_run(L, "assert(score(brain, 0) == 0.5 and score(brain, 1) == 0.75)");
    test_lua_fail(L, "brain:decide(2)", "the targets \"next\" failed");
    test_lua_fail(L, "brain:decide {}", "the host supplies \"next\"");
}
END_TEST

START_TEST(a_table_never_reaches_the_host_as_an_entity) {
    test_lua_fail(L, "brain:decide(0)", "or have the host bind it");
    attach("brain");
    test_lua_fail(L, "brain:decide(7)", "agent 7: action \"act\": input \"health\" has no column");
    if (_i == 1)
        bind("health", UT_OF_AGENT, ut_callback(fetch_health, units));
    test_lua_fail(L, "brain:decide_all { { health = 1 } }", "the host supplies \"health\"");
    test_lua_run(L, "failed = 0; world = u.world { on_error = function() failed = failed + 1 end };"
                    "for _, agent in ipairs { 0, {}, {}, 2 } do world:add(agent, brain) end;"
                    "world:tick(1); assert(failed == 2 and select(3, world:current(2)) == 0.75)");
}
END_TEST

START_TEST(tuned_and_swapped_brains_follow_their_origin) {
    attach("brain");
    test_lua_run(
        L,
        "tuned = brain:with { ['act.weight'] = 2 }; fresh = one('health', { range = { 0, 200 } });"
        "world = u.world(); world:add(1, brain); world:swap(brain, fresh);"
        "brain = nil; collectgarbage(); collectgarbage()");
    static const float moved[UNITS] = {0, 100, 0};
    bind("health", UT_OF_AGENT, ut_column(UT_FLOAT, moved, sizeof moved[0], UNITS));
    test_lua_run(L, "assert(score(tuned, 1) == 2 and score(fresh, 1) == 0.5)");
}
END_TEST

START_TEST(a_variant_and_its_origin_are_attached_apart) {
    static const float moved[UNITS] = {0, 50, 0};
    bind("health", UT_OF_AGENT, ut_column(UT_FLOAT, moved, sizeof moved[0], UNITS));
    test_lua_run(L, "origin = one('health', { range = { 0, 100 } }); early = origin:with {};"
                    "other = one('health', { range = { 0, 100 } }); attached = other:with {}");
    attach("origin");
    attach("attached");
    test_lua_run(L, "assert(score(origin, 1) == 0.5 and score(attached, 1) == 0.5);"
                    "assert(score(early, { health = 25 }) == 0.25);"
                    "assert(score(other, { health = 25 }) == 0.25)");
}
END_TEST

START_TEST(a_reloaded_brain_may_use_what_the_old_one_did_not) {
    test_lua_run(L, "world = u.world(); world:add(2, brain)");
    attach("world");
    bind("ammo", UT_OF_AGENT, COLUMN(UT_INT32, ammo));
    test_lua_run(L, "for i = 1, 50 do"
                    "  local new = one('ammo', { range = { 0, 4 } });"
                    "  world:swap(brain, new); brain = new; collectgarbage('step'); world:tick(1);"
                    "  assert(select(3, world:current(2)) == 0.5) end");
    test_lua_fail(
        L, "world:swap(brain, one('ammo', { of = 'context' }))",
        "input \"ammo\" has of = \"context\", but the host supplies it with of = \"agent\"");
    test_lua_run(L, "world:tick(1); assert(select(3, world:current(2)) == 0.5)");
}
END_TEST

START_TEST(a_world_s_adverts_are_supplied_too) {
    test_lua_run(L, "world = u.world(); world:add(0, u.brain { adverts = true })");
    attach("world");
    test_lua_run(L, "world:advertise(2, u.action('visit', {"
                    "  u.consider(u.input('health', { of = 'target', range = { 0, 100 } })) }));"
                    "world:tick(1); assert(select(3, world:current(0)) == 0.75)");
}
END_TEST

START_TEST(without_its_host_a_brain_reads_the_script_s_sources_again) {
    test_lua_run(
        L, "brain = u.brain { u.action('act', { targets = 'all', u.consider(u.input 'health') }) };"
           "world = u.world { context = { all = { 'it' } } }");
    ASSERT_OK(ut_lua_bind_targets(host, "all", ut_target_array(NULL, UNITS), &error));
    attach("world");
    test_lua_run(L, "world:add(0, brain); world:tick(1); assert(select(2, world:current(0)) == 1)");
    ut_lua_host_destroy(host);
    host = NULL;
    test_lua_run(
        L,
        "local agent = { health = 0.5 }; world:remove(0); world:add(agent, brain); world:tick(1);"
        "local _, target, score = world:current(agent); assert(target == 'it' and score == 0.5)");
}
END_TEST

START_TEST(a_trace_has_the_host_s_value_of_an_input_that_a_gate_hid) {
    test_lua_run(L, "world = u.world();"
                    "world:add(1, u.brain { u.action('idle'), u.action('act', {"
                    "  when = function() end, u.consider(u.input('health')) }) })");
    attach("world");
    test_lua_run(L, "local path = os.tmpname();"
                    "local recorder = assert(world:record(path));"
                    "world:tick(1);"
                    "recorder:stop();"
                    "local file = io.open(path);"
                    "local last = file:read('*a'):match('([^\\n]*)\\n$');"
                    "file:close();"
                    "os.remove(path);"
                    "assert(last:find('[%[,:]50[%],.}]'), last)");
}
END_TEST

START_TEST(a_host_keeps_nothing_alive) {
    test_lua_run(L, "world = u.world(); world:add(0, brain)");
    attach("world");
    test_lua_run(
        L, "local weak = setmetatable({ brain, world }, { __mode = 'v' }); brain, world = nil;"
           "for _ = 1, 4 do collectgarbage() end; assert(not next(weak))");
    bind("health", UT_OF_AGENT, COLUMN(UT_FLOAT, x));
}
END_TEST

START_TEST(a_world_that_a_finaliser_revived_is_not_attached) {
    test_lua_run(L, "local held = u.world();"
                    "local function revive() world = held end;"
                    "if newproxy then getmetatable(newproxy(true)).__gc = revive"
                    " else setmetatable({}, { __gc = revive }) end");
    test_lua_run(L, "collectgarbage(); collectgarbage(); assert(world)");
    ASSERT_REFUSED(test_lua_attach(host, L, "world", &error), UT_BAD_ARGUMENT,
                   "the world has been collected");
}
END_TEST

START_TEST(a_host_outlives_its_state) {
    attach("brain");
    test_lua_run(L, "world = u.world(); world:add(0, brain)");
    attach("world");
    lua_close(L);
    L = test_lua_open(NULL);
    bind("health", UT_OF_AGENT, COLUMN(UT_FLOAT, x));
    test_lua_run(L, "world = u.world()");
    ASSERT_REFUSED(test_lua_attach(host, L, "world", &error), UT_BAD_ARGUMENT, "another Lua state");
}
END_TEST

static int rebind(lua_State *state) {
    ut_status status = ut_lua_bind(host, "health", UT_OF_AGENT, COLUMN(UT_FLOAT, health), NULL);
    lua_pushboolean(state, status == UT_OK);
    lua_pushboolean(state, status == UT_BUSY);
    return 2;
}

START_TEST(a_hook_may_rebind_but_a_callback_may_not) {
    lua_register(L, "rebind", rebind);
    test_lua_run(
        L, "brain = u.brain { u.action('act', { when = function() return select(2, rebind()) end,"
           "  start = function() rebound = rebind() end }) };"
           "world = u.world(); world:add(0, brain)");
    attach("world");
    test_lua_run(L, "assert(brain:decide(0)); world:tick(1); assert(rebound)");
}
END_TEST

START_TEST(mistakes_are_statuses_with_messages) {
    ut_lua_host *other;
    ut_source health = COLUMN(UT_FLOAT, health);
    attach("brain");
    test_lua_run(L, "curve, file, world = u.linear {}, io.stdout, u.world()");
    ASSERT_REFUSED(test_lua_attach(host, L, "u", &error), UT_BAD_ARGUMENT, "or a world, got table");
    ASSERT_REFUSED(test_lua_attach(host, L, "curve", &error), UT_BAD_ARGUMENT,
                   "a brain or a world");
    ASSERT_REFUSED(test_lua_attach(host, L, "file", &error), UT_BAD_ARGUMENT, "ut_lua_preload");
    ASSERT_REFUSED(ut_lua_attach(host, L, 99, &error), UT_BAD_ARGUMENT, "got nil");
    ASSERT_REFUSED(ut_lua_attach(NULL, L, 1, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_host_create(NULL, NULL, &other, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_bind(NULL, "a", UT_OF_AGENT, health, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_bind(host, NULL, UT_OF_AGENT, health, &error), UT_BAD_ARGUMENT, "name");
    ASSERT_REFUSED(ut_lua_bind(host, "a", UT_OF_PAIR, health, &error), UT_BAD_ARGUMENT, "callback");
    ASSERT_REFUSED(ut_lua_bind(host, "health", UT_OF_CONTEXT, health, &error), UT_BAD_ARGUMENT,
                   "make them agree");
    health.first = 0x7FFFFFFF;
    ASSERT_REFUSED(ut_lua_bind(host, "a", UT_OF_AGENT, health, &error), UT_BAD_ARGUMENT, "2^31");
    ASSERT_REFUSED(ut_lua_bind_targets(host, "a", ut_target_array(NULL, UT_NONE), &error),
                   UT_BAD_ARGUMENT, "at most");
    ASSERT_REFUSED(ut_lua_tick_job(NULL, 0, 0, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_attach(host, NULL, 1, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_attach(host, L, -99, &error), UT_BAD_ARGUMENT, "got nil");
    ASSERT_REFUSED(ut_lua_attach(host, L, LUA_REGISTRYINDEX, &error), UT_BAD_ARGUMENT, "got table");
    ASSERT_REFUSED(ut_lua_host_create(L, NULL, NULL, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_compile(L, 1, NULL, NULL, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_compile(NULL, 1, NULL, &(ut_brain *){0}, &error), UT_BAD_ARGUMENT,
                   "NULL");
    ASSERT_REFUSED(ut_lua_bind(host, "a", (ut_domain)9, health, &error), UT_BAD_ARGUMENT,
                   "a ut_domain");
    const ut_targets late = {.first = 0x7FFFFFFF, .count = 2};
    ASSERT_REFUSED(ut_lua_bind_targets(NULL, "a", late, &error), UT_BAD_ARGUMENT, "NULL");
    ASSERT_REFUSED(ut_lua_bind_targets(host, NULL, late, &error), UT_BAD_ARGUMENT, "name");
    ASSERT_REFUSED(ut_lua_bind_targets(host, "a", late, &error), UT_BAD_ARGUMENT, "below 2^31");
    ASSERT_REFUSED(ut_lua_set_jobs(NULL, 1, NULL, NULL, &error), UT_BAD_ARGUMENT, "NULL");

    ASSERT_OK(ut_lua_host_create(L, NULL, &other, &error));
    test_lua_run(L, "world:add(0, brain)");
    ASSERT_REFUSED(test_lua_attach(other, L, "world", &error), UT_BAD_ARGUMENT, "another host");
    attach("world");
    attach("world");
    ASSERT_REFUSED(test_lua_attach(other, L, "world", &error), UT_BAD_ARGUMENT,
                   "the world has another host");
    ut_lua_host_destroy(other);
    test_lua_run(L, "assert(score(brain, 1) == 0.5)");
}
END_TEST

START_TEST(a_compiled_brain_needs_no_state) {
    ut_brain *brain;
    ut_sources *sources;
    ut_scratch *scratch;
    ut_choice choice;
    ut_query query = ut_agents(2, 1);
    lua_pushinteger(L, 3);
    ASSERT_REFUSED(ut_lua_compile(L, -1, NULL, &brain, &error), UT_BAD_ARGUMENT, "got number");
    ck_assert_ptr_null(brain);
    lua_getglobal(L, "brain");
    ASSERT_OK(ut_lua_compile(L, -1, NULL, &brain, &error));
    lua_close(L);
    L = NULL;
    ASSERT_OK(ut_sources_create(brain, &sources, &error));
    ASSERT_OK(ut_scratch_create(NULL, &scratch, &error));
    ASSERT_REFUSED(ut_decide(sources, scratch, &query, &choice, &error), UT_BAD_ARGUMENT,
                   "input \"health\" has no source");
    ASSERT_OK(ut_bind(sources, "health", COLUMN(UT_FLOAT, health), &error));
    ASSERT_OK(ut_decide(sources, scratch, &query, &choice, &error));
    ck_assert_float_eq(choice.score, 0.75F);
    ut_scratch_destroy(scratch);
    ut_sources_destroy(sources);
    ut_brain_destroy(brain);
}
END_TEST

START_TEST(each_of_a_host_s_allocations_can_fail) {
    for (long n = 1, requests = 1; n <= requests; n++) {
        test_heap heap = {.fail_at = n, .visits = test_sweep_visits()};
        ut_allocator allocator = {test_heap_resize, &heap};
        ut_lua_host *own;
        ut_brain *compiled;
        RETRIED(ut_lua_host_create(L, &allocator, &own, &error));
        RETRIED(test_lua_attach(own, L, "brain", &error));
        for (ut_entity i = 0; i < UNITS; i++) {
            ut_source one = ut_column(UT_FLOAT, &units[i].health, 0, 1);
            one.first = i;
            RETRIED(ut_lua_bind(own, "health", UT_OF_AGENT, one, &error));
        }
        RETRIED(ut_lua_bind_targets(own, "all", ut_target_array(NULL, UNITS), &error));
        test_lua_run(L, "assert(score(brain, 0) == 0.25 and score(brain, 2) == 0.75)");
        lua_getglobal(L, "brain");
        RETRIED(ut_lua_compile(L, -1, &allocator, &compiled, &error));
        lua_pop(L, 1);
        ut_brain_destroy(compiled);
        ut_lua_host_destroy(own);
        ck_assert_int_eq(heap.live, 0);
        requests = heap.requests;
    }
}
END_TEST

static int attach_first(lua_State *state) {
    lua_pushboolean(state, ut_lua_attach(host, state, 1, &error) == UT_BUSY);
    return 1;
}

START_TEST(nothing_is_attached_in_the_middle_of_its_own_decision) {
    lua_register(L, "is_busy", attach_first);
    test_lua_run(
        L, "brain = u.brain { u.action('act', { when = function() return is_busy(it) end }) };"
           "world = u.world(); world:add(0, brain);"
           "it = brain; assert(brain:decide(0) == 'act');"
           "it = world; world:tick(1); assert(world:current(0) == 'act')");
    ck_assert_ptr_nonnull(strstr(error.message, "the world is in the middle of a decision"));
}
END_TEST

/* A tenth of the target, and for a pair a hundredth of the agent too. */
static void fetch_by_target(void *is_pair, const ut_request *request) {
    ck_assert(!request->agents == !is_pair);
    for (uint32_t i = 0; i < request->count; i++) {
        ck_assert_uint_lt(request->targets[i], UNITS);
        request->values[i] =
            request->targets[i] / 10.0 + (is_pair ? request->agents[i] / 100.0 : 0);
    }
}

START_TEST(a_callback_of_the_target_or_the_pair_is_never_asked_about_a_table) {
    test_lua_run(L, _i ? "of = 'pair'" : "of = 'target'");
    test_lua_run(L, "brain = u.brain { u.action('hit', { targets = function() return prey end,"
                    "  u.consider(u.input('worth', { of = of, get = error })) }) }");
    bind("worth", _i ? UT_OF_PAIR : UT_OF_TARGET, ut_callback(fetch_by_target, _i ? units : NULL));
    attach("brain");
    test_lua_run(L, "prey = { 0, 2 };"
                    "assert(math.abs(score(brain, 1) - (of == 'pair' and 0.21 or 0.2)) < 1e-6)");
    test_lua_fail(L, "prey = { 0, {}, 2 }; brain:decide(1)", "the host supplies \"worth\"");
}
END_TEST

static uint32_t list_given(void *entity, ut_listing *listing) {
    listing->entities = entity;
    listing->count = 1;
    return 0;
}

START_TEST(a_host_s_target_from_2_to_the_31_is_not_taken_for_a_script_s_table) {
    static ut_entity entity;
    test_lua_run(L,
                 "brain = u.brain { u.action('hit', { targets = 'all', include_self = true }) }");
    ut_targets targets = _i ? ut_target_callback(list_given, &entity) : ut_target_array(&entity, 1);
    targets.shared = _i == 2;
    ASSERT_OK(ut_lua_bind_targets(host, "all", targets, &error));
    attach("brain");
    entity = 0x7FFFFFFF;
    test_lua_run(L, "assert(select(2, brain:decide(0)) == 2 ^ 31 - 1)");
    test_lua_run(L, "world = u.world(); world:add({}, brain)");
    const ut_entity beyond[] = {0x80000000, 0x80000001, UT_FIRST_POINT};
    for (int i = 0; i < 3; i++) {
        entity = beyond[i];
        test_lua_fail(L, "brain:decide {}", _i == 1 ? "the host supplies" : "all below 2^31");
        test_lua_fail(L, "brain:decide(0)", "all below 2^31");
        test_lua_fail(L, "brain:decide_all { 0, 1 }", "all below 2^31");
        test_lua_fail(L, "world:tick(1)", _i == 1 ? "the host supplies" : "all below 2^31");
    }
}
END_TEST

START_TEST(a_list_and_an_input_may_have_one_name) {
    test_lua_run(L, "brain = u.brain { u.action('hit', { targets = 'health', u.consider("
                    "  u.input('health', { of = 'target', range = { 0, 100 } })) }) }");
    ASSERT_OK(ut_lua_bind_targets(host, "health", ut_target_array(NULL, UNITS), &error));
    attach("brain");
    test_lua_run(L, "assert(score(brain, 0) == 0.75)");
}
END_TEST

START_TEST(a_field_of_the_context_is_not_taken_from_the_agents_column_of_that_name) {
    test_lua_run(L, "brain = one('average', { of = 'context', field = 'health' })");
    attach("brain");
    test_lua_run(L,
                 "assert(select(3, brain:decide(0, { context = { health = 0.125 } })) == 0.125)");
}
END_TEST

START_TEST(a_host_serves_only_the_state_that_it_was_made_for) {
    lua_State *other = test_lua_open(NULL);
    test_lua_run(other, "world = u.world()");
    ASSERT_REFUSED(test_lua_attach(host, other, "world", &error), UT_BAD_ARGUMENT,
                   "another Lua state");
    lua_close(other);
}
END_TEST

START_TEST(a_brain_cannot_be_swapped_for_one_that_has_another_host) {
    ut_lua_host *other;
    ASSERT_OK(ut_lua_host_create(L, NULL, &other, &error));
    test_lua_run(L, "theirs = one('health', {}); world = u.world(); world:add(1, brain)");
    attach("brain");
    ASSERT_OK(test_lua_attach(other, L, "theirs", &error));
    test_lua_fail(L, "world:swap(brain, theirs)", "another host");
    test_lua_run(L, "world:tick(1); assert(select(3, world:current(1)) == 0.5)");
    ut_lua_host_destroy(other);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_column_is_read_in_place_by_every_call);
    tcase_add_test(tests, the_script_supplies_the_rest_and_runs_the_hooks);
    tcase_add_test(tests, the_remaining_fields_are_still_read_in_batches);
    tcase_add_test(tests, fields_goals_positions_and_lists_are_found_by_name);
    tcase_add_test(tests, facts_and_costs_are_found_by_name);
    tcase_add_test(tests, a_fact_is_found_by_its_field_and_in_an_advert);
    tcase_add_test(tests, a_compiled_brain_takes_its_facts_by_name);
    tcase_add_test(tests, a_list_in_a_field_of_the_agent_is_found_by_its_path);
    tcase_add_test(tests, an_input_s_own_name_comes_before_its_field);
    tcase_add_test(tests, a_callback_gets_entities_where_it_asked_for_them);
    tcase_add_loop_test(tests, a_table_never_reaches_the_host_as_an_entity, 0, 2);
    tcase_add_test(tests, tuned_and_swapped_brains_follow_their_origin);
    tcase_add_test(tests, a_variant_and_its_origin_are_attached_apart);
    tcase_add_test(tests, a_reloaded_brain_may_use_what_the_old_one_did_not);
    tcase_add_test(tests, a_world_s_adverts_are_supplied_too);
    tcase_add_test(tests, without_its_host_a_brain_reads_the_script_s_sources_again);
    tcase_add_test(tests, a_trace_has_the_host_s_value_of_an_input_that_a_gate_hid);
    tcase_add_test(tests, a_host_keeps_nothing_alive);
    tcase_add_test(tests, a_world_that_a_finaliser_revived_is_not_attached);
    tcase_add_test(tests, a_host_outlives_its_state);
    tcase_add_test(tests, a_hook_may_rebind_but_a_callback_may_not);
    tcase_add_test(tests, mistakes_are_statuses_with_messages);
    tcase_add_test(tests, a_compiled_brain_needs_no_state);
    tcase_add_test(tests, each_of_a_host_s_allocations_can_fail);
    tcase_add_test(tests, nothing_is_attached_in_the_middle_of_its_own_decision);
    tcase_add_loop_test(tests, a_callback_of_the_target_or_the_pair_is_never_asked_about_a_table, 0,
                        2);
    tcase_add_loop_test(tests, a_host_s_target_from_2_to_the_31_is_not_taken_for_a_script_s_table,
                        0, 3);
    tcase_add_test(tests, a_list_and_an_input_may_have_one_name);
    tcase_add_test(tests, a_field_of_the_context_is_not_taken_from_the_agents_column_of_that_name);
    tcase_add_test(tests, a_host_serves_only_the_state_that_it_was_made_for);
    tcase_add_test(tests, a_brain_cannot_be_swapped_for_one_that_has_another_host);
}
