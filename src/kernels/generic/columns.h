/* Ranges, weights, comparisons and distances. */

UT_INLINE uint32_t store_unit(float *at, vf x) {
    v_store(at, v_clamp(x, 0, 1));
    return v_bits(v_le(x, x));
}

/* A reciprocal in single precision misses 30 of the 101 whole thresholds on 0..100. In double
 * precision it misses none, and is faster than dividing. */
UT_INLINE vf stretched(vd raw, vd lo, vd scale) {
    return d_narrow(d_mul(d_sub(raw, lo), scale));
}

static void normalise(const double *raw, double lo, double scale, float *x, uint32_t count,
                      ut_mask *keep) {
    const vd low = d_set(lo), factor = d_set(scale);
    KEEP_ROWS(keep, count, i, store_unit(x + i, stretched(d_load(raw + i), low, factor)))
}

static bool normalise_all(const double *raw, const float *floats, double lo, double scale, float *x,
                          uint32_t count) {
    const vd low = d_set(lo), factor = d_set(scale);
    uint32_t sound = ALL_LANES;
    for (size_t i = 0; i < count; i += LANES) {
        vd value = raw ? d_load(raw + i) : d_widen(v_load(floats + i));
        uint32_t bits = store_unit(x + i, stretched(value, low, factor));
        sound &= count - i < LANES ? bits | ALL_LANES << (count - i) : bits;
    }
    return sound == ALL_LANES;
}

static void numbers(const double *raw, uint32_t count, ut_mask *keep){
    KEEP_ROWS(keep, count, i, d_le_bits(d_load(raw + i), d_load(raw + i)))}

UT_INLINE vf weighed(vf aggregate, vf weight, vf factor) {
    vf score = v_max(v_mul(v_mul(aggregate, weight), factor), v_set(UT_TINY));
    return v_pick(v_lt(v_set(0), v_min(aggregate, weight)), score, v_set(0));
}

UT_INLINE uint32_t store_score(float *at, vf aggregate, vf weight, vf factor, vf cutoff) {
    vf score = weighed(aggregate, weight, factor);
    v_store(at, score);
    return v_bits(v_lt(cutoff, score));
}

static void weigh(ut_lanes aggregate, ut_lanes weight, ut_lanes factor, float cutoff, float *score,
                  uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i,
              store_score(score + i, v_lanes(aggregate, i), v_lanes(weight, i), v_lanes(factor, i),
                          v_set(cutoff)))
}

static void at_least(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i, v_bits(v_le(v_lanes(b, i), v_lanes(a, i))))
}

static void below(ut_lanes a, ut_lanes b, uint32_t count, ut_mask *keep) {
    KEEP_ROWS(keep, count, i, v_bits(v_lt(v_lanes(a, i), v_lanes(b, i))))
}

static void match(const uint32_t *items, uint32_t wanted, uint32_t count,
                  ut_mask *keep){KEEP_ROWS(keep, count, i, v_matches(items + i, wanted))}

UT_INLINE vd squared_gap(const ut_pairs *pairs, const vd *target, uint32_t dimension, uint32_t i) {
    vd to = target ? target[dimension] : d_load(pairs->to[dimension] + i);
    vd gap = d_sub(d_load(pairs->from[dimension] + i), to);
    return d_mul(gap, gap);
}

/* `target` is the one target's coordinates, or NULL. */
UT_INLINE vd squared_distance(const ut_pairs *pairs, const vd *target, uint32_t i) {
    vd squared = d_add(squared_gap(pairs, target, 0, i), squared_gap(pairs, target, 1, i));
    return pairs->dimensions > 2 ? d_add(squared, squared_gap(pairs, target, 2, i)) : squared;
}

UT_INLINE vd root(vd squared) {
    return d_widen(v_sqrt(d_narrow(squared)));
}

UT_INLINE uint32_t store_distance(double *at, vd squared, vd limit) {
    d_store(at, root(squared));
    return d_le_bits(squared, limit);
}

#define ONE_TARGET(pairs)                                                                          \
    { d_set(*(pairs).to[0]), d_set(*(pairs).to[1]), d_set(*(pairs).to[(pairs).dimensions - 1]) }

static void closeness(const ut_pairs *pairs, double lo, double scale, float *x, uint32_t count,
                      ut_mask *keep) {
    const ut_pairs own = *pairs; /* Which no store can change. */
    const vd target[] = ONE_TARGET(own), low = d_set(lo), factor = d_set(scale);
#define CLOSENESS(to) store_unit(x + i, stretched(root(squared_distance(&own, to, i)), low, factor))
    if (own.one_target) {
        KEEP_ROWS(keep, count, i, CLOSENESS(target))
    } else {
        KEEP_ROWS(keep, count, i, CLOSENESS(NULL))
    }
}

static void distance(const ut_pairs *pairs, double limit, double *distance, uint32_t count,
                     ut_mask *keep, ut_mask *sound) {
    const ut_pairs own = *pairs; /* Which no store can change. */
    const vd target[] = ONE_TARGET(own);
    if (own.one_target) {
        KEEP_ROWS(keep, count, i,
                  store_distance(distance + i, squared_distance(&own, target, i), d_set(limit)))
    } else {
        KEEP_ROWS(keep, count, i,
                  store_distance(distance + i, squared_distance(&own, NULL, i), d_set(limit)))
    }
    ut_mask rest = ut_mask_without(*sound, *keep);
    if (ut_mask_any(&rest))
        KEEP_ROWS(sound, count, i, d_le_bits(d_set(0), d_load(distance + i)))
}
