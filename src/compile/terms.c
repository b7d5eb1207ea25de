/* Flattens an action's terms into nodes. */
#include "base/strict.h"

#include "compile/compile.h"

#include "base/hash.h"

static uint64_t hash_operand(uint64_t hash, ut_operand operand) {
    return ut_hash_in(ut_hash_in(hash, operand.input),
                      ut_is_constant(operand) ? ut_bits_of(operand.value) : 0);
}

static bool operand_needs_target(const ut_compiler *compiler, ut_operand operand) {
    return !ut_is_constant(operand) && ut_needs_target(compiler->inputs[operand.input].of);
}

uint32_t ut_compile_axis(ut_compiler *compiler, uint32_t input, const ut_term_def *term) {
    const ut_input_def *def = &compiler->def->inputs[input];
    bool own = term && term->own_range;
    ut_axis axis = {.input = input, .of = compiler->inputs[input].of};
    axis.lo = ut_use(compiler, own ? term->lo : def->lo);
    axis.hi = ut_use(compiler, own ? term->hi : def->hi);
    axis.fixed = ut_is_constant(axis.lo) && ut_is_constant(axis.hi);
    if (axis.fixed)
        axis.scale = 1 / (axis.hi.value - axis.lo.value);
    else
        axis.of = ut_needs_target(axis.of) || operand_needs_target(compiler, axis.lo) ||
                          operand_needs_target(compiler, axis.hi)
                      ? UT_OF_PAIR
                      : UT_OF_AGENT;
    axis.cached = axis.fixed && axis.of == UT_OF_AGENT &&
                  (def->kind == UT_INPUT_HOST || ut_is_spatial(def->kind));
    ut_use(compiler, ut_from_input(input));

    uint32_t *count = &compiler->brain->axis_count;
    uint64_t range = hash_operand(hash_operand(0, axis.lo), axis.hi) | 1;
    ut_memo_value *known = ut_memo_at(&compiler->shared, compiler->spare, range, input);
    if (!known || !ut_arena_reserve(compiler->spare, &compiler->axes, &compiler->axis_capacity,
                                    *count + 1, sizeof axis))
        return UT_NONE;
    if (known->index == 0) {
        compiler->axes[*count] = axis;
        known->index = ++*count;
    }
    return (uint32_t)known->index - 1;
}

/* These two replace what a shape or a fold has, which is a base's or else zero. */

static bool compile_shape(ut_compiler *compiler, const ut_curve *curve, ut_shape *shape) {
    ut_memo_value none = {0}, *segments = &none;
    if (ut_has_points(curve)) {
        segments = ut_memo_at(&compiler->shared, compiler->spare, ut_address_key(curve->points),
                              (uint64_t)curve->kind << 32 | curve->point_count);
        if (!segments)
            return false;
        if (!segments->pointer) {
            const size_t size = ((size_t)curve->point_count + 1) * sizeof(ut_segment);
            ut_segment *draft = ut_take(compiler->spare, 1, size);
            if (!draft)
                return false;
            ut_segments_make(curve, draft);
            segments->pointer = (void *)ut_keep_array(compiler, draft, size, shape->segments);
            if (!segments->pointer)
                return false;
        }
    }
    *shape = ut_shape_make(curve, segments->pointer);
    return true;
}

static bool compile_weights(ut_compiler *compiler, const ut_term_def *terms, ut_fold *fold) {
    const float *like = fold->weights;
    float *draft = ut_take(compiler->spare, fold->count, sizeof *draft);
    if (!draft)
        return false;
    fold->total = 0;
    ut_fold_weigh(fold, fold->count > 0 ? &terms->weight : NULL, sizeof *terms, draft);
    fold->weights = ut_keep_array(compiler, draft, fold->count * sizeof *draft, like);
    return fold->weights != NULL;
}

static uint32_t count_nodes(const ut_term_def *terms, uint32_t count) {
    uint32_t total = count;
    for (uint32_t i = 0; i < count; i++)
        total += ut_is_leaf(&terms[i]) ? 0 : count_nodes(terms[i].terms, terms[i].term_count);
    return total;
}

static const char *default_name(const ut_compiler *compiler, const ut_term_def *term) {
    return ut_is_leaf(term) ? compiler->inputs[term->input].name /* The brain's own copy. */
                            : ut_usual_term_name(compiler->def->inputs, term);
}

typedef struct flattener {
    ut_compiler *compiler;
    ut_node *nodes;
    uint32_t *children;
    uint32_t node_count, child_count;
} flattener;

static bool flatten_term(flattener *f, const ut_term_def *term, uint32_t depth);

static const uint32_t *flatten_terms(flattener *f, const ut_term_def *terms, ut_fold *fold,
                                     uint32_t depth) {
    uint32_t *children = f->children + f->child_count;
    f->child_count += fold->count;
    fold->of_curves = true;
    for (uint32_t i = 0; i < fold->count; i++) {
        children[i] = f->node_count;
        fold->of_curves = fold->of_curves && terms[i].aggregator == UT_INHERIT;
        if (!flatten_term(f, &terms[i], depth))
            return NULL;
    }
    bool weighted = ut_weighs(fold->aggregator) || (fold->aggregator == UT_INHERIT && depth == 0);
    return !weighted || compile_weights(f->compiler, terms, fold) ? children : NULL;
}

static bool flatten_term(flattener *f, const ut_term_def *term, uint32_t depth) {
    ut_compiler *compiler = f->compiler;
    ut_node *node = &f->nodes[f->node_count++];
    *node = (ut_node){.name = default_name(compiler, term),
                      .depth = depth,
                      .axis = UT_NONE,
                      .lazy_input = UT_NONE};
    if (term->name && strcmp(term->name, node->name) != 0)
        node->name = ut_take_string(&compiler->brain->arena, term->name);
    if (!node->name ||
        (term->aggregator == UT_INHERIT && !compile_shape(compiler, &term->curve, &node->shape)))
        return false;
    if (ut_is_leaf(term)) {
        node->axis = ut_compile_axis(compiler, term->input, term);
        if (node->axis != UT_NONE && compiler->axes[node->axis].cached &&
            compiler->inputs[term->input].cost >= 0)
            node->lazy_input = term->input;
        return node->axis != UT_NONE;
    }
    node->fold = (ut_fold){.aggregator = term->aggregator, .count = term->term_count};
    node->children = flatten_terms(f, term->terms, &node->fold, depth + 1);
    return node->children != NULL;
}

bool ut_compile_terms(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    ut_brain *brain = compiler->brain;
    action->node_count = count_nodes(def->terms, def->term_count);
    flattener f = {.compiler = compiler};
    action->nodes = f.nodes = ut_take(&brain->arena, action->node_count, sizeof *f.nodes);
    f.children = ut_take(&brain->arena, action->node_count, sizeof *f.children);
    if (!f.nodes || !f.children)
        return false;
    action->fold.aggregator = def->aggregate || brain->offered ? def->aggregate : brain->aggregate;
    action->fold.count = def->term_count;
    action->children = flatten_terms(&f, def->terms, &action->fold, 0);
    return action->children != NULL;
}

static bool vary_fold(ut_compiler *compiler, ut_node *nodes, const ut_term_def *terms,
                      ut_fold *fold, const uint32_t *children) {
    for (uint32_t i = 0; i < fold->count; i++) {
        ut_node *node = &nodes[children[i]];
        if ((terms[i].aggregator == UT_INHERIT &&
             !compile_shape(compiler, &terms[i].curve, &node->shape)) ||
            !vary_fold(compiler, nodes, terms[i].terms, &node->fold, node->children))
            return false;
    }
    return !fold->weights || compile_weights(compiler, terms, fold);
}

bool ut_vary_terms(ut_compiler *compiler, const ut_action_def *def, ut_action *action) {
    ut_node *nodes =
        ut_take_copy(&compiler->brain->arena, action->nodes, action->node_count, sizeof *nodes);
    action->nodes = nodes;
    return nodes && vary_fold(compiler, nodes, def->terms, &action->fold, action->children);
}
