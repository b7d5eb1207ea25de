#include "base/strict.h"

#include "proof/split.h"

#include "proof/chains.h"

#include <math.h>

/* Ranges are already exact in a variable that is used once. Cutting it only helps to find a
 * counterexample, or to hand a part of the box to another rival. */
#define USED_ONCE 0.1

/* Given to a cell that is 0 in a part of the box that need not be proved. */
#define RAISED_BLAME 0.02

static void add_blame(ut_blame *blame, double amount, uint32_t routes) {
    blame->amount += amount;
    blame->routes = blame->routes + routes > 1 ? 2 : blame->routes + routes;
}

void ut_blame_cell(const ut_bounds *bounds, ut_blame *blames, uint32_t cell, double amount) {
    if (bounds->of[cell].depends != UT_NONE)
        add_blame(&blames[cell], amount, 1);
}

static double width_of(ut_range range) {
    return ut_is_point(range) ? 0 : ut_lesser(range.hi - range.lo, UT_HUGE);
}

/* How much of a cell's width an argument accounts for, against the others. */
static double influence(const ut_bounds *bounds, uint32_t index, uint32_t place) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_range own = ut_known_range(bounds, index), range = ut_known_range(bounds, cell->args[place]);
    double width = width_of(range);
    if (cell->chains)
        return ut_chains_blame(cell, place) ? width : 0;
    if (width == 0 || (place > 0 && cell->args[place] == cell->args[place - 1]))
        return 0;
    if (ut_is_product(cell) || ut_is_fold_that(cell, UT_MULTIPLIES) ||
        cell->operation == UT_CELL_DIVIDE)
        return width / ut_lesser(ut_greater(-range.lo, range.hi), UT_HUGE);
    if (cell->operation == UT_CELL_PICK)
        return place == 0;
    if (cell->operation != UT_CELL_FOLD)
        return width;
    if (cell->kind == UT_MIN || cell->kind == UT_MAX)
        return ut_greater(0, ut_lesser(range.hi, own.hi) - ut_greater(range.lo, own.lo));
    return width * cell->weights[place];
}

static void pass_down(const ut_bounds *bounds, ut_blame *blames, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    ut_blame blame = blames[index];
    uint32_t equal = ut_bounds_equal_argument(bounds, index);
    if (equal != UT_NONE) {
        add_blame(&blames[equal], blame.amount, blame.routes);
        return;
    }
    double total = 0;
    for (uint32_t i = 0; i < cell->arg_count; i++)
        total += influence(bounds, index, i);
    for (uint32_t i = 0; i < cell->arg_count; i++) {
        double part = influence(bounds, index, i);
        if (part > 0)
            add_blame(&blames[cell->args[i]], blame.amount * (part / total), blame.routes);
    }
}

static double share_left(const ut_bounds *bounds, uint32_t variable) {
    double whole = width_of(bounds->circuit->variables[variable].range);
    return whole > 0 ? width_of(bounds->box[variable]) / whole : 0;
}

static uint32_t most_blamed(ut_bounds *bounds, ut_blame *blames, bool evenly) {
    uint32_t chosen = UT_NONE;
    double most = 0;
    for (uint32_t i = bounds->known.count; i-- > 0;) {
        uint32_t index = bounds->known.cells[i];
        const ut_circuit_cell *cell = &bounds->circuit->cells[index];
        ut_blame *blame = &blames[index];
        blame->amount += bounds->of[index].raised ? RAISED_BLAME : 0;
        if (blame->amount == 0 || bounds->of[index].depends == UT_NONE)
            continue;
        if (cell->operation != UT_CELL_VARIABLE) {
            pass_down(bounds, blames, index);
            continue;
        }
        bool is_smooth = bounds->circuit->variables[cell->kind].choice_count == 0;
        double amount = blame->amount * (blame->routes < 2 && is_smooth ? USED_ONCE : 1);
        amount *= evenly ? share_left(bounds, cell->kind) : 1;
        if (amount > most || chosen == UT_NONE) {
            most = amount;
            chosen = cell->kind;
        }
    }
    bounds->circuit->work += bounds->known.count / 2;
    return chosen;
}

static uint32_t least_cut(const ut_bounds *bounds) {
    uint32_t chosen = UT_NONE;
    for (uint32_t i = 0; i < bounds->circuit->variable_count; i++)
        if (!ut_is_point(bounds->box[i]) &&
            (chosen == UT_NONE || share_left(bounds, i) > share_left(bounds, chosen)))
            chosen = i;
    return chosen;
}

static bool is_step_curve(const ut_circuit_cell *cell) {
    return cell->operation == UT_CELL_CURVE && cell->shape.form == UT_FORM_STEP;
}

/* Where a curve through points first jumps within the range of its x; 0 if it does not. */
static float jump_in_points(const ut_bounds *bounds, const ut_circuit_cell *cell) {
    if (cell->operation != UT_CELL_CURVE)
        return 0;
    const ut_range x = ut_known_range(bounds, cell->args[0]);
    for (uint32_t i = 2; i < cell->shape.segment_count; i++) {
        float at = cell->shape.segments[i].x;
        if (at == cell->shape.segments[i - 1].x && x.lo < at && at <= x.hi)
            return at;
    }
    return 0;
}

/* Which side of its jump, or of the edge of its veto, a cell is on at one value. */
static double side_at(ut_bounds *bounds, uint32_t cell, float jump, double value) {
    ut_bounds_slice(bounds, (ut_range){value, value});
    if (jump > 0)
        return bounds->of[bounds->circuit->cells[cell].args[0]].range.hi >= jump;
    double result = bounds->of[cell].range.hi;
    return is_step_curve(&bounds->circuit->cells[cell]) ? result : result > 0;
}

/* Moves the cut to exactly where the cell changes sides, if it does so between the ends. */
static bool cut_at_edge(ut_bounds *bounds, uint32_t cell, ut_cut *cut) {
    ut_range whole = bounds->box[cut->variable], edge = whole;
    const float jump = jump_in_points(bounds, &bounds->circuit->cells[cell]);
    ut_bounds_begin_slices(bounds, cut->variable);
    ut_bounds_add_to_slices(bounds, cell);
    double first = side_at(bounds, cell, jump, whole.lo);
    bool changes = side_at(bounds, cell, jump, whole.hi) != first;
    for (uint32_t step = 0; changes && step < 64 && !ut_is_point(edge); step++) {
        ut_range lower, upper;
        ut_halve(&bounds->circuit->variables[cut->variable], edge, &lower, &upper);
        *cut = (ut_cut){cut->variable, lower.hi, upper.lo};
        if (side_at(bounds, cell, jump, lower.hi) != first)
            edge = lower;
        else if (side_at(bounds, cell, jump, upper.lo) == first)
            edge = upper;
        else
            break;
    }
    ut_bounds_slice(bounds, whole);
    return changes;
}

static bool may_have_edge(const ut_bounds *bounds, uint32_t index) {
    const ut_circuit_cell *cell = &bounds->circuit->cells[index];
    const ut_bound *bound = &bounds->of[index];
    bool can_veto = cell->operation == UT_CELL_CURVE || cell->operation == UT_CELL_LESS;
    return is_step_curve(cell) || jump_in_points(bounds, cell) > 0 ||
           (can_veto && (bound->raised || bound->range.lo == 0));
}

ut_cut ut_choose_cut(ut_bounds *bounds, ut_blame *blames, bool evenly) {
    ut_cut cut = {most_blamed(bounds, blames, evenly), 0, 0};
    cut.variable = cut.variable != UT_NONE ? cut.variable : least_cut(bounds);
    bool placed = cut.variable == UT_NONE;
    for (uint32_t i = 0; i < bounds->known.count; i++) {
        uint32_t index = bounds->known.cells[i];
        if (!placed && blames[index].amount > 0 && bounds->of[index].depends == cut.variable &&
            may_have_edge(bounds, index))
            placed = cut_at_edge(bounds, index, &cut);
        blames[index] = (ut_blame){0};
    }
    if (!placed) {
        ut_range lower, upper;
        ut_halve(&bounds->circuit->variables[cut.variable], bounds->box[cut.variable], &lower,
                 &upper);
        cut = (ut_cut){cut.variable, lower.hi, upper.lo};
    }
    return cut;
}
