#include "base/strict.h"

#include "proof/samples.h"

#include "proof/chains.h"
#include "proof/intervals.h"

#include <string.h>

/* What any breach costs, beside its size: about as much as a score that is 20% off. */
#define BREACH_LOSS 0.25

/* The share that each term of 0 adds, so that lifting one of several vetoes is progress. */
#define VETO_LOSS 0.25

bool ut_samples_open(ut_samples *samples, ut_circuit *circuit, uint32_t capacity) {
    UT_ASSERT(capacity % UT_LANES == 0 && capacity <= UT_BLOCK);
    size_t cells = circuit->cell_count, variables = circuit->variable_count;
    *samples =
        (ut_samples){.circuit = circuit, .kernels = ut_kernels_chosen(), .capacity = capacity};
    samples->kernels = samples->kernels ? samples->kernels : ut_kernels_at(0);
    samples->points = ut_circuit_take(circuit, variables, capacity * sizeof *samples->points);
    samples->values = ut_circuit_take(circuit, cells, capacity * sizeof *samples->values);
    samples->singles = ut_circuit_take(circuit, cells, capacity * sizeof *samples->singles);
    samples->lanes = ut_circuit_take(circuit, cells, sizeof *samples->lanes);
    samples->moved = ut_circuit_take(circuit, variables, sizeof *samples->moved);
    samples->stale = ut_circuit_take(circuit, cells, sizeof *samples->stale);
    samples->standings =
        ut_circuit_take(circuit, circuit->allowed_count, sizeof *samples->standings);
    samples->contests = ut_circuit_take(circuit, circuit->allowed_count, sizeof *samples->contests);
    if (circuit->arena.failed)
        return false;
    for (size_t cell = 0; cell < cells; cell++)
        samples->lanes[cell] = ut_varying(samples->singles + cell * capacity);
    return true;
}

void ut_samples_move(ut_samples *samples, uint32_t row, uint32_t variable, double value) {
    UT_ASSERT(row < samples->count);
    double *held = &samples->points[(size_t)variable * samples->capacity + row];
    samples->moved[variable] = samples->moved[variable] || *held != value;
    *held = value;
}

void ut_samples_place(ut_samples *samples, uint32_t row, const double *point) {
    UT_ASSERT(row <= samples->count && row < samples->capacity);
    if (row == samples->count) {
        samples->count++;
        memset(samples->stale, true, samples->circuit->cell_count * sizeof *samples->stale);
    }
    for (uint32_t variable = 0; variable < samples->circuit->variable_count; variable++)
        ut_samples_move(samples, row, variable, point[variable]);
}

void ut_samples_adjust(ut_samples *samples, uint32_t cell, uint32_t number, double value) {
    samples->circuit->cells[cell].numbers[number] = value;
    ut_cell_prepare(&samples->circuit->cells[cell]);
    samples->stale[cell] = true;
}

/* False if no kernel does this cell's work. */
static bool run_kernel(const ut_samples *samples, const ut_circuit_cell *cell, float *y) {
    const ut_kernels *kernels = samples->kernels;
    const ut_lanes *lanes = samples->lanes;
    const uint32_t *args = cell->args, count = samples->count;
    ut_mask keep = {{0}};
    if (cell->operation == UT_CELL_CURVE)
        kernels->curve(&cell->shape, lanes[args[0]].at, y, count, &keep);
    else if (cell->operation == UT_CELL_FOLD)
        kernels->fold(&cell->fold, lanes, args, y, count, &keep);
    else if (cell->operation == UT_CELL_WEIGH)
        kernels->weigh(lanes[args[0]], lanes[args[1]], lanes[args[2]], 0, y, count, &keep);
    else if (cell->operation == UT_CELL_OVERALL)
        kernels->overall(lanes[args[0]].at, lanes[args[1]].at, y, count);
    else
        return false;
    return true;
}

static double cell_value(const ut_samples *samples, const ut_circuit_cell *cell, uint32_t row) {
    const uint32_t *args = cell->args, count = cell->arg_count;
    const double first = count ? ut_samples_value(samples, args[0], row) : 0;
    const double last = count ? ut_samples_value(samples, args[count - 1], row) : 0;
    switch (cell->operation) {
    case UT_CELL_VARIABLE:
        return samples->points[(size_t)cell->kind * samples->capacity + row];
    case UT_CELL_NUMBER:
        return cell->numbers[0];
    case UT_CELL_POWER:
        return ut_power_interval((ut_range){first, first}, (float)cell->numbers[0]).lo;
    case UT_CELL_PICK:
        return first >= 0 && first < count - 1
                   ? ut_samples_value(samples, args[1 + (uint32_t)first], row)
                   : last;
    case UT_CELL_AXIS:
        return ut_axis_at(first, ut_samples_value(samples, args[1], row), last);
    case UT_CELL_COST:
    case UT_CELL_LEAD:
        for (uint32_t i = 0; i < count; i++) {
            const double value = ut_samples_value(samples, args[i], row);
            ut_chains_set(cell, i, (ut_range){value, value});
        }
        return ut_chains_interval(cell).lo;
    case UT_CELL_CURVE: /* These four went to run_kernel. */
    case UT_CELL_FOLD:
    case UT_CELL_WEIGH:
    case UT_CELL_OVERALL:
        UT_ARITHMETIC(UT_CASE) break;
    }
    return ut_cell_arithmetic(cell, first, last);
}

static void update_cell(ut_samples *samples, uint32_t index) {
    const ut_circuit_cell *cell = &samples->circuit->cells[index];
    double *values = samples->values + (size_t)index * samples->capacity;
    float *singles = samples->singles + (size_t)index * samples->capacity;
    if (run_kernel(samples, cell, singles)) {
        for (uint32_t row = 0; row < samples->count; row++)
            values[row] = singles[row];
    } else {
        for (uint32_t row = 0; row < samples->count; row++) {
            values[row] = cell_value(samples, cell, row);
            singles[row] = (float)values[row];
        }
    }
    samples->circuit->work += (1 + cell->arg_count / 4) * (1 + samples->count / 8);
}

void ut_samples_update(ut_samples *samples) {
    ut_circuit *circuit = samples->circuit;
    for (uint32_t index = 0; index < circuit->cell_count; index++) {
        const ut_circuit_cell *cell = &circuit->cells[index];
        bool stale = samples->stale[index];
        stale = stale || (cell->operation == UT_CELL_VARIABLE && samples->moved[cell->kind]);
        for (uint32_t i = 0; i < cell->arg_count && !stale; i++)
            stale = samples->stale[cell->args[i]];
        if (stale)
            update_cell(samples, index);
        samples->stale[index] = stale;
    }
    memset(samples->stale, false, circuit->cell_count * sizeof *samples->stale);
    memset(samples->moved, false, circuit->variable_count * sizeof *samples->moved);
    circuit->work += 1 + circuit->cell_count / 8;
}

static ut_standing standing_at(const ut_samples *samples, const ut_contender *contender,
                               uint32_t row) {
    ut_standing standing = {
        .open = true,
        .score = ut_samples_value(samples, contender->score, row),
        .cutoff = ut_samples_value(samples, contender->cutoff, row),
        .rank = ut_samples_value(samples, contender->rank, row),
        .total = ut_samples_value(samples, contender->total, row),
        .draw_threshold = contender->draw_threshold == UT_NONE
                              ? 0
                              : ut_samples_value(samples, contender->draw_threshold, row),
        .lead = contender->lead == UT_NONE ? UT_MOST_THREAT
                                           : ut_samples_value(samples, contender->lead, row),
        .order = contender->order,
        .entrant = contender->entrant,
    };
    for (uint32_t i = 0; i < contender->gate_count && standing.open; i++)
        standing.open = ut_samples_value(samples, contender->gates[i], row) > 0;
    return standing;
}

static void stand_allowed(ut_samples *samples, uint32_t row) {
    for (uint32_t i = 0; i < samples->circuit->allowed_count; i++)
        samples->standings[i] = standing_at(samples, &samples->circuit->allowed[i], row);
}

static double threat_at(ut_samples *samples, uint32_t row, uint32_t forbidden) {
    ut_circuit *circuit = samples->circuit;
    ut_standing standing = standing_at(samples, &circuit->forbidden[forbidden], row);
    circuit->work += 1 + circuit->allowed_count / 4;
    return ut_threat(circuit, &standing, samples->standings, samples->contests);
}

double ut_samples_threat(ut_samples *samples, uint32_t row, uint32_t forbidden) {
    stand_allowed(samples, row);
    if (forbidden != UT_NONE)
        return threat_at(samples, row, forbidden);
    double greatest = 0;
    for (uint32_t i = 0; i < samples->circuit->forbidden_count; i++)
        greatest = ut_greater(greatest, threat_at(samples, row, i));
    return greatest;
}

static uint32_t count_vetoes(const ut_samples *samples, uint32_t index, uint32_t row) {
    const ut_circuit_cell *cell = &samples->circuit->cells[index];
    uint32_t count = 0;
    if (ut_samples_value(samples, index, row) > 0)
        return 0;
    for (uint32_t i = 0; i < ut_vetoing_arguments(cell); i++)
        count += count_vetoes(samples, cell->args[i], row);
    return count > 0 ? count : 1;
}

/* The fewest that an allowed contender has. */
static uint32_t least_vetoes(const ut_samples *samples, uint32_t row) {
    const ut_circuit *circuit = samples->circuit;
    uint32_t least = 0;
    for (uint32_t i = 0; i < circuit->allowed_count && (i == 0 || least > 0); i++) {
        uint32_t count = count_vetoes(samples, circuit->allowed[i].score, row);
        least = i == 0 || count < least ? count : least;
    }
    return least;
}

double ut_samples_loss(ut_samples *samples, uint32_t row, double limit) {
    double loss = 0;
    stand_allowed(samples, row);
    for (uint32_t i = 0; i < samples->circuit->forbidden_count; i++) {
        double threat = threat_at(samples, row, i);
        if (threat > limit)
            loss += BREACH_LOSS + ut_precise_log2(threat / limit);
    }
    return loss > 0 ? loss * (1 + VETO_LOSS * least_vetoes(samples, row)) : 0;
}
