/* What a world keeps for every agent, in two arrays by slot. What only some have is a relation. */
#ifndef UT_WORLD_AGENT_H
#define UT_WORLD_AGENT_H

#include "base/assert.h"
#include "fetch/sources.h"
#include "world/world.h"

enum {
    UT_AGENT_WOKEN = 1,          /* Due, whatever its interval says. */
    UT_AGENT_NEW = 2,            /* It has never decided; `next_decision` is its stagger, 0 to 1. */
    UT_AGENT_RUNS_FORCED = 4,    /* Its running action was forced. */
    UT_AGENT_QUEUED = 8,         /* In the world's queue. */
    UT_AGENT_FORCE_PENDING = 16, /* It has a UT_RELATION_FORCED. */
    UT_AGENT_TRACED = 32,        /* Its decision in the coming tick is captured. */
    UT_AGENT_REMOVED = 64,       /* The slot is reused once its events have been read. */
    UT_AGENT_PAUSED = 128,       /* It has a UT_RELATION_PAUSED, and is not in the queue. */
    UT_AGENT_HAS_SPANS = 256,    /* It has had a cooldown with a span of its own. */
    UT_AGENT_HAS_PURPOSE = 512,  /* It has a UT_RELATION_PURPOSE. */

    /* A save has these by their values. */
    UT_SAVED_FLAGS = UT_AGENT_WOKEN | UT_AGENT_NEW | UT_AGENT_RUNS_FORCED
};

/* When an agent needs attention. Every tick looks at all of these, so they lie apart. */
typedef struct ut_schedule {
    double next_decision; /* When its interval next makes it due. */
    /* With `durations`, when its action ends; else when that needs an update. Infinite if it is
     * idle or paused. */
    double next_update;
    uint32_t flags;
    uint32_t place; /* In the world's order; of a spare slot, the next spare. */
} ut_schedule;

typedef struct ut_agent_state {
    const ut_sources *sources;           /* Of its brain. */
    uint32_t previous_alike, next_alike; /* In the ring of the agents that have those. */
    ut_entity entity;
    uint32_t generation; /* Of the slot. */
    uint32_t relations;  /* The start of its ring. */
    uint32_t epoch; /* Its random draws are hashes of this and `id`, and last until it rises. */
    uint64_t id;
    double epoch_started; /* At its first decision; infinite before that. */
    double interval;      /* Between decisions; 0 for every tick. */
    ut_running running;
    uint32_t group; /* The innermost of its brain's that it is in, or UT_NONE. */
} ut_agent_state;

#define UT_NOT_RUNNING ((ut_running){.action = UT_NONE, .target = UT_NONE})

static inline const ut_action *ut_running_action(const ut_running *running) {
    UT_ASSERT(running->sources);
    return running->sources->brain->actions[running->action];
}

static inline bool ut_runs_advert(const ut_running *running) {
    return running->sources && running->sources->brain->offered;
}

static inline bool ut_targets_points(const ut_sources *sources, uint32_t action) {
    return ut_around_of(sources->brain, sources->brain->actions[action]->list) != NULL;
}

/* No activity for NULL sources. */
static inline ut_activity ut_activity_of(const ut_sources *sources, uint32_t action,
                                         ut_entity target) {
    if (!sources)
        return (ut_activity){NULL, NULL, UT_NONE, UT_NONE};
    return (ut_activity){sources->brain->actions[action]->name, sources, action, target};
}

static inline ut_activity ut_running_activity(const ut_running *running) {
    return ut_activity_of(running->sources, running->action, running->target);
}

#endif
