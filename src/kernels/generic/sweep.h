/* One agent's nodes side by side, since one row would leave all lanes but one idle. */

UT_INLINE vf stretch_at(const double *stretch, const double *ranges, uint32_t count, uint32_t i) {
    vd value = d_load(stretch + i);
    return d_narrow(
        ranges ? d_mul(d_sub(value, d_load(ranges + i)), d_load(ranges + ut_padded(count) + i))
               : value);
}

static bool units(const double *stretch, const double *ranges, uint32_t count, float *x) {
    uint32_t flaws = 0;
    for (uint32_t i = 0; i < ut_padded(count + 1); i += LANES) {
        uint32_t used = i >= count ? 0 : count - i >= LANES ? ALL_LANES : (1U << (count - i)) - 1;
        vf unit = used ? v_pick(v_from_bits(used), stretch_at(stretch, ranges, count, i), v_set(1))
                       : v_set(1);
        flaws |= store_unit(x + i, unit) ^ ALL_LANES;
    }
    return flaws == 0;
}

UT_INLINE vf stripe_formula(const ut_stripe *stripe, uint32_t i, vf x) {
    const ut_stripe_curves *own = stripe->curves;
    const coefficients p = {v_load(own->m + i),       v_load(own->k + i),
                            v_load(own->c + i),       v_load(own->b + i),
                            v_load(own->at_zero + i), v_load(own->sign_below + i)};
    return formula(stripe->form, &p, x);
}

static void sweep_points(const ut_stripe *stripe, float *values) {
    for (uint32_t i = 0; i < stripe->count; i++)
        values[stripe->to + i] =
            ut_curve_at(stripe->curves->shapes[i], values[stripe->from + stripe->terms[i]]);
}

UT_INLINE void sweep_curves(const ut_stripe *stripe, float *values) {
    for (uint32_t i = 0; i < stripe->count; i += LANES) {
        vf y = settle(stripe_formula(
            stripe, i, v_lookup(values + stripe->from, stripe->size, stripe->terms + i)));
        if (stripe->inverts)
            y = v_pick(v_lt(v_set(0), v_load(stripe->curves->invert + i)), inverse(y), y);
        v_store(values + stripe->to + i, y);
    }
}

UT_INLINE void sweep_folds(const ut_stripe *stripe, float *values) {
    float terms[UT_STRIPE_TERMS * LANES];
    for (uint32_t i = 0; i < stripe->count; i += LANES) {
        for (uint32_t t = 0; t < stripe->fold.count; t++)
            v_store(terms + t * LANES, v_lookup(values + stripe->from, stripe->size,
                                                stripe->terms + t * UT_LANES + i));
        v_store(values + stripe->to + i,
                fold_row(&stripe->fold, (operands){.source = FROM_STRIPE, .table = terms}));
    }
}

static void sweep(const ut_stripe *stripes, uint32_t count, float *values) {
    for (const ut_stripe *stripe = stripes; stripe < stripes + count; stripe++) {
        if (stripe->fold.aggregator != UT_INHERIT)
            sweep_folds(stripe, values);
        else if (stripe->form == UT_FORM_SEGMENTS)
            sweep_points(stripe, values);
        else
            sweep_curves(stripe, values);
    }
}

static void conclude(const ut_finals *finals, const float *values, const float *weights,
                     float *scores) {
    for (uint32_t i = 0; i < finals->count; i += LANES) {
        vf aggregate = v_lookup(values + finals->from, finals->size, finals->aggregates + i);
        vf score = weighed(aggregate, v_load(weights + i), v_set(1));
        if (finals->gates)
            score = v_pick(
                v_lt(v_set(0), v_lookup(values + finals->from, finals->size, finals->gates + i)),
                score, v_set(0));
        v_store(scores + i, v_pick(v_lt(v_load(finals->cutoffs + i), score), score, v_set(0)));
    }
}
