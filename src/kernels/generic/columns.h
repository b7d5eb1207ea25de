/* Ranges, weights, comparisons and distances. */

UT_INLINE uint32_t store_unit(float *at, vf x) {
    v_store(at, v_clamp(x, 0, 1));
    return v_bits(v_le(x, x));
}

/* A reciprocal in single precision misses 30 of the 101 whole thresholds on 0..100. In double
 * precision it misses none, and is faster than dividing. */
static void normalise(const double *raw, double lo, double scale, float *x, uint32_t count,
                      ut_mask *keep) {
    const vd low = d_set(lo), factor = d_set(scale);
    KEEP_ROWS(keep, count, i,
              store_unit(x + i, d_narrow(d_mul(d_sub(d_load(raw + i), low), factor))))
}

static void numbers(const double *raw, uint32_t count, ut_mask *keep){
    KEEP_ROWS(keep, count, i, d_le_bits(d_load(raw + i), d_load(raw + i)))}

UT_INLINE uint32_t store_score(float *at, vf aggregate, vf weight, vf factor, vf cutoff) {
    vf score = v_max(v_mul(v_mul(aggregate, weight), factor), v_set(UT_TINY));
    score = v_pick(v_lt(v_set(0), v_min(aggregate, weight)), score, v_set(0));
    v_store(at, score);
    return v_bits(v_lt(cutoff, score));
}

static void weigh(ut_lanes aggregate, ut_lanes weight, ut_lanes factor, float cutoff, float *score,
                  uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i,
              store_score(score + i, v_lanes(aggregate, i), v_lanes(weight, i), v_lanes(factor, i),
                          v_set(cutoff)))
}

static void reach(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i, v_bits(v_le(v_lanes(b, i), v_lanes(a, i))))
}

static void below(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i, v_bits(v_lt(v_lanes(a, i), v_lanes(b, i))))
}

static void match(const uint32_t *items, uint32_t wanted, uint32_t count,
                  ut_mask *keep){KEEP_ROWS(keep, count, i, v_matches(items + i, wanted))}

UT_INLINE vd squared_gap(const ut_pairs *pairs, uint32_t dimension, uint32_t i) {
    const double *to = pairs->to[dimension];
    vd gap =
        d_sub(d_load(pairs->from[dimension] + i), pairs->one_target ? d_set(*to) : d_load(to + i));
    return d_mul(gap, gap);
}

UT_INLINE uint32_t store_distance(double *at, const ut_pairs *pairs, vd limit, uint32_t i) {
    vd squared = d_add(squared_gap(pairs, 0, i), squared_gap(pairs, 1, i));
    if (pairs->dimensions > 2)
        squared = d_add(squared, squared_gap(pairs, 2, i));
    d_store(at, d_widen(v_sqrt(d_narrow(squared))));
    return d_le_bits(squared, limit);
}

static void distance(const ut_pairs *pairs, double limit, double *distance, uint32_t count,
                     ut_mask *keep, ut_mask *sound) {
    const ut_pairs own = *pairs; /* Which no store can change. */
    KEEP_ROWS(keep, count, i, store_distance(distance + i, &own, d_set(limit), i))
    ut_mask rest = ut_mask_without(*sound, *keep);
    if (ut_mask_any(&rest))
        KEEP_ROWS(sound, count, i, d_le_bits(d_set(0), d_load(distance + i)))
}
