#include "world/relations.h"

static uint32_t hash_of(ut_record_key key) {
    uint64_t pair = (uint64_t)key.slot << 32 | key.object;
    return (uint32_t)ut_hash_in(key.name + (uint64_t)key.kind, pair);
}

static ut_record_key object_key(ut_entity object) {
    return (ut_record_key){UT_RECORD_OBJECT, 0, 0, object};
}

static ut_record_key holders_key(uint64_t claim, ut_entity object) {
    return (ut_record_key){UT_RECORD_HOLDERS, 0, claim, object};
}

static uint32_t number_of(const ut_records *records, const ut_record *record) {
    return (uint32_t)(record - records->items);
}

bool ut_records_reserve(ut_records *records, const ut_allocator *allocator, size_t more) {
    size_t needed = (size_t)records->index.count + more + 1;
    return ut_grow(allocator, &records->items, &records->capacity, needed, sizeof(ut_record)) &&
           ut_index_reserve(&records->index, allocator, more);
}

void ut_records_free(ut_records *records, const ut_allocator *allocator) {
    ut_free(allocator, records->items, records->capacity, sizeof(ut_record));
    ut_free(allocator, records->index.entries, records->index.capacity, sizeof(ut_index_entry));
}

ut_record *ut_records_find(const ut_records *records, ut_record_key key) {
    uint32_t hash = hash_of(key), cursor = hash;
    for (uint32_t item; (item = ut_index_next(&records->index, hash, &cursor)) != 0;) {
        const ut_record_key *other = &records->items[item].key;
        if (other->kind == key.kind && other->slot == key.slot && other->name == key.name &&
            other->object == key.object)
            return &records->items[item];
    }
    return NULL;
}

static ut_record *create(ut_records *records, ut_record_key key) {
    uint32_t item = records->spare;
    if (item)
        records->spare = records->items[item].number;
    else
        item = ++records->last;
    records->items[item] = (ut_record){.key = key};
    ut_index_add(&records->index, hash_of(key), item);
    return &records->items[item];
}

static ut_record *find_or_create(ut_records *records, ut_record_key key) {
    ut_record *record = ut_records_find(records, key);
    return record ? record : create(records, key);
}

static void destroy(ut_records *records, ut_record *record) {
    ut_index_remove(&records->index, hash_of(record->key), number_of(records, record));
    record->number = records->spare;
    records->spare = number_of(records, record);
}

static void join(ut_records *records, ut_record *record, ut_ring ring, uint32_t *first) {
    uint32_t item = number_of(records, record);
    if (!*first)
        *first = record->previous[ring] = item;
    uint32_t last = records->items[*first].previous[ring];
    record->previous[ring] = last;
    records->items[last].next[ring] = item;
    record->next[ring] = *first;
    records->items[*first].previous[ring] = item;
}

static void leave(ut_records *records, ut_record *record, ut_ring ring, uint32_t *first) {
    uint32_t item = number_of(records, record), next = record->next[ring];
    records->items[record->previous[ring]].next[ring] = next;
    records->items[next].previous[ring] = record->previous[ring];
    if (*first == item)
        *first = next == item ? 0 : next;
}

ut_record *ut_records_put(ut_records *records, ut_record_key key, uint32_t *owner) {
    ut_record *record = ut_records_find(records, key);
    if (record)
        return record;
    record = create(records, key);
    join(records, record, UT_BY_OWNER, owner);
    if (key.object != UT_NONE)
        join(records, record, UT_BY_OBJECT,
             &find_or_create(records, object_key(key.object))->number);
    if (key.kind == UT_RECORD_CLAIM)
        find_or_create(records, holders_key(key.name, key.object))->number++;
    return record;
}

void ut_records_drop(ut_records *records, ut_record *record, uint32_t *owner) {
    ut_record_key key = record->key;
    leave(records, record, UT_BY_OWNER, owner);
    if (key.object != UT_NONE) {
        ut_record *object = find_or_create(records, object_key(key.object));
        leave(records, record, UT_BY_OBJECT, &object->number);
        if (!object->number)
            destroy(records, object);
    }
    if (key.kind == UT_RECORD_CLAIM) {
        ut_record *holders = find_or_create(records, holders_key(key.name, key.object));
        if (--holders->number == 0)
            destroy(records, holders);
    }
    destroy(records, record);
}

void ut_records_move_last(ut_records *records, ut_record *record, uint32_t *owner) {
    leave(records, record, UT_BY_OWNER, owner);
    join(records, record, UT_BY_OWNER, owner);
}

uint32_t ut_records_about(const ut_records *records, ut_entity object) {
    const ut_record *record = ut_records_find(records, object_key(object));
    return record ? record->number : 0;
}

uint32_t ut_records_holders(const ut_records *records, uint64_t claim, ut_entity object) {
    const ut_record *record = ut_records_find(records, holders_key(claim, object));
    return record ? record->number : 0;
}
