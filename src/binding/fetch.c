/* Serves the core's requests from the script, one protected call at a time. */
#include "binding/program.h"

/* The raw number for the value of that type on top of the stack, or NaN. */
static double convert(const ut_lua_frame *frame, const ut_lua_input *input, int type) {
    lua_State *L = frame->L;
    if (input->reading == UT_READ_GATE)
        return lua_toboolean(L, -1);
    double raw = ut_failed_value(0);
    if (input->has_values) {
        lua_rawgeti(L, frame->runtime, UT_RUNTIME_VALUES);
        lua_rawgeti(L, -1, input->slot);
        lua_pushvalue(L, -3);
        bool known = ut_lua_rawget(L, -2) == LUA_TNUMBER;
        raw = known ? lua_tonumber(L, -1) : input->has_default ? input->fallback : raw;
        lua_pop(L, 3);
    } else if (type == LUA_TNUMBER) {
        raw = lua_tonumber(L, -1);
    } else if (type == LUA_TBOOLEAN) {
        raw = lua_toboolean(L, -1);
    } else if (type == LUA_TNIL && input->has_default) {
        raw = input->fallback;
    }
    return raw;
}

/* Pops what an input gave, and returns its raw number or a failure. */
static double accept(ut_lua_frame *frame, const ut_lua_input *input, int type) {
    double raw = convert(frame, input, type);
    if (ut_is_nan(raw))
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_GAVE));
    lua_pop(frame->L, 1);
    return raw;
}

static double call_reader(ut_lua_frame *frame, const ut_lua_input *input, int reader,
                          const ut_request *request, uint32_t i) {
    lua_State *L = frame->L;
    lua_pushvalue(L, reader);
    if (input->reading == UT_READ_DISCONTENT) {
        lua_pushnumber(L, request->values[i]);
    } else if (request->agents && ut_lua_push_entity(frame, request->agents[i]) == LUA_TNIL) {
        lua_remove(L, -2);
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_NO_AGENT));
    }
    if (request->targets)
        ut_lua_push_entity(frame, request->targets[i]);
    lua_pushvalue(L, frame->context);
    if (!ut_lua_try(frame, 1 + (request->agents != NULL) + (request->targets != NULL), 1))
        return ut_failed_value(ut_lua_note_failure(frame, UT_IN_INPUT, input->slot, UT_RAISED));
    return accept(frame, input, lua_type(L, -1));
}

/* A key that a table has of its own needs no call. Returns false if this entity is otherwise. */
static bool read_key(ut_lua_frame *frame, const ut_lua_input *input, int key, ut_entity entity,
                     double *raw) {
    lua_State *L = frame->L;
    int type = LUA_TNIL;
    if (ut_lua_push_entity(frame, entity) == LUA_TTABLE) {
        lua_pushvalue(L, key);
        type = ut_lua_rawget(L, -2);
    }
    if (type == LUA_TNUMBER && !input->has_values && !ut_is_nan(*raw = lua_tonumber(L, -1))) {
        lua_settop(L, key);
        return true;
    }
    if (type != LUA_TNIL)
        *raw = accept(frame, input, type);
    lua_settop(L, key);
    return type != LUA_TNIL;
}

static void push_slot(const ut_lua_frame *frame, int table, int slot) {
    lua_rawgeti(frame->L, frame->runtime, table);
    lua_rawgeti(frame->L, -1, slot);
}

static void fetch_fields(ut_lua_frame *frame, const ut_lua_input *input, int reader,
                         const ut_request *request) {
    const ut_entity *entities = request->agents ? request->agents : request->targets;
    push_slot(frame, UT_RUNTIME_KEYS, input->slot);
    for (uint32_t i = 0; i < request->count; i++)
        if (!input->has_key || !entities ||
            !read_key(frame, input, reader + 2, entities[i], &request->values[i]))
            request->values[i] = call_reader(frame, input, reader, request, i);
}

static void fetch_callbacks(ut_lua_frame *frame, const ut_lua_input *input, int reader,
                            const ut_request *request) {
    double last = 0;
    for (uint32_t i = 0; i < request->count; i++) {
        if (!frame->strict || !ut_is_nan(last))
            last = call_reader(frame, input, reader, request, i);
        request->values[i] = last;
    }
}

void ut_lua_fetch(void *user, const ut_request *request) {
    const ut_lua_input *input = user;
    ut_lua_frame *frame = request->context;
    ut_lua_enter(frame, input->program);
    int top = lua_gettop(frame->L);
    push_slot(frame, UT_RUNTIME_READERS, input->slot);
    if (input->reading == UT_READ_FIELD)
        fetch_fields(frame, input, top + 2, request);
    else
        fetch_callbacks(frame, input, top + 2, request);
    lua_settop(frame->L, top);
}

void ut_lua_identify(void *user, const ut_request *request) {
    ut_lua_frame *frame = request->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, user);
    for (uint32_t i = 0; i < request->count; i++) {
        lua_rawgeti(L, frame->runtime, UT_RUNTIME_IDENTIFY);
        lua_pushvalue(L, frame->registry);
        lua_pushinteger(L, (lua_Integer)request->targets[i]);
        request->values[i] = lua_pcall(L, 2, 1, 0) == 0 ? lua_tonumber(L, -1) : -1;
        lua_pop(L, 1);
    }
}

void ut_lua_read_entities(lua_State *L, int table, ut_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, table, (int)i + 1);
        entities[i] = (ut_entity)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

/* A lister gives a table of entities and their count. */
uint32_t ut_lua_list(void *user, ut_listing *listing) {
    const ut_lua_input *list = user;
    ut_lua_frame *frame = listing->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, list->program);
    int top = lua_gettop(L);
    push_slot(frame, UT_RUNTIME_LISTERS, list->slot);
    lua_pushvalue(L, frame->registry);
    ut_lua_push_entity(frame, listing->agent);
    lua_pushvalue(L, frame->context);
    uint32_t code =
        ut_lua_try(frame, 3, 2) ? 0 : ut_lua_note_failure(frame, UT_IN_LIST, list->slot, UT_RAISED);
    uint32_t count = code ? 0 : (uint32_t)lua_tonumber(L, -1);
    ut_entity *entities = ut_take(&frame->scratch->pass_arena, count, sizeof *entities);
    if (entities)
        ut_lua_read_entities(L, top + 2, entities, count);
    listing->entities = entities;
    listing->count = entities ? count : 0;
    lua_settop(L, top);
    return code;
}

void ut_lua_push_candidate(lua_State *L, int objects, const char *name, ut_choice choice) {
    lua_createtable(L, 0, 3);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "action");
    ut_lua_push_object(L, objects, choice.target);
    lua_setfield(L, -2, "target");
    lua_pushnumber(L, choice.score);
    lua_setfield(L, -2, "score");
}

/* Takes the selection, the objects, the script's function and the context. */
static int select_protected(lua_State *L) {
    ut_selection *selection = lua_touserdata(L, 1);
    lua_pushvalue(L, 3);
    lua_createtable(L, (int)selection->count, 0);
    for (uint32_t i = 0; i < selection->count; i++) {
        ut_lua_push_candidate(L, 2, selection->names[i], selection->candidates[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    ut_lua_push_object(L, 2, selection->agent);
    lua_pushvalue(L, 4);
    lua_call(L, 3, 1);
    selection->chosen = (uint32_t)lua_tointeger(L, -1) - 1;
    return 0;
}

uint32_t ut_lua_select(void *user, ut_selection *selection) {
    ut_lua_frame *frame = selection->context;
    lua_State *L = frame->L;
    ut_lua_enter(frame, user);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_SELECT);
    lua_pushlightuserdata(L, selection);
    lua_pushvalue(L, frame->objects);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_CHOOSE);
    lua_pushvalue(L, frame->context);
    return ut_lua_try(frame, 4, 0) ? 0 : ut_lua_note_failure(frame, UT_IN_SELECTOR, 0, UT_RAISED);
}

/* LuaJIT allocates to push a C function, so the runtime keeps this one. */
void ut_lua_open_fetch(lua_State *L) {
    ut_lua_set_function(L, "select", select_protected);
}
