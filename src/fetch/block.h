/*
 * The scorer, as ut_decide and a world see it.
 *
 * A call is one ut_decide or one worker's share of a tick: what does not depend on the agent
 * (context and target inputs, shared lists, spatial indexes) is fetched at most once in it. A block
 * is up to 256 agents of one brain in that call, with all that has been fetched for them. It can be
 * decided again, explained or asked for numbers without fetching anything twice.
 *
 *     ut_call_begin(scratch, context);
 *     ut_block *block = ut_block_open(scratch, sources, agents, count);
 *     ... set block->current_action and the like ...
 *     ut_block_decide(block, ut_mask_first(count));
 *     ... read ut_block_choice or block->faults ...
 *     ut_block_close(block);
 *     ut_call_end(scratch);
 *
 * Scoring never changes a world: it only reads what `history` tells it.
 */
#ifndef UT_FETCH_BLOCK_H
#define UT_FETCH_BLOCK_H

#include "base/memo.h"
#include "fetch/fault.h"
#include "fetch/sources.h"

/* An action that objects offer. In a block it is action number `brain->action_count` + its index
 * among the call's adverts, which is also its order in ties. */
typedef struct ut_advert {
    const ut_sources *sources; /* Of a brain that is `offered`. */
    uint32_t action;
    const ut_entity *objects;
    uint32_t count; /* May be 0. */
} ut_advert;

struct ut_scratch {
    ut_arena call_arena, block_arena, pass_arena;
    bool busy;

    /* ut_call_begin clears these, and the caller may then set them. */
    void *context;
    bool strict; /* Stop at the first fault, which is then `fault`. */
    const ut_advert *adverts;
    uint32_t advert_count;

    ut_fault fault;
    ut_arena *list_arena; /* Where the list that is being asked for belongs. */
    ut_memo memo;
    const uint32_t *advert_order;
    float advert_momentum;   /* The most that any advert has of its own. */
    struct ut_offer *offers; /* Room that one pass after another uses. */
    uint32_t offer_capacity;
};

/* What a world knows of a block's agents, by row. Names are name keys. */
typedef struct ut_history {
    /* The time since the action last stopped, or infinity. */
    double (*since)(const void *user, uint32_t row, uint64_t action);
    /* The time since the action last failed on the target, or infinity. */
    double (*since_failure)(const void *user, uint32_t row, uint64_t action, ut_entity target);
    /* How many other agents hold that claim on the target. */
    uint32_t (*holders)(const void *user, uint32_t row, uint64_t claim, ut_entity target);
    /* How long the current action has been running. */
    double (*running)(const void *user, uint32_t row);
} ut_history;

/* How early a timer runs out, to absorb the rounding of a clock that is a sum. */
#define UT_TIME_MARGIN 1e-9

static inline bool ut_expired(double elapsed, double span) {
    return elapsed >= span - UT_TIME_MARGIN;
}

typedef struct ut_workspace ut_workspace;

typedef struct ut_block {
    ut_scratch *scratch;
    const ut_sources *sources;
    uint32_t count;
    ut_entity *agents;

    /* For the caller to set. A current action starts as UT_NONE, and so does its target. */
    uint32_t *current_action;
    ut_entity *current_target;
    uint64_t *draw; /* NULL unless the selector is random: a hash of seed, agent and epoch. */
    const ut_history *history; /* Or NULL: then there are no timers and no claims. */
    const void *history_user;
    /* For these only a rank above their current action's competes, and no fallback. If there is no
     * such candidate their choice is UT_NONE, which means to carry on. */
    ut_mask committed;
    /* Set before the first use if the block may be decided again or explained: it then keeps every
     * pair input. */
    bool retain;
    /* NULL but in a replay: the luck that a candidate had, or NaN to draw it afresh. */
    double (*recorded_luck)(const struct ut_block *block, uint32_t row, ut_choice candidate);

    /* Results, of the rows last decided. */
    uint32_t *action;
    ut_entity *target;
    float *score;
    ut_mask failed;
    ut_fault *faults; /* By row; valid where `failed`. */

    ut_workspace *work;
} ut_block;

/* Starts a call, forgetting the last one and all its blocks. False if one is under way. */
bool ut_call_begin(ut_scratch *scratch, void *context);

/* Ends a call. What it returned stays valid until the next begins. */
static inline void ut_call_end(ut_scratch *scratch) {
    scratch->busy = false;
}

/* Whether memory ran out in this call. Results since then are void. */
static inline bool ut_call_starved(const ut_scratch *scratch) {
    return scratch->call_arena.failed || scratch->block_arena.failed || scratch->pass_arena.failed;
}

/* A block of 1 to `brain->stride` agents, which are copied; NULL if memory ran out. The sources
 * must have passed ut_sources_check. It fetches nothing yet. */
ut_block *ut_block_open(ut_scratch *scratch, const ut_sources *sources, const ut_entity *agents,
                        uint32_t count);

/* Frees the block that was opened last. Blocks that are not closed last until the next call, and
 * any of them may be used meanwhile, as long as no later one is closed after that use. */
void ut_block_close(ut_block *block);

/* Decides for some rows, leaving the results of the others alone. */
void ut_block_decide(ut_block *block, ut_mask rows);

/* Sets what a query cannot say of a block that is about to be decided, such as `committed`. */
typedef void ut_prepare_fn(ut_block *block);

/* ut_decide, which is the same with NULL for `prepare`. */
ut_status ut_decide_prepared(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                             ut_prepare_fn *prepare, ut_choice *choices, ut_error *error);

#define UT_NO_CHOICE ((ut_choice){UT_NONE, UT_NONE, 0})

static inline void ut_block_choose(ut_block *block, uint32_t row, ut_choice choice) {
    block->action[row] = choice.action;
    block->target[row] = choice.target;
    block->score[row] = choice.score;
}

static inline ut_choice ut_block_choice(const ut_block *block, uint32_t row) {
    return (ut_choice){block->action[row], block->target[row], block->score[row]};
}

/* Notes a row's first fault. */
void ut_block_fail(ut_block *block, uint32_t row, const ut_fault *fault);

/* An action by its number in a block, be it the brain's own or an advert. */
static inline const ut_action *ut_block_action(const ut_block *block, uint32_t action) {
    const ut_brain *brain = block->sources->brain;
    if (action < brain->action_count)
        return &brain->actions[action];
    const ut_advert *advert = &block->scratch->adverts[action - brain->action_count];
    return &advert->sources->brain->actions[advert->action];
}

/* The competing candidates of a block of one agent, best first, in the call's memory. */
const ut_choice *ut_block_top(ut_block *block, uint32_t *count);

/* The duration (0 if it has none) or the capacity of a candidate. On false the row has failed, or
 * memory ran out. */
bool ut_block_duration(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *duration);
bool ut_block_capacity(ut_block *block, uint32_t row, uint32_t action, ut_entity target,
                       double *capacity);

/* After a decision: whether the current target is missing from its action's list. A list that is
 * the agent's own counts only if the decision asked for it, which it does unless a gate, a veto or
 * a rank stopped the action first. */
bool ut_block_target_lost(ut_block *block, uint32_t row);

/* After deciding a row of a retained block: scores everything, for a report in the call's
 * memory. The caller may first put another choice in the results, such as the action that a
 * committed agent carries on with; that one is then reported as chosen. With `brief`, targets that
 * `within` or `nearest` leave out are not listed. False if memory ran out. */
bool ut_block_explain_row(ut_block *block, uint32_t row, bool brief, ut_report *report);

static inline bool ut_block_explain(ut_block *block, bool brief, ut_report *report) {
    return ut_block_explain_row(block, 0, brief, report);
}

#endif
