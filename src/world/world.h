/* What the binding and the host may ask of a world, beyond utility.h. Saves are in save.h; the
 * other headers here are private to this folder. An agent goes by its slot, which is from 1. */
#ifndef UT_WORLD_WORLD_H
#define UT_WORLD_WORLD_H

#include "trace/writer.h"

enum { UT_MAX_AGENTS = 1 << 28, UT_MAX_WORKERS = 1024 };

/* The action that an agent is running. */
typedef struct ut_running {
    const ut_sources *sources; /* The agent's or an advert's; NULL if it runs nothing. */
    uint32_t action;           /* In their brain. */
    ut_entity target;
    float score;          /* At the last decision. */
    uint32_t progress;    /* See ut_world_progress. */
    double started, ends; /* `ends` is infinite without a duration. */
} ut_running;

typedef struct ut_agent_fault {
    uint32_t slot;
    ut_fault fault;
} ut_agent_fault;

/* What the last tick left. Here ut_world_decide counts as one, and so does a call that stops
 * actions, which can leave only faults and `out_of_memory`. */
typedef struct ut_tick_result {
    ut_agent_fault *faults;
    uint32_t fault_count;
    ut_capture *captures; /* Those that ut_world_trace asked for, as a list; or NULL. */
    bool has_events, has_forced, out_of_memory;
} ut_tick_result;

/* The agent in a slot, which may have been removed; all zeros if there is no such slot. */
ut_agent ut_world_agent(const ut_world *world, uint64_t slot);

/* Whether the entity is an agent, or is targeted, claimed, barred or advertising. */
bool ut_world_refers_to(const ut_world *world, ut_entity entity);

/* The next agent that has those sources, in no order, or 0 after the last. Give 0 to start. */
uint32_t ut_world_next_of_brain(const ut_world *world, const ut_sources *sources, uint32_t slot);

/* Whether any agent may decide, or be forced, in a tick of that length. */
bool ut_world_is_anyone_due(const ut_world *world, double dt);

/* Whether a tick, a report or a restore is under way, so that nothing may change it. */
bool ut_world_is_busy(const ut_world *world);

/* The world's time; or for a paused agent, that of its pause. */
double ut_world_agent_time(const ut_world *world, uint32_t slot);

const ut_running *ut_world_running(const ut_world *world, uint32_t slot);

/* The group at that depth, from 0, of those that an agent is in; or UT_NONE. */
uint32_t ut_world_group_at(const ut_world *world, uint32_t slot, uint32_t depth);

/* Whether a call that stops actions may read inputs, and so needs ut_world_set_context. */
bool ut_world_reads_at_stops(const ut_world *world);

/* Clears the result, before such a call's changes. */
void ut_begin_stops(ut_world *world);

/* Reads an input of the running action's brain now, as such a call would, and fails likewise. */
ut_status ut_world_read_input(ut_world *world, ut_agent agent, uint32_t input, double *raw,
                              ut_error *error);

/* In a world without `durations`, a running action is due an update in every tick, from its start
 * or else from the time given here. */
void ut_world_sleep_until(ut_world *world, uint32_t slot, double time);

/* Finds the next agents, in the order added, that are due an update and have consecutive slots.
 * There is often just one such range, however many agents. Zero it to start. */
typedef struct ut_slot_range {
    uint32_t first, last, place;
} ut_slot_range;
bool ut_world_next_due(const ut_world *world, ut_slot_range *range);

/* Has the coming tick capture the decision of an agent, or of all for 0. */
void ut_world_trace(ut_world *world, uint32_t slot);

/* The next agent whose forced action the last tick started, or 0 after the last. Start `*cursor` at
 * 0, and ask before the world is changed again. */
uint32_t ut_world_next_forced(const ut_world *world, uint32_t *cursor);

/* These two stay where they are for the world's life. The scratch is worker 0's, and has the
 * fault when ut_world_explain gives UT_BAD_INPUT. */
const ut_tick_result *ut_world_tick_result(const ut_world *world);
ut_scratch *ut_world_scratch(const ut_world *world);

/* Raises the number of workers to at least `count`. New ones work in `allocator`, and join a tick
 * that is under way with a NULL context. */
bool ut_world_add_workers(ut_world *world, uint32_t count, const ut_allocator *allocator);

/* Frees all but worker 0, unless the world is busy. */
void ut_world_remove_workers(ut_world *world);

/* During a tick: the jobs whose sources pass a test, as do those of any adverts that they take. A
 * traced job is left out, since its report may read inputs that no action uses. Short of memory it
 * finds none. */
uint32_t ut_world_find_jobs(ut_world *world, bool (*test)(const ut_sources *sources),
                            const uint32_t **jobs);

/* UT_OK if a job and a worker are below their counts. */
ut_status ut_check_job(const char *caller, uint32_t job, uint32_t jobs, uint32_t worker,
                       uint32_t workers, ut_error *error);

#endif
