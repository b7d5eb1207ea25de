/*
 * A world's state, and what its files ask of each other.
 *
 * An agent has a slot, from 1, in `members` and in `agendas`; the latter holds the little that
 * every tick looks at. A call first reserves all the memory that it can need and only then changes
 * anything, so the functions here that return nothing cannot fail.
 */
#ifndef UT_WORLD_WORLD_H
#define UT_WORLD_WORLD_H

#include "fetch/block.h"
#include "world/relations.h"

enum { UT_MAX_AGENTS = 1 << 28, UT_MAX_WORKERS = 1024 };

enum {
    UT_AGENT_WOKEN = 1,   /* Due, whatever its interval says. */
    UT_AGENT_FRESH = 2,   /* It has never decided; `next` holds its stagger, from 0 to 1. */
    UT_AGENT_PINNED = 4,  /* Its running action was forced. */
    UT_AGENT_QUEUED = 8,  /* In the world's queue. */
    UT_AGENT_FORCED = 16, /* It has a UT_RECORD_FORCED. */
    UT_AGENT_TRACED = 32, /* Its decision in the coming tick gets a report. */
    UT_AGENT_GONE = 64    /* Removed. The slot is reused once its events have been read. */
};

typedef struct ut_agenda {
    double next;  /* When its interval next makes it due. */
    double alarm; /* When its action next needs attention; infinite for never. */
    uint32_t flags;
    uint32_t place; /* In the world's order; of a spare slot, the next spare. */
} ut_agenda;

typedef struct ut_member {
    const ut_sources *sources;
    const ut_sources *doing; /* Those of the running action, or NULL. */
    ut_entity entity, target;
    uint32_t action; /* In the brain of `doing`. */
    float score;
    uint32_t generation;
    uint32_t records; /* The start of its ring. */
    uint32_t epoch;   /* Its random draws last as long as this does. */
    uint32_t step;    /* For a binding: how far the action has got. It is saved. */
    uint64_t id;
    double interval;
    double started, ends; /* `ends` is infinite without a duration. */
    double drawn_at;      /* The epoch's first decision; infinite before it. */
} ut_member;

/* An event as it is queued. */
typedef struct ut_notice {
    const ut_sources *sources;
    uint32_t slot, action;
    ut_entity target;
    uint8_t type, reason;
} ut_notice;

typedef enum ut_outcome {
    UT_TURN_VOID, /* Memory ran out. */
    UT_TURN_KEEP,
    UT_TURN_CHANGE,
    UT_TURN_RACE, /* A change that needs a claim. */
    UT_TURN_FORCE,
    UT_TURN_FAULT,
    UT_TURN_STARTED
} ut_outcome;

/* What a job proposes for one agent. */
typedef struct ut_turn {
    ut_choice choice;
    uint8_t outcome, row;
    bool lost; /* The current target is missing from its list. */
    union {
        double duration;       /* Of a change; infinite for none. */
        struct ut_job *job;    /* Of a race. */
        const ut_fault *fault; /* Of a fault. */
    } as;
} ut_turn;

/* A traced decision, and the state that it saw. */
typedef struct ut_trace {
    ut_report report;
    uint32_t slot;
    ut_activity current;
    bool committed;
} ut_trace;

/* One block of agents with the same sources. */
typedef struct ut_job {
    const ut_world *world;
    const ut_sources *sources;
    const uint32_t *slots; /* By turn. */
    const uint32_t *turns; /* By row. */
    uint32_t count;
    bool done;
    ut_block *block; /* Kept for the tick's end if it has a race. */
    ut_trace *trace; /* Or NULL. Its `slot` is 0 if no decision was made. */
} ut_job;

typedef struct ut_agent_fault {
    uint32_t slot;
    ut_fault fault;
} ut_agent_fault;

typedef struct ut_worker {
    ut_scratch *scratch;
    bool working;
} ut_worker;

typedef enum ut_phase { UT_IDLE, UT_TICKING, UT_BUSY_INSIDE } ut_phase;

struct ut_world {
    ut_allocator allocator;
    uint64_t seed;
    uint64_t staggered; /* How many agents have been added with an interval. */
    double now, dt;
    uint32_t budget;
    bool durations;
    bool polled; /* For a binding: an action's alarm starts as always, not as its end. */
    ut_phase phase;

    ut_member *members;
    ut_agenda *agendas;
    uint32_t member_capacity, agenda_capacity, last_slot, spare_slot;
    ut_index by_entity;
    uint32_t *order; /* Slots in the order added, `gone` of them removed. */
    uint32_t order_count, order_capacity, gone;
    uint32_t *queue; /* Slots that are due, longest wait first. */
    uint32_t queue_count, queue_capacity;
    bool forcing, tracing; /* Some agent may be flagged so. */

    ut_records records;
    ut_notice *events;
    uint32_t event_count, event_capacity, events_read;

    uint32_t advert_ring;
    bool adverts_changed, adverts_claim;
    ut_advert *adverts; /* Derived from the ring, in `advert_arena`. */
    uint32_t advert_count;

    /* Of the last tick. Turn i is that of queue[i]. */
    ut_turn *turns;
    uint32_t *batch; /* Turns, grouped by job. */
    uint32_t turn_count, turn_capacity, batch_capacity;
    ut_job *jobs;
    uint32_t job_count, job_capacity;
    ut_agent_fault *faults;
    uint32_t fault_count, fault_capacity;
    bool starved;

    ut_worker *hands; /* By worker. */
    uint32_t workers, hand_capacity;
    ut_arena tick_arena, advert_arena, call_arena, save_arena;
};

static inline const ut_action *ut_running(const ut_member *member) {
    return &member->doing->brain->actions[member->action];
}

static inline bool ut_reached(const ut_world *world, double time) {
    return ut_expired(world->now, time);
}

/* agents.c */

/* UT_BUSY unless the world may be changed now. */
ut_status ut_world_ready(const ut_world *world, ut_error *error);
/* The same, and UT_STALE unless the handle is that of an agent. */
ut_status ut_agent_ready(const ut_world *world, ut_agent agent, ut_error *error);
/* Whether sources suit an agent. */
ut_status ut_check_agent_sources(const ut_sources *sources, ut_error *error);
/* The slot of an entity's agent, or 0. */
uint32_t ut_slot_of(const ut_world *world, ut_entity entity);
/* Frees the slots of removed agents, unless events may still name them. */
void ut_reclaim_slots(ut_world *world);

/* world.c */

/* Raises the number of workers to at least so many. New ones work in `allocator`. */
bool ut_world_hire(ut_world *world, uint32_t workers, const ut_allocator *allocator);

/* lifecycle.c */

/* Makes room for so many more events and records. */
bool ut_make_room(ut_world *world, size_t events, size_t records);
/* The most records that one ut_stop and one ut_start add. */
enum { UT_STOP_RECORDS = 2, UT_START_RECORDS = 4 };
void ut_notify(ut_world *world, uint32_t slot, ut_event_type type, ut_reason reason);
/* Whether anything can ask when the running action stopped, so that ut_stop notes it. */
bool ut_is_remembered(const ut_member *member);
/* Stops the running action, if any, with one event. Unless replaced, the agent becomes due. */
void ut_stop(ut_world *world, uint32_t slot, ut_reason reason);
/* The same, but it starts no timer, and so adds no record. */
void ut_abandon(ut_world *world, uint32_t slot, ut_reason reason);
/* Starts an action without its claim or its event. */
void ut_start(ut_world *world, uint32_t slot, ut_activity activity, double ends);
void ut_take_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity object,
                   uint32_t capacity);
/* How many others stand between an agent and a claim. */
uint32_t ut_rivals(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object);
/* The agent's UT_RECORD_FORCED, or NULL. */
ut_record *ut_pending_force(const ut_world *world, uint32_t slot);
/* Drops a record of any kind that is in a ring. */
void ut_forget(ut_world *world, ut_record *record);
void ut_forget_agent(ut_world *world, uint32_t slot);
ut_activity ut_activity_of(const ut_sources *sources, uint32_t action, ut_entity target);

/* adverts.c */

/* The object's advert of that name, or NULL. */
ut_record *ut_find_advert(const ut_world *world, ut_entity object, uint64_t name);
/* Brings `adverts` up to date. */
bool ut_refresh_adverts(ut_world *world);
/* The action of that name that an agent could run on the target: its brain's or else an advert.
 * There is none if it needs a target and has none, or the reverse. */
ut_activity ut_find_activity(const ut_world *world, const ut_sources *sources, uint64_t name,
                             ut_entity target);
/* An activity's number in a block of that brain, and the reverse. Adverts must be up to date. */
uint32_t ut_activity_number(const ut_world *world, const ut_brain *brain, ut_activity activity);
ut_activity ut_numbered_activity(const ut_world *world, const ut_sources *sources,
                                 ut_choice choice);
/* Stops, in the order added, the agents whose target is the object: all of them, or those at its
 * adverts of one name or of any (0). It leaves room for one more stop and one more advert. */
bool ut_lose_target(ut_world *world, ut_entity object, bool only_adverts, uint64_t name);

/* schedule.c */

/* Puts those who decide now at the front of the queue and cuts them into jobs. */
void ut_schedule(ut_world *world);
/* Takes those who have decided off the queue. */
void ut_close_turns(ut_world *world);

/* propose.c */

void ut_run_job(ut_world *world, ut_job *job, ut_scratch *scratch);
/* Turns a race into another outcome, by deciding again if the claim has gone. */
void ut_settle_race(ut_world *world, uint32_t turn, uint32_t *capacity);
/* Starts a call of a scratch, with the world's adverts. */
void ut_world_call(const ut_world *world, ut_scratch *scratch, void *context);
/* ut_world_explain, which on UT_BAD_INPUT also gives the fault. */
ut_status ut_world_report(ut_world *world, ut_agent agent, void *context, ut_report *report,
                          ut_fault *fault, ut_error *error);

#endif
