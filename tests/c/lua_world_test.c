/* A world in a Lua state whose allocator refuses each request in turn. */
#include "support/support.h"
#include "utility_lua.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

/* It returns a function that uses a new world in every way, and one that checks the same world. */
static const char script[] =
    "local u = require 'utility'\n"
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
    "  world:finish(agents[1], false) world:remove(spots[1]) world:remove(agents[2])\n"
    "end\n"
    "local function check()\n"
    "  world = world or u.world()\n"
    "  world:tick(1) world:tick(1)\n"
    "  for _, agent in ipairs(agents) do world:remove(agent) assert(not world:has(agent)) end\n"
    "  world:add(5, last)\n"
    "  world:tick(1)\n"
    "  world:swap(last, old)\n"
    "  world:tick(0.25)\n"
    "  assert(world:claim(5, spots[1], 'spot') and world:claim(5, spots[2], 'spot'))\n"
    "end\n"
    "return use, check\n";

typedef struct heap {
    long refuse_in; /* Requests until the first that is refused; 0 for none. */
    int refusals;   /* How many in a row: Lua collects and asks again. */
    long blocks;
} heap;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    heap *self = user;
    old_size = block ? old_size : 0;
    if (new_size > old_size && self->refuse_in > 1) {
        self->refuse_in--;
    } else if (new_size > old_size && self->refuse_in == 1 && self->refusals > 0) {
        self->refusals--;
        return NULL;
    }
    self->blocks += (new_size > 0) - (block != NULL);
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

START_TEST(each_allocation_can_fail_and_leave_a_world_that_works) {
    heap memory = {0};
    lua_State *L = lua_newstate(resize, &memory);
    ck_assert_ptr_nonnull(L);
    luaL_openlibs(L);
    ut_lua_preload(L);
    ck_assert_int_eq(luaL_dostring(L, "if jit then jit.off() end"), 0);
    ck_assert_msg(luaL_dostring(L, script) == 0, "%s", lua_tostring(L, -1));
    long turn = 0, raised = 0;
    do {
        lua_pushvalue(L, 1);
        memory.refuse_in = ++turn;
        memory.refusals = 2;
        raised += lua_pcall(L, 0, 0, 0) != 0;
        memory.refuse_in = 0;
        lua_settop(L, 2);
        lua_pushvalue(L, 2);
        if (lua_pcall(L, 0, 0, 0) != 0)
            ck_abort_msg("after refusing request %ld: %s", turn, lua_tostring(L, -1));
    } while (memory.refusals < 2);
    ck_assert_int_gt(raised, 100);
    lua_close(L);
    ck_assert_int_eq(memory.blocks, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_allocation_can_fail_and_leave_a_world_that_works);
}
