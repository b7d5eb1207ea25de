/*
 * The Lua module `bench_native`: a function (workload, method, library) that copies a workload to
 * C: copy:run() decides it by that method, and copy:choices() gives the action and target indices.
 */
#include "workload.h"

#include <dlfcn.h>
#include <lauxlib.h>
#include <lua.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum method { SCALAR, SPECIALISED, COLUMNS, STRUCTS, ONE_THREAD, TWO_THREADS };

/* What baselines/specialised.lua compiles. An action of -1 is none. */
typedef void specialised_fn(const float *columns, size_t count, const int32_t *current,
                            int32_t *actions, float *scores);

typedef struct copy {
    bench_workload workload;
    enum method method;
    bench_core core;
    specialised_fn *specialised;
    int32_t *current, *actions;
    float *scores;
} copy;

static void *allocate(lua_State *L, size_t count, size_t size) {
    void *block = aligned_alloc(64, (count * size / 64 + 1) * 64);
    if (!block)
        luaL_error(L, "not enough memory");
    return block;
}

/* These read a field of the table on top of the stack. A missing number is 0. */
static float number(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    float value = (float)lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

static const char *text(lua_State *L, const char *key) {
    lua_getfield(L, -1, key);
    const char *value = luaL_checkstring(L, -1); /* The copy keeps the workload alive. */
    lua_pop(L, 1);
    return value;
}

static int option(lua_State *L, const char *key, const char *const *names) {
    lua_getfield(L, -1, key);
    int index = luaL_checkoption(L, -1, NULL, names);
    lua_pop(L, 1);
    return index;
}

/* Leaves the list on the stack, and returns its length. */
static uint32_t open_list(lua_State *L, const char *key, uint32_t most) {
    lua_getfield(L, -1, key);
    size_t count = lua_rawlen(L, -1);
    if (count > most)
        luaL_error(L, "a native workload has at most %d %s", (int)most, key);
    return (uint32_t)count;
}

static void read_axis(lua_State *L, bench_axis *axis) {
    static const char *const names[] = {"linear",   "quadratic", "logistic", "logit",
                                        "gaussian", "step",      NULL};
    static const ut_curve_kind kinds[] = {UT_LINEAR, UT_QUADRATIC, UT_LOGISTIC,
                                          UT_LOGIT,  UT_GAUSSIAN,  UT_STEP};
    axis->input = (uint32_t)number(L, "input") - 1;
    lua_getfield(L, -1, "curve");
    axis->kind = kinds[option(L, "kind", names)];
    lua_getfield(L, -1, "options");
    axis->m = number(L, "m");
    axis->k = number(L, "k");
    axis->c = number(L, "c");
    axis->b = number(L, "b");
    lua_pop(L, 2);
}

static void read_action(lua_State *L, bench_action *action) {
    action->name = text(L, "name");
    action->weight = number(L, "weight");
    action->axis_count = open_list(L, "axes", MAX_AXES);
    for (uint32_t i = 0; i < action->axis_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        read_axis(L, &action->axes[i]);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void read_brain(lua_State *L, bench_workload *workload) {
    static const char *const domains[] = {"context", "agent", "target", "pair", NULL};
    workload->momentum = number(L, "momentum");
    workload->input_count = open_list(L, "inputs", MAX_INPUTS);
    for (uint32_t i = 0; i < workload->input_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        ut_domain of = (ut_domain)option(L, "of", domains);
        workload->inputs[i] = (bench_input){text(L, "name"), of, number(L, "hi")};
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    workload->action_count = open_list(L, "actions", MAX_ACTIONS);
    for (uint32_t i = 0; i < workload->action_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        read_action(L, &workload->actions[i]);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void read_crowd(lua_State *L, const char *key, const bench_workload *workload,
                       bench_crowd *crowd) {
    size_t count = crowd->count = open_list(L, key, UINT32_MAX);
    size_t x = workload->input_count, fields = crowd->fields = workload->input_count + 2;
    crowd->structs = allocate(L, count * fields, sizeof(float));
    crowd->columns = allocate(L, count * fields, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        for (size_t field = 0; field < fields; field++) {
            const char *name = field < x ? workload->inputs[field].name : field == x ? "x" : "y";
            crowd->structs[i * fields + field] = crowd->columns[field * count + i] =
                number(L, name);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void read_current(lua_State *L, copy *self) {
    bench_workload *workload = &self->workload;
    uint32_t count = open_list(L, "current", workload->agents.count);
    if (count > 0) {
        workload->current = allocate(L, count, sizeof(ut_choice));
        self->current = allocate(L, count, sizeof(int32_t));
    }
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, -1, i + 1);
        self->current[i] = (int32_t)lua_tointeger(L, -1) - 1;
        workload->current[i] = (ut_choice){(uint32_t)self->current[i], UT_NONE, 0};
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static void load_specialised(lua_State *L, copy *self, const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    void *symbol = library ? dlsym(library, "specialised") : NULL;
    if (!symbol)
        luaL_error(L, "%s", dlerror());
    memcpy(&self->specialised, &symbol, sizeof symbol);
    self->actions = allocate(L, self->workload.agents.count, sizeof(int32_t));
    self->scores = allocate(L, self->workload.agents.count, sizeof(float));
}

static int new_copy(lua_State *L) {
    static const char *const methods[] = {"scalar",     "specialised", "columns", "structs",
                                          "one_thread", "two_threads", NULL};
    lua_settop(L, 3);
    copy *self = lua_newuserdata(L, sizeof *self);
    *self = (copy){.method = (enum method)luaL_checkoption(L, 2, NULL, methods)};
    luaL_setmetatable(L, "bench.copy");

    bench_workload *workload = &self->workload;
    lua_pushvalue(L, 1);
    read_brain(L, workload);
    read_crowd(L, "agents", workload, &workload->agents);
    read_crowd(L, "targets", workload, &workload->targets);
    read_current(L, self);
    lua_setuservalue(L, -2);
    workload->choices = allocate(L, workload->agents.count, sizeof(ut_choice));

    ut_error error;
    if (self->method == SPECIALISED)
        load_specialised(L, self, luaL_checkstring(L, 3));
    else if (self->method != SCALAR &&
             bench_core_open(&self->core, workload, self->method == STRUCTS, &error) != UT_OK)
        luaL_error(L, "%s", error.message);
    memset(workload->choices, 0xFF, workload->agents.count * sizeof(ut_choice));
    if (self->method >= ONE_THREAD && bench_world_open(&self->core, workload, &error) != UT_OK)
        luaL_error(L, "%s", error.message);
    return 1;
}

static int run(lua_State *L) {
    copy *self = luaL_checkudata(L, 1, "bench.copy");
    const bench_crowd *agents = &self->workload.agents;
    ut_error error;
    if (self->method == SCALAR)
        bench_scalar(&self->workload);
    else if (self->method == SPECIALISED)
        self->specialised(agents->columns, agents->count, self->current, self->actions,
                          self->scores);
    else if ((self->core.world ? bench_world_tick(&self->core, &self->workload,
                                                  self->method == TWO_THREADS, &error)
                               : bench_core_decide(&self->core, &self->workload, &error)) != UT_OK)
        luaL_error(L, "%s", error.message);
    return 0;
}

/* Indices count from 1, and 0 is none. */
static int choices(lua_State *L) {
    const copy *self = luaL_checkudata(L, 1, "bench.copy");
    uint32_t count = self->workload.agents.count;
    lua_newtable(L);
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        ut_choice choice = self->actions ? (ut_choice){(uint32_t)self->actions[i], UT_NONE, 0}
                                         : self->workload.choices[i];
        lua_pushinteger(L, choice.action == UT_NONE ? 0 : choice.action + 1);
        lua_rawseti(L, -3, i + 1);
        lua_pushinteger(L, choice.target == UT_NONE ? 0 : choice.target - count + 1);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

static int collect(lua_State *L) {
    copy *self = luaL_checkudata(L, 1, "bench.copy");
    bench_workload *w = &self->workload;
    void *blocks[] = {w->agents.structs,  w->agents.columns, w->targets.structs,
                      w->targets.columns, w->current,        w->choices,
                      self->current,      self->actions,     self->scores};
    bench_core_close(&self->core);
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    return 0;
}

static int wall_clock(lua_State *L) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    lua_pushnumber(L, (double)(now.tv_sec % 100000000) + (double)now.tv_nsec / 1e9);
    return 1;
}

/* The module `bench_native.clock`: seconds by the wall clock. */
int luaopen_bench_native_clock(lua_State *L) {
    lua_pushcfunction(L, wall_clock);
    return 1;
}

int luaopen_bench_native(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"run", run}, {"choices", choices}, {"__gc", collect}, {NULL, NULL}};
    luaL_newmetatable(L, "bench.copy");
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, new_copy);
    return 1;
}
