#include "base/strict.h"

#include "proof/circuit.h"

#include "define/amounts.h"

#include <math.h>

void *ut_circuit_take(ut_circuit *circuit, size_t count, size_t size) {
    return ut_take_zeroed(&circuit->arena, count > 0 ? count : 1, size);
}

static bool has_points(const ut_circuit_cell *cell) {
    return cell->kind == UT_POINTS || cell->kind == UT_SPLINE;
}

static bool is_well_formed(const ut_circuit *circuit, const ut_circuit_cell *cell) {
    uint32_t args = cell->arg_count, numbers = cell->number_count;
    switch (cell->operation) {
    case UT_CELL_VARIABLE:
        return args == 0 && cell->kind < circuit->variable_count;
    case UT_CELL_NUMBER:
        return args == 0 && numbers == 1;
    case UT_CELL_AMOUNT:
    case UT_CELL_ROOT:
        return args == 1;
    case UT_CELL_POWER:
        return args == 1 && numbers == 1;
    case UT_CELL_PICK:
        return args >= 2;
    case UT_CELL_AXIS:
    case UT_CELL_WEIGH:
        return args == 3;
    case UT_CELL_CURVE:
        return args == 1 && cell->kind <= UT_SPLINE && numbers >= 5;
    case UT_CELL_FOLD:
        return args >= 1 && numbers == args + 1 && cell->kind <= UT_RMS;
    default:
        return args == 2;
    }
}

ut_status ut_circuit_admit(ut_circuit *circuit, uint32_t index) {
    ut_circuit_cell *cell = &circuit->cells[index];
    if (!is_well_formed(circuit, cell))
        return UT_BAD_DEFINITION;
    if (cell->operation == UT_CELL_FOLD)
        cell->weights = ut_circuit_take(circuit, cell->arg_count, sizeof *cell->weights);
    if (cell->operation == UT_CELL_CURVE && has_points(cell)) {
        cell->points = ut_circuit_take(circuit, cell->number_count / 2, sizeof *cell->points);
        cell->segments =
            ut_circuit_take(circuit, cell->number_count / 2 + 1, sizeof *cell->segments);
    }
    if (circuit->arena.failed)
        return UT_NO_MEMORY;
    if (cell->arg_count > circuit->widest_cell)
        circuit->widest_cell = cell->arg_count;
    ut_cell_prepare(cell);
    return UT_OK;
}

static void prepare_curve(ut_circuit_cell *cell) {
    const double *number = cell->numbers + 1;
    ut_curve curve = {.kind = (ut_curve_kind)cell->kind, .invert = cell->numbers[0] != 0};
    if (has_points(cell)) {
        curve.points = cell->points;
        curve.point_count = (cell->number_count - 1) / 2;
        for (uint32_t i = 0; i < curve.point_count; i++)
            cell->points[i] = (ut_point){number[2 * i], number[2 * i + 1]};
        ut_segments_make(&curve, cell->segments);
    } else {
        curve.m = number[0];
        curve.k = number[1];
        curve.c = number[2];
        curve.b = number[3];
    }
    cell->shape = ut_shape_make(&curve, cell->segments);
}

static void prepare_fold(ut_circuit_cell *cell) {
    cell->fold =
        (ut_fold){(ut_aggregator)cell->kind, cell->arg_count, cell->numbers[0] != 0, NULL, 0};
    ut_fold_weigh(&cell->fold, cell->numbers + 1, sizeof *cell->numbers, cell->weights);
}

void ut_cell_prepare(ut_circuit_cell *cell) {
    if (cell->operation == UT_CELL_CURVE)
        prepare_curve(cell);
    else if (cell->operation == UT_CELL_FOLD)
        prepare_fold(cell);
    else if (cell->operation == UT_CELL_POWER ||
             (cell->operation == UT_CELL_NUMBER && cell->single))
        cell->numbers[0] = ut_amount(cell->numbers[0]);
}

static double in_double(ut_operation operation, double a, double b) {
    switch (operation) {
    case UT_CELL_ADD:
        return a + b;
    case UT_CELL_SUBTRACT:
        return a - b;
    case UT_CELL_MULTIPLY:
        return a * b;
    case UT_CELL_DIVIDE:
        return a / b;
    case UT_CELL_MIN:
        return ut_lesser(a, b);
    case UT_CELL_MAX:
        return ut_greater(a, b);
    case UT_CELL_LESS:
        return a < b;
    case UT_CELL_AMOUNT:
        return ut_amount(a);
    default:
        return sqrt(a);
    }
}

/* For these operations, rounding to double and then to single is the same as rounding once. */
double ut_cell_arithmetic(const ut_circuit_cell *cell, double a, double b) {
    double result = in_double(cell->operation, a, b);
    return cell->single ? (float)result : result;
}

float ut_axis_at(double raw, double lo, double hi) {
    double x = (raw - lo) * (1 / (hi - lo));
    return x > 0 ? (x < 1 ? (float)x : 1) : 0;
}

uint32_t ut_choice_below(const ut_variable *variable, double value) {
    uint32_t index = 0;
    for (uint32_t left = variable->choice_count; left > 1; left -= left / 2)
        index += variable->choices[index + left / 2] <= value ? left / 2 : 0;
    return index;
}
