/* Each function here reads the table on top of the stack, and leaves it there. */
#include "base/strict.h"

#include "binding/plan.h"

#include "define/settings.h"
#include "define/space.h"

typedef struct reader {
    lua_State *L;
    int keep; /* Holds what is allocated, and maps tables of points to theirs. */
    uint32_t terms;
    const char **lists;
    uint32_t list_count;
    ut_group_def *groups;
    uint32_t group_count;
} reader;

/* Fields go before callbacks, whose costs start at 0. */
#define FIELD_COST (-1)

static void *allocate(const reader *r, size_t count, size_t size) {
    void *block = lua_newuserdata(r->L, count * size);
    lua_pushboolean(r->L, 1);
    lua_rawset(r->L, r->keep);
    return block;
}

/* Pushes a field and returns true if it is a table; else pushes nothing. */
static bool open_table(const reader *r, const char *key) {
    lua_getfield(r->L, -1, key);
    if (lua_istable(r->L, -1))
        return true;
    lua_pop(r->L, 1);
    return false;
}

static double get_number(const reader *r, const char *key, double usual) {
    lua_getfield(r->L, -1, key);
    double number = lua_type(r->L, -1) == LUA_TNUMBER ? lua_tonumber(r->L, -1) : usual;
    lua_pop(r->L, 1);
    return number;
}

static uint32_t to_count(double number) {
    return !ut_is_nan(number) && number >= 0 && number < UT_NONE ? (uint32_t)number : UT_NONE;
}

static uint32_t get_count(const reader *r, const char *key, uint32_t usual) {
    return to_count(get_number(r, key, usual));
}

/* Lua counts from 1; nil gives UT_NONE. */
static uint32_t get_index(const reader *r, const char *key) {
    return to_count(get_number(r, key, 0) - 1);
}

static bool get_flag(const reader *r, const char *key, bool usual) {
    lua_getfield(r->L, -1, key);
    bool flag = lua_isnil(r->L, -1) ? usual : lua_toboolean(r->L, -1);
    lua_pop(r->L, 1);
    return flag;
}

/* The plan keeps it alive. */
static const char *get_string(const reader *r, const char *key) {
    lua_getfield(r->L, -1, key);
    const char *string = lua_type(r->L, -1) == LUA_TSTRING ? lua_tostring(r->L, -1) : NULL;
    lua_pop(r->L, 1);
    return string;
}

/* The value that a field names. Nil gives `usual`, unless that is UT_NONE. */
static uint32_t get_word(const reader *r, const char *key, ut_name_fn *name_of, uint32_t usual) {
    const char *word = get_string(r, key);
    uint32_t value = get_flag(r, key, false) ? ut_value_named(name_of, word) : usual;
    if (value == UT_NONE)
        luaL_error(r->L, "a plan has an unknown %s: %s", key, word ? word : "not a word");
    return value;
}

static ut_aggregator get_aggregator(const reader *r, const char *key) {
    return (ut_aggregator)get_word(r, key, ut_aggregator_name, UT_INHERIT);
}

static ut_operand get_operand(const reader *r, const char *key, ut_operand usual) {
    if (!open_table(r, key))
        return ut_number(get_number(r, key, usual.value));
    ut_operand operand = ut_from_input(get_index(r, "input"));
    lua_pop(r->L, 1);
    return operand;
}

/* Reads a row's option into `def`, which holds its default. */
/* clang-format off */
#define READ_OPTION(field, ...)                                                                    \
    def->field = _Generic(def->field, double: get_number, uint32_t: get_count, bool: get_flag,     \
                          ut_operand: get_operand)(r, #field, def->field);
/* clang-format on */

static bool is_given(const reader *r, const char *key) {
    return get_flag(r, key, true) == get_flag(r, key, false);
}

#define READ_VARYING(field, ...)                                                                   \
    def->field##_input = ut_refer_to(get_operand(r, #field, ut_number(0)).input);

typedef void item_fn(reader *r, void *item);

static void *read_array(reader *r, size_t size, item_fn *read, uint32_t *count) {
    size_t length = ut_lua_rawlen(r->L, -1);
    if (length > UT_MAX_BRAIN_TERMS)
        luaL_error(r->L, "a plan has too long a list");
    luaL_checkstack(r->L, 8, "terms are nested too deeply");
    char *items = allocate(r, length, size);
    for (size_t i = 0; i < length; i++) {
        lua_rawgeti(r->L, -1, (int)i + 1);
        read(r, items + i * size);
        lua_pop(r->L, 1);
    }
    *count = (uint32_t)length;
    return items;
}

static void *get_array(reader *r, const char *key, size_t size, item_fn *read, uint32_t *count) {
    *count = 0;
    if (!open_table(r, key))
        return NULL;
    void *items = read_array(r, size, read, count);
    lua_pop(r->L, 1);
    return items;
}

static void read_index(reader *r, void *item) {
    *(uint32_t *)item = to_count(lua_tonumber(r->L, -1) - 1);
}

static void read_point(reader *r, void *item) {
    luaL_checktype(r->L, -1, LUA_TTABLE);
    lua_rawgeti(r->L, -1, 1);
    lua_rawgeti(r->L, -2, 2);
    *(ut_point *)item = (ut_point){lua_tonumber(r->L, -2), lua_tonumber(r->L, -1)};
    lua_pop(r->L, 2);
}

/* Points that many terms share are read once. */
static void read_points(reader *r, ut_curve *curve) {
    lua_pushvalue(r->L, -1);
    lua_rawget(r->L, r->keep);
    void *points = lua_touserdata(r->L, -1);
    lua_pop(r->L, 1);
    curve->point_count = (uint32_t)ut_lua_rawlen(r->L, -1);
    if (!points) {
        points = read_array(r, sizeof(ut_point), read_point, &curve->point_count);
        lua_pushvalue(r->L, -1);
        lua_pushlightuserdata(r->L, points);
        lua_rawset(r->L, r->keep);
    }
    curve->points = points;
}

static ut_curve read_curve(reader *r) {
    ut_curve_kind kind = (ut_curve_kind)get_word(r, "kind", ut_curve_name, UT_NONE);
    ut_curve curve = ut_default_curve(get_flag(r, "smooth", false) ? UT_SPLINE : kind);
    curve.invert = get_flag(r, "invert", false);
    curve.m = get_flag(r, "sampled", false) ? UT_SAMPLED : get_number(r, "m", curve.m);
    curve.k = get_number(r, "k", curve.k);
    curve.c = get_number(r, "c", curve.c);
    curve.b = get_number(r, "b", curve.b);
    if (open_table(r, "points")) {
        read_points(r, &curve);
        lua_pop(r->L, 1);
    }
    return curve;
}

static void read_term(reader *r, void *item) {
    enum { DEEPEST_STACK = 4 * UT_MAX_DEPTH };
    if (++r->terms > UT_MAX_BRAIN_TERMS || lua_gettop(r->L) - r->keep > DEEPEST_STACK)
        luaL_error(r->L, "a plan has too many terms");
    ut_term_def *term = item;
    *term = ut_consider(get_index(r, "input"), ut_default_curve(UT_LINEAR));
    term->name = get_string(r, "name");
    term->aggregator = get_aggregator(r, "aggregator");
    term->weight = get_number(r, "weight", term->weight);
    term->own_range = get_flag(r, "lo", false);
    term->lo = get_operand(r, "lo", term->lo);
    term->hi = get_operand(r, "hi", term->hi);
    if (open_table(r, "curve")) {
        term->curve = read_curve(r);
        lua_pop(r->L, 1);
    }
    term->terms = get_array(r, "terms", sizeof *term, read_term, &term->term_count);
}

/* A plan says how the script supplies an input, where the core has only UT_INPUT_HOST. */
enum { FIELD_INPUT, LAST_HOST_INPUT = 3 };

const char *const ut_lua_source_kinds[] = {"field", "callback", "gate", "discontent", NULL};

const char *ut_lua_input_kind(uint32_t index) {
    return index <= LAST_HOST_INPUT ? ut_lua_source_kinds[index]
                                    : ut_input_kind_name(index - LAST_HOST_INPUT);
}

static void read_string(reader *r, void *item) {
    *(const char **)item = lua_type(r->L, -1) == LUA_TSTRING ? lua_tostring(r->L, -1) : NULL;
}

static const char *get_list_name(const reader *r) {
    const uint32_t list = get_index(r, "list");
    return list < r->list_count ? r->lists[list] : NULL;
}

/* Of an input or a list. */
static ut_space_def get_space(reader *r) {
    ut_space_def space = {.has_default = get_flag(r, "default", false),
                          .default_value = get_number(r, "default", 0)};
    if (!open_table(r, "space"))
        return space;
    space.grid = get_string(r, "grid");
    space.walls = get_string(r, "walls");
    space.cost = get_string(r, "cost");
    space.from = get_string(r, "from");
    space.to = get_string(r, "to");
    space.list = get_list_name(r);
    space.radius = get_number(r, "radius", 0);
    space.inner = get_number(r, "inner", 0);
    space.step = get_count(r, "step", 0);
    uint32_t count;
    const char **facing = get_array(r, "facing", sizeof *facing, read_string, &count);
    for (uint32_t d = 0; d < count && d < 3; d++)
        space.facing[d] = facing[d];
    lua_pop(r->L, 1);
    return space;
}

static void read_input(reader *r, void *item) {
    uint32_t kind = get_word(r, "kind", ut_lua_input_kind, UT_NONE);
    bool is_host = kind <= LAST_HOST_INPUT;
    ut_input_def *def = item;
    *def = (ut_input_def){
        .name = get_string(r, "name"),
        .kind = is_host ? UT_INPUT_HOST : (ut_input_kind)(kind - LAST_HOST_INPUT),
        .of = (ut_domain)get_word(r, "of", ut_domain_name, UT_NONE),
        .lo = get_operand(r, "lo", ut_number(0)),
        .hi = get_operand(r, "hi", ut_number(1)),
        .cost = is_host && kind != FIELD_INPUT ? get_number(r, "cost", 1) : FIELD_COST,
        .action = get_string(r, "action"),
    };
    if (ut_is_spatial(def->kind)) {
        def->cost = get_number(r, "cost", 1);
        def->space = get_space(r);
    }
}

static void read_effect(reader *r, void *item) {
    *(ut_effect *)item = (ut_effect){get_string(r, "goal"), get_operand(r, "amount", ut_number(0))};
}

static void read_condition(reader *r, void *item) {
    *(ut_condition *)item = (ut_condition){get_string(r, "fact"), get_flag(r, "value", false)};
}

static void read_fact(reader *r, void *item) {
    *(ut_fact_def *)item = (ut_fact_def){get_string(r, "name"), get_index(r, "input")};
}

static void read_membership(const reader *r, ut_action_def *def) {
    const uint32_t group = get_index(r, "group");
    if (group == UT_NONE)
        return;
    if (group >= r->group_count)
        luaL_error(r->L, "a plan refers to a group that it lacks");
    def->group = &r->groups[group];
}

/* An action as declared, or a group. */
static void read_declared(reader *r, ut_action_def *def) {
    *def = ut_default_action_def(get_string(r, "name"));
    UT_ACTION_OPTIONS(READ_OPTION)
    UT_ACTION_VARYING(READ_VARYING)
    read_membership(r, def);
    def->terms = get_array(r, "terms", sizeof(ut_term_def), read_term, &def->term_count);
    def->aggregate = get_aggregator(r, "aggregate");
    def->when = get_array(r, "when", sizeof(uint32_t), read_index, &def->when_count);
    def->targets = get_list_name(r);
    def->filter = get_array(r, "filter", sizeof(uint32_t), read_index, &def->filter_count);
    def->effects = get_array(r, "effects", sizeof(ut_effect), read_effect, &def->effect_count);
    def->timed = get_flag(r, "duration", false);
    def->claim = get_string(r, "claim");
    def->needs = get_array(r, "needs", sizeof(ut_condition), read_condition, &def->need_count);
    def->gives = get_array(r, "gives", sizeof(ut_condition), read_condition, &def->give_count);
    def->has_cost = get_flag(r, "cost", false);
    if (r->group_count == 0)
        return;
    def->own_rank = is_given(r, "rank");
    def->own_include_self = is_given(r, "include_self");
    def->own_commit = is_given(r, "commit");
    def->own_retry_after = is_given(r, "retry_after");
    def->own_capacity = is_given(r, "capacity");
}

static void read_action(reader *r, void *item) {
    const bool is_resolved = open_table(r, "own");
    read_declared(r, item);
    lua_pop(r->L, is_resolved);
}

/* They point at each other, so their array is there before any is read. */
static void read_groups(reader *r) {
    if (!open_table(r, "groups"))
        return;
    const size_t count = ut_lua_rawlen(r->L, -1);
    if (count > UT_MAX_BRAIN_TERMS)
        luaL_error(r->L, "a plan has too long a list");
    r->groups = allocate(r, count, sizeof *r->groups);
    r->group_count = (uint32_t)count;
    for (uint32_t i = 0; i < r->group_count; i++) {
        lua_rawgeti(r->L, -1, (int)i + 1);
        read_declared(r, &r->groups[i]);
        lua_pop(r->L, 1);
    }
    lua_pop(r->L, 1);
}

static void read_goal(reader *r, void *item) {
    ut_goal_def *def = item;
    *def = ut_default_goal_def(get_string(r, "name"), get_index(r, "input"));
    UT_GOAL_OPTIONS(READ_OPTION)
    def->discontent = get_index(r, "discontent");
}

static void read_name(reader *r, void *item) {
    *(const char **)item = get_string(r, "name");
}

static void read_around(reader *r, void *item) {
    const bool is_around = get_flag(r, "space", false);
    *(ut_around_def *)item =
        (ut_around_def){is_around ? get_string(r, "name") : NULL, get_space(r)};
}

static void read_arounds(reader *r, ut_brain_def *def) {
    uint32_t count;
    ut_around_def *lists = get_array(r, "lists", sizeof *lists, read_around, &count);
    def->arounds = lists;
    for (uint32_t i = 0; i < count; i++)
        if (lists[i].name)
            lists[def->around_count++] = lists[i];
}

static void read_selector(const reader *r, ut_brain_def *def) {
    def->select = (ut_selector)get_word(r, "kind", ut_selector_name, UT_NONE);
    UT_SELECTOR_OPTIONS(READ_OPTION)
}

static void read_settings(reader *r, ut_brain_def *def) {
    UT_BRAIN_OPTIONS(READ_OPTION)
    UT_BRAIN_VARYING(READ_VARYING)
    def->aggregate = get_aggregator(r, "aggregate");
    def->strategy = (ut_strategy)get_word(r, "strategy", ut_strategy_name, def->strategy);
    def->travel = get_index(r, "travel");
    uint32_t dimensions;
    const char **position = get_array(r, "position", sizeof *position, read_name, &dimensions);
    for (uint32_t d = 0; d < dimensions && d < 3; d++)
        def->position[d] = position[d];
}

static reader open_reader(lua_State *L, int table) {
    luaL_checktype(L, table, LUA_TTABLE);
    lua_newtable(L);
    reader r = {.L = L, .keep = lua_gettop(L)};
    lua_pushvalue(L, table);
    return r;
}

ut_brain_def ut_lua_read_plan(lua_State *L, int plan) {
    reader r = open_reader(L, plan);
    ut_brain_def def = ut_default_brain_def();
    r.lists = get_array(&r, "lists", sizeof *r.lists, read_name, &r.list_count);
    def.inputs = get_array(&r, "inputs", sizeof *def.inputs, read_input, &def.input_count);
    if (get_flag(&r, "space", false))
        read_arounds(&r, &def);
    read_groups(&r);
    def.groups = r.groups;
    def.group_count = r.group_count;
    def.actions = get_array(&r, "actions", sizeof *def.actions, read_action, &def.action_count);
    def.goals = get_array(&r, "goals", sizeof *def.goals, read_goal, &def.goal_count);
    def.facts = get_array(&r, "facts", sizeof *def.facts, read_fact, &def.fact_count);
    read_settings(&r, &def);
    if (open_table(&r, "select"))
        read_selector(&r, &def);
    lua_settop(L, r.keep);
    return def;
}

ut_curve ut_lua_read_curve(lua_State *L, int curve) {
    reader r = open_reader(L, curve);
    ut_curve read = read_curve(&r);
    lua_settop(L, r.keep);
    return read;
}
