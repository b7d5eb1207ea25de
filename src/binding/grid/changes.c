/* Arithmetic, stamps and floods. */
#include "base/strict.h"

#include "binding/grid/grid.h"

#include "binding/fetch/program.h"
#include "binding/plan.h"
#include "fetch/block.h"

/* The working memory of all grids, which is each function's upvalue. Its user value holds a spare
 * userdata for the numbers of a list. No Lua runs while its scratch is in use. */
typedef struct workspace {
    ut_scratch *scratch; /* Or NULL. */
    bool finalised;
} workspace;

/* Memory beyond this is given back after each call. */
enum { MOST_KEPT = 32 << 20 };

static void free_workspace(workspace *work) {
    ut_scratch_destroy(work->scratch);
    work->scratch = NULL;
}

static int finalise_workspace(lua_State *L) {
    workspace *work = lua_touserdata(L, 1);
    work->finalised = true;
    free_workspace(work);
    return 0;
}

static ut_scratch *open_scratch(lua_State *L) {
    workspace *work = lua_touserdata(L, lua_upvalueindex(1));
    const ut_allocator allocator = ut_lua_allocator(L);
    if (!work->scratch && ut_scratch_create(&allocator, &work->scratch, NULL) != UT_OK)
        luaL_error(L, "not enough memory");
    return work->scratch;
}

/* After a call of the core: gives its message without the name at its start, or NULL if it has
 * none.
 */
static const char *end_change(lua_State *L, ut_status status, const ut_error *error) {
    workspace *work = lua_touserdata(L, lua_upvalueindex(1));
    if (work->scratch && (work->finalised || ut_arena_size(&work->scratch->call_arena) > MOST_KEPT))
        free_workspace(work);
    if (status == UT_NO_MEMORY) {
        lua_pushliteral(L, "not enough memory");
        lua_error(L);
    }
    return status == UT_OK ? NULL : strchr(error->message, ' ') + 1;
}

static int end_method(lua_State *L, const char *method, ut_status status, const ut_error *error) {
    const char *flaw = end_change(L, status, error);
    if (flaw)
        return luaL_error(L, "grid:%s: %s", method, flaw);
    lua_settop(L, 1);
    return 1;
}

/* ---- Arithmetic ---- */

static const ut_grid *check_other(lua_State *L, const char *method) {
    const ut_grid *other = ut_lua_togrid(L, 2);
    if (!other)
        ut_lua_refuse_argument(L, method, "the other grid", "made by u.grid", 2);
    return other;
}

/* A radius given to `blur`, say, would otherwise do nothing in silence. */
static void refuse_more(lua_State *L, const char *method, int index, const char *cure) {
    if (!lua_isnoneornil(L, index))
        luaL_error(L, "grid:%s: it has an argument too many; %s", method, cure);
}

static int grid_scale(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "scale");
    const double k = ut_lua_check_within_limit(L, "scale", "k", 2);
    ut_error error;
    return end_method(L, "scale", ut_grid_scale(grid, k, &error), &error);
}

static int grid_add(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "add"), *other = check_other(L, "add");
    const double k = lua_isnoneornil(L, 3) ? 1 : ut_lua_check_within_limit(L, "add", "k", 3);
    ut_error error;
    return end_method(L, "add", ut_grid_add(grid, other, k, &error), &error);
}

static int grid_multiply(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "multiply"), *other = check_other(L, "multiply");
    refuse_more(L, "multiply", 3, "for a factor, call scale");
    ut_error error;
    return end_method(L, "multiply", ut_grid_multiply(grid, other, &error), &error);
}

static int grid_normalise(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "normalise");
    refuse_more(L, "normalise", 2, "for another range than 0 to 1, call scale");
    ut_error error;
    return end_method(L, "normalise", ut_grid_normalise(grid, &error), &error);
}

static int grid_blur(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "blur");
    refuse_more(L, "blur", 2, "to blur further, call it again");
    ut_error error;
    return end_method(L, "blur", ut_grid_blur(grid, open_scratch(L), &error), &error);
}

/* ---- Stamps and floods ---- */

/* Their arguments. From COLUMNS on, x, y and for a stamp its radius and strength are each a number,
 * an object's key, or false. READ takes a place in the list, and gives them all or raises. */
enum { GRID = 1, WALLS, CURVE, COST = CURVE, LIMIT, LIST, COUNT, READ, COLUMNS };
enum { RADIUS_COLUMN = 2, MOST_COLUMNS = 4 };

typedef struct columns {
    int count;
    bool is_key[MOST_COLUMNS];
    double constants[MOST_COLUMNS];
} columns;

/* Of the table on top of the stack. False unless each number is its own, and within the limit. */
static inline bool read_plain_object(lua_State *L, const columns *wanted, double *row) {
    for (int c = 0; c < wanted->count; c++) {
        row[c] = wanted->constants[c];
        if (!wanted->is_key[c])
            continue;
        lua_pushvalue(L, COLUMNS + c);
        if (ut_lua_rawget(L, COLUMNS + wanted->count + 1) != LUA_TNUMBER)
            return false;
        row[c] = lua_tonumber(L, -1);
        if (!ut_is_within_limit(row[c]) || (c == RADIUS_COLUMN && row[c] < 0))
            return false;
    }
    return true;
}

/* The spare is taken out while it is in use, since reading an object may stamp another grid. */
static double *push_buffer(lua_State *L, size_t count) {
    ut_lua_getuservalue(L, lua_upvalueindex(1));
    lua_rawgeti(L, -1, 1);
    lua_pushboolean(L, false);
    lua_rawseti(L, -3, 1);
    lua_remove(L, -2);
    if (!lua_isuserdata(L, -1) || ut_lua_rawlen(L, -1) / sizeof(double) < count) {
        lua_pop(L, 1);
        if (count > SIZE_MAX / 2 / sizeof(double))
            luaL_error(L, "not enough memory");
        lua_newuserdata(L, (count + count / 4) * sizeof(double));
    }
    return lua_touserdata(L, -1);
}

static void keep_buffer(lua_State *L, int buffer) {
    ut_lua_getuservalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, buffer);
    if (ut_lua_rawlen(L, buffer) <= MOST_KEPT)
        lua_rawseti(L, -2, 1);
}

/* A row of numbers for each object, in a userdata that it pushes. */
static const void *push_rows(lua_State *L, int column_count, uint32_t count) {
    columns wanted = {.count = column_count};
    bool is_plain = lua_istable(L, LIST);
    lua_settop(L, COLUMNS + column_count - 1);
    for (int c = 0; c < column_count; c++) {
        wanted.is_key[c] = lua_type(L, COLUMNS + c) == LUA_TSTRING;
        wanted.constants[c] = wanted.is_key[c] ? 0 : lua_tonumber(L, COLUMNS + c);
        is_plain &= !lua_isboolean(L, COLUMNS + c);
    }
    double *rows = push_buffer(L, (size_t)count * (size_t)column_count), *row = rows;
    for (uint32_t i = 1; i <= count; i++, row += column_count) {
        if (!is_plain || ut_lua_rawgeti(L, LIST, i) != LUA_TTABLE ||
            !read_plain_object(L, &wanted, row)) {
            lua_pushvalue(L, READ);
            lua_pushinteger(L, (lua_Integer)i);
            lua_call(L, 1, column_count);
            for (int c = 0; c < column_count; c++)
                row[c] = lua_tonumber(L, c - column_count);
        }
        lua_settop(L, COLUMNS + column_count);
    }
    return rows;
}

static int stamp_objects(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "stamp");
    const uint32_t count = (uint32_t)lua_tonumber(L, COUNT);
    const ut_stamp *stamps = push_rows(L, MOST_COLUMNS, count);
    const int buffer = lua_gettop(L);
    const bool has_curve = lua_istable(L, CURVE);
    const ut_curve curve = has_curve ? ut_lua_read_curve(L, CURVE) : (ut_curve){0};
    ut_error error;
    const ut_status status = ut_grid_stamp(grid, stamps, count, has_curve ? &curve : NULL,
                                           ut_lua_togrid(L, WALLS), open_scratch(L), &error);
    keep_buffer(L, buffer);
    lua_pushstring(L, end_change(L, status, &error));
    return 1;
}

static int flood_from_objects(lua_State *L) {
    const ut_grid *grid = ut_lua_check_self(L, "flood");
    const uint32_t count = (uint32_t)lua_tonumber(L, COUNT);
    const ut_point *places = push_rows(L, 2, count);
    ut_error error;
    const ut_status status =
        ut_grid_flood(grid, places, count, ut_lua_togrid(L, WALLS), ut_lua_togrid(L, COST),
                      lua_tonumber(L, LIMIT), open_scratch(L), &error);
    keep_buffer(L, lua_gettop(L));
    lua_pushstring(L, end_change(L, status, &error));
    return 1;
}

void ut_lua_open_changes(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"scale", grid_scale},         {"add", grid_add},   {"multiply", grid_multiply},
        {"normalise", grid_normalise}, {"blur", grid_blur}, {NULL, NULL},
    };
    static const luaL_Reg functions[] = {
        {"stamp", stamp_objects}, {"flood", flood_from_objects}, {NULL, NULL}};
    *(workspace *)lua_newuserdata(L, sizeof(workspace)) = (workspace){NULL, false};
    lua_createtable(L, 1, 0);
    ut_lua_setuservalue(L, -2);
    ut_lua_push_finaliser(L, finalise_workspace);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -3);
    lua_pushvalue(L, -2);
    ut_lua_setfuncs(L, methods, 1);
    lua_pop(L, 1);
    ut_lua_setfuncs(L, functions, 1);
}
