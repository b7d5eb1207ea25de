/* Aggregators. Terms fold as declared, and positive terms give at least UT_TINY. */
#ifndef UT_KERNELS_GENERIC_FOLDS_H
#define UT_KERNELS_GENERIC_FOLDS_H

/* The terms of one fold. `source` is always a constant, so `term` comes down to one load. */
typedef struct operands {
    enum { FROM_COLUMNS, FROM_TABLE, FROM_ROW } source;
    const uint32_t *terms;
    const ut_lanes *values; /* Columns, at LANES rows from `row`. */
    uint32_t row;
    const float *table; /* The terms of a vector of nodes; or one row's values. */
} operands;

UT_INLINE vf term(operands of, uint32_t index) {
    return of.source == FROM_COLUMNS ? v_lanes(of.values[of.terms[index]], of.row)
           : of.source == FROM_TABLE ? v_load(of.table + index * LANES)
                                     : v_load(of.table + of.terms[index]);
}

UT_INLINE vf zero_unless(vf witness, vf y) {
    return v_pick(v_lt(v_set(0), witness), v_clamp(y, UT_TINY, 1), v_set(0));
}

/* The product's exponent moves aside before it can underflow: four curves multiply to at least
 * 1e-24, and any one term is at least 1e-30. */
UT_INLINE vf geomean(const ut_fold *fold, operands of) {
    const uint32_t count = fold->count, run = fold->of_curves ? 4 : 1;
    vf least = v_set(1), mantissa = v_set(1), exponents = v_set(0);
    for (uint32_t t = 0; t < count;) {
        for (uint32_t end = t + run < count ? t + run : count; t < end; t++) {
            least = v_min(least, term(of, t));
            mantissa = v_mul(mantissa, term(of, t));
        }
        vf exponent;
        mantissa = v_split(mantissa, &exponent);
        exponents = v_add(exponents, exponent);
    }
    vf mean = v_div(v_add(exponents, v_log2_mantissa(mantissa)), v_set((float)count));
    return zero_unless(least, v_exp2(mean));
}

UT_INLINE vf geomean_of_two(vf a, vf b) {
    return v_sqrt(v_mul(a, b));
}

UT_INLINE vf geomean_of_four(vf a, vf b, vf c, vf d) {
    return v_sqrt(v_sqrt(v_mul(v_mul(a, b), v_mul(c, d))));
}

UT_INLINE vf product(const ut_fold *fold, operands of, bool compensated) {
    vf least = v_set(1), y = v_set(1), share = v_set(1 - 1 / (float)fold->count);
    for (uint32_t t = 0; t < fold->count; t++) {
        vf s = term(of, t);
        least = v_min(least, s);
        if (compensated)
            s = v_mul_add(v_mul(v_sub(v_set(1), s), s), share, s);
        y = v_max(v_mul(y, s), v_set(UT_TINY));
    }
    return zero_unless(least, y);
}

UT_INLINE vf extreme(const ut_fold *fold, operands of, bool largest) {
    vf y = term(of, 0);
    for (uint32_t t = 1; t < fold->count; t++)
        y = largest ? v_max(y, term(of, t)) : v_min(y, term(of, t));
    return y;
}

UT_INLINE vf weighted(const ut_fold *fold, operands of, ut_aggregator aggregator) {
    vf most = v_set(0), total = v_set(0);
    for (uint32_t t = 0; t < fold->count;) {
        vf sum = v_set(0);
        for (uint32_t end = t + UT_SUM_RUN; t < end && t < fold->count; t++) {
            vf s = term(of, t), part = v_mul(s, v_set(fold->weights[t]));
            most = fold->weights[t] > 0 ? v_max(most, s) : most;
            sum = v_add(sum, aggregator == UT_RMS ? v_mul(part, s) : part);
        }
        total = v_add(total, sum);
    }
    if (aggregator != UT_SUM)
        total = v_div(total, v_set(fold->total));
    if (aggregator == UT_RMS)
        total = v_sqrt(v_max(total, v_set(UT_TINY)));
    return zero_unless(most, total);
}

UT_INLINE bool is_geomean_of(const ut_fold *fold, uint32_t curves) {
    return fold->aggregator == UT_GEOMEAN && fold->count == curves && fold->of_curves;
}

UT_INLINE vf fold_row(const ut_fold *fold, operands of) {
    UT_ASSERT(fold->aggregator != UT_INHERIT && fold->count > 0);
    if (fold->aggregator == UT_GEOMEAN && fold->count == 1)
        return term(of, 0);
    if (is_geomean_of(fold, 4))
        return geomean_of_four(term(of, 0), term(of, 1), term(of, 2), term(of, 3));
    if (is_geomean_of(fold, 2))
        return geomean_of_two(term(of, 0), term(of, 1));
    switch (fold->aggregator) {
    case UT_PRODUCT:
    case UT_COMPENSATED:
        return product(fold, of, fold->aggregator == UT_COMPENSATED);
    case UT_MIN:
    case UT_MAX:
        return extreme(fold, of, fold->aggregator == UT_MAX);
    case UT_MEAN:
    case UT_SUM:
    case UT_RMS:
        return weighted(fold, of, fold->aggregator);
    case UT_GEOMEAN:
    case UT_INHERIT:
        break;
    }
    return geomean(fold, of);
}

#endif
