/*
 * A compiled brain: immutable arrays of inputs, axes, nodes, steps and actions.
 *
 * An action's terms are nodes, which fix how scores fold. Its steps are the same nodes, with its
 * gates, in the order in which they are worked out, so `cost` can change what is asked for but
 * never a bit of the result.
 */
#ifndef UT_COMPILE_BRAIN_H
#define UT_COMPILE_BRAIN_H

#include "base/doubles.h"
#include "base/error.h"
#include "base/mask.h"
#include "base/memo.h"
#include "chain/rules.h"
#include "define/amounts.h"
#include "define/copy.h"
#include "define/features.h"
#include "define/space.h"
#include "utility.h"

typedef struct ut_brain_input {
    const char *name;
    ut_input_kind kind;
    ut_domain of;
    double cost;
    uint64_t action; /* The name key that a `since` watches; 0 for the action that asks. */
    uint32_t column; /* Among a block's agent columns, or UT_NONE. */
    uint32_t uses;
    bool is_fact;
} ut_brain_input;

/* Whether an input is the `since` of whichever action asks. */
static inline bool ut_asks_action(const ut_brain_input *input) {
    return input->kind == UT_INPUT_SINCE && !input->action;
}

/* A ut_space_def, with an index for each name, and UT_NONE for what it leaves out. */
typedef struct ut_space {
    uint32_t grid, walls, cost; /* `grid` is set if any is: it has the shape and the position. */
    uint32_t from, to; /* UT_THE_AGENT, UT_THE_TARGET, or the input that holds an object. */
    uint32_t facing[3], facing_count;
    uint32_t list, step;
    double radius, inner;
    bool has_default;
    double default_value;
} ut_space;

#define UT_THE_AGENT (UT_NONE - 1)
#define UT_THE_TARGET (UT_NONE - 2)

typedef struct ut_brain_grid {
    const char *name;
    bool has_points; /* Its cells are an action's targets. */
} ut_brain_grid;

/* What a brain with spatial inputs or lists of points has besides. */
typedef struct ut_brain_space {
    const ut_space *inputs; /* By declared input; set for those that are spatial and used. */
    const ut_space *const *arounds; /* By list; NULL for one of the host's. */
    const ut_brain_grid *grids;
    uint32_t grid_count;
} ut_brain_space;

/* An input over one range. Considerations that share it share its normalised values. */
typedef struct ut_axis {
    uint32_t input;
    ut_domain of; /* The input's, widened by a range that depends on the agent. */
    ut_operand lo, hi;
    bool fixed;   /* Both ends are constants. */
    bool cached;  /* It is fixed, and of the agent, by the host or by a spatial input. */
    double scale; /* 1 / (hi - lo), if fixed. */
} ut_axis;

/* A leaf (a curve over an axis), a curve over one node, or an aggregate of nodes. */
typedef struct ut_node {
    const char *name;
    uint32_t depth;
    uint32_t axis; /* UT_NONE unless it is a leaf. */
    uint32_t
        lazy_input; /* The input of a `cached` axis, unless its cost is negative; or UT_NONE. */
    ut_shape shape;
    ut_fold fold;             /* Its aggregator is UT_INHERIT for a curve. */
    const uint32_t *children; /* `fold.count` indices among the action's nodes. */
} ut_node;

typedef enum ut_step_kind {
    UT_STEP_GATE,    /* `index` is an axis that must be above 0. */
    UT_STEP_NODE,    /* `index` is a node to score. */
    UT_STEP_EFFECTS, /* Constant effects must lower a goal. */
    UT_STEP_NEEDS    /* A chain must lead to the action's needs. */
} ut_step_kind;

/* What a step reads, if its axis is fixed. */
typedef enum ut_step_source {
    UT_FROM_OTHER,
    UT_FROM_AGENT, /* Or the context. */
    UT_FROM_TARGET,
    UT_FROM_DISTANCE
} ut_step_source;

typedef struct ut_step {
    ut_step_kind kind;
    uint32_t index;
    bool vetoes; /* A zero here is a zero among the action's own terms. */

    /* Copies from its axis, unless it is UT_FROM_OTHER. One agent would wait for each pointer. */
    ut_step_source source;
    uint32_t input;
    double lo, scale;
} ut_step;

typedef struct ut_steps {
    const ut_step *items;
    uint32_t count;
} ut_steps;

typedef struct ut_action_effect {
    uint64_t goal; /* A name key, since an advert meets goals only when it is scored. */
    ut_operand amount;
} ut_action_effect;

#define UT_UNBOUNDED UT_HUGE

typedef struct ut_action {
    const char *name;
    uint64_t key; /* ut_name_key(name). */
    /* Where `cutoff` or `momentum` is negative, the deciding brain's applies. */
    UT_ACTION_OPTIONS(UT_OPTION_FIELD)
    struct {
        UT_ACTION_VARYING(UT_VARYING_FIELD)
    } varies;
    uint32_t group; /* The innermost that it is in, or UT_NONE. */
    /* If its weight is a product in which an input takes part, the factors. `weight` is then one of
     * those inputs. */
    const ut_operand *weights;
    uint32_t weight_count;
    float bound; /* The most that it can score, without momentum; or UT_UNBOUNDED. */
    bool targeted;
    bool finds_paths; /* To or from its targets. */

    const ut_node *nodes; /* As declared, each before those that it is made of. */
    uint32_t node_count;
    ut_fold fold; /* Of its own terms. UT_INHERIT only in an advert. */
    const uint32_t *children;

    /* The steps for targets follow the agent's, in one array. */
    ut_steps when, agent_steps;    /* Before targets are listed. */
    ut_steps filter, target_steps; /* For each target. */
    const uint32_t *agent_nodes;   /* Nodes of the agent that rows with targets need. */
    uint32_t agent_node_count;

    uint32_t list; /* UT_NONE without targets, and in an advert. */

    bool has_effects, constant_effects;
    const ut_action_effect *effects;
    uint32_t effect_count;
    bool timed;

    bool is_purpose, is_step; /* It has needs and is no means; it gives something. */
    bool is_unconditional;    /* Nothing of its own can keep it from being usable as a step. */
    bool costs_duration;      /* As a step, in place of `cost`. */
    const ut_conditions *conditions; /* NULL if it needs and gives nothing. */

    const char *claim;  /* Or NULL. */
    uint64_t claim_key; /* Or 0. */
} ut_action;

typedef struct ut_run {
    uint32_t first, end;
} ut_run;

/* An action is compiled with its groups' terms and gates as its own. Those that are the same for
 * all the actions of a group come first among its `when` and its `agent_steps`, outermost first. */
typedef struct ut_group {
    const char *name;
    uint64_t key;
    uint32_t parent, depth;         /* UT_NONE and 0 for the outermost. */
    const uint32_t *nesting;        /* By depth, the groups around it and then itself. */
    float momentum, total_momentum; /* The second is that of its whole nesting. */
    double cooldown;
    struct {
        UT_GROUP_VARYING(UT_VARYING_FIELD)
    } varies;
    uint32_t action_count, last_action; /* Of those in it, at any depth. */
    uint32_t term_end;    /* Its terms end here among the `children` of its actions. */
    ut_run gates, steps;  /* Those that it shares, in any of its actions. */
    uint32_t first_score; /* Of its steps, among those of all groups. */
    bool vetoes;          /* All its actions have an aggregator that does. */
} ut_group;

typedef struct ut_goal {
    const char *name;
    uint64_t key;
    uint32_t input;
    UT_GOAL_OPTIONS(UT_OPTION_FIELD)
    uint32_t discontent;
} ut_goal;

/* What fits on the stack. */
enum {
    UT_SINGLE_INPUTS = 256,
    UT_SINGLE_NODES = 256,
    UT_SINGLE_GROUPS = 256,
    UT_SINGLE_ORDER_WORDS = 64
};

typedef struct ut_eager_layout ut_eager_layout;

struct ut_brain {
    ut_arena arena;                            /* Holds all that it does not share. */
    const ut_kernels *kernels, *light_kernels; /* See ut_kernels_for_light_work. */
    ut_memo names;                             /* From a name key and its kind to an index. */

    /* The declared inputs; for each coordinate, the agent's and the target's; then the objects and
     * the facings that `space` names. */
    const ut_brain_input *inputs;
    uint32_t input_count, declared_inputs;
    uint32_t dimensions;           /* 0 if nothing needs positions. */
    const uint32_t *column_inputs; /* The input of each agent column. */
    uint32_t column_count;
    const ut_axis *axes;
    uint32_t axis_count;
    const char *const *lists;
    const uint32_t *list_uses;
    uint32_t list_count;
    const ut_brain_space *space; /* Or NULL. */

    const ut_action *const *actions; /* A variant shares those that it does not change. */
    uint32_t action_count;
    /* Scored actions, by rank and then by weight; then the fallbacks; then the means. */
    const uint32_t *order;
    uint32_t scored_count, fallback_count;
    ut_aggregator aggregate;
    UT_BRAIN_OPTIONS(UT_OPTION_FIELD)
    struct {
        UT_BRAIN_VARYING(UT_VARYING_FIELD)
    } varies;
    float most_momentum; /* Of any of its actions. */
    /* Some action's cutoff, momentum or `within` may be more than its own constant. */
    bool has_agent_numbers;

    ut_selector select;
    UT_SELECTOR_OPTIONS(UT_OPTION_FIELD)

    const ut_group *groups;
    uint32_t group_count, shared_score_count;
    const uint64_t *members; /* For each group, a bit for each place in `order` that is in it. */

    const ut_goal *goals;
    uint32_t goal_count;
    ut_strategy strategy;
    uint32_t travel;

    const ut_chain_rules *rules; /* NULL if no action has conditions, or they are offered. */
    bool scores_twice;           /* Some action is scored both as a step and for itself. */

    bool targeted; /* Some action has a target, or adverts may. */
    bool claims;   /* Some action claims. */
    ut_features features;
    const ut_eager_layout *eager; /* Or NULL. */
    uint32_t block_size;          /* How many agents a block should have at most. */
    const ut_origin *origin;      /* NULL in a binding's brain. */
};

/* The input that holds a coordinate of the agent or of the target. */
static inline uint32_t ut_coordinate(const ut_brain *brain, uint32_t dimension, ut_domain of) {
    return brain->declared_inputs + 2 * dimension + (of == UT_OF_TARGET ? 1 : 0);
}

/* The first input after those. */
static inline uint32_t ut_end_of_coordinates(const ut_brain *brain) {
    return ut_coordinate(brain, brain->dimensions, UT_OF_AGENT);
}

static inline uint32_t ut_grid_count(const ut_brain *brain) {
    return brain->space ? brain->space->grid_count : 0;
}

/* What makes a list, if it is one of points; else NULL. The list may be UT_NONE. */
static inline const ut_space *ut_around_of(const ut_brain *brain, uint32_t list) {
    return brain->space && list != UT_NONE ? brain->space->arounds[list] : NULL;
}

/* The index of what has that name key, or UT_NONE. That of a fact is its axis. */
static inline uint32_t ut_brain_find(const ut_brain *brain, ut_name_kind kind, uint64_t key) {
    const ut_memo_entry *entry = ut_memo_slot(&brain->names, key, kind);
    return entry->topic ? (uint32_t)entry->value.index : UT_NONE;
}

static inline float ut_cutoff_of(const ut_brain *brain, const ut_action *action) {
    return action->cutoff < 0 ? brain->cutoff : action->cutoff;
}

static inline float ut_momentum_of(const ut_brain *brain, const ut_action *action) {
    return action->momentum < 0 ? brain->momentum : action->momentum;
}

/* The input that stands for it, or UT_NONE. It is the brain's if the action's number is negative.
 */
static inline uint32_t ut_cutoff_input(const ut_brain *brain, const ut_action *action) {
    return action->cutoff < 0 ? brain->varies.cutoff : action->varies.cutoff;
}

static inline uint32_t ut_momentum_input(const ut_brain *brain, const ut_action *action) {
    return action->momentum < 0 ? brain->varies.momentum : action->varies.momentum;
}

static inline double ut_fade_of(const ut_brain *brain, const ut_action *action) {
    return action->fade > 0 ? action->fade : brain->fade;
}

/* Of the groups around an action, at most. */
static inline float ut_group_momentum_of(const ut_brain *brain, const ut_action *action) {
    return action->group == UT_NONE ? 0 : brain->groups[action->group].total_momentum;
}

/* The innermost group of an action, by a number that may also be an advert's or UT_NONE. */
static inline uint32_t ut_group_of(const ut_brain *brain, uint32_t action) {
    return action < brain->action_count ? brain->actions[action]->group : UT_NONE;
}

/* Whether an agent whose innermost group is `inner`, or UT_NONE, is in a group. */
static inline bool ut_is_in_group(const ut_brain *brain, uint32_t inner, uint32_t group) {
    const uint32_t depth = brain->groups[group].depth;
    return inner != UT_NONE && brain->groups[inner].depth >= depth &&
           brain->groups[inner].nesting[depth] == group;
}

/* The group from which an action has one of the terms that it folds, or NULL. */
static inline const ut_group *ut_group_of_term(const ut_brain *brain, const ut_action *action,
                                               uint32_t term) {
    const ut_group *found = NULL;
    for (uint32_t g = action->group; g != UT_NONE && term < brain->groups[g].term_end;
         g = brain->groups[g].parent)
        found = &brain->groups[g];
    return found;
}

/* Of a group's nesting; or UT_NONE. */
static inline uint32_t ut_outermost_with_momentum(const ut_brain *brain, const ut_group *inner) {
    for (uint32_t depth = 0; inner->total_momentum > 0 && depth <= inner->depth; depth++)
        if (brain->groups[inner->nesting[depth]].momentum > 0)
            return inner->nesting[depth];
    return UT_NONE;
}

/* The length of a set of places in `order`. It has a bit to spare. */
static inline uint32_t ut_order_words(const ut_brain *brain) {
    return brain->action_count / 64 + 1;
}

/* Adds a group's actions to such a set. */
static inline void ut_skip_members(const ut_brain *brain, uint32_t group, uint64_t *skipped) {
    for (size_t word = 0, words = ut_order_words(brain); word < words; word++)
        skipped[word] |= brain->members[group * words + word];
}

/* The first place from this one that is not in such a set; at most the count of actions. */
static inline uint32_t ut_first_unskipped(const uint64_t *skipped, uint32_t place) {
    uint32_t word = place / 64;
    uint64_t left = ~skipped[word] & UINT64_MAX << place % 64;
    while (!left)
        left = ~skipped[++word];
    return word * 64 + ut_lowest_bit(left);
}

/* Whether an action's targets are those that a search of its list finds. */
static inline bool ut_searches(const ut_action *action) {
    return action->nearest > 0 || ut_is_finite(action->within);
}

static inline bool ut_selects_at_random(const ut_brain *brain) {
    return brain->select == UT_WEIGHTED || brain->select == UT_SOFTMAX;
}

static inline bool ut_draws_per_action(const ut_brain *brain) {
    return brain->per_action && ut_selects_at_random(brain);
}

/* The most candidates of one agent that its selector looks at; 0 for all. */
static inline uint32_t ut_longest_shortlist(const ut_brain *brain) {
    return brain->select == UT_BEST ? 1 : brain->select == UT_WEIGHTED ? brain->top : 0;
}

/* The share of the best score that a candidate must reach for its selector to look at it. */
static inline float ut_least_ratio(const ut_brain *brain) {
    return brain->select == UT_WEIGHTED ? brain->min_ratio : 0;
}

/* The order of scored actions: by rank, then by the most that they can score. */
static inline bool ut_is_scored_sooner(const ut_action *a, const ut_action *b) {
    return a->rank != b->rank ? a->rank > b->rank : a->bound > b->bound;
}

/* Whether a candidate goes before one of another action: ties go to the earlier action. Within an
 * action they go to the earlier target. */
static inline bool ut_beats(float score, uint32_t action, float other_score,
                            uint32_t other_action) {
    return (score > other_score) | ((score == other_score) & (action < other_action));
}

#endif
