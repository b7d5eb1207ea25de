/* A world for tests that uses everything at once: goals, claims, timers, adverts and a random
 * selector. Villagers are entities 0 to VILLAGERS - 1; fields and then wells follow them. */
#ifndef TEST_VILLAGE_H
#define TEST_VILLAGE_H

#include "utility.h"

enum { VILLAGERS = 600, FIELDS = 40, WELLS = 10, VILLAGE = VILLAGERS + FIELDS + WELLS };
enum { FIELD_CAPACITY = 3 };

/* Each has all that the one before has. */
typedef enum village_kind {
    PLAIN_VILLAGE,
    /* Its brain has groups, timers that vary and `resume`, and as it reacts it also pauses agents,
     * decides for them, and sets their cooldowns and steps. So its saves are of version 2. */
    RULED_VILLAGE,
    /* Farming and drinking have needs, and drinking is also a step. Facts follow from thirst and
     * zeal. */
    PLANNING_VILLAGE,
    VILLAGE_KINDS
} village_kind;

typedef struct village {
    float x[VILLAGE], y[VILLAGE], thirst[VILLAGE], zeal[VILLAGE];
    ut_entity fields[FIELDS];
    ut_brain *brain, *offer;
    ut_sources *sources, *offered;
    ut_world *world;
    uint32_t villagers;
    village_kind kind;
    uint64_t hash; /* Of every event so far. */
} village;

/* Makes the brains, which use malloc, but no world. */
village *village_create(village_kind kind, uint32_t villagers);

void village_destroy(village *self);

/* Makes the world and adds everyone. After a failure, calling it again carries on. */
ut_status village_populate(village *self, ut_world_def def, const ut_allocator *allocator);

/* Reads the events into the hash and acts on them, then changes the villagers' needs. Some
 * actions are made to fail. What it does depends only on the events and on `tick`. */
ut_status village_react(village *self, uint32_t tick);

#endif
