#include "base/strict.h"

#include "compile/eager.h"

#include "base/sort.h"
#include "compile/compile.h"

/* A node, an action's fold, or the least of an action's gates. */
typedef struct lane_node {
    const ut_shape *shape; /* Or NULL, for `fold`. */
    ut_fold fold;
    struct lane_node **terms; /* Or NULL, for `axes`. */
    const uint32_t *axes;
    uint32_t height, slot;
} lane_node;

typedef struct eager_builder {
    ut_compiler *compiler;
    lane_node *nodes, **sorted;
    uint32_t count;
    lane_node **roots, **gates; /* By action; NULL for none. */
    ut_eager_layout like;       /* A variant's base's; else zero. */
} eager_builder;

static uint32_t term_count(const lane_node *node) {
    return node->shape ? 1 : node->fold.count;
}

static uint32_t term_slot(const lane_node *node, uint32_t term) {
    return node->terms ? node->terms[term]->slot : node->axes[term];
}

static lane_node *add_lane_node(eager_builder *builder, lane_node made) {
    builder->nodes[builder->count] = made;
    builder->sorted[builder->count] = &builder->nodes[builder->count];
    return &builder->nodes[builder->count++];
}

static lane_node *add_node(eager_builder *builder, const ut_action *action, const ut_node *node) {
    lane_node made = {.shape = node->fold.aggregator == UT_INHERIT ? &node->shape : NULL,
                      .fold = node->fold};
    if (node->axis != UT_NONE) {
        made.axes = &node->axis;
        return add_lane_node(builder, made);
    }
    made.terms = ut_take(builder->compiler->spare, node->fold.count, sizeof(lane_node *));
    for (uint32_t t = 0; made.terms && t < node->fold.count; t++) {
        made.terms[t] = add_node(builder, action, &action->nodes[node->children[t]]);
        made.height =
            made.terms[t]->height >= made.height ? made.terms[t]->height + 1 : made.height;
    }
    return add_lane_node(builder, made);
}

static lane_node *add_gates(eager_builder *builder, ut_steps gates) {
    uint32_t *axes = ut_take(builder->compiler->spare, gates.count, sizeof *axes);
    for (uint32_t i = 0; axes && i < gates.count; i++)
        axes[i] = gates.items[i].index;
    return add_lane_node(
        builder, (lane_node){.fold = {.aggregator = UT_MIN, .count = gates.count}, .axes = axes});
}

/* 0 for nodes that can share a vector. */
static int compare_forms(const lane_node *a, const lane_node *b) {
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

static bool is_placed_sooner(const void *a, const void *b) {
    return compare_forms(*(lane_node *const *)a, *(lane_node *const *)b) < 0;
}

static void fill_curves(ut_node_vector *vector, ut_vector_curves *curves, lane_node *const *nodes) {
    vector->form = nodes[0]->shape->form;
    for (uint32_t i = 0; i < UT_LANES; i++) {
        const ut_shape *shape = nodes[i < vector->count ? i : 0]->shape;
        curves->shapes[i] = shape->form == UT_FORM_SEGMENTS ? shape : NULL;
        curves->m[i] = shape->m;
        curves->k[i] = shape->k;
        curves->c[i] = shape->c;
        curves->b[i] = shape->b;
        curves->at_zero[i] = shape->at_zero;
        curves->sign_below[i] = shape->sign_below;
        curves->invert[i] = shape->invert;
        vector->inverts = vector->inverts || shape->invert;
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

/* Spare lanes repeat the first. `like` is the base's vector in that place, or NULL. */
static bool fill_vector(ut_compiler *compiler, ut_node_vector *vector, lane_node *const *nodes,
                        const ut_node_vector *like) {
    const uint32_t size = term_count(nodes[0]) * UT_LANES;
    uint32_t terms[UT_VECTOR_TERMS * UT_LANES];
    for (uint32_t i = 0; i < size; i++)
        terms[i] = term_slot(nodes[i % UT_LANES < vector->count ? i % UT_LANES : 0], i / UT_LANES);
    narrow(terms, size, &vector->from, &vector->size);
    vector->fold = nodes[0]->fold;
    like = like && like->fold.count == vector->fold.count ? like : NULL;
    vector->terms = ut_keep_array(compiler, terms, size * sizeof *terms, like ? like->terms : NULL);
    if (nodes[0]->shape) {
        ut_vector_curves curves;
        fill_curves(vector, &curves, nodes);
        vector->curves =
            ut_keep_array(compiler, &curves, sizeof curves, like ? like->curves : NULL);
    }
    return !compiler->brain->arena.failed;
}

/* Gives each node its slot, and returns how many vectors they make, or UT_NONE if too many. */
static uint32_t place_nodes(const eager_builder *builder, ut_node_vector *vectors) {
    uint32_t count = 0, to = ut_padded(builder->compiler->brain->axis_count + 1);
    for (uint32_t i = 0; i < builder->count; i++) {
        if (term_count(builder->sorted[i]) > UT_VECTOR_TERMS)
            return UT_NONE;
        if (i == 0 || vectors[count - 1].count == UT_LANES ||
            compare_forms(builder->sorted[i - 1], builder->sorted[i]) != 0) {
            if (to + UT_LANES > UT_EAGER_VALUES)
                return UT_NONE;
            vectors[count++] = (ut_node_vector){.to = to};
            to += UT_LANES;
        }
        builder->sorted[i]->slot = vectors[count - 1].to + vectors[count - 1].count++;
    }
    return count;
}

static uint32_t slot_or_one(const eager_builder *builder, const lane_node *node) {
    return node ? node->slot : builder->compiler->brain->axis_count;
}

static bool fill_actions(const eager_builder *builder, ut_eager_layout *eager) {
    ut_compiler *compiler = builder->compiler;
    const ut_brain *brain = compiler->brain;
    const ut_eager_layout *like = &builder->like;
    const uint32_t count = brain->action_count, width = ut_padded(count);
    uint32_t *slots = ut_take(compiler->spare, 2 * width, sizeof *slots);
    float *numbers = ut_take_zeroed(compiler->spare, 2 * width, sizeof *numbers);
    uint64_t *keys = ut_take(compiler->spare, count, sizeof *keys), level = UINT16_MAX;
    if (!slots || !numbers || !keys)
        return false;
    bool gated = false;
    for (uint32_t i = 0; i < width; i++) {
        slots[i] = slot_or_one(builder, builder->roots[i < count ? i : 0]);
        slots[width + i] = slot_or_one(builder, builder->gates[i < count ? i : 0]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = brain->order[i];
        const ut_action *action = brain->actions[number];
        level -= i > 0 && action->rank != brain->actions[brain->order[i - 1]]->rank;
        keys[number] = (action->fallback ? 0 : level << 48) | (UINT16_MAX - number);
        numbers[number] = action->fallback ? 1 : action->bound;
        numbers[width + number] = action->fallback ? 0 : ut_cutoff_of(brain, action);
        gated = gated || action->when.count > 0;
        eager->has_weight_inputs = eager->has_weight_inputs || !ut_is_constant(action->weight);
    }
    ut_action_lanes *lanes = &eager->actions;
    narrow(slots, gated ? 2 * width : width, &lanes->from, &lanes->size);
    lanes->count = count;
    lanes->aggregates =
        ut_keep_array(compiler, slots, sizeof *slots * 2 * width, like->actions.aggregates);
    eager->weights = ut_keep_array(compiler, numbers, sizeof *numbers * 2 * width, like->weights);
    eager->keys = ut_keep_array(compiler, keys, count * sizeof *keys, like->keys);
    if (brain->arena.failed)
        return false;
    lanes->gates = gated ? lanes->aggregates + width : NULL;
    lanes->cutoffs = eager->weights + width;
    return true;
}

static const ut_node_vector *fill_vectors(const eager_builder *builder, ut_node_vector *vectors,
                                          uint32_t count) {
    ut_compiler *compiler = builder->compiler;
    const ut_eager_layout *like = &builder->like;
    if (like->vectors && !compiler->has_new_terms)
        return like->vectors;
    for (uint32_t s = 0, first = 0; s < count; first += vectors[s++].count)
        if (!fill_vector(compiler, &vectors[s], builder->sorted + first,
                         s < like->vector_count ? &like->vectors[s] : NULL))
            return NULL;
    return ut_take_copy(&compiler->brain->arena, vectors, count, sizeof *vectors);
}

static bool build_layout(const eager_builder *builder) {
    ut_brain *brain = builder->compiler->brain;
    ut_node_vector placed[UT_EAGER_VALUES / UT_LANES];
    uint32_t count = place_nodes(builder, placed);
    if (count == UT_NONE)
        return true;
    ut_eager_layout *eager = ut_take(&brain->arena, 1, sizeof *eager);
    if (!eager)
        return false;
    *eager =
        (ut_eager_layout){.vectors = fill_vectors(builder, placed, count), .vector_count = count};
    brain->eager = eager;
    return eager->vectors && fill_actions(builder, eager);
}

bool ut_compile_eager_layout(ut_compiler *compiler) {
    ut_brain *brain = compiler->brain;
    const ut_eager_layout like = brain->eager ? *brain->eager : (ut_eager_layout){0};
    brain->eager = NULL;
    if (!ut_has_only(brain->features,
                     (ut_features){UT_EAGER_FEATURES, UT_EAGER_VARYING, UT_EAGER_INPUTS}))
        return true;
    uint32_t most = 0; /* Nodes. */
    for (uint32_t i = 0; i < brain->action_count; i++)
        most += brain->actions[i]->node_count + 2;
    if (most > 2 * UT_EAGER_VALUES || brain->axis_count >= UT_SINGLE_INPUTS ||
        brain->action_count > UT_EAGER_ACTIONS)
        return true;
    eager_builder builder = {
        compiler,
        ut_take(compiler->spare, most, sizeof(lane_node)),
        ut_take(compiler->spare, most, sizeof(lane_node *)),
        0,
        ut_take_zeroed(compiler->spare, brain->action_count, sizeof(lane_node *)),
        ut_take_zeroed(compiler->spare, brain->action_count, sizeof(lane_node *)),
        like};
    if (!builder.nodes || !builder.sorted || !builder.roots || !builder.gates)
        return false;
    for (uint32_t i = 0; !compiler->spare->failed && i < brain->action_count; i++) {
        const ut_action *action = brain->actions[i];
        if (action->fold.count > 0)
            builder.roots[i] = add_node(
                &builder, action,
                &(ut_node){.axis = UT_NONE, .fold = action->fold, .children = action->children});
        if (action->when.count > 0)
            builder.gates[i] = add_gates(&builder, action->when);
    }
    return !compiler->spare->failed &&
           ut_sort(compiler->spare, (void *)builder.sorted, builder.count, sizeof(lane_node *),
                   is_placed_sooner) &&
           build_layout(&builder);
}
