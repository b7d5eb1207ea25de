#include "base/strict.h"

#include "proof/sum.h"

#include "base/doubles.h"
#include "proof/intervals.h"
#include "proof/samples.h"

#include <math.h>

enum { MOST_SLICES = 200, DEEPEST_SLICE = 24 };

/* Covers the rounding of the sum itself, and the error of its logarithms. */
#define SUM_MARGIN 1e-11

/* Neighbouring addends that one variable alone moves. */
typedef struct addend_group {
    const ut_addend *addends;
    uint32_t count, variable;
    double seen; /* The least that they have come to at any point. */
} addend_group;

/* The search for a group's least value. */
typedef struct descent {
    const ut_sum *sum;
    addend_group *group;
    double slack; /* What the whole sum would be if no group went below what has been seen. */
    uint32_t groups_left, slices_left;
} descent;

void ut_sum_begin(ut_sum *sum, ut_bounds *bounds) {
    sum->bounds = bounds;
    sum->overflowed = false;
    sum->constant = 0;
    sum->count = 0;
}

static double least_of_addend(const ut_sum *sum, const ut_addend *addend) {
    if (addend->factor == 0)
        return 0;
    ut_range range = ut_known_range(sum->bounds, addend->cell);
    double value = addend->factor > 0 ? range.lo : range.hi;
    bool is_logarithm = addend->transform == UT_LOG2;
    if (addend->transform == UT_SQUARE)
        value *= value;
    if (is_logarithm) {
        if (value < 1e-200)
            return -UT_INFINITY;
        value = ut_precise_log2(value + (1 - value) * value * addend->share);
    }
    return addend->factor * value -
           SUM_MARGIN * fabs(addend->factor) * (is_logarithm + fabs(value));
}

static uint32_t variable_of_addend(const ut_sum *sum, const ut_addend *addend) {
    return addend->factor == 0 ? UT_NONE : sum->bounds->of[addend->cell].depends;
}

void ut_sum_add(ut_sum *sum, ut_addend addend) {
    if (ut_is_point(ut_known_range(sum->bounds, addend.cell))) {
        sum->constant += least_of_addend(sum, &addend);
        return;
    }
    sum->bounds->circuit->work += 1 + sum->count / 16;
    for (uint32_t i = 0; i < sum->count; i++) {
        ut_addend *held = &sum->addends[i];
        if (held->cell == addend.cell && held->transform == addend.transform &&
            held->share == addend.share) {
            held->factor += addend.factor;
            return;
        }
    }
    if (sum->count < UT_MOST_ADDENDS)
        sum->addends[sum->count++] = addend;
    else
        sum->overflowed = true;
}

double ut_sum_least(const ut_sum *sum) {
    double least = sum->overflowed ? -UT_INFINITY : sum->constant;
    for (uint32_t i = 0; i < sum->count; i++)
        least += least_of_addend(sum, &sum->addends[i]);
    return least;
}

static void sort_by_variable(ut_sum *sum) {
    for (uint32_t i = 1; i < sum->count; i++) {
        ut_addend moved = sum->addends[i];
        uint32_t at = i;
        for (; at > 0 &&
               variable_of_addend(sum, &sum->addends[at - 1]) > variable_of_addend(sum, &moved);
             at--)
            sum->addends[at] = sum->addends[at - 1];
        sum->addends[at] = moved;
    }
}

static double least_of_group(const ut_sum *sum, const addend_group *group) {
    double least = 0;
    for (uint32_t i = 0; i < group->count; i++)
        least += least_of_addend(sum, &group->addends[i]);
    sum->bounds->circuit->work += group->count;
    return least;
}

static double least_over(const ut_sum *sum, const addend_group *group, ut_range part) {
    return ut_bounds_slice(sum->bounds, part) ? least_of_group(sum, group) : UT_INFINITY;
}

static void begin_slices(const ut_sum *sum, const addend_group *group) {
    ut_bounds_begin_slices(sum->bounds, group->variable);
    for (uint32_t i = 0; i < group->count; i++)
        ut_bounds_add_to_slices(sum->bounds, group->addends[i].cell);
}

static void sample_group(const ut_sum *sum, addend_group *group) {
    ut_bounds *bounds = sum->bounds;
    ut_range whole = bounds->box[group->variable];
    begin_slices(sum, group);
    group->seen = UT_HUGE;
    for (uint32_t i = 0; i <= 2; i++) {
        double at = ut_part_way(&bounds->circuit->variables[group->variable], whole, i / 2.0);
        group->seen = ut_lesser(group->seen, least_over(sum, group, (ut_range){at, at}));
    }
    ut_bounds_slice(bounds, whole);
    if (group->seen == UT_HUGE)
        group->seen = least_of_group(sum, group);
}

/* A lower bound that uses up no more than this group's share of the slack, if there is one. */
static double descend(descent *search, ut_range part, uint32_t depth) {
    const ut_sum *sum = search->sum;
    addend_group *group = search->group;
    double least = least_over(sum, group, part);
    if (least > group->seen - search->slack / search->groups_left || search->slack <= 0 ||
        ut_is_point(part) || depth == DEEPEST_SLICE || search->slices_left == 0)
        return least;
    search->slices_left--;
    ut_range lower, upper;
    ut_halve(&sum->bounds->circuit->variables[group->variable], part, &lower, &upper);
    double middle = least_over(sum, group, (ut_range){lower.hi, lower.hi});
    if (middle < group->seen) {
        search->slack -= group->seen - middle;
        group->seen = middle;
    }
    least = descend(search, lower, depth + 1);
    return ut_lesser(least, descend(search, upper, depth + 1));
}

/* Sorts the addends into groups, and adds those that belong to none to the constant. */
static uint32_t group_addends(ut_sum *sum, addend_group *groups) {
    uint32_t count = 0;
    sort_by_variable(sum);
    for (uint32_t first = 0, end = 0; first < sum->count; first = end) {
        uint32_t variable = variable_of_addend(sum, &sum->addends[first]);
        while (end < sum->count && variable_of_addend(sum, &sum->addends[end]) == variable)
            end++;
        addend_group found = {&sum->addends[first], end - first, variable, 0};
        if (variable < UT_SEVERAL && found.count > 1)
            groups[count++] = found;
        else
            sum->constant += least_of_group(sum, &found);
    }
    return count;
}

bool ut_sum_is_positive(ut_sum *sum) {
    addend_group groups[UT_MOST_ADDENDS / 2];
    if (ut_sum_least(sum) > 0)
        return true;
    uint32_t count = group_addends(sum, groups);
    double proved = sum->constant;
    if (sum->overflowed || !ut_is_finite(proved))
        return false;
    descent search = {.sum = sum, .slack = sum->constant};
    for (uint32_t i = 0; i < count; i++) {
        sample_group(sum, &groups[i]);
        search.slack += groups[i].seen;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(search.slack > 0))
            return false;
        ut_range whole = sum->bounds->box[groups[i].variable];
        search = (descent){sum, &groups[i], search.slack, count - i, MOST_SLICES};
        begin_slices(sum, &groups[i]);
        double least = ut_lesser(descend(&search, whole, 0), groups[i].seen);
        ut_bounds_slice(sum->bounds, whole);
        search.slack -= groups[i].seen - least;
        proved += least;
    }
    return proved > 0;
}
