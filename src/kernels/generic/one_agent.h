/* One agent's nodes side by side, since one row would leave all lanes but one idle. */

UT_INLINE vf vector_formula(const ut_node_vector *vector, uint32_t i, vf x) {
    const ut_vector_curves *own = vector->curves;
    const coefficients p = {v_load(own->m + i),       v_load(own->k + i),
                            v_load(own->c + i),       v_load(own->b + i),
                            v_load(own->at_zero + i), v_load(own->sign_below + i)};
    return formula(vector->form, &p, x);
}

static void score_points(const ut_node_vector *vector, float *values) {
    for (uint32_t i = 0; i < vector->count; i++)
        values[vector->to + i] =
            ut_curve_at(vector->curves->shapes[i], values[vector->from + vector->terms[i]]);
}

UT_INLINE void score_curves(const ut_node_vector *vector, float *values) {
    for (uint32_t i = 0; i < vector->count; i += LANES) {
        vf y = settle(vector_formula(
            vector, i, v_lookup(values + vector->from, vector->size, vector->terms + i)));
        if (vector->inverts)
            y = v_pick(v_lt(v_set(0), v_load(vector->curves->invert + i)), inverse(y), y);
        v_store(values + vector->to + i, y);
    }
}

UT_INLINE void score_folds(const ut_node_vector *vector, float *values) {
    float terms[UT_VECTOR_TERMS * LANES];
    for (uint32_t i = 0; i < vector->count; i += LANES) {
        for (uint32_t t = 0; t < vector->fold.count; t++)
            v_store(terms + t * LANES, v_lookup(values + vector->from, vector->size,
                                                vector->terms + t * UT_LANES + i));
        v_store(values + vector->to + i,
                fold_row(&vector->fold, (operands){.source = FROM_TABLE, .table = terms}));
    }
}

static void score_vectors(const ut_node_vector *vectors, uint32_t count, float *values) {
    for (const ut_node_vector *vector = vectors; vector < vectors + count; vector++) {
        if (vector->fold.aggregator != UT_INHERIT)
            score_folds(vector, values);
        else if (vector->form == UT_FORM_SEGMENTS)
            score_points(vector, values);
        else
            score_curves(vector, values);
    }
}

static void score_actions(const ut_action_lanes *actions, const float *values, const float *weights,
                          float *scores) {
    for (uint32_t i = 0; i < actions->count; i += LANES) {
        vf aggregate = v_lookup(values + actions->from, actions->size, actions->aggregates + i);
        vf score = weighed(aggregate, v_load(weights + i), v_set(1));
        if (actions->gates)
            score = v_pick(
                v_lt(v_set(0), v_lookup(values + actions->from, actions->size, actions->gates + i)),
                score, v_set(0));
        v_store(scores + i, v_pick(v_lt(v_load(actions->cutoffs + i), score), score, v_set(0)));
    }
}
