/*
 * All that only some agents have: timers, targets, claims and adverts. A record is found by its
 * key, and is also in a ring of its owner's and a ring of its object's, so that either can be
 * forgotten without a search. Records are numbered from 1, and 0 is none.
 */
#ifndef UT_WORLD_RELATIONS_H
#define UT_WORLD_RELATIONS_H

#include "base/hash.h"
#include "world/index.h"

typedef enum ut_record_kind {
    UT_RECORD_STOPPED, /* The agent last stopped the named action at `timer.at`. */
    UT_RECORD_FAILED,  /* Its action failed on the object, and is barred there for `timer.span`. */
    UT_RECORD_CLAIM,   /* It holds the named claim on the object, of capacity `number`. */
    UT_RECORD_FORCED,  /* It is to start the named action, on the object if there is one. */
    UT_RECORD_TARGET,  /* The object is its target. */
    UT_RECORD_ADVERT,  /* The object offers the named action, which is advert `number`. */
    UT_RECORD_HOLDERS, /* `number` agents hold the named claim on the object. In no ring. */
    UT_RECORD_OBJECT   /* The object's ring starts at record `number`. In no ring. */
} ut_record_kind;

typedef struct ut_record_key {
    ut_record_kind kind;
    uint32_t slot;    /* Of the agent, or 0. */
    uint64_t name;    /* A name key, or 0. */
    ut_entity object; /* Or UT_NONE. */
} ut_record_key;

typedef enum ut_ring { UT_BY_OWNER, UT_BY_OBJECT } ut_ring;

typedef struct ut_record {
    ut_record_key key;
    uint32_t previous[2], next[2]; /* By ring. */
    uint32_t number;
    union {
        struct {
            double at, span;
        } timer;
        struct {
            const ut_sources *sources;
            uint32_t action;
        } advert;
    } as;
} ut_record;

/* Zero it to start. */
typedef struct ut_records {
    ut_record *items;
    uint32_t capacity, last; /* `last` is the highest number ever given out. */
    uint32_t spare;          /* Freed records, chained through `number`. */
    ut_index index;
} ut_records;

/* The most records that one ut_records_put adds: itself, its object's and its holders'. */
enum { UT_RECORDS_PER_PUT = 3 };

/* Makes sure that `more` records can be added, with none moving meanwhile. */
bool ut_records_reserve(ut_records *records, const ut_allocator *allocator, size_t more);

void ut_records_free(ut_records *records, const ut_allocator *allocator);

/* The record of a key, or NULL. */
ut_record *ut_records_find(const ut_records *records, ut_record_key key);

/* The record of a key. A new one is zeroed, and goes last in the ring that `*owner` starts. */
ut_record *ut_records_put(ut_records *records, ut_record_key key, uint32_t *owner);

void ut_records_drop(ut_records *records, ut_record *record, uint32_t *owner);

/* Makes a record the last of its owner's. */
void ut_records_move_last(ut_records *records, ut_record *record, uint32_t *owner);

/* Where an object's ring starts; 0 if no record mentions it. */
uint32_t ut_records_about(const ut_records *records, ut_entity object);

/* How many agents hold a claim. */
uint32_t ut_records_holders(const ut_records *records, uint64_t claim, ut_entity object);

/* A walk around a ring, during which the record last returned may be dropped. */
typedef struct ut_walk {
    ut_record *items;
    ut_ring ring;
    uint32_t next, last;
} ut_walk;

static inline ut_walk ut_walk_from(const ut_records *records, ut_ring ring, uint32_t first) {
    return (ut_walk){records->items, ring, first, first ? records->items[first].previous[ring] : 0};
}

static inline ut_record *ut_walk_next(ut_walk *walk) {
    if (!walk->next)
        return NULL;
    ut_record *record = &walk->items[walk->next];
    walk->next = walk->next == walk->last ? 0 : record->next[walk->ring];
    return record;
}

#endif
