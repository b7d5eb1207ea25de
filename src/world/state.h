/* A world's state, and what its files ask of each other. A call first reserves all the memory that
 * it can need and only then changes anything, so the functions that return nothing cannot fail. */
#ifndef UT_WORLD_STATE_H
#define UT_WORLD_STATE_H

#include "world/agent.h"
#include "world/relations.h"
#include "world/tick.h"

typedef struct ut_queued_event {
    const ut_sources *sources;
    uint32_t slot, action;
    ut_entity target;
    uint8_t type, reason;
} ut_queued_event;

typedef struct ut_worker {
    ut_scratch *scratch;
    bool working;
} ut_worker;

typedef struct ut_recorder ut_recorder;

typedef enum ut_phase {
    UT_PHASE_IDLE,
    UT_PHASE_JOBS,     /* From ut_tick_begin to ut_tick_end. */
    UT_PHASE_CALLBACKS /* Inside another call that may run the host's code. */
} ut_phase;

struct ut_world {
    /* What a world works with, which ut_world_copy leaves alone. */
    ut_allocator allocator;
    ut_phase phase;
    ut_tick tick;
    ut_worker *workers;
    uint32_t worker_count, worker_capacity;
    ut_arena advert_arena, call_arena, save_arena;
    ut_recorder *recorder; /* Of ut_world_record, or NULL. A binding has its own. */
    void *context;         /* Of ut_world_set_context. */
    bool adverts_changed, adverts_claim, adverts_plan;
    ut_advert *adverts; /* Derived from the ring, in `advert_arena`. */
    uint32_t advert_count;

    /* Its state, all of which is copied: from `seed` to the end. */
    uint64_t seed;
    uint64_t staggered;      /* How many agents have been added with an interval. */
    uint64_t ticks;          /* How many have begun. */
    uint64_t recorded_calls; /* Between ticks, so that a trace can say which a copy undoes. */
    double now;
    uint32_t budget;
    uint32_t tick_budget; /* For the next tick alone, or UT_NONE. */
    bool durations;
    bool saves_claim_order; /* The game has made a call that shows that order, or upsets it. */

    /* The most that any brain which it has had asks of a stop. */
    uint32_t group_depth;
    bool has_varying_timers, has_resume;

    ut_agent_state *agents;
    ut_schedule *schedules;
    uint32_t agent_capacity, schedule_capacity, last_slot, spare_slot;
    ut_index by_entity, by_sources;
    uint32_t *order; /* Slots in the order added, some of them removed. */
    uint32_t order_count, order_capacity, removed_count;
    uint32_t *queue; /* Slots that are due, longest wait first. */
    uint32_t queue_count, queue_capacity;
    bool forcing, tracing, has_spans, has_purposes; /* Some agent may be flagged so. */

    ut_relations relations;
    uint32_t advert_ring;
    ut_queued_event *events;
    uint32_t event_count, event_capacity, events_read;
};

/* All the memory that the state owns. These two lists both free it and copy it, so what is left out
 * shows as a leak. An array has its capacity, and how many items it must have room for. */
#define UT_WORLD_ARRAYS(X, world)                                                                  \
    X(agents, agent_capacity, ut_room_from_1((world)->last_slot))                                  \
    X(schedules, schedule_capacity, ut_room_from_1((world)->last_slot))                            \
    X(order, order_capacity, (world)->last_slot)                                                   \
    X(queue, queue_capacity, (world)->last_slot)                                                   \
    X(relations.items, relations.capacity, ut_room_from_1((world)->relations.last))                \
    X(events, event_capacity, (world)->event_count)
#define UT_WORLD_INDEXES(X) X(by_entity) X(by_sources) X(relations.index)

static inline size_t ut_room_from_1(uint32_t last) {
    return last ? (size_t)last + 1 : 0;
}

static inline bool ut_is_time_span(double time) {
    return ut_is_finite(time) && time >= 0 && time <= UT_MAX_NUMBER;
}

static inline bool ut_is_removed(const ut_world *world, uint32_t slot) {
    return world->schedules[slot].flags & UT_AGENT_REMOVED;
}

static inline ut_cursor ut_agent_relations(const ut_world *world, uint32_t slot) {
    return ut_relations_owned(&world->relations, world->agents[slot].relations);
}

/* One of an agent's relations that have no object, or NULL. */
static inline ut_relation *ut_find_own(const ut_world *world, ut_relation_kind kind, uint32_t slot,
                                       uint64_t name) {
    return ut_relations_find(&world->relations, (ut_relation_key){kind, slot, name, UT_NONE});
}

/* The one of that kind, of which it can have no more; or NULL. */
static inline ut_relation *ut_find_kind(const ut_world *world, ut_relation_kind kind,
                                        uint32_t slot) {
    UT_EACH_RELATION (relation, ut_agent_relations(world, slot))
        if (relation->key.kind == kind)
            return relation;
    return NULL;
}

static inline bool ut_is_paused(const ut_world *world, uint32_t slot) {
    return world->schedules[slot].flags & UT_AGENT_PAUSED;
}

/* The time by which an agent's timers go. They are moved on when it is resumed. */
static inline double ut_agent_time(const ut_world *world, uint32_t slot) {
    return ut_is_paused(world, slot) ? ut_find_own(world, UT_RELATION_PAUSED, slot, 0)->as.timer.at
                                     : world->now;
}

static inline double ut_timer_age(const ut_world *world, const ut_relation *relation) {
    return ut_agent_time(world, relation->key.slot) - relation->as.timer.at;
}

/* A bar that has run out is as good as dropped, even if a new brain would make it longer. */
static inline bool ut_is_spent(const ut_world *world, const ut_relation *relation) {
    return (relation->key.kind == UT_RELATION_FAILED || relation->key.kind == UT_RELATION_BARRED) &&
           ut_expired(ut_timer_age(world, relation), relation->as.timer.span);
}

/* Makes the block's result say what a committed agent goes on with. */
static inline void ut_keep_commitment(const ut_job *job, ut_block *block, uint32_t row) {
    if (ut_block_carries_on(block, row))
        ut_block_choose(block, row,
                        (ut_choice){block->current_action[row], block->current_target[row],
                                    job->world->agents[ut_job_slot(job, row)].running.score});
}

/* world.c */

/* UT_BUSY unless the world may be changed now. */
ut_status ut_world_ready(const ut_world *world, ut_error *error);
/* UT_STALE unless the handle is that of an agent. */
ut_status ut_check_agent(const ut_world *world, ut_agent agent, ut_error *error);
/* Both. */
ut_status ut_agent_ready(const ut_world *world, ut_agent agent, ut_error *error);
/* Makes room for so many more events and relations. */
bool ut_make_room(ut_world *world, size_t events, size_t relations);
/* The same, and for what groups, timers that vary and `resume` add as so many agents change their
 * actions. A brain must have been noted before it is counted on. */
bool ut_make_room_for_changes(ut_world *world, size_t agents, size_t events, size_t relations);
void ut_note_brain(ut_world *world, const ut_sources *sources);
/* Add and drop an agent's relations, and adverts, and keep the flags that tell of them. */
ut_relation *ut_relate(ut_world *world, ut_relation_key key);
void ut_unrelate(ut_world *world, ut_relation *relation);
void ut_unrelate_all(ut_world *world, ut_cursor cursor);

/* agents.c */

ut_status ut_check_agent_sources(const ut_sources *sources, ut_error *error);
/* The slot of an entity's agent, or 0. */
uint32_t ut_slot_of(const ut_world *world, ut_entity entity);
ut_status ut_check_interval(ut_entity entity, double interval, ut_error *error);
/* Makes an agent with an interval due, and gives it its place among the others' turns. */
void ut_stagger(ut_world *world, uint32_t slot);
/* Frees the slots of removed agents, unless events may still name them. */
void ut_reclaim_slots(ut_world *world);

/* Sorts slots into the order in which their agents were added. False if memory ran out. */
bool ut_sort_slots(ut_world *world, uint32_t *slots, uint32_t count);

/* brains.c */

/* There must be room for one more in `by_sources`. */
void ut_join_brain(ut_world *world, uint32_t slot, const ut_sources *sources);
void ut_leave_brain(ut_world *world, uint32_t slot);

/* events.c */

/* There must be room for it. The first is about the running action. */
void ut_queue_event(ut_world *world, uint32_t slot, ut_event_type type, ut_reason reason);
void ut_queue_group_event(ut_world *world, uint32_t slot, ut_event_type type, uint32_t group,
                          ut_reason reason);

/* running.c */

/* The most relations that one ut_stop adds, and one ut_start with its claim. */
enum { UT_STOP_RELATIONS = 2, UT_START_RELATIONS = 4 };
/* Stops the running action, if any, with one event. Unless replaced, the agent becomes due. */
void ut_stop(ut_world *world, uint32_t slot, ut_reason reason);
/* The same for a decision, which neither wakes the agent nor rerolls it, whatever the reason. */
void ut_stop_by_decision(ut_world *world, uint32_t slot, ut_reason reason);
/* Like ut_stop, but it starts no timer, and so adds no relation. */
void ut_stop_without_timers(ut_world *world, uint32_t slot, ut_reason reason);
/* Starts an action without its claim or its event. */
void ut_start(ut_world *world, uint32_t slot, ut_running running);
void ut_set_end(ut_world *world, uint32_t slot, double ends);
/* The progress with which an action starts on a target. It is forgotten. */
uint32_t ut_take_progress(ut_world *world, uint32_t slot, const ut_action *action,
                          ut_entity target);
/* The agent's UT_RELATION_FORCED, or NULL. */
ut_relation *ut_pending_force(const ut_world *world, uint32_t slot);
void ut_drop_force(ut_world *world, uint32_t slot);

/* groups.c */

/* Has an agent leave those of its groups that are not, by name, around a group of some brain or
 * that group itself; all of them for UT_NONE. Returns how many it is still in. The caller then sets
 * `group`, and calls ut_queue_entries. */
uint32_t ut_leave_groups(ut_world *world, uint32_t slot, const ut_brain *brain, uint32_t group,
                         ut_reason reason);
/* These leave them all. The second starts no timer. */
void ut_cancel_groups(ut_world *world, uint32_t slot);
void ut_leave_groups_without_timers(ut_world *world, uint32_t slot, ut_reason reason);
/* The events for its groups, but the outermost `kept`. */
void ut_queue_entries(ut_world *world, uint32_t slot, uint32_t kept);

/* timers.c */

/* Whether anything can ask when the running action stopped, so that its stop is noted. */
bool ut_stop_is_noted(const ut_agent_state *agent);
/* Starts the timers of the running action, which is about to stop. */
void ut_start_timers(ut_world *world, uint32_t slot, ut_reason reason);
/* The same for one of its groups, which it is about to leave. */
void ut_start_group_timer(ut_world *world, uint32_t slot, const ut_group *group);
/* Before an agent gets another brain: a cooldown that varies only there keeps the span it had. */
void ut_keep_cooldowns(ut_world *world, uint32_t slot, const ut_brain *to);
/* For a running action whose `commit` varies. */
void ut_set_commit(ut_world *world, uint32_t slot, double span);
/* Makes the span of a UT_RELATION_STOPPED or a UT_RELATION_BARRED count as a cooldown. */
void ut_give_span(ut_world *world, ut_relation *timer, double span);
/* Of an action or a group whose brain declares that constant. */
double ut_cooldown_left(const ut_world *world, uint32_t slot, uint64_t name, double declared);

/* pause.c */

/* As from that time. It adds one relation. */
void ut_pause(ut_world *world, uint32_t slot, double time);

/* claims.c */

ut_relation *ut_find_claim(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object);
void ut_take_claim(ut_world *world, uint32_t slot, uint64_t claim, ut_entity object,
                   uint32_t capacity);
/* How many others stand between an agent and a claim. */
uint32_t ut_rivals(const ut_world *world, uint32_t slot, uint64_t claim, ut_entity object);

/* A save of version 1 does not say which claim is older, so a restore goes by when each holder's
 * action started, and then by the order added. */
typedef struct ut_claim_age {
    double started;
    uint32_t place, slot;
} ut_claim_age;
ut_claim_age ut_claim_age_of(const ut_world *world, uint32_t slot);
/* Takes two of those. */
bool ut_seems_older(const void *a, const void *b);

/* purposes.c */

/* The agent's UT_RELATION_PURPOSE, or NULL. */
ut_relation *ut_find_purpose(const ut_world *world, uint32_t slot);
/* What such a relation names, and what it would name for an agent with other sources. */
ut_activity ut_purpose_activity(const ut_world *world, const ut_relation *purpose);
ut_activity ut_find_purpose_activity(const ut_world *world, const ut_sources *sources,
                                     ut_relation_key key, bool is_advert);
/* Whether a claim is that of its agent's purpose, or of its running action. */
bool ut_is_purpose_claim(const ut_world *world, ut_relation_key claim);
bool ut_is_action_claim(const ut_world *world, ut_relation_key claim);
/* For an agent that has none. It leaves the claim to the caller. */
void ut_take_purpose(ut_world *world, uint32_t slot, ut_activity activity, float score,
                     double committed_until);
/* These free its claim too. The second makes the agent due. */
void ut_drop_purpose(ut_world *world, uint32_t slot);
void ut_lose_purpose(ut_world *world, uint32_t slot);
/* Before an agent gets those sources, or after adverts have been swapped. */
void ut_move_purpose(ut_world *world, uint32_t slot, const ut_sources *to);
/* Gives a job's block its `purposes`, once it has `committed`. False if memory ran out. */
bool ut_show_purposes(const ut_job *job, ut_block *block);

/* adverts.c */

/* The object's advert of that name, or NULL. */
ut_relation *ut_find_advert(const ut_world *world, ut_entity object, uint64_t name);
/* Brings `adverts` up to date. */
bool ut_refresh_adverts(ut_world *world);
/* The action of that name that an agent could run on the target: its brain's or else an advert.
 * There is none if it needs a target and has none, or the reverse. */
ut_activity ut_find_activity(const ut_world *world, const ut_sources *sources, uint64_t name,
                             ut_entity target);
/* The same among adverts alone. */
ut_activity ut_find_advertised(const ut_world *world, const ut_sources *sources, uint64_t name,
                               ut_entity target);
/* An activity's number in a block of that brain, and the reverse. */
uint32_t ut_activity_number(const ut_world *world, const ut_brain *brain, ut_activity activity);
ut_activity ut_numbered_activity(const ut_world *world, const ut_sources *sources,
                                 ut_choice choice);
/* Stops, in the order added, the agents whose target is the object: all of them, or those at its
 * adverts of one name or of any (0). Those whose purpose it is lose that. It leaves room for one
 * more stop and one more advert. */
bool ut_lose_target(ut_world *world, ut_entity object, bool only_adverts, uint64_t name);

/* record.c */

/* These three need a recorder. The first is for a tick's start, or for one agent's decision between
 * ticks; the second for their end, while the queue still has those who decided. */
void ut_trace_followed(ut_world *world, uint32_t only_slot);
void ut_record_tick(ut_world *world);
void ut_record_removal(ut_world *world, uint32_t slot);
/* After an agent has been paused or resumed. */
void ut_record_pause(ut_world *world, uint32_t slot);
/* Before an agent gets those sources, for UT_NONE, or an object offers that action of theirs. */
void ut_record_arrival(ut_world *world, const ut_sources *sources, uint32_t action);
/* The same before a swap. False if memory ran out. */
bool ut_record_swap(ut_world *world, const ut_sources *from, const ut_sources *to);
/* Before a world takes the state of another. False if memory ran out, and then nothing is said. */
bool ut_record_copy(ut_world *world, const ut_world *from);
void ut_stop_recording(ut_world *world);

/* consistency.c */

#ifdef UT_ASSERTIONS
void ut_assert_consistent(const ut_world *world);
#else
#define ut_assert_consistent(world) ((void)0)
#endif

#endif
