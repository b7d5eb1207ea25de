/*
 * All that only some agents have: timers, targets, claims and adverts. A relation joins an agent, a
 * name and an object, or two of those. It is found by that key, and is also in a ring of its
 * owner's and a ring of its object's, so that either can be forgotten without a search. Relations
 * are numbered from 1, and 0 is none.
 */
#ifndef UT_WORLD_RELATIONS_H
#define UT_WORLD_RELATIONS_H

#include "base/hash.h"
#include "world/index.h"

typedef enum ut_relation_kind {
    /* The agent last stopped the named action, or left that group, at `timer.at`. If `number` is 1,
     * `timer.span` stands for the cooldown that its brain declares. */
    UT_RELATION_STOPPED,
    UT_RELATION_BARRED,   /* The game has set a cooldown of `timer.span` on the name. */
    UT_RELATION_PAUSED,   /* The agent's time has stood still since `timer.at`. */
    UT_RELATION_COMMIT,   /* The `commit` that its running action read is `timer.span`. */
    UT_RELATION_PROGRESS, /* Its named action was replaced on the object, with progress `number`. */
    UT_RELATION_FAILED,   /* Its action failed on the object, and is barred for `timer.span`. */
    UT_RELATION_CLAIM,    /* It holds the named claim on the object, of capacity `number`. */
    UT_RELATION_FORCED,   /* It is to start the named action, on the object if there is one. */
    UT_RELATION_TARGET,   /* The object is its target. */
    UT_RELATION_PURPOSE,  /* Its steps are for the named action, an advert if `number` is 1. */
    UT_RELATION_ADVERT,   /* The object offers the named action, which is advert `number`. */
    UT_RELATION_HOLDERS,  /* `number` agents hold the named claim on the object. In no ring. */
    UT_RELATION_OBJECT    /* The object's ring starts at relation `number`. In no ring. */
} ut_relation_kind;

typedef struct ut_relation_key {
    ut_relation_kind kind;
    uint32_t slot;    /* Of the agent, or 0. */
    uint64_t name;    /* A name key, or 0. */
    ut_entity object; /* Or UT_NONE. */
} ut_relation_key;

typedef enum ut_ring { UT_BY_OWNER, UT_BY_OBJECT } ut_ring;

typedef struct ut_timer {
    double at, span;
} ut_timer;

typedef struct ut_relation {
    ut_relation_key key;
    uint32_t previous[2], next[2]; /* By ring. */
    uint32_t number;
    float score; /* Of a purpose, as of the last stop. */
    union {
        ut_timer timer;
        struct {
            const ut_sources *sources;
            uint32_t action;
        } advert;
        struct {
            double committed_until;
            uint64_t claim; /* Or 0. */
        } purpose;
    } as;
} ut_relation;

/* Zero it to start. */
typedef struct ut_relations {
    ut_relation *items;
    uint32_t capacity, last; /* `last` is the highest number ever given out. */
    uint32_t spare;          /* Freed relations, chained through `number`. */
    ut_index index;
} ut_relations;

/* The most relations that one ut_relations_put adds: itself, its object's and its holders'. */
enum { UT_RELATIONS_PER_PUT = 3 };

/* Makes sure that `more` relations can be added, with none moving meanwhile. */
bool ut_relations_reserve(ut_relations *relations, const ut_allocator *allocator, size_t more);

/* The relation of a key, or NULL. */
ut_relation *ut_relations_find(const ut_relations *relations, ut_relation_key key);

/* The relation of a key. A new one is zeroed, and goes last in the ring that `*owner` starts. */
ut_relation *ut_relations_put(ut_relations *relations, ut_relation_key key, uint32_t *owner);

void ut_relations_drop(ut_relations *relations, ut_relation *relation, uint32_t *owner);

/* Makes a relation the last of its owner's. */
void ut_relations_move_last(ut_relations *relations, ut_relation *relation, uint32_t *owner);

/* Makes it the last of its object's. */
void ut_relations_move_last_about(ut_relations *relations, ut_relation *relation);

/* How many agents hold a claim. */
uint32_t ut_relations_holders(const ut_relations *relations, uint64_t claim, ut_entity object);

/* Goes once around a ring. The relation that it last gave may be dropped. */
typedef struct ut_cursor {
    ut_relation *items;
    ut_ring ring;
    uint32_t next, last;
} ut_cursor;

ut_cursor ut_relations_about(const ut_relations *relations, ut_entity object);

static inline ut_cursor ut_relations_owned(const ut_relations *relations, uint32_t first) {
    uint32_t last = first ? relations->items[first].previous[UT_BY_OWNER] : 0;
    return (ut_cursor){relations->items, UT_BY_OWNER, first, last};
}

static inline ut_relation *ut_next_relation(ut_cursor *cursor) {
    if (!cursor->next)
        return NULL;
    ut_relation *relation = &cursor->items[cursor->next];
    cursor->next = cursor->next == cursor->last ? 0 : relation->next[cursor->ring];
    return relation;
}

#define UT_EACH_RELATION(each, cursor)                                                             \
    for (ut_cursor each##_cursor = (cursor); each##_cursor.next; each##_cursor.next = 0)           \
        for (ut_relation * (each); ((each) = ut_next_relation(&each##_cursor)) != NULL;)

#endif
