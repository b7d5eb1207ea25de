/* Scripts in a Lua state whose allocator refuses each request in turn. */
#include "proof/circuit.h"
#include "support/test_lua.h"

#include <lualib.h>
#include <stdlib.h>

/* each(make, call, show): a starved `call` gives the right result, or raises and then gives it. */
static const char harness[] =
    "if jit then jit.off() end\n"
    "u = require 'utility'\n"
    "function flat(value)\n"
    "  if type(value) ~= 'table' then return tostring(value) end\n"
    "  local parts = {}\n"
    "  for key, item in pairs(value) do parts[#parts + 1] = key .. '=' .. flat(item) end\n"
    "  table.sort(parts)\n"
    "  return '{' .. table.concat(parts, ' ') .. '}'\n"
    "end\n"
    "function each(make, call, show)\n"
    "  local wanted, request, raised = show(call(make())), 1 - stride, 0\n"
    "  repeat\n"
    "    request = request + stride\n"
    "    local subject = make()\n"
    "    local refused, ok, result = starve(request, call, subject)\n"
    "    if not ok then\n"
    /* That is what Lua says if its stack cannot grow. */
    "      local message = tostring(result):gsub('stack overflow', 'not enough memory')\n"
    "      assert(message:find 'not enough memory', request .. ': ' .. message)\n"
    "      raised, result = raised + 1, call(subject)\n"
    "    end\n"
    "    local got = show(result)\n"
    "    assert(got == wanted, ('request %d gave %s, not %s'):format(request, got, wanted))\n"
    "  until not refused\n"
    "  assert(raised > 0)\n"
    "end\n";

static const char cast[] =
    "crowd, spots = {}, {}\n"
    "for i = 1, 20 do crowd[i] = { id = i, hp = i * 7 % 10 / 9, x = i, y = 0 } end\n"
    "for i = 1, 18 do spots[i] = { id = 's' .. i, x = i, y = 1 } end\n"
    "function luck(agent, spot) return (agent.x * 3 + (spot and spot.x or 0)) % 7 / 7 end\n"
    "function plain(select)\n"
    "  return u.brain { select = select, momentum = 0.1,\n"
    "    u.action('rest', { u.consider(u.input 'hp', u.points { { 0, 1 }, { 1, 0 } }) }),\n"
    "    u.action('sing', { u.min { u.consider(u.input('luck', { get = luck })) } }) }\n"
    "end\n"
    "function targeted(select)\n"
    "  return u.brain { select = select, adverts = true, goals = { u.goal 'hp' },\n"
    "    u.action('go', { targets = spots, nearest = 3, effects = { hp = -1 },\n"
    "      u.consider(u.distance('far', { range = { 30, 0 } })) }),\n"
    "    u.action('look', { targets = function() return spots end,\n"
    "      u.consider(u.input('luck', { of = 'pair', get = luck })) }) }\n"
    "end\n"
    "function crowded()\n"
    "  local many, ripe = {}, u.input('ripe', { of = 'target' })\n"
    "  for i = 1, 40 do many[i] = { id = i, x = i, y = 0, ripe = i % 4 == 0 } end\n"
    "  return u.brain { select = u.weighted { top = 1 },\n"
    "    u.action('pick', { targets = many, filter = ripe, nearest = 2, claim = 'it' }),\n"
    "    u.action('walk', { targets = many, claim = 'it', retry_after = 1, weight = 0.5 }) }\n"
    "end\n"
    "function crowd_in(brain)\n"
    "  local world = u.world()\n"
    "  for i = 1, 12 do world:add(crowd[i], brain) end\n"
    "  return world\n"
    "end\n"
    "function doings(world)\n"
    "  local taken = {}\n"
    "  for i = 1, 12 do taken[select(2, world:current(crowd[i])).id] = true end\n"
    "  return flat(taken)\n"
    "end\n"
    "function choices(brain) return flat(brain:decide_all(crowd, { seed = 1 })) end\n"
    /* New methods have no working memory yet. */
    "function each_call(brain)\n"
    "  local function methods()\n"
    "    return require 'utility.core'.methods(require 'utility.decide.method_support')\n"
    "  end\n"
    "  local one = { seed = 1 }\n"
    "  local all = { seed = 1, current = brain:decide_all(crowd) }\n"
    "  each(methods, function(m) return { m.decide(brain, crowd[3], one) } end, flat)\n"
    "  each(methods, function(m) return m.decide_all(brain, crowd, all) end, flat)\n"
    "  each(methods, function(m) return m.top(brain, crowd[3], 2) end, flat)\n"
    "  each(methods, function(m) return m.explain(brain, crowd[3], one) end, flat)\n"
    "end\n"
    "function each_change(change)\n"
    "  local old, new = plain(), targeted()\n"
    "  local function make()\n"
    "    local world = u.world()\n"
    "    world:add(crowd[1], old) world:add(crowd[2], new) world:tick(0)\n"
    "    return world\n"
    "  end\n"
    "  each(make, function(world) return { world, change(world, old, new) } end, function(got)\n"
    "    got[1]:tick(0)\n"
    "    local doing = { got[2] }\n"
    "    for i = 1, 3 do doing[i + 1] = { got[1]:current(crowd[i]) } end\n"
    "    return flat(doing)\n"
    "  end)\n"
    "end\n";

/* Each map has a shape of its own, so its points are new. */
static const char maps[] =
    "local shapes = 0\n"
    "function map()\n"
    "  shapes = shapes + 1\n"
    "  local walls = u.grid { width = 22, height = 2 + shapes }\n"
    "  return walls:set(3, 1, true)\n"
    "end\n"
    "function hider(walls)\n"
    "  return u.brain { select = u.weighted(), u.action('hide', {\n"
    "    targets = u.around { walls = walls, radius = 2 }, claim = 'spot',\n"
    "    filter = function(_, spot) return spot.y < 2 end,\n"
    "    u.consider(u.sight('seen', { walls = walls, from = 'foe', default = 1 })),\n"
    "    u.consider(u.count('near', { list = spots, within = 3, at = 'target' })),\n"
    "    u.consider(u.distance('walk', { walls = walls, range = { 5, 0 } })) }) }\n"
    "end\n"
    "crowd[3].foe = crowd[5]\n"
    "function hideout(brain) return { brain:decide(crowd[3], { seed = 1 }) } end\n"
    "function two_in(brain)\n"
    "  local world = u.world { context = { walls = map() } }\n"
    "  world:add(crowd[3], brain) world:add(crowd[9], brain)\n"
    "  return world\n"
    "end\n"
    "function hideouts(world)\n"
    "  return flat { { world:current(crowd[3]) }, { world:current(crowd[9]) } }\n"
    "end\n"
    "function small() return u.grid { width = 5, height = 2 }:fill(1) end\n"
    "function cells(grid) return flat(grid:rows()) end\n";

static const char plans[] =
    "function planner()\n"
    "  return u.brain { adverts = true, facts = { lucky = luck },\n"
    "    u.action('eat', { needs = { meal = true }, targets = spots, claim = 'it',\n"
    "      u.consider(u.plan_cost('effort', { range = { 9, 0 } })) }),\n"
    "    u.action('fly', { needs = { wings = true } }),\n"
    "    u.action('cook', { means = true, needs = { food = true }, gives = { meal = true } }),\n"
    "    u.action('pick', { means = true, gives = { food = true }, cost = 'hp', targets = spots }) "
    "}\n"
    "end\n"
    "function seats(world)\n"
    "  local holders = {}\n"
    "  for i = 1, 12 do holders[world:plan(crowd[i])[3].target.id] = #world:holders(spots[i]) end\n"
    "  return flat(holders)\n"
    "end\n";

/* Groups, numbers that vary, and inputs of the context. */
static const char groups[] =
    "function grouped()\n"
    "  local far = u.consider(u.distance('far', { range = { 30, 0 } }))\n"
    "  return u.brain { select = u.weighted { top = 1, per_action = true }, goals = { u.goal 'hp' "
    "},\n"
    "    u.group('all', { weight = 2, rank = 'y', u.consider(u.input 'hp'),\n"
    "      u.action('go', { targets = spots, far, duration = 'x', effects = { hp = -1 } }) }),\n"
    "    u.action('nap', { u.consider(u.input('dark', { of = 'context', default = 1 })) }) }\n"
    "end\n"
    "function recording(world)\n"
    "  local trace = { '' }\n"
    "  function trace:write(lines) self[1] = self[1] .. lines end\n"
    "  return world:record(trace, { candidates = 1, on_error = function() end }), trace\n"
    "end\n";

/* These make many requests, so only a run under UTILITY_FUZZ refuses every one. */
static const char *const long_scripts[] = {
    ("local changes = { ['all.weight'] = 3, ['all.hp.m'] = 0.5, ['goals.hp.rate'] = 1 } "
     "local brain = grouped() each(function() end, function() return brain:with(changes) end, "
     "choices)"),
    "each_call(grouped())",
    /* A trace may lose lines, but it must not change the game. */
    ("local brain, quiet = targeted(), { on_error = function() end } "
     "each(function() local w = u.world(quiet) w:add(crowd[1], brain) return w end, "
     "function(w) local recorder = recording(w) w:tick(0) "
     "if recorder then recorder:stop() end return w end, "
     "function(w) w:tick(0) return flat { w:current(crowd[1]) } end)"),
    ("local brain, faults = grouped(), { on_error = function() end } "
     "each(function() local w = u.world(faults) w:add({ hp = 'x' }, brain) w:add(crowd[1], brain) "
     "return w end, "
     "function(w) w:tick(0) return w end, function(w) return flat { w:current(crowd[1]) } end)"),
    ("local watching = { read = function() return 'sing.weight = 9' end } "
     "each_change(function(w, old) w:watch(old, 'file', watching) end)"),
    ("local brain, file = plain() local watching = { read = function() return file end } "
     "each(function() local w = u.world() w:add(crowd[1], brain) file = 'sing.weight = 2' "
     "w:watch('file', watching) file = 'sing.weight = 9' return w end, "
     "function(w) w:tick(0) return w end, function(w) w:tick(0) return flat { w:current(crowd[1]) "
     "} end)"),
};

static const char *const scripts[] = {
    "each(function() end, planner, choices)",
    "each(planner, function(brain) return brain:plan(crowd[3]) end, flat)",
    "each_call(planner())",
    ("local brain = planner() each(function() return crowd_in(brain) end, "
     "function(w) w:tick(0) w:plan(crowd[1]) return w end, seats)"),
    "each(function() end, small, cells)",
    "each(small, function(g) return g:fill(function(x) return x end) end, cells)",
    "each(small, function(g) return { g:rows(), tostring(g) } end, flat)",
    "each(small, function(g) return g:stamp(1, 1, { radius = 90, curve = u.sine {} }) end, cells)",
    "each(small, function(g) return g:stamp_all(crowd, { radius = 'x' }) end, cells)",
    "each(small, function(g) return g:flood({ spots[2] }, { cost = small() }) end, cells)",
    "each(map, hider, function(brain) return flat(hideout(brain)) end)",
    "each(function() return hider(map()) end, hideout, flat)",
    "each_call(hider(map()))",
    ("local brain = hider 'walls' each(function() return two_in(brain) end, "
     "function(w) w:tick(0) return w end, hideouts)"),
    ("local brain = hider 'walls' each(function() local w = two_in(brain) w:tick(0) return w end, "
     "function(w) w:restore(w:save()) return w end, hideouts)"),
    "each(u.best, plain, choices)",
    "each(u.weighted, targeted, choices)",
    "each(plain, function(brain) return brain:with { ['rest.hp.y1'] = 0.5 } end, choices)",
    "each_call(plain())",
    "each(plain, function(brain) return { brain:decide(crowd[3]) } end, flat)",
    "each_call(targeted(u.softmax()))",
    "each_call(targeted(function(candidates) return candidates[2] end))",
    "each_change(function(w, _, new) if not w:has(crowd[3]) then w:add(crowd[3], new) end end)",
    "each_change(function(w) w:remove(crowd[2]) end)",
    ("local brain = crowded() each(function() return crowd_in(brain) end, "
     "function(w) w:tick(0) return w end, doings)"),
    "each_change(function(w) w:tick(0) end)",
    "each_change(function(w) return w:explain(crowd[2]) end)",
    "each_change(function(w) w:force(crowd[2], 'go', spots[9]) end)",
    "each_change(function(w) w:advertise(spots[1], u.action('sit', { weight = 9 })) end)",
    "each_change(function(w, old, new) w:swap(old, new) end)",
    "each_change(function(w, _, new) w:set(crowd[1], { brain = new, interval = 1 }) end)",
    "each_change(function(w) w:set(crowd[2], { paused = true }) end)",
    "each_change(function(w) w:cancel(crowd[2]) return w:decide(crowd[2]) end)",
    "each_change(function(w) return { w:cooldown(crowd[2], 'go', 5), w:holders(spots[1]) } end)",
    ("local brain = u.brain { u.group('all', { cooldown = 'hp', start = function() end, "
     "u.action('go', { targets = spots, claim = 'it', cooldown = 'hp' }) }) } "
     "each(function() return crowd_in(brain) end, "
     "function(w) w:tick(0) w:cancel(crowd[1]) w:tick(9) w:tick(0) return w end, doings)"),
    "each_change(function(w) return w:save() end)",
    ("each_change(function(w) w:restore(w:save(), function(id) return spots[id:sub(2) + 0] end) "
     "end)"),
};

/* A starved rewind or refill must leave the world and the snapshot as they were. */
static const char starved_rollback[] =
    "local old, new, sit = plain(), targeted(u.weighted()), u.action('sit', { weight = 9 })\n"
    "local function outcome(world)\n"
    "  world:tick(1)\n"
    "  local present = {}\n"
    "  for i = 1, 20 do present[i] = world:has(crowd[i]) end\n"
    "  return flat(present) .. world:save()\n"
    "end\n"
    "local function make()\n"
    "  local world = u.world()\n"
    "  world:add(crowd[1], old) world:tick(1)\n"
    "  local small = world:snapshot()\n"
    "  for i = 2, 20 do world:add(crowd[i], new) world:advertise(spots[i % 9 + 1], sit) end\n"
    "  world:remove(crowd[1]) world:tick(1)\n"
    "  return world, small, world:snapshot()\n"
    "end\n"
    "local world, small = make()\n"
    "local if_large = outcome(world)\n"
    "world:rewind(small)\n"
    "local if_small = outcome(world)\n"
    /* How often tables must grow depends on addresses, so it sweeps until it has seen enough. */
    "local function sweep(try)\n"
    "  local request, raised = 0, 0\n"
    "  for _ = 1, 1000 do\n"
    "    local refused, ok, result = try(request + 1, make())\n"
    "    assert(ok or tostring(result):find 'not enough memory', result)\n"
    "    request, raised = refused and request + 1 or 0, raised + (ok and 0 or 1)\n"
    "    if not refused and raised > 3 then return end\n"
    "  end\n"
    "  error('too few requests were refused')\n"
    "end\n"
    "sweep(function(request, world, small)\n"
    "  local refused, ok, result = starve(request, function() world:snapshot(small) end)\n"
    "  assert(outcome(world) == if_large)\n"
    "  world:rewind(small)\n"
    "  assert(outcome(world) == (ok and if_large or if_small))\n"
    "  return refused, ok, result\n"
    "end)\n"
    "sweep(function(request, world, small, large)\n"
    "  world:rewind(small)\n"
    /* Its tables shrink, so that they must grow again. */
    "  for i = 1, 3000 do local it = {} world:advertise(it, sit) world:remove(it) end\n"
    "  local refused, ok, result = starve(request, function() world:rewind(large) end)\n"
    "  assert(outcome(world) == (ok and if_large or if_small))\n"
    "  world:rewind(large)\n"
    "  assert(outcome(world) == if_large)\n"
    "  return refused, ok, result\n"
    "end)\n";

/* It uses a new world in every way, with hooks, and then checks what is left of it. */
static const char busy_world[] =
    "local world, spots, agents = nil, { { id = 1 }, { id = 2 } }, { { id = 3 }, { id = 4 }, 5 }\n"
    "local function yes() return true end\n"
    "local function nap() u.wait(1) end\n"
    "local function brain()\n"
    "  return u.brain { adverts = true, select = u.weighted(),\n"
    "    u.action('work', { targets = spots, claim = 'spot', filter = yes, steps = { nap, nap },\n"
    "      retry_after = 1, start = yes, stop = yes }),\n"
    "    u.action('rest', { duration = 1, valid = yes }) }\n"
    "end\n"
    "local old, new, last = brain(), brain(), u.brain { u.action('end', { update = yes }) }\n"
    "local sit = u.action('sit', { claim = 'spot', run = nap })\n"
    "u.world():advertise(1, sit)\n"
    "local function use()\n"
    "  world = nil\n"
    "  world = u.world { on_error = yes }\n"
    "  for _, agent in ipairs(agents) do world:add(agent, old) end\n"
    "  world:advertise(spots[1], sit)\n"
    "  world:tick(1) world:explain(5) world:force(5, 'rest') world:swap(old, new) world:tick(1)\n"
    "  world:restore(world:save(), function(id) return spots[id] end)\n"
    "  local snapshot = world:snapshot()\n"
    "  world:finish(agents[1], false) world:remove(spots[1]) world:remove(agents[2])\n"
    "  world:rewind(snapshot)\n"
    "end\n"
    "local function check()\n"
    "  world = world or u.world()\n"
    "  world:rewind(world:snapshot())\n"
    "  world:tick(1) world:tick(1)\n"
    "  for _, agent in ipairs(agents) do world:remove(agent) assert(not world:has(agent)) end\n"
    "  world:add(5, last)\n"
    "  world:tick(1)\n"
    "  world:swap(last, old)\n"
    "  world:tick(0.25)\n"
    "  assert(world:claim(5, spots[1], 'spot') and world:claim(5, spots[2], 'spot'))\n"
    "end\n"
    "local request, raised = 0, 0\n"
    "repeat\n"
    "  local refused, ok = starve(request + 1, use)\n"
    "  request, raised = request + stride, raised + (ok and 0 or 1)\n"
    "  check()\n"
    "until not refused\n"
    "assert(raised > 100 / stride)\n";

/* starve(n, f, subject) gives whether f made n requests, and then what pcall would. */
static int starve(lua_State *L) {
    void *user;
    lua_getallocf(L, &user);
    test_heap *heap = user;
    lua_settop(L, 3);
    heap->fail_at = heap->requests + (long)lua_tointeger(L, 1);
    const bool failed = lua_pcall(L, 1, 1, 0), refused = heap->requests >= heap->fail_at;
    heap->fail_at = 0;
    lua_pushboolean(L, refused);
    lua_pushboolean(L, !failed);
    lua_pushvalue(L, 2);
    return 3;
}

/* It refuses one request in so many, or in four times as many under UTILITY_QUICK. */
static void run(const char *script, int stride) {
    test_heap heap = {.again = 1, .visits = test_sweep_visits()};
    lua_State *L = test_lua_newstate(test_heap_resize, &heap);
    ck_assert_ptr_nonnull(L);
    luaL_openlibs(L);
    ut_lua_preload(L);
    lua_register(L, "starve", starve);
    lua_pushinteger(L, getenv("UTILITY_QUICK") ? 4 * stride : stride);
    lua_setglobal(L, "stride");
    if (luaL_dostring(L, harness) || luaL_dostring(L, cast) || luaL_dostring(L, maps) ||
        luaL_dostring(L, plans) || luaL_dostring(L, groups) || luaL_dostring(L, script))
        ck_abort_msg("%.60s: %.1500s", script, lua_tostring(L, -1));
    lua_close(L);
    ck_assert_int_eq(heap.live, 0);
}

START_TEST(each_allocation_can_fail_without_a_leak_or_a_wrong_result) {
    run(scripts[_i], 1);
}
END_TEST

START_TEST(each_allocation_can_fail_and_leave_a_world_that_works) {
    run(busy_world, 1);
}
END_TEST

START_TEST(each_allocation_of_a_snapshot_or_a_rewind_can_fail_and_change_nothing) {
    run(starved_rollback, 1);
}
END_TEST

START_TEST(allocations_of_groups_traces_and_watches_can_fail_without_a_wrong_result) {
    run(long_scripts[_i], getenv("UTILITY_FUZZ") ? 1 : 7);
}
END_TEST

/* A proof's arenas only take new blocks, so this refuses nothing but more room for its boxes. */
static void *refuse_growth(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    if (new_size > 0)
        return block && new_size > old_size ? NULL : realloc(block, new_size);
    free(block);
    return NULL;
}

/* (compiled circuit) -> the same */
static int limit_boxes(lua_State *L) {
    ut_circuit *circuit = lua_touserdata(L, 1);
    circuit->arena.allocator.resize = refuse_growth;
    return 1;
}

START_TEST(a_proof_that_has_no_room_for_its_boxes_is_undecided) {
    lua_State *L = test_lua_open_in_checkout();
    lua_register(L, "limit_boxes", limit_boxes);
    test_lua_run(L, "local tune, core = require 'utility.tune', require 'utility.core'\n"
                    "local x, y = u.consider(u.input 'x'), u.consider(u.input 'y')\n"
                    "local brain = u.brain { u.action('a', { x, y, aggregate = 'max' }),\n"
                    "  u.action('b', { x, y, aggregate = 'rms', weight = 0.99 }) }\n"
                    "local function prove() return tune.test(brain, { { avoid = 'b' } }) end\n"
                    "assert(prove().proved == 1)\n"
                    "local compile = core.circuit\n"
                    "function core.circuit(circuit) return limit_boxes(compile(circuit)) end\n"
                    "local outcome = prove().scenarios[1]\n"
                    "assert(outcome.status == 'undecided', outcome.status)\n"
                    "assert(outcome.reason:find 'too many boxes', outcome.reason)");
    lua_close(L);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_proof_that_has_no_room_for_its_boxes_is_undecided);
    tcase_add_loop_test(tests,
                        allocations_of_groups_traces_and_watches_can_fail_without_a_wrong_result, 0,
                        sizeof long_scripts / sizeof *long_scripts);
    tcase_add_test(tests, each_allocation_of_a_snapshot_or_a_rewind_can_fail_and_change_nothing);
    tcase_add_test(tests, each_allocation_can_fail_and_leave_a_world_that_works);
    tcase_add_loop_test(tests, each_allocation_can_fail_without_a_leak_or_a_wrong_result, 0,
                        sizeof scripts / sizeof *scripts);
}
