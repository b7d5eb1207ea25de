/* Serves the core's requests for lists of targets. */
#include "binding/fetch/fields.h"

/* Whether a list is a table under a key of the agent's own, so that indexing will run no Lua. */
static inline bool is_own_key(const ut_lua_frame *frame, const ut_lua_input *list,
                              ut_entity agent) {
    const ut_lua_table *table = list->access == UT_BY_KEY ? ut_lua_table_of(frame, agent) : NULL;
    return table && ut_cell_table(ut_table_field(table, list->keys[0]));
}

/* Pushes a list as the game has it, perhaps above other values, and returns 0; or returns the code
 * of a failure. */
static inline uint32_t push_list(ut_lua_frame *frame, const ut_lua_input *list, ut_entity agent,
                                 int *index) {
    lua_State *L = frame->L;
    *index = frame->top + 1;
    if (list->reading == UT_READ_FIELD && is_own_key(frame, list, agent)) {
        ut_lua_push_entity(frame, agent);
        lua_rawgeti(L, frame->runtime, list->first_slot + UT_SOURCE_KEY);
        lua_rawget(L, (*index)++);
        return 0;
    }
    if (list->reading == UT_READ_FIELD) {
        int type = ut_lua_push_field(frame, list, agent);
        if (type == LUA_TTABLE)
            return 0;
        lua_pop(L, type != LUA_TNONE);
    }
    lua_rawgeti(L, frame->runtime, list->first_slot + UT_SOURCE_READER);
    if (list->shared && list->reading != UT_READ_FIELD)
        return 0; /* That is the list itself. */
    if (!list->shared)
        ut_lua_push_entity(frame, agent);
    lua_pushvalue(L, frame->context);
    return ut_lua_try(frame, 2 - list->shared, 1)
               ? 0
               : ut_lua_note_raised(frame, UT_IN_LIST, list, agent);
}

/* Has the registry number the list at an index, or say what is wrong with it. */
static uint32_t register_list(ut_lua_frame *frame, const ut_lua_input *list, int index,
                              ut_listing *listing) {
    lua_State *L = frame->L;
    if (frame->holds)
        ut_lua_stop_holding(frame);
    lua_rawgeti(L, frame->runtime, UT_RUNTIME_ENTER_LIST);
    lua_pushvalue(L, frame->registry);
    lua_pushvalue(L, index);
    if (!ut_lua_try(frame, 2, 2))
        return ut_lua_note_failure(frame, UT_IN_LIST, list->slot, UT_RAISED);
    if (lua_isnil(L, -2))
        return ut_lua_note_failure(frame, UT_IN_LIST, list->slot, UT_GAVE);
    uint32_t count = (uint32_t)lua_tonumber(L, -1);
    ut_entity *entities = ut_take(frame->scratch->list_arena, count, sizeof *entities);
    if (entities)
        ut_lua_read_entities(L, lua_gettop(L) - 1, entities, count);
    listing->entities = entities;
    listing->count = entities ? count : 0;
    return 0;
}

uint32_t ut_lua_list(void *user, ut_listing *listing) {
    const ut_lua_input *list = user;
    ut_lua_frame *frame = listing->context;
    ut_lua_enter(frame, list->program);
    int index;
    uint32_t code = push_list(frame, list, listing->agent, &index);
    if (code)
        return code;
    listing->entities =
        ut_lua_number_list(frame, index, frame->scratch->list_arena, &listing->count);
    if (!listing->entities)
        code = register_list(frame, list, index, listing);
    if (!frame->holds)
        lua_settop(frame->L, frame->top);
    return code;
}
