/* Goals. Insistence stays within 0..1e15 and discontentment within 0..UT_HUGE, so nothing here
 * gives NaN. */

static void travel(const double *distance, ut_lanes speed, float *time, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES)
        v_store(time + i,
                v_clamp(v_div(d_narrow(d_load(distance + i)), v_lanes(speed, i)), 0, 1e15F));
}

static void predict(const ut_outlook *outlook, float *predicted, uint32_t count) {
    const ut_outlook o = *outlook;
    for (uint32_t i = 0; i < count; i += LANES) {
        vf changed = v_add(v_lanes(o.now, i), v_lanes(o.effect, i));
        changed = v_mul_add(v_lanes(o.rate, i), v_add(v_lanes(o.duration, i), v_lanes(o.travel, i)),
                            changed);
        v_store(predicted + i, v_clamp(changed, 0, 1e15F));
    }
}

UT_INLINE vf raised(vf a, float power) {
    if (power == 2)
        return v_mul(a, a);
    if (power == 1)
        return a;
    if (power == 3)
        return v_min(v_mul(v_mul(a, a), a), v_set(UT_HUGE));
    return v_pick(v_lt(v_set(0), a), v_power(a, v_set(power)), v_set(power == 0 ? 1 : 0));
}

static void discontent(const float *insistence, float weight, float power, float *total,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf sum = v_mul_add(raised(v_load(insistence + i), power), v_set(weight), v_load(total + i));
        v_store(total + i, v_min(sum, v_set(UT_HUGE)));
    }
}

static void overall(const float *before, const float *after, float *factor, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf base = v_add(v_load(before + i), v_set(1));
        v_store(factor + i, v_div(base, v_add(base, v_add(v_load(after + i), v_set(1)))));
    }
}

static void urgent(const float *insistence, const float *effect, float *factor, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        vf e = v_load(effect + i);
        vf share = v_div(e, v_add(v_add(v_load(insistence + i), v_set(1)), v_abs(e)));
        v_store(factor + i, v_mul(v_sub(v_set(1), share), v_set(0.5F)));
    }
}
