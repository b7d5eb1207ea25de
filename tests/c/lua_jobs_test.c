/* A script's world on a host's threads. */
#include "support/test_lua.h"

#include <pthread.h>

enum { UNITS = 1500, WORKERS = 3, TICKS = 6, PLACES = 40 };

static float health[UNITS], x[UNITS], y[UNITS], enemy[UNITS], armed[UNITS];
static ut_error error;

static const char SCRIPT[] =
    "local health = u.input('health', { range = { 0, 100 } });"
    "local near = u.consider(u.distance('distance', { range = { 80, 0 } }));"
    "local function note(agent, target) hash = (hash * 31 + agent + (target or 0)) % 1000003 end;"
    "function declare(when) return u.brain { select = u.weighted { reroll = 2 },"
    "  u.action('visit', { targets = 'places', capacity = 9, nearest = 3, near, when = when,"
    "    u.consider(u.input('appeal', { of = 'pair', get = error })), start = note, duration = 2 "
    "}),"
    "  u.action('rest', { u.consider(health, u.linear {}:invert()), stop = note }) } end;"
    "hash, world, brain = 0, u.world { seed = 3 }, declare();"
    "for agent = 0, 1499 do world:add(agent, brain) end";

static void appeal(void *user, const ut_request *request) {
    (void)user;
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = (request->agents[i] * 7 + request->targets[i]) % 10 / 10.0;
}

typedef struct game {
    lua_State *L;
    ut_lua_host *host;
    test_heap heap; /* Lua's. It is not safe for threads, which a sanitiser would notice. */
    uint32_t jobs;  /* How many were offered. */
} game;

static void in_order(void *user, ut_lua_tick *tick, uint32_t jobs) {
    ((game *)user)->jobs += jobs;
    for (uint32_t job = 0; job < jobs; job++)
        ut_lua_tick_job(tick, job, job % WORKERS, NULL);
}

/* A host that starts no threads shares Lua's heap. */
static void open_game(game *self, ut_lua_jobs_fn *run) {
    const ut_allocator shared = {test_heap_resize, &self->heap};
    for (int i = 0; i < UNITS; i++) {
        health[i] = (float)(i * 37 % 101);
        x[i] = (float)(i * 13 % 97);
        y[i] = (float)(i * 29 % 89);
        enemy[i] = (float)(i * 7 % 50 - 5);
        armed[i] = i % 3 == 0;
    }
    *self = (game){0};
    self->L = test_lua_open(&self->heap);
    test_lua_run(self->L, SCRIPT);
    ASSERT_OK(ut_lua_host_create(self->L, run == in_order ? &shared : NULL, &self->host, &error));
    const char *const names[] = {"health", "x", "y", "enemy", "armed"};
    const float *const columns[] = {health, x, y, enemy, armed};
    for (int i = 0; i < 5; i++)
        ASSERT_OK(ut_lua_bind(self->host, names[i], UT_OF_AGENT,
                              ut_column(UT_FLOAT, columns[i], sizeof(float), UNITS), &error));
    ASSERT_OK(ut_lua_bind(self->host, "appeal", UT_OF_PAIR, ut_callback(appeal, NULL), &error));
    ASSERT_OK(ut_lua_bind_targets(self->host, "places", ut_target_array(NULL, PLACES), &error));
    ASSERT_OK(ut_lua_set_jobs(self->host, WORKERS, run, self, &error));
    ASSERT_OK(test_lua_attach(self->host, self->L, "world", &error));
}

/* Plays, closes the game, and returns the hash of its hooks. */
static double play(game *self) {
    for (int tick = 0; tick < TICKS; tick++)
        test_lua_run(self->L, "world:tick(0.5)");
    lua_getglobal(self->L, "hash");
    double hash = lua_tonumber(self->L, -1);
    ut_lua_host_destroy(self->host);
    lua_close(self->L);
    ck_assert_int_eq(self->heap.live, 0);
    return hash;
}

typedef struct share {
    ut_lua_tick *tick;
    uint32_t worker, jobs;
} share;

static void *work_backwards(void *argument) {
    const share *mine = argument;
    for (uint32_t job = mine->jobs; job-- > 0;)
        if (job % WORKERS == mine->worker)
            ut_lua_tick_job(mine->tick, job, mine->worker, NULL);
    return NULL;
}

static long lua_calls;

static void count_call(lua_State *L, lua_Debug *where) {
    (void)L;
    (void)where;
    lua_calls++;
}

/* It also checks that the jobs neither call Lua nor use its allocator. */
static void on_threads(void *user, ut_lua_tick *tick, uint32_t jobs) {
    game *self = user;
    long requests = self->heap.requests, calls = lua_calls;
    pthread_t threads[WORKERS];
    share shares[WORKERS];
    for (uint32_t i = 0; i < WORKERS; i++) {
        shares[i] = (share){tick, i, jobs};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work_backwards, &shares[i]), 0);
    }
    for (uint32_t i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);
    ck_assert(self->heap.requests == requests && lua_calls == calls);
    self->jobs += jobs;
}

static void refuse_all(void *user, ut_lua_tick *tick, uint32_t jobs) {
    ((game *)user)->jobs += jobs;
    ASSERT_REFUSED(ut_lua_tick_job(tick, jobs, 0, &error), UT_BAD_ARGUMENT, "there are");
    ASSERT_REFUSED(ut_lua_tick_job(tick, 0, WORKERS, &error), UT_BAD_ARGUMENT, "3 workers");
}

static const char *const VARIATIONS[] = {
    "",
    "local other = declare(function(agent) return agent % 3 > 0 end);"
    "for agent = 0, 1499, 2 do world:remove(agent); world:add(agent, other) end",
    "local walls = u.grid { width = 25, height = 23, cell = 4 };"
    "walls:fill(function(x, y) return (x * 3 + y * 5) % 7 == 0 end);"
    "local function note(agent, spot) hash = (hash * 31 + agent + spot.x * spot.y) % 1000003 end;"
    "local spatial = u.brain { select = u.weighted(), u.action('hide', {"
    "  targets = u.around { walls = walls, radius = 6 },"
    "  claim = 'spot', capacity = 2, start = note,"
    "  u.consider(u.sight('seen', { from = 'enemy', walls = walls, default = 1 })),"
    "  u.consider(u.distance('walk', { walls = walls, range = { 15, 0 } })),"
    "  u.consider(u.count('near', { list = 'places', at = 'target', within = 19 })) }) };"
    "for agent = 0, 899 do world:remove(agent) end;"
    "world:swap(brain, spatial)",
    "local function note(agent, place) hash = (hash * 31 + agent + (place or 0)) % 1000003 end;"
    "world:advertise(7, u.action('lend', { means = true, gives = { armed = true }, cost = 'health',"
    "  needs = { enemy = true }, start = note }));"
    "world:swap(brain, u.brain { adverts = true, speed = 9,"
    "  facts = { fit = u.input('health', { range = { 50, 100 } }) },"
    "  u.action('raid', { needs = { armed = true, fit = true }, targets = 'places', capacity = 20,"
    "    u.consider(u.plan_cost('effort', { range = { 200, 0 } })), start = note }),"
    "  u.action('forge', { means = true, gives = { armed = true }, cost = 70, targets = 'places',"
    "    nearest = 2, capacity = 5, duration = 1, start = note }),"
    "  u.action('heal', { means = true, gives = { fit = true }, duration = 1, stop = note }) })",
};

START_TEST(threads_change_nothing_and_never_meet_lua) {
    ut_lua_jobs_fn *const runs[] = {NULL, on_threads, refuse_all};
    double hashes[3];
    for (int i = 0; i < 3; i++) {
        game self;
        open_game(&self, runs[i]);
        test_lua_run(self.L, VARIATIONS[_i]);
        lua_sethook(self.L, count_call, LUA_MASKCALL, 0);
        hashes[i] = play(&self);
        ck_assert(i == 0 || self.jobs > 2 * TICKS);
    }
    ck_assert(lua_calls > 0 && hashes[0] > 0 && hashes[1] == hashes[0] && hashes[2] == hashes[0]);
}
END_TEST

START_TEST(a_fact_or_a_cost_from_the_script_keeps_a_brain_off_the_threads) {
    static const char *const sources[] = {"fact = function() asked = true end",
                                          "cost = function() asked = true; return 1 end"};
    game self;
    open_game(&self, on_threads);
    test_lua_run(self.L, sources[_i]);
    test_lua_run(self.L,
                 "world:swap(brain, u.brain { facts = { fit = fact },"
                 "  u.action('raid', { needs = { armed = true, fit = fact and false } }),"
                 "  u.action('forge', { means = true, gives = { armed = true }, cost = cost }) });"
                 "world:tick(1); assert(asked and world:current(1) == 'forge')");
    play(&self);
    ck_assert_uint_eq(self.jobs, 0);
}
END_TEST

START_TEST(the_script_s_own_sources_give_the_same_run) {
    game native, scripted;
    open_game(&native, on_threads);
    open_game(&scripted, NULL);
    ut_lua_host_destroy(scripted.host);
    scripted.host = NULL;
    /* The same declarations, reading the same numbers from Lua tables. */
    test_lua_run(
        scripted.L,
        "local Health, X, Y, places = {}, {}, {}, {};"
        "for i = 0, 1499 do Health[i], X[i], Y[i] = i * 37 % 101, i * 13 % 97, i * 29 % 89 end;"
        "for i = 1, 40 do places[i] = i - 1 end;"
        "local input, action, new = u.input, u.action, u.brain;"
        "function u.input(name, o) if name == 'health' then o.field = Health else"
        "  o.get = function(a, t) return (a * 7 + t) % 10 / 10 end end; return input(name, o) end;"
        "function u.action(name, o) o.targets = o.targets and places; return action(name, o) end;"
        "function u.brain(o) o.position = { X, Y }; return new(o) end");
    test_lua_run(scripted.L, SCRIPT);
    ck_assert(play(&native) == play(&scripted));
}
END_TEST

START_TEST(a_rewind_on_threads_changes_nothing_and_gives_the_host_to_a_brain_that_returns) {
    game straight, rewound;
    open_game(&straight, on_threads);
    open_game(&rewound, on_threads);
    test_lua_run(rewound.L, "world, brain = u.world { seed = 3 }, declare();"
                            "for agent = 0, 1499 do world:add(agent, brain) end;"
                            "start = world:snapshot();"
                            "for agent = 0, 1499 do world:remove(agent) end");
    ASSERT_OK(test_lua_attach(rewound.host, rewound.L, "world", &error));
    test_lua_run(rewound.L, "world:rewind(start); world:tick(1); world:swap(brain, declare());"
                            "world:remove(3); world:tick(1); world:rewind(start); hash = 0");
    rewound.jobs = 0;
    ck_assert(play(&rewound) == play(&straight) && rewound.jobs == straight.jobs);
}
END_TEST

/* AddressSanitizer sees it if the tick looks at the advert. */
START_TEST(a_tick_with_nobody_due_does_not_look_at_an_advert_that_has_gone) {
    game self;
    open_game(&self, on_threads);
    test_lua_run(self.L, "world:advertise(1, u.action 'sit'); world:tick(1);"
                         "for agent = 0, 1499 do world:remove(agent) end;"
                         "for _ = 1, 4 do collectgarbage() end");
    self.jobs = 0;
    play(&self);
    ck_assert_uint_eq(self.jobs, 0);
}
END_TEST

START_TEST(a_decision_s_lua_calls_do_not_grow_with_its_targets) {
    game self;
    open_game(&self, NULL);
    test_lua_run(self.L, "function decide() assert(brain:decide(50)) end; decide()");
    lua_sethook(self.L, count_call, LUA_MASKCALL, 0);
    long calls[2];
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(
            ut_lua_bind_targets(self.host, "places", ut_target_array(NULL, i * UNITS), &error));
        lua_calls = 0;
        test_lua_run(self.L, "decide()");
        calls[i] = lua_calls;
    }
    ck_assert_int_eq(calls[0], calls[1]);
    ut_lua_host_destroy(self.host);
    lua_close(self.L);
}
END_TEST

START_TEST(a_world_ticks_on_after_its_threaded_host_has_gone) {
    game self;
    open_game(&self, on_threads);
    ASSERT_REFUSED(ut_lua_set_jobs(self.host, 0, on_threads, NULL, &error), UT_BAD_ARGUMENT,
                   "1023");
    test_lua_run(self.L, "world:tick(1)");
    ut_lua_host_destroy(self.host);
    test_lua_run(self.L, "world:swap(brain, u.brain { u.action 'wait' }); world:tick(1);"
                         "assert(world:current(1499) == 'wait')");
    lua_close(self.L);
}
END_TEST

START_TEST(lua_s_memory_can_run_out_in_any_call_of_the_host_s) {
    game self;
    open_game(&self, NULL);
    ut_lua_host_destroy(self.host);
    lua_getglobal(self.L, "brain");
    ut_status status = UT_NO_MEMORY;
    for (long n = 1; status == UT_NO_MEMORY; n++) {
        ut_brain *brain = NULL;
        self.heap.fail_at = self.heap.requests + n;
        status = ut_lua_host_create(self.L, NULL, &self.host, &error);
        status = status ? status : ut_lua_attach(self.host, self.L, -1, &error);
        status = status ? status : ut_lua_compile(self.L, -1, NULL, &brain, &error);
        ut_brain_destroy(brain);
        ut_lua_host_destroy(self.host);
        ck_assert_int_eq(lua_gettop(self.L), 1);
        status = status == UT_OK && self.heap.requests >= self.heap.fail_at ? UT_NO_MEMORY : status;
    }
    ASSERT_OK(status);
    lua_close(self.L);
    ck_assert_int_eq(self.heap.live, 0);
}
END_TEST

START_TEST(a_brain_goes_to_the_threads_only_if_its_selector_and_adverts_need_no_lua) {
    static const char *const options[] = {
        "options = { adverts = true }",
        "options = { select = function(candidates) return candidates[1] end }",
        "options = { adverts = true, select = u.weighted() }",
        "options = { adverts = true }; world:advertise(7, u.action('ask', { when = type }))"};
    game self;
    open_game(&self, on_threads);
    ASSERT_REFUSED(ut_lua_set_jobs(self.host, 1024, on_threads, &self, &error), UT_BAD_ARGUMENT,
                   "from 1 to 1023");
    test_lua_run(self.L, options[_i]);
    test_lua_run(self.L, "options[1] = u.action('rest'); world:swap(brain, u.brain(options));"
                         "world:tick(1); assert(world:current(1499) == 'rest')");
    play(&self);
    ck_assert_int_eq(self.jobs > 0, _i == 0);
}
END_TEST

START_TEST(a_tick_with_jobs_makes_the_same_choices_when_any_allocation_is_refused) {
    game self;
    open_game(&self, in_order);
    self.heap.visits = test_sweep_visits();
    /* LuaJIT can crash if memory runs out in code that it has compiled. */
    test_lua_run(self.L, "if jit then jit.off() jit.flush() end;"
                         "function tick() return pcall(world.tick, world, 0) end");
    bool is_refused = true;
    for (long n = 0; is_refused; n++) {
        test_lua_run(self.L,
                     "world, variant = u.world(), brain:with { ['rest.weight'] = 0.5 };"
                     "for agent = 1, 3 do world:add(agent, agent > 1 and brain or variant) end");
        lua_getglobal(self.L, "tick");
        lua_getglobal(self.L, "world");
        self.heap.fail_at = n > 0 ? self.heap.requests + n : 0;
        RETRIED(ut_lua_attach(self.host, self.L, -1, &error));
        lua_pop(self.L, 1);
        ck_assert(!lua_pcall(self.L, 0, 2, 0));
        /* Lua calls it an overflow when it has no memory to grow its stack. */
        const char *message = lua_toboolean(self.L, -2) ? NULL : lua_tostring(self.L, -1);
        ck_assert_msg(!message || strstr(message, "not enough memory") ||
                          strstr(message, "stack overflow"),
                      "%s", message);
        is_refused = self.heap.requests >= self.heap.fail_at;
        self.heap.fail_at = 0;
        lua_pop(self.L, 2);
        test_lua_run(
            self.L,
            "world:tick(0); local doing = '';"
            "for i = 1, 3 do doing = doing .. world:current(i) .. select(3, world:current(i)) end;"
            "wanted = wanted or doing; assert(doing == wanted, doing)");
    }
    ck_assert_uint_gt(self.jobs, 20);
    play(&self);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_tick_with_jobs_makes_the_same_choices_when_any_allocation_is_refused);
    tcase_add_loop_test(tests, threads_change_nothing_and_never_meet_lua, 0, 4);
    tcase_add_loop_test(tests, a_fact_or_a_cost_from_the_script_keeps_a_brain_off_the_threads, 0,
                        2);
    tcase_add_test(tests, the_script_s_own_sources_give_the_same_run);
    tcase_add_test(tests,
                   a_rewind_on_threads_changes_nothing_and_gives_the_host_to_a_brain_that_returns);
    tcase_add_test(tests, a_tick_with_nobody_due_does_not_look_at_an_advert_that_has_gone);
    tcase_add_test(tests, a_decision_s_lua_calls_do_not_grow_with_its_targets);
    tcase_add_test(tests, a_world_ticks_on_after_its_threaded_host_has_gone);
    tcase_add_test(tests, lua_s_memory_can_run_out_in_any_call_of_the_host_s);
    tcase_add_loop_test(
        tests, a_brain_goes_to_the_threads_only_if_its_selector_and_adverts_need_no_lua, 0, 4);
}
