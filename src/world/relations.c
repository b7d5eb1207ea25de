#include "world/relations.h"

static uint32_t hash_of_relation(ut_relation_key key) {
    uint64_t pair = (uint64_t)key.slot << 32 | key.object;
    return (uint32_t)ut_hash_in(key.name + (uint64_t)key.kind, pair);
}

static ut_relation_key object_key(ut_entity object) {
    return (ut_relation_key){UT_RELATION_OBJECT, 0, 0, object};
}

static ut_relation_key holders_key(uint64_t claim, ut_entity object) {
    return (ut_relation_key){UT_RELATION_HOLDERS, 0, claim, object};
}

static uint32_t relation_number(const ut_relations *relations, const ut_relation *relation) {
    return (uint32_t)(relation - relations->items);
}

bool ut_relations_reserve(ut_relations *relations, const ut_allocator *allocator, size_t more) {
    size_t needed = (size_t)relations->index.count + more + 1;
    return ut_grow(allocator, &relations->items, &relations->capacity, needed,
                   sizeof(ut_relation)) &&
           ut_index_reserve(&relations->index, allocator, more);
}

static inline ut_relation *find_relation(const ut_relations *relations, ut_relation_key key) {
    uint32_t hash = hash_of_relation(key), cursor = hash;
    for (uint32_t item; (item = ut_index_next(&relations->index, hash, &cursor)) != 0;) {
        const ut_relation_key *other = &relations->items[item].key;
        if (other->kind == key.kind && other->slot == key.slot && other->name == key.name &&
            other->object == key.object)
            return &relations->items[item];
    }
    return NULL;
}

ut_relation *ut_relations_find(const ut_relations *relations, ut_relation_key key) {
    return find_relation(relations, key);
}

static ut_relation *create_relation(ut_relations *relations, ut_relation_key key) {
    uint32_t item = relations->spare;
    if (item)
        relations->spare = relations->items[item].number;
    else
        item = ++relations->last;
    UT_ASSERT(item < relations->capacity);
    relations->items[item] = (ut_relation){.key = key};
    ut_index_add(&relations->index, hash_of_relation(key), item);
    return &relations->items[item];
}

static ut_relation *find_or_create(ut_relations *relations, ut_relation_key key) {
    ut_relation *relation = ut_relations_find(relations, key);
    return relation ? relation : create_relation(relations, key);
}

static void destroy_relation(ut_relations *relations, ut_relation *relation) {
    ut_index_remove(&relations->index, hash_of_relation(relation->key),
                    relation_number(relations, relation));
    relation->number = relations->spare;
    relations->spare = relation_number(relations, relation);
}

static void join_ring(ut_relations *relations, ut_relation *relation, ut_ring ring,
                      uint32_t *first) {
    uint32_t item = relation_number(relations, relation);
    if (!*first)
        *first = relation->previous[ring] = item;
    uint32_t last = relations->items[*first].previous[ring];
    relation->previous[ring] = last;
    relations->items[last].next[ring] = item;
    relation->next[ring] = *first;
    relations->items[*first].previous[ring] = item;
}

static void leave_ring(ut_relations *relations, ut_relation *relation, ut_ring ring,
                       uint32_t *first) {
    uint32_t item = relation_number(relations, relation), next = relation->next[ring];
    relations->items[relation->previous[ring]].next[ring] = next;
    relations->items[next].previous[ring] = relation->previous[ring];
    if (*first == item)
        *first = next == item ? 0 : next;
}

ut_relation *ut_relations_put(ut_relations *relations, ut_relation_key key, uint32_t *owner) {
    ut_relation *relation = ut_relations_find(relations, key);
    if (relation)
        return relation;
    relation = create_relation(relations, key);
    join_ring(relations, relation, UT_BY_OWNER, owner);
    if (key.object != UT_NONE)
        join_ring(relations, relation, UT_BY_OBJECT,
                  &find_or_create(relations, object_key(key.object))->number);
    if (key.kind == UT_RELATION_CLAIM)
        find_or_create(relations, holders_key(key.name, key.object))->number++;
    return relation;
}

void ut_relations_drop(ut_relations *relations, ut_relation *relation, uint32_t *owner) {
    ut_relation_key key = relation->key;
    leave_ring(relations, relation, UT_BY_OWNER, owner);
    if (key.object != UT_NONE) {
        ut_relation *object = ut_relations_find(relations, object_key(key.object));
        leave_ring(relations, relation, UT_BY_OBJECT, &object->number);
        if (!object->number)
            destroy_relation(relations, object);
    }
    if (key.kind == UT_RELATION_CLAIM) {
        ut_relation *holders = ut_relations_find(relations, holders_key(key.name, key.object));
        if (--holders->number == 0)
            destroy_relation(relations, holders);
    }
    destroy_relation(relations, relation);
}

void ut_relations_move_last(ut_relations *relations, ut_relation *relation, uint32_t *owner) {
    leave_ring(relations, relation, UT_BY_OWNER, owner);
    join_ring(relations, relation, UT_BY_OWNER, owner);
}

void ut_relations_move_last_about(ut_relations *relations, ut_relation *relation) {
    ut_relation *object = ut_relations_find(relations, object_key(relation->key.object));
    leave_ring(relations, relation, UT_BY_OBJECT, &object->number);
    join_ring(relations, relation, UT_BY_OBJECT, &object->number);
}

ut_cursor ut_relations_about(const ut_relations *relations, ut_entity object) {
    const ut_relation *ring = ut_relations_find(relations, object_key(object));
    uint32_t last = ring ? relations->items[ring->number].previous[UT_BY_OBJECT] : 0;
    return (ut_cursor){relations->items, UT_BY_OBJECT, ring ? ring->number : 0, last};
}

/* It is asked about every target, so its key does not go through memory. */
uint32_t ut_relations_holders(const ut_relations *relations, uint64_t claim, ut_entity object) {
    const ut_relation *relation = find_relation(relations, holders_key(claim, object));
    return relation ? relation->number : 0;
}
