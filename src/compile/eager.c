/* Lays a brain's nodes out in stripes, for deciding one agent at a time. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/sort.h"
#include "single/single.h"

/* A node, an action's fold, or the least of an action's gates. */
typedef struct cell {
    const ut_shape *shape; /* Or NULL, for `fold`. */
    ut_fold fold;
    struct cell **terms; /* Or NULL, for `axes`. */
    const uint32_t *axes;
    uint32_t height, slot;
} cell;

typedef struct layout {
    ut_compiler *compiler;
    cell *cells, **sorted;
    uint32_t count;
    cell **roots, **gates; /* By action; NULL for none. */
} layout;

static uint32_t term_count(const cell *c) {
    return c->shape ? 1 : c->fold.count;
}

static uint32_t term_slot(const cell *c, uint32_t term) {
    return c->terms ? c->terms[term]->slot : c->axes[term];
}

static cell *add_cell(layout *l, cell made) {
    l->cells[l->count] = made;
    l->sorted[l->count] = &l->cells[l->count];
    return &l->cells[l->count++];
}

static cell *add_node(layout *l, const ut_action *action, const ut_node *node) {
    cell made = {.shape = node->fold.aggregator == UT_INHERIT ? &node->shape : NULL,
                 .fold = node->fold};
    if (node->axis != UT_NONE) {
        made.axes = &node->axis;
        return add_cell(l, made);
    }
    made.terms = ut_take(l->compiler->spare, node->fold.count, sizeof(cell *));
    for (uint32_t t = 0; made.terms && t < node->fold.count; t++) {
        made.terms[t] = add_node(l, action, &action->nodes[node->kids[t]]);
        made.height =
            made.terms[t]->height >= made.height ? made.terms[t]->height + 1 : made.height;
    }
    return add_cell(l, made);
}

static cell *add_gates(layout *l, ut_steps gates) {
    uint32_t *axes = ut_take(l->compiler->spare, gates.count, sizeof *axes);
    for (uint32_t i = 0; axes && i < gates.count; i++)
        axes[i] = gates.items[i].index;
    return add_cell(l, (cell){.fold = {.aggregator = UT_MIN, .count = gates.count}, .axes = axes});
}

/* 0 for cells that can share a stripe. */
static int compare(const cell *a, const cell *b) {
    const uint32_t keys[][2] = {
        {a->height, b->height},
        {a->shape ? a->shape->form : UINT32_MAX, b->shape ? b->shape->form : UINT32_MAX},
        {a->fold.aggregator, b->fold.aggregator},
        {a->fold.count, b->fold.count},
        {a->fold.of_curves, b->fold.of_curves},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    for (uint32_t t = 0; ut_weighs(a->fold.aggregator) && t < a->fold.count; t++)
        if (a->fold.weights[t] != b->fold.weights[t])
            return a->fold.weights[t] < b->fold.weights[t] ? -1 : 1;
    return 0;
}

static bool goes_before(const void *a, const void *b) {
    return compare(*(cell *const *)a, *(cell *const *)b) < 0;
}

static void fill_curves(ut_stripe *stripe, ut_stripe_curves *curves, cell *const *cells) {
    stripe->form = cells[0]->shape->form;
    stripe->curves = curves;
    for (uint32_t i = 0; i < UT_LANES; i++) {
        const ut_shape *shape = curves->shapes[i] = cells[i < stripe->count ? i : 0]->shape;
        curves->m[i] = shape->m;
        curves->k[i] = shape->k;
        curves->c[i] = shape->c;
        curves->b[i] = shape->b;
        curves->at_zero[i] = shape->at_zero;
        curves->sign_below[i] = shape->sign_below;
        curves->invert[i] = shape->invert;
        stripe->inverts = stripe->inverts || shape->invert;
    }
}

/* Counts slots from the start of the vector that has the lowest. */
static void narrow(uint32_t *slots, uint32_t count, uint32_t *from, uint32_t *size) {
    uint32_t low = UINT32_MAX, high = 0;
    for (uint32_t i = 0; i < count; i++) {
        low = slots[i] < low ? slots[i] : low;
        high = slots[i] > high ? slots[i] : high;
    }
    *from = low - low % UT_LANES;
    *size = ut_padded(high + 1) - *from;
    for (uint32_t i = 0; i < count; i++)
        slots[i] -= *from;
}

/* Spare lanes repeat the first. */
static bool fill_stripe(ut_arena *arena, ut_stripe *stripe, cell *const *cells) {
    uint32_t size = term_count(cells[0]) * UT_LANES;
    uint32_t *terms = ut_take(arena, size, sizeof *terms);
    ut_stripe_curves *curves = cells[0]->shape ? ut_take(arena, 1, sizeof *curves) : NULL;
    if (!terms || arena->failed)
        return false;
    for (uint32_t i = 0; i < size; i++)
        terms[i] = term_slot(cells[i % UT_LANES < stripe->count ? i % UT_LANES : 0], i / UT_LANES);
    narrow(terms, size, &stripe->from, &stripe->size);
    stripe->terms = terms;
    stripe->fold = cells[0]->fold;
    if (curves)
        fill_curves(stripe, curves, cells);
    return true;
}

/* Gives each cell its slot, and returns how many stripes they make, or UT_NONE if too many. */
static uint32_t place_cells(const layout *l, ut_stripe *stripes) {
    uint32_t count = 0, to = ut_padded(l->compiler->brain->axis_count + 1);
    for (uint32_t i = 0; i < l->count; i++) {
        if (term_count(l->sorted[i]) > UT_STRIPE_TERMS)
            return UT_NONE;
        if (i == 0 || stripes[count - 1].count == UT_LANES ||
            compare(l->sorted[i - 1], l->sorted[i]) != 0) {
            if (to + UT_LANES > UT_SWEEP_VALUES)
                return UT_NONE;
            stripes[count++] = (ut_stripe){.to = to};
            to += UT_LANES;
        }
        l->sorted[i]->slot = stripes[count - 1].to + stripes[count - 1].count++;
    }
    return count;
}

static uint32_t slot_or_one(const layout *l, const cell *c) {
    return c ? c->slot : l->compiler->brain->axis_count;
}

static bool fill_finals(const layout *l, ut_sweep *sweep) {
    ut_brain *brain = l->compiler->brain;
    const uint32_t count = brain->action_count, width = ut_padded(count);
    uint32_t *slots = ut_take(&brain->arena, 2 * width, sizeof *slots);
    float *numbers = ut_take_zeroed(&brain->arena, 2 * width, sizeof *numbers);
    uint64_t *keys = ut_take(&brain->arena, count, sizeof *keys), level = UINT16_MAX;
    if (!slots || !numbers || !keys)
        return false;
    bool gated = false;
    for (uint32_t i = 0; i < width; i++) {
        slots[i] = slot_or_one(l, l->roots[i < count ? i : 0]);
        slots[width + i] = slot_or_one(l, l->gates[i < count ? i : 0]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = brain->order[i];
        const ut_action *action = &brain->actions[number];
        level -= i > 0 && action->rank != brain->actions[brain->order[i - 1]].rank;
        keys[number] = (action->fallback ? 0 : level << 48) | (UINT16_MAX - number);
        numbers[number] = action->fallback ? 1 : action->bound;
        numbers[width + number] = action->fallback ? 0 : action->cutoff;
        gated = gated || action->when.count > 0;
        sweep->has_weight_inputs = sweep->has_weight_inputs || !ut_is_constant(action->weight);
    }
    sweep->finals = (ut_finals){.count = count,
                                .aggregates = slots,
                                .gates = gated ? slots + width : NULL,
                                .cutoffs = numbers + width};
    narrow(slots, gated ? 2 * width : width, &sweep->finals.from, &sweep->finals.size);
    sweep->weights = numbers;
    sweep->keys = keys;
    return true;
}

static bool fill_ranges(ut_brain *brain, ut_sweep *sweep) {
    const uint32_t count = brain->axis_count, width = ut_padded(count);
    for (uint32_t a = 0; a < count; a++)
        if (!brain->axes[a].fixed || brain->axes[a].input != a)
            return true;
    double *ranges = ut_take_zeroed(&brain->arena, 2 * width, sizeof *ranges);
    for (uint32_t a = 0; ranges && a < count; a++) {
        ranges[a] = brain->axes[a].lo.value;
        ranges[width + a] = brain->axes[a].scale;
    }
    sweep->ranges = ranges;
    return ranges != NULL;
}

static bool build_sweep(const layout *l) {
    ut_brain *brain = l->compiler->brain;
    ut_stripe placed[UT_SWEEP_VALUES / UT_LANES];
    uint32_t count = place_cells(l, placed);
    if (count == UT_NONE)
        return true;
    ut_stripe *stripes = ut_take_copy(&brain->arena, placed, count, sizeof *stripes);

    ut_sweep *sweep = ut_take(&brain->arena, 1, sizeof *sweep);
    if (!stripes || !sweep)
        return false;
    for (uint32_t s = 0, first = 0; s < count; first += stripes[s++].count)
        if (!fill_stripe(&brain->arena, &stripes[s], l->sorted + first))
            return false;
    *sweep = (ut_sweep){.stripes = stripes, .stripe_count = count};
    brain->sweep = sweep;
    return fill_finals(l, sweep) && fill_ranges(brain, sweep);
}

bool ut_compile_sweep(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    if (!ut_is_solo(brain))
        return true;
    uint32_t most = 0; /* Cells. */
    for (uint32_t i = 0; i < brain->action_count; i++)
        most += brain->actions[i].node_count + 2;
    if (most > 2 * UT_SWEEP_VALUES || brain->axis_count >= UT_SOLO_INPUTS ||
        brain->action_count > UT_SWEEP_ACTIONS)
        return true;
    layout l = {compiler,
                ut_take(compiler->spare, most, sizeof(cell)),
                ut_take(compiler->spare, most, sizeof(cell *)),
                0,
                ut_take_zeroed(compiler->spare, brain->action_count, sizeof(cell *)),
                ut_take_zeroed(compiler->spare, brain->action_count, sizeof(cell *))};
    if (!l.roots || !l.gates)
        return false;
    for (uint32_t i = 0; !compiler->spare->failed && i < brain->action_count; i++) {
        const ut_action *action = &brain->actions[i];
        if (action->fold.count > 0)
            l.roots[i] =
                add_node(&l, action,
                         &(ut_node){.axis = UT_NONE, .fold = action->fold, .kids = action->kids});
        if (action->when.count > 0)
            l.gates[i] = add_gates(&l, action->when);
    }
    return !compiler->spare->failed &&
           ut_sort(compiler->spare, (void *)l.sorted, l.count, sizeof(cell *), goes_before) &&
           build_sweep(&l);
}
