#include "base/strict.h"

#include "proof/bounds.h"

#include "base/doubles.h"
#include "kernels/paths.h"
#include "proof/chains.h"
#include "proof/intervals.h"
#include "proof/samples.h"

/* Keeps an assumed least value below any that a cell can have, so that raising a range to it never
 * makes a point of it. Single precision rounds it back. */
#define JUST_UNDER (1 - 1e-12)

bool ut_bounds_open(ut_bounds *bounds, ut_circuit *circuit) {
    size_t cells = circuit->cell_count, widest = circuit->widest_cell;
    *bounds = (ut_bounds){.circuit = circuit};
    bounds->box = ut_circuit_take(circuit, circuit->variable_count, sizeof *bounds->box);
    bounds->of = ut_circuit_take(circuit, cells, sizeof *bounds->of);
    bounds->known.cells = ut_circuit_take(circuit, cells, sizeof(uint32_t));
    bounds->sliced.cells = ut_circuit_take(circuit, cells, sizeof(uint32_t));
    bounds->ends = ut_circuit_take(circuit, widest, 2 * sizeof *bounds->ends);
    bounds->terms = ut_circuit_take(circuit, widest, sizeof *bounds->terms);
    bounds->order = ut_circuit_take(circuit, widest, sizeof *bounds->order);
    if (circuit->arena.failed)
        return false;
    for (uint32_t i = 0; i < widest; i++) {
        bounds->terms[i] = ut_varying(bounds->ends + 2 * i);
        bounds->order[i] = i;
    }
    return true;
}

static ut_range argument(const ut_bounds *bounds, const ut_circuit_cell *cell, uint32_t index) {
    return bounds->of[cell->args[index]].range;
}

static ut_range including(ut_range range, double value) {
    return (ut_range){ut_lesser(range.lo, value), ut_greater(range.hi, value)};
}

/* Each of these operations is monotone in one argument while the other stays. */
static ut_range arithmetic_interval(const ut_circuit_cell *cell, ut_range a, ut_range b) {
    double first = ut_cell_arithmetic(cell, a.lo, b.lo);
    ut_range range = including((ut_range){first, first}, ut_cell_arithmetic(cell, a.hi, b.hi));
    if (!ut_is_point(a) && !ut_is_point(b)) {
        range = including(range, ut_cell_arithmetic(cell, a.lo, b.hi));
        range = including(range, ut_cell_arithmetic(cell, a.hi, b.lo));
    }
    return range;
}

static ut_range axis_interval(ut_range raw, ut_range lo, ut_range hi) {
    if (ut_is_point(lo) && ut_is_point(hi)) {
        double x = ut_axis_at(raw.lo, lo.lo, hi.lo);
        return including((ut_range){x, x}, ut_axis_at(raw.hi, lo.lo, hi.lo));
    }
    ut_range width = {hi.lo - lo.hi, hi.hi - lo.lo}, range = {1, 0};
    if (width.lo < UT_TINY && width.hi > -UT_TINY)
        return (ut_range){0, 1};
    for (uint32_t corner = 0; corner < 4; corner++) {
        double offset = corner & 1 ? raw.hi - lo.lo : raw.lo - lo.hi;
        range = including(range, ut_axis_at(offset, 0, corner & 2 ? width.hi : width.lo));
    }
    return range;
}

static ut_range fold_interval(ut_bounds *bounds, const ut_circuit_cell *cell) {
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        bounds->ends[2 * i] = (float)argument(bounds, cell, i).lo;
        bounds->ends[2 * i + 1] = (float)argument(bounds, cell, i).hi;
    }
    return ut_fold_interval(&cell->fold, bounds->terms, bounds->order);
}

static ut_range weigh_interval(const ut_bounds *bounds, const ut_circuit_cell *cell) {
    float ends[3][2], score[2];
    for (uint32_t i = 0; i < 3; i++) {
        ends[i][0] = (float)argument(bounds, cell, i).lo;
        ends[i][1] = (float)argument(bounds, cell, i).hi;
    }
    ut_mask keep = {{0}};
    ut_kernels_portable()->weigh(ut_varying(ends[0]), ut_varying(ends[1]), ut_varying(ends[2]), 0,
                                 score, 2, &keep);
    return (ut_range){score[0], score[1]};
}

/* It rises with `before`, though three roundings may blur that. */
static ut_range overall_interval(ut_range before, ut_range after) {
    float was[2] = {(float)before.lo, (float)before.hi}, factor[2];
    float will_be[2] = {(float)after.hi, (float)after.lo};
    ut_kernels_portable()->overall(was, will_be, factor, 2);
    float blur = ut_is_point(before) ? 0 : 5e-7F;
    return (ut_range){factor[0] * (1 - blur), factor[1] * (1 + blur)};
}

static ut_range pick_interval(const ut_bounds *bounds, const ut_circuit_cell *cell) {
    ut_range index = argument(bounds, cell, 0), range = {UT_INFINITY, -UT_INFINITY};
    for (uint32_t i = 1; i < cell->arg_count; i++)
        if (index.lo <= i - 1 && i - 1 <= index.hi)
            range = including(including(range, argument(bounds, cell, i).lo),
                              argument(bounds, cell, i).hi);
    return range;
}

static ut_range cell_interval(ut_bounds *bounds, const ut_circuit_cell *cell) {
    const uint32_t count = cell->arg_count;
    const ut_range first = count ? argument(bounds, cell, 0) : (ut_range){0};
    const ut_range last = count ? argument(bounds, cell, count - 1) : first;
    switch (cell->operation) {
    case UT_CELL_VARIABLE:
        return bounds->box[cell->kind];
    case UT_CELL_NUMBER:
        return (ut_range){cell->numbers[0], cell->numbers[0]};
    case UT_CELL_POWER:
        return ut_power_interval(first, (float)cell->numbers[0]);
    case UT_CELL_PICK:
        return pick_interval(bounds, cell);
    case UT_CELL_AXIS:
        return axis_interval(first, argument(bounds, cell, 1), last);
    case UT_CELL_CURVE:
        bounds->circuit->work += (uint64_t)((first.hi - first.lo) * cell->shape.segment_count);
        return ut_curve_interval(&cell->shape, first);
    case UT_CELL_FOLD:
        return fold_interval(bounds, cell);
    case UT_CELL_WEIGH:
        return weigh_interval(bounds, cell);
    case UT_CELL_OVERALL:
        return overall_interval(first, last);
    case UT_CELL_COST:
    case UT_CELL_LEAD:
        for (uint32_t i = 0; i < count; i++)
            ut_chains_set(cell, i, argument(bounds, cell, i));
        return ut_chains_interval(cell);
        UT_ARITHMETIC(UT_CASE) break;
    }
    return arithmetic_interval(cell, first, last);
}

/* False if the assumption cannot hold. */
static bool update_bound(ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_bound *bound = &bounds->of[index];
    bounds->circuit->work += 1 + cell->arg_count / 2;
    bound->range = cell_interval(bounds, cell);
    bound->raised = bound->assumed == bounds->stamp && bound->range.lo < bound->least;
    if (bound->raised && bound->range.hi < bound->least)
        return false;
    bound->range.lo = bound->raised ? bound->least : bound->range.lo;
    return true;
}

static uint32_t variable_that_moves(const ut_bounds *bounds, const ut_circuit_cell *cell) {
    uint32_t depends = cell->operation == UT_CELL_VARIABLE ? cell->kind : UT_NONE;
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        uint32_t other = bounds->of[cell->args[i]].depends;
        if (other != UT_NONE)
            depends = depends == UT_NONE || depends == other ? other : UT_SEVERAL;
    }
    return depends;
}

ut_range ut_bounds_of(ut_bounds *bounds, uint32_t index) {
    UT_ASSERT(bounds->stamp > 0 && index < bounds->circuit->cell_count);
    ut_bound *bound = &bounds->of[index];
    if (bound->known == bounds->stamp)
        return bound->range;
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    for (uint32_t i = 0; i < cell->arg_count; i++)
        ut_bounds_of(bounds, cell->args[i]);
    if (!update_bound(bounds, index))
        bounds->is_vetoed = true;
    uint32_t equal = ut_bounds_equal_argument(bounds, index);
    bound->depends = ut_is_point(bound->range) ? UT_NONE
                     : equal != UT_NONE        ? bounds->of[equal].depends
                                               : variable_that_moves(bounds, cell);
    bound->known = bounds->stamp;
    bounds->known.cells[bounds->known.count++] = index;
    return bound->range;
}

static uint32_t extreme_argument(const ut_bounds *bounds, const ut_circuit_cell *cell,
                                 bool largest) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < cell->arg_count; i++) {
        ut_range other = argument(bounds, cell, i), held = argument(bounds, cell, best);
        best = (largest ? other.lo > held.lo : other.hi < held.hi) ? i : best;
    }
    ut_range held = argument(bounds, cell, best);
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        ut_range other = argument(bounds, cell, i);
        if (i != best && (largest ? other.hi > held.lo : other.lo < held.hi))
            return UT_NONE;
    }
    uint32_t found = cell->args[best];
    return bounds->circuit->cells[found].single || !cell->single ? found : UT_NONE;
}

uint32_t ut_bounds_equal_argument(const ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_operation operation = cell->operation;
    if (operation == UT_CELL_MIN || operation == UT_CELL_MAX)
        return extreme_argument(bounds, cell, operation == UT_CELL_MAX);
    if (ut_is_fold(cell, UT_MIN) || ut_is_fold(cell, UT_MAX))
        return extreme_argument(bounds, cell, cell->kind == UT_MAX);
    if (operation != UT_CELL_PICK)
        return UT_NONE;
    ut_range which = argument(bounds, cell, 0);
    bool settled = ut_is_point(which) && which.lo >= 0 && which.lo < cell->arg_count - 1;
    return settled ? cell->args[1 + (uint32_t)which.lo] : UT_NONE;
}

uint32_t ut_bounds_simplest(const ut_bounds *bounds, uint32_t cell) {
    for (uint32_t equal = cell; equal != UT_NONE; equal = ut_bounds_equal_argument(bounds, cell))
        cell = equal;
    return cell;
}

static void assume_positive(ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_bound *bound = &bounds->of[index];
    if (bound->assumed == bounds->stamp)
        return;
    bool is_score = cell->operation == UT_CELL_FOLD || cell->operation == UT_CELL_WEIGH;
    bound->assumed = bounds->stamp;
    bound->least = cell->operation == UT_CELL_CURVE ? UT_CURVE_FLOOR : is_score ? UT_TINY : 1e-300;
    bound->least *= JUST_UNDER;
    for (uint32_t i = 0; i < ut_vetoing_arguments(cell); i++)
        assume_positive(bounds, cell->args[i]);
}

void ut_bounds_begin(ut_bounds *bounds, const ut_contender *assumed) {
    bounds->stamp++;
    bounds->known.count = 0;
    bounds->is_vetoed = false;
    if (!assumed)
        return;
    assume_positive(bounds, assumed->score);
    for (uint32_t i = 0; i < assumed->gate_count; i++)
        assume_positive(bounds, assumed->gates[i]);
    ut_bound *score = &bounds->of[assumed->score];
    double cutoff = ut_bounds_of(bounds, assumed->cutoff).lo;
    score->least = ut_greater(score->least, cutoff / JUST_UNDER);
}

void ut_bounds_begin_slices(ut_bounds *bounds, uint32_t variable) {
    bounds->sliced_stamp++;
    bounds->sliced.count = 0;
    bounds->sliced_variable = variable;
}

void ut_bounds_add_to_slices(ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_bound *bound = &bounds->of[index];
    if (bound->listed == bounds->sliced_stamp || bound->depends != bounds->sliced_variable)
        return;
    bound->listed = bounds->sliced_stamp;
    for (uint32_t i = 0; i < cell->arg_count; i++)
        ut_bounds_add_to_slices(bounds, cell->args[i]);
    bounds->sliced.cells[bounds->sliced.count++] = index;
}

bool ut_bounds_slice(ut_bounds *bounds, ut_range part) {
    ut_range *range = &bounds->box[bounds->sliced_variable], whole = *range;
    UT_ASSERT(whole.lo <= part.lo && part.lo <= part.hi && part.hi <= whole.hi);
    bool possible = true;
    *range = part;
    for (uint32_t i = 0; i < bounds->sliced.count; i++)
        possible = update_bound(bounds, bounds->sliced.cells[i]) && possible;
    *range = whole;
    return possible;
}

static double just_above(double value) {
    return value == 0 ? ut_double_of(1) : ut_double_of(ut_bits_of(value) + (value > 0 ? 1 : -1));
}

void ut_halve(const ut_variable *variable, ut_range whole, ut_range *lower, ut_range *upper) {
    UT_ASSERT(whole.lo < whole.hi);
    *lower = *upper = whole;
    if (variable->choice_count > 0) {
        uint32_t sum = ut_choice_below(variable, whole.lo) + ut_choice_below(variable, whole.hi);
        lower->hi = variable->choices[sum / 2];
        upper->lo = variable->choices[sum / 2 + 1];
    } else {
        double middle = ut_part_way(variable, whole, 0.5);
        lower->hi = middle < whole.hi ? middle : whole.lo;
        upper->lo = just_above(lower->hi);
    }
    UT_ASSERT(lower->lo <= lower->hi && lower->hi < upper->lo && upper->lo <= upper->hi);
}
