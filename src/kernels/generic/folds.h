/* Aggregators. Terms fold as declared, and positive terms give at least UT_TINY. */

/* The terms of one fold, at LANES rows. */
typedef struct operands {
    const ut_lanes *values;
    const uint32_t *terms;
    uint32_t row;
} operands;

UT_INLINE vf term(operands of, uint32_t index) {
    return v_lanes(of.values[of.terms[index]], of.row);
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

#define FOLD_ROWS(value) KEEP_ROWS(keep, count, i, (of.row = i, store_positive(y + i, value)))

static void fold_geomean(const ut_fold *fold, operands of, float *y, uint32_t count,
                         ut_mask *keep) {
    const ut_lanes *values = of.values;
    const uint32_t *terms = of.terms;
    if (fold->count == 1) {
        FOLD_ROWS(term(of, 0))
    } else if (fold->count == 2 && fold->of_curves) {
        const ut_lanes a = values[terms[0]], b = values[terms[1]];
        FOLD_ROWS(geomean_of_two(v_lanes(a, i), v_lanes(b, i)))
    } else if (fold->count == 4 && fold->of_curves) {
        const ut_lanes a = values[terms[0]], b = values[terms[1]];
        const ut_lanes c = values[terms[2]], d = values[terms[3]];
        FOLD_ROWS(geomean_of_four(v_lanes(a, i), v_lanes(b, i), v_lanes(c, i), v_lanes(d, i)))
    } else {
        FOLD_ROWS(geomean(fold, of))
    }
}

static void fold(const ut_fold *fold, const ut_lanes *values, const uint32_t *terms, float *y,
                 uint32_t count, ut_mask *keep) {
    operands of = {values, terms, 0};
    switch (fold->aggregator) {
    case UT_PRODUCT:
    case UT_COMPENSATED:
        FOLD_ROWS(product(fold, of, fold->aggregator == UT_COMPENSATED))
        break;
    case UT_MIN:
    case UT_MAX:
        FOLD_ROWS(extreme(fold, of, fold->aggregator == UT_MAX))
        break;
    case UT_MEAN:
    case UT_SUM:
    case UT_RMS:
        FOLD_ROWS(weighted(fold, of, fold->aggregator))
        break;
    default:
        fold_geomean(fold, of, y, count, keep);
    }
}
