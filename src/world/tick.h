/* A tick has three steps. schedule.c cuts the agents that are due into jobs; in propose.c each job
 * scores a block and writes a proposal for each of its agents; tick.c carries those out in order.
 */
#ifndef UT_WORLD_TICK_H
#define UT_WORLD_TICK_H

#include "decide/decide.h"
#include "world/world.h"

/* One block of agents with the same sources. */
typedef struct ut_job {
    const ut_world *world;
    const ut_sources *sources;
    const uint32_t *queue;     /* Of slots. */
    const uint32_t *positions; /* By row: its place in that queue, and among the proposals. */
    uint32_t count;
    bool done;
    bool has_own_advert; /* Its call has one advert only, which its one agent is at. */
    bool ignores_action; /* It reads a group's input, perhaps in the middle of a swap. */
    ut_block *block;     /* Kept for the tick's end if a row needs a claim. */
    ut_capture *traced;  /* Or NULL. */
} ut_job;

static inline uint32_t ut_job_slot(const ut_job *job, uint32_t row) {
    UT_ASSERT(row < job->count);
    return job->queue[job->positions[row]];
}

/* Its `user` is a job. */
extern const ut_history ut_world_history;

typedef enum ut_proposal_kind {
    UT_PROPOSAL_NO_MEMORY,
    UT_PROPOSAL_KEEP,
    UT_PROPOSAL_CHANGE,
    /* A change of action or of purpose, if its claims are still to be had. Every change of
     * purpose is of this kind, since only its block has the details. */
    UT_PROPOSAL_CLAIM,
    UT_PROPOSAL_FORCE,
    UT_PROPOSAL_FAULT,
    UT_PROPOSAL_STARTED /* It has been carried out, and its UT_START is owed. */
} ut_proposal_kind;

/* What a job would have one agent do. */
typedef struct ut_proposal {
    ut_choice choice;
    uint8_t kind;
    uint8_t row;      /* Of a claim, in its job. */
    bool target_lost; /* The current target is missing from its list. */
    union {
        struct {
            double duration, commit; /* The first is infinite for none; the second, if it varies. */
        } times;                     /* Of a change or a force. */
        struct {
            uint32_t slot, groups_kept;
        } started;
        ut_job *job;           /* Of a claim. */
        const ut_fault *fault; /* Of a fault. */
    } as;
} ut_proposal;

/* The tick that is under way, or else the last. */
typedef struct ut_tick {
    double dt;
    void *context;          /* Of the tick, or of another call that stops actions. */
    uint32_t count;         /* Of the agents that decide. */
    const uint32_t *slots;  /* Theirs: the front of the queue, or else `alone`. */
    uint32_t alone;         /* The slot for which ut_world_decide decides; 0 in a true tick. */
    ut_proposal *proposals; /* By position in `slots`. */
    uint32_t *positions;    /* Grouped by job. */
    ut_job *jobs;
    uint32_t job_count;
    uint32_t proposal_capacity, position_capacity, job_capacity, fault_capacity;
    ut_tick_result result;
    ut_arena arena;
} ut_tick;

/* Puts those who decide now at the front of the queue and cuts them into jobs. */
void ut_make_jobs(ut_world *world);

/* The same for `alone`, which leaves the queue if it is in it. */
void ut_make_lone_job(ut_world *world);

/* Takes those who have decided off the queue. */
void ut_dequeue_decided(ut_world *world);

/* False if it was not in the queue. */
bool ut_dequeue(ut_world *world, uint32_t slot);

/* Starts a call of a scratch, with the world's adverts. */
void ut_begin_world_call(const ut_world *world, ut_scratch *scratch, void *context);

/* A block of a job's agents, with what they are doing; NULL if memory ran out. The second has their
 * purposes too, which takes adverts that are up to date. */
ut_block *ut_open_job_block(const ut_job *job, ut_scratch *scratch, bool retain);
ut_block *ut_open_for_decision(const ut_job *job, ut_scratch *scratch, bool retain);

/* Unless it has run already. */
void ut_run_job(ut_world *world, ut_job *job, ut_scratch *scratch);

/* Reads one input, in a tick or outside it: of the running action's brain, or else of the agent's
 * own for the group named. If that fails it notes the fault, and returns false. */
bool ut_read_now(ut_world *world, uint32_t slot, const char *group, uint32_t input,
                 ut_fault_kind rule, double *raw);

/* Adds a fault to the result, with its event. */
void ut_note_fault(ut_world *world, uint32_t slot, const ut_fault *fault);

/* The status that the result calls for. */
ut_status ut_status_of_result(ut_world *world, ut_error *error);

/* What goes with a proposal that has been settled. */
typedef struct ut_grant {
    uint32_t capacity; /* Of its action's claim. */
    bool changes_purpose;
    ut_choice purpose; /* The new one, if any, with the capacity of its claim and its `commit`. */
    uint32_t purpose_capacity;
    double purpose_commit;
} ut_grant;

/* Turns a UT_PROPOSAL_CLAIM into another kind, by deciding again if a claim has gone. */
void ut_settle_claim(ut_proposal *proposal, ut_grant *grant);

#endif
