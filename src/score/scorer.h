/*
 * A scorer takes the agents of a block through one action at a time. A candidate is an action and
 * perhaps a target; each that comes through the stages (stages.h) goes to one of three sinks:
 *
 *   - `best`, which keeps each agent's highest score, so that the rest can be pruned;
 *   - `shortlists`, which keep them for a selector;
 *   - `report`, which also gets those that did not come through, with the reason.
 */
#ifndef UT_SCORE_SCORER_H
#define UT_SCORE_SCORER_H

#include "fetch/fetcher.h"

/* A candidate that is waiting for the selector. */
typedef struct ut_scored {
    ut_choice choice;
    uint32_t row, place;
} ut_scored;

/* The candidates of one agent, in no order that matters. */
typedef struct ut_shortlist {
    ut_scored *items;
    uint32_t count, capacity;
} ut_shortlist;

typedef struct ut_scorer_room {
    float weight[UT_BLOCK], factor[UT_BLOCK], score[UT_BLOCK];
    uint32_t places[UT_BLOCK]; /* Of the best targets, by the block's rows. */
    float packed_score[UT_BLOCK];
    uint32_t packed_action[UT_BLOCK], packed_target[UT_BLOCK], packed_place[UT_BLOCK];
    /* By the fetcher's agents, where the action's differ from one to the next. The momentum is that
     * of the current candidate, and of any other. */
    double rank[UT_BLOCK], within[UT_BLOCK], plan_cost[UT_BLOCK];
    float cutoff[UT_BLOCK], current_momentum[UT_BLOCK], group_momentum[UT_BLOCK];
} ut_scorer_room;

typedef struct ut_scorer {
    ut_fetcher fetch;
    ut_scorer_room *room;
    struct ut_goal_state *goals; /* NULL if the brain has none. */

    struct ut_ranks *ranks; /* NULL unless they vary. */

    /* NULL unless the brain has groups. */
    struct ut_group_state *groups;
    float *shared_scores;
    uint64_t *skipped; /* The places in the brain's order whose group is closed to every agent. */

    bool scores_steps; /* It scores every action as a step of another's chain. */
    bool is_traced;    /* Its report is for a trace. See ut_block_explain. */

    ut_best best; /* By the fetcher's agents: the block's own results, unless they are packed. */
    bool has_best;
    ut_shortlist *shortlists;   /* By the block's rows; or NULL. */
    uint32_t longest_shortlist; /* They keep only so many of the best; 0 for all. */
    float least_ratio;          /* They need not keep what is below this share of the best. */
    ut_scored *best_targets; /* By agent, if only the action's best target is listed; else NULL. */
    struct ut_report_sink *report; /* Or NULL. With one, there is only ever one row. */

    /* Of the action in hand. What an advert leaves open comes from the deciding brain. */
    ut_fold fold;
    bool is_step; /* It is scored as one: as if its needs were met, and whatever its rank. */
    float cutoff, momentum; /* Where they vary, the least and the most that they can be. */
    bool has_cutoff_by_agent, has_momentum_by_agent; /* In `room`. */
    uint32_t shared_gates, shared_steps; /* So many have been worked out by its groups. */
    ut_lanes weight;                     /* By the fetcher's agents. */
    ut_mask already_on;                  /* The agents whose current action or purpose this is. */
    ut_mask on_first_step;               /* Those whose current action its chain starts with. */
    ut_mask favoured;                    /* All to whom it or its groups may give momentum. */
    ut_mask promoted; /* With `ranks`, those for whom it may outrank their candidates. */
    float **known;    /* By node: a target's own scores by place, negative until worked out. */

    /* Of the rows in hand, whose aggregates and then scores are in `room->score`. */
    ut_lanes factor;
} ut_scorer;

/* False if it has halted. It must be closed either way. */
bool ut_scorer_open(ut_scorer *scorer, ut_block *block);

static inline void ut_scorer_close(ut_scorer *scorer) {
    ut_arena_rewind(scorer->fetch.arena, scorer->fetch.mark);
}

/* Sends candidates to empty shortlists, or only each action's best. False if it has halted. */
bool ut_scorer_collect(ut_scorer *scorer, uint32_t longest, float least_ratio, bool per_action);

/* Lets actions come in any order of rank, for the agents that it has. False if it has halted. */
bool ut_keep_ranks(ut_scorer *scorer);

/* Makes those rows of the block its agents. */
void ut_scorer_set_agents(ut_scorer *scorer, ut_mask block_rows);

/* Takes up an action, for all its agents. */
void ut_scorer_set_action(ut_scorer *scorer, uint32_t number);

/* Takes up an action, and sends its candidates to the sink. */
void ut_score_action(ut_scorer *scorer, uint32_t number);

/* Lets go of the agents whose best no action with that bound can beat. */
void ut_scorer_drop_decided(ut_scorer *scorer, float bound);

/* Brings the block's results up to date with `best`. */
void ut_scorer_write_results(ut_scorer *scorer);

/* The order of candidates: by score, then by action, then by the place of the target. */
static inline bool ut_is_better(const ut_scored *a, const ut_scored *b) {
    return ut_beats(a->choice.score, a->choice.action, b->choice.score, b->choice.action) ||
           (a->choice.score == b->choice.score && a->choice.action == b->choice.action &&
            a->place < b->place);
}

#endif
