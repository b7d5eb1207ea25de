/*
 * The scorer's insides. A pass is one walk over a brain's actions for some agents of a block; a
 * turn is one action's share of it. Work is done on rows, in one of three layouts:
 *
 *   - the pass's agents, with no target. They are the block's rows, or, once most of those are
 *     decided, the rest packed together;
 *   - the same agents against one target, so that what depends on the target alone is one value;
 *   - any pairs, gathered from the lists or the neighbours of several agents.
 *
 * A row that is vetoed or fails leaves `live`. When memory runs out, or a strict call meets a
 * fault, the pass is `halted` and no row is live any more.
 */
#ifndef UT_SCORE_SCORER_H
#define UT_SCORE_SCORER_H

#include "fetch/values.h"

typedef struct ut_rows {
    uint32_t count, width;
    ut_mask live;
    const uint8_t *row; /* In the block; NULL if they are the block's own rows. */

    /* Gathered pairs have these, and `from` is the row among the pass's agents. */
    const ut_entity *targets;
    const uint32_t *places;
    const uint8_t *from;
    /* Otherwise there is one target, or UT_NONE. */
    ut_entity target;
    uint32_t place;

    ut_lanes *values; /* By node. */
    float *room;      /* `width` for each node. */
} ut_rows;

typedef struct ut_map ut_map;

typedef struct ut_turn {
    const ut_action *action;
    uint32_t number;
    const ut_sources *sources; /* The block's, or an advert's. */
    ut_fold fold;
    float cutoff, momentum;
    ut_rows agents;  /* The pass's, as far as they are still in the running. */
    ut_lanes weight; /* By `agents`. */
    ut_mask holding; /* Those of `agents` whose current action this is. */
    ut_list list;    /* If it is shared. */
    ut_map *map;     /* Of that list, once needed. */
    float **known;   /* By node: a target's own scores by place, negative until worked out. */
} ut_turn;

/* A candidate that is waiting for the selector. */
typedef struct ut_offer {
    ut_choice choice;
    uint32_t row, place;
} ut_offer;

typedef struct ut_axis_cache {
    uint32_t packing;
    bool whole; /* All are ready. */
    ut_mask ready;
    /* For packed agents: the input's `have`, and the same by their rows. */
    uint32_t asked_packing;
    ut_mask have, asked;
} ut_axis_cache;

typedef struct ut_needs ut_needs;
typedef struct ut_trace ut_trace;

typedef struct ut_pass {
    ut_block *block;
    const ut_brain *brain;
    const ut_kernels *kernels;
    ut_arena *arena;
    ut_mark mark;
    bool halted;
    bool has_leaders; /* Something has been offered. */
    bool collects;    /* It keeps every candidate, so it cannot prune. */
    bool soft;        /* A fault only drops its row, and becomes `fault` if there is none yet. */
    ut_fault fault;
    double last_failure;
    ut_trace *trace; /* Or NULL. With a trace, there is only ever one row. */

    /* The agents, and by their rows: */
    ut_rows agents;
    ut_mask members; /* If they are packed, which of the block's rows they are. */
    const ut_entity *entities, *current_targets;
    const uint32_t *current_actions;
    ut_leaders leaders; /* The block's own results, unless the agents are packed. */
    uint32_t packing;   /* Changes whenever they do, which outdates the caches below. */
    ut_axis_cache *axes;
    bool has_axes; /* Some have been worked out for these agents. */
    float *x;      /* The block's width for each axis. */
    ut_needs *needs;
    ut_mask located;
    const double *position[3];
    double *position_room; /* Three columns for those, and six for gathered pairs. */
    struct ut_packed *packed;

    ut_turn turn;
    uint32_t *places; /* Of the best targets, by the block's rows. */
    uint32_t offer_count;
} ut_pass;

static inline uint32_t ut_block_row(const ut_rows *rows, uint32_t i) {
    return rows->row ? rows->row[i] : i;
}

static inline uint32_t ut_agent_row(const ut_rows *rows, uint32_t i) {
    return rows->from ? rows->from[i] : i;
}

static inline ut_entity ut_row_target(const ut_rows *rows, uint32_t i) {
    return rows->targets ? rows->targets[i] : rows->target;
}

static inline bool ut_any_live(const ut_pass *pass, const ut_rows *rows) {
    return ut_mask_any(&rows->live) && !pass->halted;
}

/* Passes on what an allocation gave, halting for NULL. */
static inline void *ut_or_halt(ut_pass *pass, void *block) {
    pass->halted = pass->halted || !block;
    return block;
}

/* After asking for something through fetch.h. */
static inline void ut_halt_if_starved(ut_pass *pass) {
    pass->halted = pass->halted || ut_call_starved(pass->block->scratch);
}

/* ---- pass.c: the agents ---- */

bool ut_pass_open(ut_pass *pass, ut_block *block);
void ut_pass_close(ut_pass *pass);

/* Makes those rows of the block the pass's agents. */
void ut_pass_pack(ut_pass *pass, ut_mask rows);

/* Packs the agents that are live, keeping their axes. */
void ut_pass_shrink(ut_pass *pass);

/* Brings the block's results up to date with the leaders. */
void ut_pass_settle(ut_pass *pass);

/* The block's rows behind a mask of `rows`. */
ut_mask ut_in_block(const ut_rows *rows, ut_mask mask);

/* A column of the pass's agents as a column of `rows`. */
ut_lanes ut_spread(const ut_rows *rows, ut_lanes column, float *room);

/* Fails the agent of a row, and drops all its rows. The code comes from `value` if that is NaN. */
void ut_fail_row(ut_pass *pass, ut_rows *rows, uint32_t i, ut_fault_kind kind, const char *name,
                 double value);

/* ---- fetch.c: raw values ---- */

/* A host input's values for the live rows, in `room` (UT_BLOCK items) or elsewhere. Failures are
 * NaN. `*whole`, if asked for, tells whether the other rows have theirs too. */
const double *ut_fetch_bound(ut_pass *pass, const ut_rows *rows, const ut_sources *sources,
                             uint32_t input, double *room, bool *whole);

/* Normalises one of the brain's agent inputs, over a fixed range, for all the pass's agents. False,
 * leaving `x` spoilt, if that would take a callback or a value is NaN. */
bool ut_fetch_axis(ut_pass *pass, const ut_axis *axis, float *x);

/* An input of the context or of one target. */
double ut_fetch_one(ut_pass *pass, const ut_sources *sources, uint32_t input, ut_entity target);

/* An operand for the live rows, in `room`. Those that break the rule named by `kind` fail. */
ut_lanes ut_fetch_amounts(ut_pass *pass, ut_rows *rows, const ut_sources *sources,
                          ut_operand operand, ut_fault_kind kind, float *room);

/* ---- distance.c ---- */

/* Fills `room` for the live rows, with NaN where `failed`. Returns those within that distance. */
ut_mask ut_measure(ut_pass *pass, const ut_rows *rows, double within, double *room,
                   ut_mask *failed);

/* Normalises the distances of the live rows, over a fixed range. False if one has failed. */
bool ut_measure_axis(ut_pass *pass, const ut_rows *rows, const ut_axis *axis, float *x);

/* As ut_measure, but failures fail their rows, and only those within the distance stay live. */
void ut_keep_within(ut_pass *pass, ut_rows *rows, double within, double *room);

/* Fails a row whose distance is NaN. */
void ut_fail_distance(ut_pass *pass, ut_rows *rows, uint32_t i, const char *name, double value);

/* The map of a list, or NULL. That of one agent's list is in the pass's arena. */
ut_map *ut_map_of(ut_pass *pass, const ut_list *list);

/* The position of one of the turn's agents, and the map of its list; or NULL if it has failed. */
ut_map *ut_stand(ut_pass *pass, uint32_t agent, const ut_list *list, double *position);

/* ---- terms.c: gates and nodes ---- */

/* Gives rows room for the turn's nodes. */
bool ut_rows_furnish(ut_pass *pass, ut_rows *rows);

void ut_run_step(ut_pass *pass, ut_rows *rows, const ut_step *step, bool vetoes);
void ut_run_steps(ut_pass *pass, ut_rows *rows, ut_steps steps);

/* Scores all the nodes of an action without targets, if all that they need is at hand. A veto could
 * then spare nothing, so it does not look for one. */
bool ut_run_at_once(ut_pass *pass);

/* ---- bound.c ---- */

/* Before one of the agent's steps, drops those for whom it would be a callback in vain. */
void ut_spare_callback(ut_pass *pass, const ut_step *step);

/* ---- turn.c: one action ---- */

/* Starts an action's turn, with all the pass's agents. */
void ut_turn_open(ut_pass *pass, uint32_t number);

/* Each drops the rows that it bars. */
void ut_bar_cooldown(ut_pass *pass);
void ut_bar_retry(ut_pass *pass, ut_rows *rows);
void ut_bar_capacity(ut_pass *pass, ut_rows *rows);
void ut_bar_targets(ut_pass *pass, ut_rows *rows); /* The two above, and `filter`. */

/* Fetches the weight, into `room`. */
void ut_turn_weigh(ut_pass *pass, float *room);

/* Drops the agents that the action cannot be for, whatever the target. False if none is left. */
bool ut_turn_admit(ut_pass *pass, float *weight_room);

/* Scores rows whose nodes are known, drops those that are vetoed, and adds momentum. */
void ut_score_rows(ut_pass *pass, ut_rows *rows, float *score);

/* Runs the steps for targets, scores, and hands what is left to the selector. */
void ut_offer_rows(ut_pass *pass, ut_rows *rows);

/* ---- lists.c, targets.c ---- */

/* The turn's list, if all agents share it. */
bool ut_shared_list(ut_pass *pass, ut_list *list);

/* The list of one of the turn's agents. It may be in the pass's arena. */
ut_list ut_own_list(ut_pass *pass, uint32_t agent);

/* Whether a shared list lacks an entity. */
bool ut_list_lacks(ut_pass *pass, const ut_list *list, ut_entity entity);

void ut_fail_list(ut_pass *pass, uint32_t agent, const ut_list *list);

/* The places of the targets that `within` and `nearest` leave an agent, in the pass's arena. Those
 * of `nearest` have passed ut_bar_targets. */
const uint32_t *ut_neighbours(ut_pass *pass, uint32_t agent, const ut_list *list, uint32_t *count);

/* Offers each of the turn's agents with each of its targets. */
void ut_offer_targets(ut_pass *pass);

/* ---- goals.c ---- */

/* Makes room for the goals of a brain that has some. */
bool ut_needs_open(ut_pass *pass);

/* Reads the goals of the turn's agents. */
void ut_read_needs(ut_pass *pass);

/* Keeps the turn's agents for whom its constant effects lower a goal. */
void ut_keep_useful(ut_pass *pass);

/* What goals multiply the rows' scores by, in `room`. */
ut_lanes ut_goal_factor(ut_pass *pass, ut_rows *rows, float *room);

/* ---- select.c, ranks.c ---- */

void ut_offer_scores(ut_pass *pass, ut_rows *rows, const float *score);

/* Orders the offers of one agent, best first. */
bool ut_sort_offers(ut_pass *pass, ut_offer *offers, uint32_t count);

/* What a candidate draws under a random selector, whatever its score. */
double ut_luck(ut_pass *pass, const ut_offer *offer);

/* Chooses among the offers of a pass that collects. */
void ut_select(ut_pass *pass);

/* Offers the candidates of the highest rank that has any, for each of those rows. */
void ut_score_ranks(ut_pass *pass, ut_mask rows);

#endif
