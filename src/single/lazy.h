/* What the two halves of the lazy path share: the agent's stages, and those for its targets. */
#ifndef UT_SINGLE_LAZY_H
#define UT_SINGLE_LAZY_H

#include "kernels/scalar.h"
#include "score/stages.h"
#include "single/single.h"

typedef struct ut_lazy {
    ut_single *single;
    const ut_sources *sources;
    const ut_brain *brain;
    ut_choice best;
    bool failed;

    /* The action being scored. */
    const ut_action *action;
    uint32_t number;
    float weight, cutoff;
    /* For its current candidate, if it has one, and for any other. Until the stage that fetches
     * numbers, the first is the most that it can be. */
    float momentum, group_momentum;
    uint32_t shared_gates, shared_steps; /* So many have been worked out by its groups. */
    bool vetoed; /* Looked at only before a fetch, since the branch is hard to predict. */
    float values[UT_SINGLE_NODES];

    /* Raw values of targets, by input; NULL until an action has some. Those in `peeked` are there
     * for all of that list, so its next action need not read them again. */
    double *columns;
    uint64_t peeked; /* Later inputs than it has bits for are read again. */
    uint32_t peeked_list;
    struct ut_lazy_rows *rows; /* Those in hand. */
    ut_pairs pairs; /* A distance is the same both ways, so the agent is the kernels' one target. */

    /* Set only if the brain has groups. */
    uint32_t current_group;
    uint8_t group_states[UT_SINGLE_GROUPS];
    float shared_scores[UT_SINGLE_NODES];
    uint64_t skipped[UT_SINGLE_ORDER_WORDS]; /* Places in the brain's order. */
} ut_lazy;

/* The path takes its order from the scorer's list. It fills a struct with its own form of each
 * stage, but leaves out those that only the features it lacks would need. */
#define UT_LAZY_STAGE(name, kind, verdict) bool (*(name))(ut_lazy *);
#define UT_RUN_LAZY_STAGE(name, kind, verdict) &&(!stages.name || stages.name(lazy))

/* The score stages, from the aggregate on; 0 for a candidate that does not come through. */
static inline float ut_lazy_score(const ut_lazy *lazy, float aggregate, float momentum) {
    const float score = ut_weigh_positive(aggregate, lazy->weight);
    return v_pick((aggregate > 0) & (score > lazy->cutoff), score + momentum, 0);
}

/* Each of these returns false if the action is over: it was vetoed, or something failed. */

/* Fails the decision. */
bool ut_lazy_fail(ut_lazy *lazy, ut_fault_kind kind, const char *name, ut_entity target,
                  double value);

bool ut_lazy_fetch(ut_lazy *lazy, uint32_t input);

/* Makes sure of the raw value of an input that needs no target. */
static inline bool ut_lazy_have(ut_lazy *lazy, uint32_t input) {
    return !ut_is_nan(lazy->single->raw[input]) || ut_lazy_fetch(lazy, input);
}

/* The `lo` and `scale` of an axis that is not fixed. */
bool ut_lazy_range(ut_lazy *lazy, const ut_axis *axis, double *lo, double *scale);

/* Normalises an axis that needs no target. */
static inline bool ut_lazy_axis(ut_lazy *lazy, const ut_axis *axis, float *x) {
    double lo = axis->lo.value, scale = axis->scale;
    if (!ut_lazy_have(lazy, axis->input) ||
        !(axis->fixed || ut_lazy_range(lazy, axis, &lo, &scale)))
        return false;
    *x = ut_unit((lazy->single->raw[axis->input] - lo) * scale);
    return true;
}

/* Those of the action's `when` gates, and one of its steps that needs no target. */
bool ut_lazy_pass_gates(ut_lazy *lazy, uint32_t first, uint32_t end);
bool ut_lazy_score_step(ut_lazy *lazy, const ut_step *step);

/* The stages prune_by_group, fetched_weight and fetched_numbers, where they apply. */
bool ut_lazy_enter_groups(ut_lazy *lazy);
bool ut_lazy_fetch_weight(ut_lazy *lazy);
bool ut_lazy_fetch_numbers(ut_lazy *lazy);

/* For a brain that has groups: once, and then for each action. */
void ut_lazy_open_groups(ut_lazy *lazy);
void ut_lazy_take_up_action(ut_lazy *lazy);

/* Keeps a candidate of the action if it is the best so far. Targets come in order. */
static inline void ut_lazy_keep_if_best(ut_lazy *lazy, ut_entity target, float score) {
    bool wins = (score > 0) & ut_beats(score, lazy->number, lazy->best.score, lazy->best.action);
    lazy->best.action = wins ? lazy->number : lazy->best.action;
    lazy->best.target = wins ? target : lazy->best.target;
    lazy->best.score = wins ? score : lazy->best.score;
}

/* Scores the action with each of its targets, once the agent's own nodes are in `values`. */
void ut_lazy_score_targets(ut_lazy *lazy);

#endif
