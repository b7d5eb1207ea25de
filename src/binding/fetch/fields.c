#include "base/strict.h"

#include "binding/fetch/fields.h"

/* Agents whose tables stay in the nearest cache while each of their fields is read. */
enum { CHUNK = 32, MOST_ANCESTORS = 8 };

double ut_lua_raw_number(const ut_lua_call *call, const ut_lua_source *input, int type) {
    lua_State *L = call->L;
    if (!input->has_values)
        return type == LUA_TNUMBER    ? lua_tonumber(L, -1)
               : type == LUA_TBOOLEAN ? lua_toboolean(L, -1)
               : type == LUA_TNIL     ? input->default_value
                                      : ut_unread();
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_VALUES);
    lua_pushvalue(L, -2);
    double raw = ut_lua_rawget(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -1) : input->default_value;
    lua_pop(L, 2);
    return raw;
}

bool ut_lua_unbox(ut_lua_call *call) {
    lua_rawgeti(call->L, call->refs, UT_REF_UNBOX);
    lua_insert(call->L, -2);
    return ut_lua_try(call, 1, 1);
}

/* Indexes a value with a key, both on top of the stack, and leaves the result in place of the key.
 * LUA_TNONE if that takes more than a raw read. */
static int index_raw(lua_State *L) {
    if (!lua_istable(L, -2))
        return LUA_TNONE;
    int type = ut_lua_rawget(L, -2);
    if (type != LUA_TNIL || !lua_getmetatable(L, -2))
        return type;
    lua_pop(L, 1);
    return LUA_TNONE;
}

/* Takes a source's field and then its owner from the top of the stack. */
static inline int follow_field(lua_State *L, const ut_lua_source *input) {
    const int field = lua_gettop(L) - 1;
    int type = LUA_TNONE;
    if (input->key_count == 0 && !lua_isnil(L, -1))
        type = index_raw(L);
    for (uint32_t k = 1; k <= input->key_count && (k == 1 || type == LUA_TTABLE); k++) {
        if (k > 1)
            lua_replace(L, -2);
        lua_rawgeti(L, field, (int)k);
        type = index_raw(L);
        type = k == input->key_count || type == LUA_TTABLE ? type : LUA_TNONE;
    }
    ut_lua_copy(L, -1, field);
    lua_settop(L, type == LUA_TNONE ? field - 1 : field);
    return type;
}

int ut_lua_push_field(const ut_lua_call *call, const ut_lua_source *input, ut_entity entity) {
    lua_rawgeti(call->L, call->refs, input->first_ref + UT_SOURCE_FIELD);
    if (entity == UT_NONE)
        lua_pushvalue(call->L, call->context);
    else
        ut_lua_push_entity(call, entity);
    return follow_field(call->L, input);
}

bool ut_lua_read_field_of(ut_lua_call *call, const ut_lua_source *input, int owner) {
    lua_State *L = call->L;
    ut_lua_use_program(call, input->program);
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_FIELD);
    lua_pushvalue(L, owner);
    if (follow_field(L, input) != LUA_TNONE)
        return true;
    lua_rawgeti(L, call->refs, input->first_ref + UT_SOURCE_READER);
    lua_pushvalue(L, owner);
    return ut_lua_try(call, 1, 1);
}

static double read_through_api(const ut_lua_call *call, const ut_lua_source *input,
                               ut_entity entity) {
    int type = ut_lua_push_field(call, input, entity);
    if (type == LUA_TNONE)
        return ut_unread();
    double raw = type == UT_LUA_TCDATA ? ut_unread() : ut_lua_raw_number(call, input, type);
    lua_pop(call->L, 1);
    return ut_is_nan(raw) ? ut_unread() : raw;
}

/* The cell that indexing would find; or NULL, and then `*is_nil` unless a function might give one.
 */
static inline const ut_lua_cell *find_inherited(const ut_lua_program *program,
                                                const ut_lua_table *table, const ut_lua_string *key,
                                                bool *is_nil) {
    for (int depth = 0; table && depth <= MOST_ANCESTORS; depth++) {
        const ut_lua_cell *cell = ut_table_field(table, key);
        if (cell && !ut_cell_is_nil(cell))
            return cell;
        const ut_lua_table *metatable = ut_table_metatable(table);
        cell = metatable ? ut_table_field(metatable, program->script.index_key) : NULL;
        *is_nil = !cell || ut_cell_is_nil(cell);
        table = ut_cell_table(cell);
    }
    return NULL;
}

/* The number that an input's `values` has for a cell. Only strings can be looked up here. */
static inline double read_word(const ut_lua_source *input, const ut_lua_cell *cell) {
    if (ut_cell_tag(cell) != UT_TAG_STRING)
        return ut_unread();
    const ut_lua_string *word = ut_cell_address(cell);
    double raw;
    return ut_table_number(input->table, word, ut_string_hash(word), &raw) ? raw
                                                                           : input->default_value;
}

/* Follows a path that the layout can read, from a table or NULL. */
static inline double read_path(const ut_lua_source *input, const ut_lua_table *table) {
    const ut_lua_cell *cell = NULL;
    for (uint32_t k = 0; k < input->key_count; k++, table = ut_cell_table(cell)) {
        bool is_nil = false;
        cell = find_inherited(input->program, table, input->keys[k], &is_nil);
        if (!cell)
            return is_nil ? input->default_value : ut_unread();
    }
    double raw;
    return !cell                        ? ut_unread()
           : input->has_values          ? read_word(input, cell)
           : ut_cell_number(cell, &raw) ? raw
           : ut_cell_is_boolean(cell)   ? ut_cell_is_true(cell)
                                        : ut_unread();
}

/* The usual case of read_path: each key is the table's own, and the value is a number. */
static inline bool read_own(const ut_lua_table *table, const ut_lua_string *const *keys,
                            uint32_t key_count, double *raw) {
    for (uint32_t k = 0; table && k + 1 < key_count; k++)
        table = ut_cell_table(ut_table_field(table, keys[k]));
    const ut_lua_string *key = keys[key_count - 1];
    return table && ut_table_number(table, key, ut_string_hash(key), raw);
}

bool ut_lua_read_agent(const ut_lua_program *program, const ut_lua_table *agent, double *raw) {
    bool whole = true;
    for (const uint32_t *f = program->fields, *end = f + program->field_count; f < end; f++) {
        const ut_lua_source *input = &program->script.inputs[*f];
        if (input->access == UT_BY_KEY && read_own(agent, input->keys, 1, &raw[*f]))
            continue;
        raw[*f] = input->access <= UT_BY_WORD ? read_path(input, agent) : ut_unread();
        whole = whole && !ut_is_nan(raw[*f]);
    }
    return whole;
}

/* One row of any kind, the slow way. */
static inline bool read_one(ut_lua_call *call, const ut_lua_source *input, ut_entity entity,
                            double *raw) {
    const bool direct = input->access <= UT_BY_WORD && entity != UT_NONE;
    if (direct)
        *raw = read_path(input, ut_lua_table_of(call, entity));
    if (!direct || (input->has_values && ut_is_nan(*raw))) {
        ut_lua_use_program(call, input->program);
        *raw = read_through_api(call, input, entity);
    }
    return !ut_is_nan(*raw);
}

/* These read rows for as long as they are usual, and return how many were. */

static inline uint32_t read_keys(const ut_lua_call *call, const ut_lua_string *key,
                                 const ut_entity *entities, uint32_t count,
                                 double *restrict values) {
    if (!call->numbering)
        return 0;
    const ut_lua_table *const *tables = call->numbering->tables;
    const uint32_t table_count = call->numbering->table_count, hash = ut_string_hash(key);
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = entities[i] - UT_LUA_REGISTERED;
        if (!UT_LIKELY(slot < table_count && tables[slot] &&
                       ut_table_number(tables[slot], key, hash, &values[i])))
            return (uint32_t)i;
    }
    return count;
}

static inline uint32_t read_tables(const ut_lua_table *const *tables, const ut_lua_string *key,
                                   uint32_t count, double *restrict values) {
    const uint32_t hash = ut_string_hash(key);
    for (size_t i = 0; i < count; i++)
        if (!UT_LIKELY(tables[i] && ut_table_number(tables[i], key, hash, &values[i])))
            return (uint32_t)i;
    return count;
}

static uint32_t read_paths(const ut_lua_call *call, const ut_lua_source *input,
                           const ut_entity *entities, uint32_t count, double *values) {
    for (uint32_t i = 0; i < count; i++)
        if (!read_own(ut_lua_table_of(call, entities[i]), input->keys, input->key_count,
                      &values[i]))
            return i;
    return count;
}

/* The cell that a table's array has for an entity, or NULL. A whole number has a slot if it is in
 * a list of agents that the call borrows. */
static inline const ut_lua_cell *item_of(const ut_lua_call *call, const ut_lua_table *table,
                                         ut_entity entity) {
    if (!call->borrows_agents)
        return ut_table_item(table, entity);
    const ut_lua_cell *agent = ut_table_item(call->object_table, entity - UT_LUA_REGISTERED);
    double number;
    return agent && ut_cell_number(agent, &number) ? ut_table_item(table, ut_lua_own_entity(number))
                                                   : NULL;
}

static uint32_t read_items(const ut_lua_call *call, const ut_lua_table *table,
                           const ut_entity *entities, uint32_t count, double *values) {
    for (uint32_t i = 0; i < count; i++) {
        const ut_lua_cell *cell = item_of(call, table, entities[i]);
        if (!cell || !ut_cell_number(cell, &values[i]))
            return i;
    }
    return count;
}

/* Of a field that is one key, or a table. */
static uint32_t read_numbers_through_api(ut_lua_call *call, const ut_lua_source *input,
                                         const ut_entity *entities, uint32_t count,
                                         double *values) {
    lua_State *L = call->L;
    const bool is_key = input->key_count > 0;
    const int field = call->top + 1;
    UT_ASSERT(lua_gettop(L) == call->top);
    ut_lua_use_program(call, input->program);
    lua_rawgeti(L, call->refs, input->first_ref + (is_key ? UT_SOURCE_KEY : UT_SOURCE_FIELD));
    uint32_t i = 0;
    for (; i < count; i++) {
        ut_lua_push_entity(call, entities[i]);
        if (is_key)
            lua_pushvalue(L, field);
        const int table = is_key ? -2 : field;
        if (!lua_istable(L, table) || ut_lua_rawget(L, table) != LUA_TNUMBER ||
            ut_is_nan(values[i] = lua_tonumber(L, -1)))
            break;
        if (i % UT_RUN == UT_RUN - 1)
            lua_settop(L, field);
    }
    lua_settop(L, call->top);
    return i;
}

/* Reads rows that the layout does not reach. */
static bool read_column_through_api(ut_lua_call *call, const ut_lua_source *input,
                                    const ut_entity *entities, uint32_t count, double *values) {
    if (input->program->script.uses_ffi && count >= UT_RUN) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = ut_unread();
        return false; /* A compiled loop is several times as fast as LuaJIT's C API. */
    }
    bool whole = true;
    for (uint32_t i = 0; i < count; i++) {
        if (input->key_count <= 1 && !input->has_values)
            i += read_numbers_through_api(call, input, entities + i, count - i, values + i);
        if (i < count)
            whole &= read_one(call, input, entities[i], &values[i]);
    }
    return whole;
}

static bool read_column(ut_lua_call *call, const ut_lua_source *input, const ut_entity *entities,
                        uint32_t count, double *values) {
    uint32_t i = input->access == UT_BY_PATH ? read_paths(call, input, entities, count, values)
                 : input->access == UT_BY_ENTITY
                     ? read_items(call, input->table, entities, count, values)
                     : 0;
    if (i < count && input->access > UT_BY_WORD)
        return read_column_through_api(call, input, entities + i, count - i, values + i);
    bool whole = true;
    for (; i < count; i++)
        whole &= read_one(call, input, entities[i], &values[i]);
    return whole;
}

bool ut_lua_peek(void *user, void *context, const ut_entity *entities, uint32_t count,
                 double *values) {
    const ut_lua_source *input = user;
    if (!entities)
        return read_one(context, input, UT_NONE, values);
    return (input->access == UT_BY_KEY &&
            read_keys(context, input->keys[0], entities, count, values) == count) ||
           read_column(context, input, entities, count, values);
}

void ut_lua_preload_agent(void *user, void *context, ut_entity agent, double *raw) {
    const ut_lua_program *program = user;
    if (ut_lua_read_agent(program, ut_lua_table_of(context, agent), raw))
        return;
    for (const uint32_t *f = program->fields, *end = f + program->field_count; f < end; f++)
        if (program->script.inputs[*f].access > UT_BY_PATH && ut_is_nan(raw[*f]))
            read_column(context, &program->script.inputs[*f], &agent, 1, &raw[*f]);
}

void ut_lua_preload_fields(void *user, const ut_preload *preload) {
    const ut_lua_program *program = user;
    const ut_brain *brain = program->brain;
    ut_lua_call *call = preload->context;
    bool whole = true;
    for (uint32_t first = 0; first < preload->count; first += CHUNK) {
        const uint32_t count = preload->count - first < CHUNK ? preload->count - first : CHUNK;
        const ut_lua_table *tables[CHUNK];
        ut_lua_prefetch(call, preload->agents + first, count, tables);
        for (uint32_t f = 0; f < program->field_count; f++) {
            const ut_lua_source *input = &program->script.inputs[program->fields[f]];
            size_t column = brain->inputs[program->fields[f]].column;
            double *values = preload->raw + column * preload->stride + first;
            if (input->access != UT_BY_KEY ||
                read_tables(tables, input->keys[0], count, values) < count)
                whole &= read_column(call, input, preload->agents + first, count, values);
        }
    }
    const ut_mask all = ut_mask_first(preload->count);
    for (uint32_t f = 0; f < program->field_count; f++) {
        size_t column = brain->inputs[program->fields[f]].column;
        preload->have[column] = all;
        if (!whole)
            program->sources->kernels->numbers(preload->raw + column * preload->stride,
                                               preload->count, &preload->have[column]);
    }
}
