/* What the two halves of a solo's walk share: its agent's steps, and those for its targets. */
#ifndef UT_SINGLE_LAZY_H
#define UT_SINGLE_LAZY_H

#include "fetch/values.h"
#include "kernels/scalar.h"
#include "single/single.h"

typedef struct ut_walker {
    ut_solo *solo;
    const ut_sources *sources;
    const ut_brain *brain;
    ut_choice best;
    bool failed;

    /* The action being scored. */
    const ut_action *action;
    uint32_t number;
    float weight;
    float momentum; /* 0 unless it is the current action. */
    bool vetoed;    /* Looked at only before a fetch, since the branch is hard to predict. */
    float values[UT_SOLO_NODES];

    /* Raw values of targets, by input; NULL until an action has some. Those in `peeked` are there
     * for all of that list, so its next action need not read them again. */
    double *columns;
    uint64_t peeked; /* Later inputs than it has bits for are read again. */
    uint32_t peeked_list;
    ut_pairs pairs; /* A distance is the same both ways, so the agent is the kernels' one target. */
} ut_walker;

/* Each of these returns false if the action is over: it was vetoed, or something failed. */

/* Fails the decision. */
bool ut_walker_fail(ut_walker *w, ut_fault_kind kind, const char *name, ut_entity target,
                    double value);

bool ut_walker_fetch(ut_walker *w, uint32_t input);

/* Makes sure of the raw value of an input that needs no target. */
static inline bool ut_walker_have(ut_walker *w, uint32_t input) {
    return !ut_is_nan(w->solo->raw[input]) || ut_walker_fetch(w, input);
}

/* The `lo` and `scale` of an axis that is not fixed. */
bool ut_walker_range(ut_walker *w, const ut_axis *axis, double *lo, double *scale);

/* Normalises an axis that needs no target. */
static inline bool ut_walker_axis(ut_walker *w, const ut_axis *axis, float *x) {
    double lo = axis->lo.value, scale = axis->scale;
    if (!ut_walker_have(w, axis->input) || !(axis->fixed || ut_walker_range(w, axis, &lo, &scale)))
        return false;
    *x = ut_unit((w->solo->raw[axis->input] - lo) * scale);
    return true;
}

/* Keeps a candidate of the action if it is the best so far. Targets come in order. */
static inline void ut_walker_offer(ut_walker *w, ut_entity target, float score) {
    bool wins = (score > 0) & ut_beats(score, w->number, w->best.score, w->best.action);
    w->best.action = wins ? w->number : w->best.action;
    w->best.target = wins ? target : w->best.target;
    w->best.score = wins ? score : w->best.score;
}

/* Offers the action with each of its targets, once the agent's own nodes are in `values`. */
void ut_walk_targets(ut_walker *w);

#endif
