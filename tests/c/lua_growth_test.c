/* How much memory scripts keep. Only the allocator sees the core's share of it. */
#include "support/test_lua.h"

static const char harness[] =
    "if jit then jit.off() end\n"
    "function kept()\n"
    "  for _ = 1, 4 do collectgarbage() end\n"
    "  return allocated()\n"
    "end\n"
    "function big_brain()\n"
    "  local definition, inputs = {}, {}\n"
    "  for i = 1, 12 do inputs[i] = u.input('input' .. i) end\n"
    "  for i = 1, 16 do\n"
    "    local terms = {}\n"
    "    for j, curve in ipairs { u.linear(), u.logistic(), u.quadratic(), u.gaussian() } do\n"
    "      terms[j] = u.consider(inputs[(i + j) % 12 + 1], curve)\n"
    "    end\n"
    "    definition[i] = u.action('a' .. i, terms)\n"
    "  end\n"
    "  return u.brain(definition)\n"
    "end\n"
    /* The bytes of each of `count` things. */
    "function each_takes(count, make)\n"
    "  local things = {}\n"
    "  for i = 1, count do things[i] = false end\n"
    "  make(0)\n"
    "  local before = kept()\n"
    "  for i = 1, count do things[i] = make(i) end\n"
    "  return (kept() - before) / #things\n"
    "end\n";

/* An agent, its brain, a swap, a target, an advert and an error come and go in every round. */
static const char flat_worlds[] =
    "local function id_of(object) return object.id end\n"
    "local function first(candidates) return candidates[1] end\n"
    "local function update(agent) return agent.id % 3 == 0 and error('planned') end\n"
    "local selectors = { u.best(), u.weighted(), u.softmax(), first }\n"
    "local function check(options, select, listing, interval)\n"
    "  local spots, serial = { { id = 'a' }, { id = 'b' } }, 0\n"
    "  local targets = ({ spots, 'spots', function() return spots end })[listing]\n"
    "  options.context = { spots = spots }\n"
    "  local world, sit = u.world(options), u.action('sit', { weight = 0.5, cooldown = 1 })\n"
    "  local brain = u.brain { select = select, adverts = true,\n"
    "    u.action('go', { targets = targets, claim = 'spot', retry_after = 1, update = update }) "
    "}\n"
    "  local stayer = brain\n"
    "  world:add({ id = 0.5 }, stayer, { interval = interval })\n"
    "  local function kept_after(rounds)\n"
    "    for _ = 1, rounds do\n"
    "      serial = serial + 1\n"
    "      local agent, old, spot = { id = serial }, stayer, spots[1]\n"
    "      stayer, spots[1] = stayer:with { ['go.weight'] = serial }, { id = 's' .. serial }\n"
    "      world:remove(spot)\n"
    "      world:advertise(spots[1], sit)\n"
    "      world:swap(old, stayer)\n"
    "      world:add(agent, brain:with { ['go.weight'] = serial }, { interval = interval })\n"
    "      local ok, thrown = pcall(world.tick, world, 1)\n"
    "      assert(ok or thrown:find 'planned', thrown)\n"
    "      world:remove(agent)\n"
    "    end\n"
    "    return kept()\n"
    "  end\n"
    "  local before = kept_after(30)\n"
    "  return kept_after(60) - before\n"
    "end\n"
    "for case = 0, 95 do\n"
    "  local function digit(unit, base) return math.floor(case / unit) % base + 1 end\n"
    "  local paced = digit(2, 2) == 1\n"
    "  local options = { id = digit(1, 2) == 1 and id_of or nil, budget = paced and 1 or nil,\n"
    "    on_error = digit(4, 2) == 1 and type or nil }\n"
    "  local grown = check(options, selectors[digit(8, 4)], digit(32, 3), paced and 3 or 0)\n"
    "  assert(grown < 12000, ('case %d grew by %d bytes'):format(case, grown))\n"
    "end\n";

static const char small_variants[] =
    "local brain = big_brain()\n"
    "local all = brain:params()\n"
    "for path, number in pairs(all) do all[path] = number + 0.125 end\n"
    "for _, parent in ipairs { brain, brain:with(all) } do\n"
    "  for _ = 1, 8 do parent:with {} end\n"
    "  for path, most in pairs { ['a3.weight'] = 4000, momentum = 3000, ['a3.input5.m'] = 7000 } "
    "do\n"
    "    local bytes = each_takes(40, function(i) return parent:with { [path] = 1 + i } end)\n"
    "    assert(bytes < most, ('%s takes %d bytes'):format(path, math.floor(bytes)))\n"
    "  end\n"
    "end\n";

static const char line_of_variants[] =
    "local brain = big_brain()\n"
    "local function kept_after(count)\n"
    "  for i = 1, count do brain = brain:with { ['a' .. i % 16 + 1 .. '.weight'] = i } end\n"
    "  return kept()\n"
    "end\n"
    "local before = kept_after(32)\n"
    "assert(kept_after(128) < before + 12000)\n";

static test_heap heap;

static int allocated(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)heap.bytes);
    return 1;
}

static void run(const char *script) {
    heap = (test_heap){0};
    lua_State *L = test_lua_open(&heap);
    lua_register(L, "allocated", allocated);
    test_lua_run(L, harness);
    test_lua_run(L, script);
    lua_close(L);
    ck_assert_int_eq(heap.live, 0);
}

START_TEST(a_world_stays_the_same_size_under_each_combination_of_options) {
    run(flat_worlds);
}
END_TEST

START_TEST(a_variant_takes_little_even_if_its_parent_has_changed_everything) {
    run(small_variants);
}
END_TEST

START_TEST(a_long_line_of_variants_does_not_keep_its_ancestors) {
    run(line_of_variants);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_world_stays_the_same_size_under_each_combination_of_options);
    tcase_add_test(tests, a_variant_takes_little_even_if_its_parent_has_changed_everything);
    tcase_add_test(tests, a_long_line_of_variants_does_not_keep_its_ancestors);
}
