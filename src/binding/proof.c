/* lua/utility/tune/proof/circuit.lua describes the tables and the methods. Indices count from 1. */
#include "base/strict.h"

#include "binding/proof.h"

#include "define/limits.h"
#include "proof/search.h"

#define CIRCUIT_TYPE "utility.circuit"

enum { MOST_SAMPLES = 128 };

typedef struct compiled_circuit {
    ut_circuit circuit;
    bool usable;
    double *point;
    ut_proof search;
    ut_samples samples;
    double limits[MOST_SAMPLES]; /* The threat that each sample may come to. */
} compiled_circuit;

static void need_memory(lua_State *L, const ut_circuit *circuit) {
    if (circuit->arena.failed)
        luaL_error(L, "not enough memory");
}

static void need_form(lua_State *L, bool holds) {
    if (!holds)
        luaL_error(L, "malformed circuit");
}

/* Pushes a list that is a field of the table on top, and makes room for its items. */
static void *open_list(lua_State *L, ut_circuit *circuit, const char *key, size_t size,
                       uint32_t *count) {
    need_form(L, lua_istable(L, -1));
    lua_getfield(L, -1, key);
    *count = lua_istable(L, -1) ? (uint32_t)ut_lua_rawlen(L, -1) : 0;
    void *items = *count > 0 ? ut_circuit_take(circuit, *count, size) : NULL;
    need_memory(L, circuit);
    return items;
}

static double pop_number(lua_State *L) {
    double number = lua_tonumber(L, -1);
    need_form(L, lua_isnumber(L, -1) && number == number);
    lua_pop(L, 1);
    return number;
}

static uint32_t pop_index(lua_State *L, uint32_t count) {
    double number = pop_number(L);
    need_form(L, number >= 1 && number <= count);
    return (uint32_t)number - 1;
}

static uint32_t index_field(lua_State *L, const char *key, uint32_t count) {
    lua_getfield(L, -1, key);
    return pop_index(L, count);
}

static uint32_t optional_index_field(lua_State *L, const char *key, uint32_t count) {
    lua_getfield(L, -1, key);
    const bool is_given = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_given ? index_field(L, key, count) : UT_NONE;
}

static double *read_numbers(lua_State *L, ut_circuit *circuit, const char *key, uint32_t *count) {
    double *numbers = open_list(L, circuit, key, sizeof *numbers, count);
    for (uint32_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (int)i + 1);
        numbers[i] = pop_number(L);
    }
    lua_pop(L, 1);
    return numbers;
}

static uint32_t *read_cells(lua_State *L, ut_circuit *circuit, const char *key, uint32_t known,
                            uint32_t *count) {
    uint32_t *cells = open_list(L, circuit, key, sizeof *cells, count);
    for (uint32_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (int)i + 1);
        cells[i] = pop_index(L, known);
    }
    lua_pop(L, 1);
    return cells;
}

static void read_variable(lua_State *L, ut_circuit *circuit, void *items, uint32_t index) {
    ut_variable *variable = (ut_variable *)items + index;
    variable->choices = read_numbers(L, circuit, "choices", &variable->choice_count);
    lua_getfield(L, -1, "lo");
    variable->range.lo = pop_number(L);
    lua_getfield(L, -1, "hi");
    variable->range.hi = pop_number(L);
    need_form(L, variable->range.lo <= variable->range.hi);
    for (uint32_t i = 1; i < variable->choice_count; i++)
        need_form(L, variable->choices[i - 1] < variable->choices[i]);
    if (variable->choices)
        variable->range =
            (ut_range){variable->choices[0], variable->choices[variable->choice_count - 1]};
}

static uint32_t word_field(lua_State *L, const char *key, ut_name_fn *name_of) {
    lua_getfield(L, -1, key);
    uint32_t value = ut_value_named(name_of, lua_tostring(L, -1));
    need_form(L, value != UT_NONE);
    lua_pop(L, 1);
    return value;
}

static void read_cell(lua_State *L, ut_circuit *circuit, void *items, uint32_t index) {
    ut_circuit_cell *cell = (ut_circuit_cell *)items + index;
    cell->args = read_cells(L, circuit, "args", index, &cell->arg_count);
    cell->numbers = read_numbers(L, circuit, "numbers", &cell->number_count);
    cell->operation = (ut_operation)word_field(L, "operation", ut_operation_name);
    if (cell->operation == UT_CELL_VARIABLE)
        cell->kind = index_field(L, "kind", circuit->variable_count);
    else if (cell->operation == UT_CELL_CURVE)
        cell->kind = word_field(L, "kind", ut_curve_name);
    else if (cell->operation == UT_CELL_FOLD)
        cell->kind = word_field(L, "kind", ut_aggregator_name);
    lua_getfield(L, -1, "single");
    cell->single = lua_toboolean(L, -1);
    lua_pop(L, 1);
    ut_status status = ut_circuit_admit(circuit, cell);
    need_memory(L, circuit);
    need_form(L, status == UT_OK);
}

static void read_contender(lua_State *L, ut_circuit *circuit, void *items, uint32_t index) {
    ut_contender *contender = (ut_contender *)items + index;
    uint32_t cells = circuit->cell_count;
    contender->gates = read_cells(L, circuit, "gates", cells, &contender->gate_count);
    contender->score = index_field(L, "score", cells);
    contender->cutoff = index_field(L, "cutoff", cells);
    contender->rank = index_field(L, "rank", cells);
    contender->total = index_field(L, "total", cells);
    contender->order = index_field(L, "order", UINT32_MAX);
    contender->entrant = index_field(L, "entrant", UINT32_MAX);
    contender->draw_threshold = optional_index_field(L, "draw_threshold", cells);
    contender->lead = optional_index_field(L, "lead", cells);
}

typedef void circuit_item_fn(lua_State *L, ut_circuit *circuit, void *items, uint32_t index);

static void *read_each(lua_State *L, ut_circuit *circuit, const char *key, size_t size,
                       circuit_item_fn *read, uint32_t *count) {
    void *items = open_list(L, circuit, key, size, count);
    for (uint32_t i = 0; i < *count; i++) {
        lua_rawgeti(L, -1, (int)i + 1);
        read(L, circuit, items, i);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return items;
}

static int circuit_new(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    compiled_circuit *self = lua_newuserdata(L, sizeof *self);
    *self = (compiled_circuit){.circuit.arena.allocator = ut_allocator_or_default(NULL)};
    luaL_getmetatable(L, CIRCUIT_TYPE);
    lua_setmetatable(L, -2);
    ut_circuit *c = &self->circuit;
    c->spare.allocator = c->arena.allocator;
    lua_pushvalue(L, 1);
    c->variables =
        read_each(L, c, "variables", sizeof(ut_variable), read_variable, &c->variable_count);
    c->cells = read_each(L, c, "cells", sizeof(ut_circuit_cell), read_cell, &c->cell_count);
    c->allowed =
        read_each(L, c, "allowed", sizeof(ut_contender), read_contender, &c->allowed_count);
    c->forbidden =
        read_each(L, c, "forbidden", sizeof(ut_contender), read_contender, &c->forbidden_count);
    lua_getfield(L, -1, "top");
    c->top = (uint32_t)ut_lesser(ut_greater(pop_number(L), 0), UINT32_MAX);
    lua_pop(L, 1);
    self->point = ut_circuit_take(c, c->variable_count, sizeof *self->point);
    need_memory(L, c);
    self->usable = true;
    return 1;
}

static int circuit_close(lua_State *L) {
    compiled_circuit *self = luaL_checkudata(L, 1, CIRCUIT_TYPE);
    if (self->search.circuit)
        ut_proof_close(&self->search);
    ut_arena_free(&self->circuit.arena);
    ut_arena_free(&self->circuit.spare);
    *self = (compiled_circuit){.circuit.arena.allocator = ut_allocator_or_default(NULL)};
    return 0;
}

static compiled_circuit *check_circuit(lua_State *L) {
    compiled_circuit *self = luaL_checkudata(L, 1, CIRCUIT_TYPE);
    luaL_argcheck(L, self->usable, 1, "the circuit is closed");
    need_memory(L, &self->circuit);
    return self;
}

static ut_proof *search_of(lua_State *L, compiled_circuit *self) {
    if (!self->search.circuit)
        ut_proof_open(&self->search, &self->circuit);
    need_memory(L, &self->circuit);
    return &self->search;
}

static ut_samples *samples_of(lua_State *L, compiled_circuit *self) {
    if (!self->samples.circuit)
        ut_samples_open(&self->samples, &self->circuit, MOST_SAMPLES);
    need_memory(L, &self->circuit);
    return &self->samples;
}

static uint32_t check_position(lua_State *L, int argument, uint32_t count) {
    lua_pushvalue(L, argument);
    return pop_index(L, count);
}

static const double *check_point(lua_State *L, compiled_circuit *self, int argument) {
    luaL_checktype(L, argument, LUA_TTABLE);
    for (uint32_t i = 0; i < self->circuit.variable_count; i++) {
        lua_rawgeti(L, argument, (int)i + 1);
        self->point[i] = pop_number(L);
    }
    return self->point;
}

static int circuit_search(lua_State *L) {
    static const char *const verdicts[] = {"open", "proved", "refuted", "too many boxes"};
    compiled_circuit *self = check_circuit(L);
    ut_proof *search = search_of(L, self);
    ut_proof_run(search, (uint64_t)ut_lesser(ut_greater(luaL_checknumber(L, 2), 0), 1e18));
    need_memory(L, &self->circuit);
    lua_pushstring(L, verdicts[search->verdict]);
    lua_pushnumber(L, (lua_Number)self->circuit.work);
    lua_pushnumber(L, search->settled);
    return 3;
}

static int push_point(lua_State *L, const compiled_circuit *self, const double *point,
                      double threat) {
    lua_newtable(L);
    for (uint32_t i = 0; i < self->circuit.variable_count; i++) {
        lua_pushnumber(L, point[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    lua_pushnumber(L, threat);
    return 2;
}

static int circuit_worst(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    const ut_proof *search = search_of(L, self);
    return search->threat < 0 ? 0 : push_point(L, self, search->worst, search->threat);
}

static ut_range *whole_region(ut_proof *search) {
    for (uint32_t i = 0; i < search->circuit->variable_count; i++)
        search->bounds.box[i] = search->circuit->variables[i].range;
    return search->bounds.box;
}

static int circuit_probe(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    ut_proof *search = search_of(L, self);
    uint32_t forbidden =
        lua_isnil(L, 2) ? UT_NONE : check_position(L, 2, self->circuit.forbidden_count);
    check_point(L, self, 3);
    double threat = ut_probe(&search->samples, whole_region(search), forbidden, 2, self->point);
    return push_point(L, self, self->point, threat);
}

static int circuit_bounds(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    ut_bounds *bounds = &search_of(L, self)->bounds;
    whole_region(&self->search);
    ut_bounds_begin(bounds, NULL);
    ut_range range = ut_bounds_of(bounds, check_position(L, 2, self->circuit.cell_count));
    lua_pushnumber(L, range.lo);
    lua_pushnumber(L, range.hi);
    return 2;
}

static int circuit_threat(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    ut_samples *samples = &search_of(L, self)->samples;
    ut_samples_place(samples, 0, check_point(L, self, 2));
    ut_samples_update(samples);
    lua_pushnumber(L, ut_samples_threat(samples, 0, UT_NONE));
    return 1;
}

static int circuit_sample(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    ut_samples *samples = samples_of(L, self);
    uint32_t row = check_position(L, 2, samples->count + (samples->count < MOST_SAMPLES));
    self->limits[row] = ut_greater(luaL_checknumber(L, 4), 1e-9);
    ut_samples_place(samples, row, check_point(L, self, 3));
    return 0;
}

static int circuit_adjust(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    uint32_t cell = check_position(L, 2, self->circuit.cell_count);
    uint32_t number = check_position(L, 3, self->circuit.cells[cell].number_count);
    double value = luaL_checknumber(L, 4);
    need_form(L, value >= -UT_MAX_NUMBER && value <= UT_MAX_NUMBER);
    ut_samples_adjust(samples_of(L, self), cell, number, value);
    return 0;
}

static int circuit_loss(lua_State *L) {
    compiled_circuit *self = check_circuit(L);
    ut_samples *samples = samples_of(L, self);
    double loss = 0, enough = luaL_checknumber(L, 2);
    uint64_t before = self->circuit.work;
    ut_samples_update(samples);
    for (uint32_t row = samples->count; row-- > 0 && loss <= enough;)
        loss += ut_samples_loss(samples, row, self->limits[row]);
    lua_pushnumber(L, loss);
    lua_pushnumber(L, (lua_Number)(self->circuit.work - before));
    return 2;
}

void ut_lua_open_proof(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"search", circuit_search},
        {"worst", circuit_worst},
        {"bounds", circuit_bounds},
        {"threat", circuit_threat},
        {"sample", circuit_sample},
        {"adjust", circuit_adjust},
        {"loss", circuit_loss},
        {"close", circuit_close},
        {"__gc", circuit_close},
        {"probe", circuit_probe},
        {NULL, NULL},
    };
    luaL_newmetatable(L, CIRCUIT_TYPE);
    ut_lua_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, circuit_new);
    lua_setfield(L, -2, "circuit");
}
