/*
 * A call is one ut_decide or one worker's share of a tick: what does not depend on the agent
 * (context and target inputs, shared lists, spatial indexes) is fetched at most once in it. A block
 * is up to 256 agents of one brain in that call, with all that has been fetched for them. It can be
 * decided again, explained or asked for numbers without fetching anything twice.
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
    ut_arena call_arena, block_arena, scoring_arena;
    bool busy;

    /* ut_call_begin clears these, and the caller may then set them. */
    void *context;
    bool strict; /* Stop at the first fault, which is then `fault`. */
    const ut_advert *adverts;
    uint32_t advert_count;
    bool adverts_plan; /* Some advert has conditions. */

    ut_fault fault;
    ut_arena *list_arena; /* Where the list that is being asked for belongs. */
    ut_memo memo;
    const uint32_t *advert_order;
    float advert_momentum;           /* The most that any advert has of its own. */
    struct ut_shortlist *shortlists; /* Room that one scorer after another uses. */
    uint32_t shortlist_count;
    uint32_t solved_count; /* Of the searches for chains that `memo` has. */
};

/* A link joins an agent to a target on which it has failed, or on which it holds a claim. */
typedef enum ut_link_kind { UT_LINK_FAILURE, UT_LINK_CLAIM, UT_LINK_KINDS } ut_link_kind;

/* Set `kind` and zero the rest. */
typedef struct ut_link {
    ut_link_kind kind;
    uint64_t name; /* Of the action, or of the claim. */
    ut_entity target;
    double age; /* Of a failure, as from `since_failure`. */
    uint32_t cursor;
} ut_link;

/* What a world knows of a block's agents, by row. Names are name keys. */
typedef struct ut_history {
    /* The time since the action last stopped, or infinity. */
    double (*since)(const void *user, uint32_t row, uint64_t action);
    /* The time since the action last failed on the target, or infinity. */
    double (*since_failure)(const void *user, uint32_t row, uint64_t action, ut_entity target);
    /* How many agents hold that claim on the target. */
    uint32_t (*holders)(const void *user, uint64_t claim, ut_entity target);
    /* How many of those stand in an agent's way. It is all of them unless it is one. */
    uint32_t (*rivals)(const void *user, uint32_t row, uint64_t claim, ut_entity target);
    /* Moves on to the agent's next link of that kind; false if there is none. */
    bool (*next_link)(const void *user, uint32_t row, ut_link *link);
    /* How long the current action has been running. */
    double (*running)(const void *user, uint32_t row);
    /* Whether a cooldown bars an action or a group, given its constant span or else 0. */
    bool (*cooling)(const void *user, uint32_t row, uint64_t name, double span);
} ut_history;

/* The time since an action that has never stopped, as none has outside a world. */
#define UT_SINCE_NEVER UT_INFINITY

/* How early a timer runs out, to absorb the rounding of a clock that is a sum. */
#define UT_TIME_MARGIN 1e-9

static inline bool ut_expired(double elapsed, double span) {
    return elapsed >= span - UT_TIME_MARGIN;
}

/* The purpose whose steps an agent in a world is taking, with its last score; or no choice. */
typedef struct ut_pursued {
    ut_choice choice;
    bool holds_step;   /* The agent is committed to its running step, so it does not plan again. */
    bool is_committed; /* To the purpose. It stays set while no chain leads there. */
} ut_pursued;

typedef struct ut_block_cache ut_block_cache;

typedef struct ut_block {
    ut_scratch *scratch;
    const ut_sources *sources;
    uint32_t count;
    ut_entity *agents;

    /* For the caller to set. A current action starts as UT_NONE, and so does its target. */
    uint32_t *current_action;
    ut_entity *current_target;
    uint32_t *current_group; /* The innermost, which starts as UT_NONE. NULL without groups. */
    uint64_t *draw; /* NULL unless the selector is random: a hash of seed, agent and epoch. */
    const ut_history *history; /* Or NULL: then there are no timers and no claims. */
    const void *history_user;
    bool has_cooldown_spans; /* An agent may have a cooldown that no constant accounts for. */
    ut_pursued *purposes;    /* Or NULL, if none of them has one. */
    /* For these only a rank above their purpose's, or else their current action's, competes, and no
     * fallback. If there is no such candidate their choice is UT_NONE, which means to carry on; or
     * unless they hold their step, their purpose's next. A decision takes out those whose purpose
     * has no chain. */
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

    ut_block_cache *cache;      /* What has been fetched. */
    struct ut_planner *planner; /* The scorer's; NULL until it plans. */
} ut_block;

/* Starts a call, forgetting the last one and all its blocks. False if one is under way. */
bool ut_call_begin(ut_scratch *scratch, void *context);

/* Ends a call. What it returned stays valid until the next begins. */
static inline void ut_call_end(ut_scratch *scratch) {
    scratch->busy = false;
}

/* Tells a call that a claim on the target has been taken or freed. See closed_targets.c. */
void ut_forget_claims(ut_scratch *scratch, ut_entity target);

/* Whether memory ran out in this call. Results since then are void. */
static inline bool ut_memory_ran_out(const ut_scratch *scratch) {
    return scratch->call_arena.failed || scratch->block_arena.failed ||
           scratch->scoring_arena.failed;
}

/* A block of 1 to `brain->block_size` agents, which are copied; NULL if memory ran out. The sources
 * must have passed ut_sources_check. It fetches nothing yet. */
ut_block *ut_block_open(ut_scratch *scratch, const ut_sources *sources, const ut_entity *agents,
                        uint32_t count);

/* Frees the block that was opened last. Blocks that are not closed last until the next call, and
 * any of them may be used meanwhile, as long as no later one is closed after that use. */
void ut_block_close(ut_block *block);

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

/* An action by its number in a decision: the brain's own come first, and then the adverts. */
static inline const ut_action *ut_numbered_action(const ut_brain *brain, const ut_advert *adverts,
                                                  uint32_t action) {
    if (action < brain->action_count)
        return brain->actions[action];
    const ut_advert *advert = &adverts[action - brain->action_count];
    return advert->sources->brain->actions[advert->action];
}

static inline const ut_action *ut_block_action(const ut_block *block, uint32_t action) {
    return ut_numbered_action(block->sources->brain, block->scratch->adverts, action);
}

/* How many such numbers there are. */
static inline uint32_t ut_block_action_count(const ut_block *block) {
    const ut_brain *brain = block->sources->brain;
    return brain->action_count + (brain->adverts ? block->scratch->advert_count : 0);
}

/* The sources of that action's inputs. */
static inline const ut_sources *ut_block_sources(const ut_block *block, uint32_t action) {
    const uint32_t own = block->sources->brain->action_count;
    return action < own ? block->sources : block->scratch->adverts[action - own].sources;
}

/* Whether any of its actions, or of the adverts that it takes, has conditions. */
static inline bool ut_block_plans(const ut_block *block) {
    const ut_brain *brain = block->sources->brain;
    return brain->rules || (brain->adverts && block->scratch->adverts_plan);
}

/* The purpose of a row's agent, or else its current action. */
static inline ut_choice ut_intended(const ut_block *block, uint32_t row) {
    return block->purposes && block->purposes[row].choice.action != UT_NONE
               ? block->purposes[row].choice
               : (ut_choice){block->current_action[row], block->current_target[row], 0};
}

/* After a decision: whether a row's agent is committed, and nothing has replaced its action. */
static inline bool ut_block_carries_on(const ut_block *block, uint32_t row) {
    return block->action[row] == UT_NONE && ut_mask_has(&block->committed, row);
}

/* Whether a row's agent is already on that candidate. */
static inline bool ut_is_current(const ut_block *block, uint32_t row, uint32_t action,
                                 ut_entity target) {
    return block->current_action[row] == action && block->current_target[row] == target;
}

#endif
