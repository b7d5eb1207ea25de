/* Serves the core's requests for lists of targets. */
#include "binding/fetch/fields.h"

/* Whether a list is a table under a key of the agent's own, so that indexing will run no Lua. */
static inline bool is_own_key(const ut_lua_call *call, const ut_lua_source *list, ut_entity agent) {
    const ut_lua_table *table = list->access == UT_BY_KEY ? ut_lua_table_of(call, agent) : NULL;
    return table && ut_cell_table(ut_table_field(table, list->keys[0]));
}

/* Pushes a list as the game has it, perhaps above other values, and returns 0; or returns the code
 * of a failure. */
static inline uint32_t push_list(ut_lua_call *call, const ut_lua_source *list, ut_entity agent,
                                 int *index) {
    lua_State *L = call->L;
    *index = call->top + 1;
    if (list->kind == UT_READ_FIELD && is_own_key(call, list, agent)) {
        ut_lua_push_entity(call, agent);
        lua_rawgeti(L, call->refs, list->first_ref + UT_SOURCE_KEY);
        lua_rawget(L, (*index)++);
        return 0;
    }
    if (list->kind == UT_READ_FIELD) {
        int type = ut_lua_push_field(call, list, agent);
        if (type == LUA_TTABLE)
            return 0;
        lua_pop(L, type != LUA_TNONE);
    }
    lua_rawgeti(L, call->refs, list->first_ref + UT_SOURCE_READER);
    if (list->shared && list->kind != UT_READ_FIELD)
        return 0; /* That is the list itself. */
    if (!list->shared)
        ut_lua_push_entity(call, agent);
    lua_pushvalue(L, call->context);
    return ut_lua_try(call, 2 - list->shared, 1) ? 0 : ut_lua_note_raised(call, list, agent);
}

/* Has the registry number the list at an index, or say what is wrong with it. */
static uint32_t register_list(ut_lua_call *call, const ut_lua_source *list, int index,
                              ut_listing *listing) {
    lua_State *L = call->L;
    if (call->holding)
        ut_lua_stop_holding(call);
    lua_rawgeti(L, call->refs, UT_REF_ENTER_LIST);
    lua_pushvalue(L, call->registry);
    lua_pushvalue(L, index);
    if (!ut_lua_try(call, 2, 2))
        return ut_lua_note_failure(call, list, UT_FAILURE_RAISED);
    if (lua_isnil(L, -2))
        return ut_lua_note_failure(call, list, UT_FAILURE_BAD_LIST);
    listing->entities = ut_lua_copy_entities(L, call->scratch->list_arena, &listing->count);
    return 0;
}

uint32_t ut_lua_list(void *user, ut_listing *listing) {
    const ut_lua_source *list = user;
    ut_lua_call *call = listing->context;
    UT_ASSERT(lua_gettop(call->L) == call->top);
    ut_lua_use_program(call, list->program);
    int index;
    uint32_t code = push_list(call, list, listing->agent, &index);
    if (code)
        return code;
    listing->entities = ut_lua_number_list(call, index, call->scratch->list_arena, &listing->count);
    if (!listing->entities)
        code = register_list(call, list, index, listing);
    if (call->unseen && listing->entities)
        ut_lua_see(call->unseen, listing->entities, listing->count);
    if (!call->holding)
        lua_settop(call->L, call->top);
    return code;
}
