/*
 * A fetcher gets values for some agents of a block, one action at a time, as the scorer comes to
 * need them. It works on rows. A row is an agent and perhaps a target, in one of three layouts:
 *
 *   - the fetcher's agents, with no target. They are the block's rows, or, once most of those are
 *     decided, the rest packed together;
 *   - the same agents against one target, so that what depends on the target alone is one value;
 *   - any pairs, gathered from the lists or the neighbours of several agents.
 *
 * Nothing is asked of the host for a row that is not `live`, and a row whose value fails stops
 * being live. When memory runs out, or a strict call meets a fault, the fetcher is `halted`.
 */
#ifndef UT_FETCH_FETCHER_H
#define UT_FETCH_FETCHER_H

#include "fetch/kd_tree.h"
#include "fetch/values.h"

typedef struct ut_rows {
    uint32_t count, width;
    ut_mask live;
    const uint8_t *row; /* In the block; NULL if they are the block's own rows. */

    /* Gathered pairs have these. A place is an index in a list, and `from` is the row among the
     * fetcher's agents. */
    const ut_entity *targets;
    const uint32_t *places;
    const uint8_t *from;
    /* Otherwise there is one target, or UT_NONE. */
    ut_entity target;
    uint32_t place;

    /* The scorer's: each node's scores, and `width` items of room for each. */
    ut_lanes *values;
    float *room;
} ut_rows;

/* What has been read for the first row, which is then the only one. */
typedef struct ut_read_log {
    ut_reading *readings;
    uint32_t count, capacity;
    double distance;
} ut_read_log;

typedef struct ut_tracked_targets ut_tracked_targets;

typedef struct ut_fetcher {
    ut_block *block;
    const ut_brain *brain;
    const ut_kernels *kernels;
    ut_arena *arena;
    ut_mark mark;
    bool halted;
    bool tolerates_faults; /* A fault only drops its row, and becomes `fault` if there is none yet.
                            */
    ut_fault fault;
    double last_failure;
    ut_read_log *log; /* Or NULL. */

    /* The agents, and by their rows: */
    ut_rows agents;
    const ut_entity *entities, *current_targets;
    const uint32_t *current_actions;
    uint32_t packing; /* Changes whenever those rows do, which outdates what is kept by them. */

    /* The action in hand. */
    const ut_action *action;
    uint32_t action_number;    /* In the block; see ut_block_action. */
    const ut_sources *sources; /* The block's, or an advert's. */
    ut_rows eligible;          /* The agents, as far as the action can still be for them. */
    const double *plan_costs;  /* By agent, once its chains are known; else NULL. */
    ut_list list;              /* Its targets, if all of them have the same. */
    ut_kd_tree *tree;          /* Of that list, once needed. */
    struct {
        ut_tracked_targets *targets; /* Of that list; NULL unless they are kept track of. */
        uint32_t gates;              /* How many of the filter's first gates may close one. */
    } closing;

    /* Private to this folder. */
    struct ut_packed_agents *packed;
    ut_mask members; /* If the agents are packed, which of the block's rows they are. */
    struct ut_axis_cache *axes;
    float *axis_columns;
    bool has_axes; /* Some have been worked out for these agents. */
    ut_mask located;
    const double *position[3];
    double *position_room; /* Three columns for those, and six for gathered pairs. */
} ut_fetcher;

static inline uint32_t ut_block_row(const ut_rows *rows, uint32_t i) {
    return rows->row ? rows->row[i] : i;
}

static inline uint32_t ut_agent_row(const ut_rows *rows, uint32_t i) {
    return rows->from ? rows->from[i] : i;
}

static inline ut_entity ut_row_target(const ut_rows *rows, uint32_t i) {
    return rows->targets ? rows->targets[i] : rows->target;
}

/* The block's rows behind the live ones. */
static inline ut_mask ut_live_in_block(const ut_rows *rows) {
    if (!rows->row)
        return rows->live;
    ut_mask found = UT_NO_ROWS;
    UT_EACH_ROW (i, rows->live)
        ut_mask_add(&found, rows->row[i]);
    return found;
}

static inline bool ut_any_live(const ut_fetcher *fetch, const ut_rows *rows) {
    return ut_mask_any(&rows->live) && !fetch->halted;
}

/* Passes on what an allocation gave, halting for NULL. */
static inline void *ut_or_halt(ut_fetcher *fetch, void *memory) {
    fetch->halted = fetch->halted || !memory;
    return memory;
}

/* After asking for something through values.h. */
static inline void ut_halt_if_no_memory(ut_fetcher *fetch) {
    fetch->halted = fetch->halted || ut_memory_ran_out(fetch->block->scratch);
}

/* A column of the fetcher's agents as a column of `rows`. */
ut_lanes ut_column_for_rows(const ut_rows *rows, ut_lanes column, float *room);

/* Fails the agent of a row, and drops all its rows. The code comes from `value` if that is NaN. */
void ut_fail_row(ut_fetcher *fetch, ut_rows *rows, uint32_t i, ut_fault_kind kind, const char *name,
                 double value);

/* ---- Agents and the action ---- */

/* Rewind `arena` to `mark` afterwards, even if it halts. */
void ut_fetcher_open(ut_fetcher *fetch, ut_block *block);
void ut_fetcher_set_agents(ut_fetcher *fetch, ut_mask block_rows);
/* Packs the agents that are live, which `rows` lists, keeping their axes. */
void ut_fetcher_pack(ut_fetcher *fetch, const uint8_t *rows, uint32_t count);
void ut_fetcher_set_action(ut_fetcher *fetch, uint32_t number);

/* ---- Values, for the live rows. `room` has UT_BLOCK items. ---- */

/* An input of any kind, in `room` or elsewhere. Failures are NaN. `*whole`, if asked for, tells
 * whether the other rows have theirs too. */
const double *ut_fetch_input(ut_fetcher *fetch, const ut_rows *rows, uint32_t input, double *room,
                             bool *whole);

/* An input of any kind of those sources, in `room`. The rows that break the rule named by `kind`
 * fail. */
void ut_fetch_numbers(ut_fetcher *fetch, ut_rows *rows, const ut_sources *sources, uint32_t input,
                      ut_fault_kind kind, double *room);

/* The same for an operand, as the kernels take it. */
ut_lanes ut_fetch_amounts(ut_fetcher *fetch, ut_rows *rows, const ut_sources *sources,
                          ut_operand operand, ut_fault_kind kind, float *room);

/* The same for an operand of the target, but only for the rows `*known` where that takes no
 * callback and gives a number. */
ut_lanes ut_peek_amounts(const ut_fetcher *fetch, const ut_rows *rows, ut_operand operand,
                         ut_mask *known, float *room);

/* An axis of the action. `first_raw`, if asked for, gets the first row's raw value. */
const float *ut_fetch_axis(ut_fetcher *fetch, ut_rows *rows, uint32_t axis, float *room,
                           double *first_raw);

/* An axis for all the fetcher's agents, if that takes no callback and none fails; else NULL. */
const float *ut_peek_axis(ut_fetcher *fetch, uint32_t axis);

/* Whether an axis is the same for all rows, so that ut_fetch_uniform_axis can give it. */
static inline bool ut_is_uniform(const ut_fetcher *fetch, const ut_rows *rows,
                                 const ut_axis *axis) {
    return !fetch->log &&
           (axis->of == UT_OF_CONTEXT || (axis->of == UT_OF_TARGET && !rows->targets));
}

float ut_fetch_uniform_axis(ut_fetcher *fetch, ut_rows *rows, const ut_axis *axis);

/* The eligible agents for whom the callback of an agent's axis has been asked. */
ut_mask ut_already_asked(const ut_fetcher *fetch, uint32_t axis);

/* Measures distances, in `room`. Only the rows within that one stay live. */
void ut_keep_within(ut_fetcher *fetch, ut_rows *rows, double within, double *room);

/* Whether the time to the action's targets is their distance over the brain's speed. */
static inline bool ut_travels_at_speed(const ut_fetcher *fetch) {
    return fetch->action->targeted && fetch->brain->travel == UT_NONE &&
           !ut_is_number(fetch->brain->speed, 0);
}

/* That time, by the brain's `travel` or the rows' `speed`; or 0 if it has neither. */
ut_lanes ut_fetch_travel(ut_fetcher *fetch, ut_rows *rows, ut_lanes speed, float *room);

/* ---- The action's targets ---- */

/* Sets `list`, if all agents share it. */
bool ut_fetch_common_list(ut_fetcher *fetch);

/* The list of an eligible agent. It may be in the fetcher's arena. */
ut_list ut_fetch_agent_list(ut_fetcher *fetch, uint32_t agent);

/* Fails an eligible agent whose list has a code. */
void ut_fail_list(ut_fetcher *fetch, uint32_t agent, const ut_list *list);

/* Gives a search its tree and the position of an eligible agent. False if the agent has failed. */
bool ut_start_search(ut_fetcher *fetch, uint32_t agent, const ut_list *list, ut_kd_search *search);

typedef struct ut_linked {
    ut_mask rows;
    double oldest; /* None of their links has a greater age. */
} ut_linked;

/* Of the rows `among`, those whose agent has a link of that kind and name to their target. */
ut_linked ut_find_linked(ut_fetcher *fetch, const ut_rows *rows, ut_mask among, ut_link_kind kind,
                         uint64_t name);

/* ---- The targets of `list` that are closed to all agents, for gathered pairs ---- */

void ut_track_closed_targets(ut_fetcher *fetch);

/* The filter tells of the rows that each of its gates has dropped. */
void ut_close_filtered(ut_fetcher *fetch, const ut_rows *rows, ut_mask dropped, uint32_t gate);

/* Of the rows `among`, those whose claims must be asked about. Then which of those are full, when
 * so many of the filter's gates have run. */
ut_mask ut_rows_that_may_be_full(const ut_fetcher *fetch, const ut_rows *rows, ut_mask among);
void ut_close_full(ut_fetcher *fetch, const ut_rows *rows, ut_mask asked, ut_mask full,
                   uint32_t gates);

/* Before an eligible agent's targets are found, since a full target is open to its holders. */
void ut_reopen_held_targets(ut_fetcher *fetch, uint32_t agent);

/* The places that are not closed, in order and in the fetcher's arena. */
const uint32_t *ut_open_places(ut_fetcher *fetch, uint32_t *count);

#endif
