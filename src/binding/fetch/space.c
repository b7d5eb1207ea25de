/* Serves the core's requests for the grids of the context, and for the objects that agents hold. */
#include "base/strict.h"

#include "binding/fetch/fields.h"

/* As lua/utility/decide/failure.lua says. They are kept on the stack, which has room for these. */
enum { MOST_GRIDS = 48 };

/* Keeps the grid on top of the stack until the call ends, whatever a callback does to the context.
 * False if there are too many. */
static bool keep_grid(ut_lua_call *call) {
    for (int i = 0; i < call->grid_count; i++) {
        if (lua_rawequal(call->L, -1, call->top - i)) {
            lua_pop(call->L, 1);
            return true;
        }
    }
    if (call->grid_count == MOST_GRIDS)
        return false;
    call->grid_count++;
    call->top++;
    return true;
}

uint32_t ut_lua_find_grid(void *user, void *context, bool needs_points,
                          const ut_keyed_grid **keyed) {
    const ut_lua_source *source = user;
    ut_lua_call *call = context;
    lua_State *L = call->L;
    UT_ASSERT(lua_gettop(L) == call->top && !call->holding);
    ut_lua_use_program(call, source->program);
    const ut_lua_grid *grid =
        ut_lua_push_field(call, source, UT_NONE) == LUA_TNONE ? NULL : ut_lua_grid_at(L, -1);
    if (!grid || (needs_points && !grid->keyed.grid.first_point)) {
        lua_settop(L, call->top);
        lua_rawgeti(L, call->refs, source->first_ref + UT_SOURCE_READER);
        lua_pushvalue(L, call->context);
        lua_pushboolean(L, needs_points);
        if (!ut_lua_try(call, 2, 1))
            return ut_lua_note_failure(call, source, UT_FAILURE_RAISED);
        grid = ut_lua_grid_at(L, -1);
    }
    *keyed = &grid->keyed;
    return keep_grid(call) ? 0 : ut_lua_note_failure(call, source, UT_FAILURE_MANY_GRIDS);
}

/* One number of the object at an index, or a failure, which is blamed on its holder. */
static double read_of_object(ut_lua_call *call, const ut_lua_source *holder,
                             const ut_binding *binding, int object) {
    lua_State *L = call->L;
    if (binding->fetch != ut_lua_fetch)
        return ut_failed_value(UT_CODE_BAD_OBJECT);
    const ut_lua_source *input = binding->user;
    const int type = lua_type(L, object), top = lua_gettop(L);
    const bool has_fields =
        input->key_count == 0 || !(type == LUA_TBOOLEAN || type == LUA_TNUMBER ||
                                   type == LUA_TFUNCTION || type == LUA_TTHREAD);
    if (has_fields && !(ut_lua_read_field_of(call, input, object) &&
                        (lua_type(L, -1) != UT_LUA_TCDATA || ut_lua_unbox(call)))) {
        ut_lua_use_program(call, holder->program);
        return ut_failed_value(ut_lua_note_failure(call, holder, UT_FAILURE_RAISED));
    }
    const bool is_number = has_fields && lua_type(L, -1) == LUA_TNUMBER;
    const double number = is_number ? lua_tonumber(L, -1) : ut_unread();
    lua_settop(L, top);
    if (!ut_is_nan(number))
        return number;
    ut_lua_use_program(call, input->program);
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_FIELD);
    if (input->key_count == 0)
        lua_pushnil(L);
    ut_lua_use_program(call, holder->program);
    const uint32_t code = ut_lua_note_failure(call, holder, UT_FAILURE_BAD_OBJECT);
    lua_settop(L, top);
    return ut_failed_value(code);
}

/* If the object is a point that lies in two of three coordinates, the other; else UT_NONE. */
static uint32_t height_of_point(lua_State *L, int object, const ut_held_request *request) {
    uint32_t height = UT_NONE, shared = 0;
    if (request->count < 3 || ut_lua_point_at(L, object) == UT_NONE)
        return UT_NONE;
    for (uint32_t d = 0; d < 3 && request->inputs[d]->fetch == ut_lua_fetch; d++) {
        const ut_lua_source *input = request->inputs[d]->user;
        if (ut_lua_point_lies_in(L, object, input->field))
            shared++;
        else if (input->program->brain->dimensions == 3)
            height = d;
    }
    return shared == 2 ? height : UT_NONE;
}

/* The agent is on the stack below the object. A point is at its height, as a target would be. */
static double read_object(ut_lua_call *call, const ut_lua_source *holder,
                          ut_held_request *request) {
    lua_State *L = call->L;
    const int object = lua_gettop(L);
    if (!lua_toboolean(L, object))
        return -1;
    const ut_entity entity =
        lua_type(L, object) == LUA_TNUMBER ? ut_lua_own_entity(lua_tonumber(L, object)) : UT_NONE;
    for (uint32_t i = 0; i < request->count; i++)
        if (request->inputs[i]->fetch != ut_lua_fetch && lua_type(L, object) == LUA_TNUMBER)
            return entity == UT_NONE ? ut_failed_value(UT_CODE_BAD_OBJECT) : entity;
    const uint32_t height = height_of_point(L, object, request);
    for (uint32_t i = 0; i < request->count; i++) {
        request->values[i] =
            read_of_object(call, holder, request->inputs[i], i == height ? object - 1 : object);
        if (ut_is_nan(request->values[i]))
            return request->values[i];
    }
    return UT_HELD_READ;
}

/* If a host supplies the holder, this may be on any thread. */
double ut_lua_read_held(ut_held_request *request) {
    ut_lua_call *call = request->context;
    double raw;
    if (request->holder->fetch != ut_lua_fetch) {
        ut_binding_read(request->holder, &(ut_request){"", 1, &request->agent, NULL, &raw, call});
        return raw >= UT_LUA_REGISTERED && raw != UT_NONE ? ut_failed_value(UT_CODE_BAD_OBJECT)
                                                          : raw;
    }
    const ut_lua_source *holder = request->holder->user;
    UT_ASSERT(lua_gettop(call->L) == call->top);
    ut_lua_push_entity(call, request->agent);
    raw = ut_lua_read_field_of(call, holder, call->top + 1) &&
                  (lua_type(call->L, -1) != UT_LUA_TCDATA || ut_lua_unbox(call))
              ? read_object(call, holder, request)
              : ut_failed_value(ut_lua_note_raised(call, holder, request->agent));
    lua_settop(call->L, call->top);
    return raw;
}
