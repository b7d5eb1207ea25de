#include "base/strict.h"

#include "proof/circuit.h"

#include "define/amounts.h"
#include "proof/chains.h"

#include <math.h>

void *ut_circuit_take(ut_circuit *circuit, size_t count, size_t size) {
    return ut_take_zeroed(&circuit->arena, count > 0 ? count : 1, size);
}

const char *ut_operation_name(uint32_t value) {
#define OPERATION_NAME(value, name, ...) #name,
    static const char *const names[] = {UT_OPERATIONS(OPERATION_NAME)};
    return value < sizeof names / sizeof *names ? names[value] : NULL;
}

static bool is_well_formed(const ut_circuit_cell *cell) {
    const uint32_t args = cell->arg_count, numbers = cell->number_count;
#define OPERATION_FORM(value, name, form, ...) (form),
    const bool holds[] = {UT_OPERATIONS(OPERATION_FORM)};
    return holds[cell->operation];
}

ut_status ut_circuit_admit(ut_circuit *circuit, ut_circuit_cell *cell) {
    if (!is_well_formed(cell))
        return UT_BAD_DEFINITION;
    if (cell->operation == UT_CELL_COST || cell->operation == UT_CELL_LEAD)
        return ut_chains_admit(circuit, cell);
    if (cell->operation == UT_CELL_FOLD)
        cell->weights = ut_circuit_take(circuit, cell->arg_count, sizeof *cell->weights);
    if (cell->operation == UT_CELL_CURVE && ut_has_points(&(ut_curve){.kind = cell->kind})) {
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
    if (ut_has_points(&curve)) {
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

/* For these operations, rounding to double and then to single is the same as rounding once. */
double ut_cell_arithmetic(const ut_circuit_cell *cell, double a, double b) {
    UT_ASSERT(cell->operation < UT_CELL_VARIABLE);
#define RETURN_RESULT(value, name, form, result)                                                   \
    if (cell->operation == (value))                                                                \
        return cell->single ? (float)(double)(result) : (double)(result);
    UT_ARITHMETIC(RETURN_RESULT)
    return 0;
}

float ut_axis_at(double raw, double lo, double hi) {
    return ut_unit((raw - lo) * (1 / (hi - lo)));
}

uint32_t ut_choice_below(const ut_variable *variable, double value) {
    UT_ASSERT(variable->choice_count > 0);
    uint32_t index = 0;
    for (uint32_t left = variable->choice_count; left > 1; left -= left / 2)
        index += variable->choices[index + left / 2] <= value ? left / 2 : 0;
    return index;
}
