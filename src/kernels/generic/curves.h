/* Response curves. curve_table.h gives each form's formula. */
#ifndef UT_KERNELS_GENERIC_CURVES_H
#define UT_KERNELS_GENERIC_CURVES_H

typedef struct coefficients {
    vf m, k, c, b, at_zero, sign_below;
} coefficients;

UT_INLINE vf signed_power(const coefficients *p, vf d) {
    vf size = v_abs(d);
    vf power = v_pick(v_lt(v_set(0), size), v_power(size, p->k), p->at_zero);
    return v_pick(v_lt(d, v_set(0)), v_mul(power, p->sign_below), power);
}

UT_INLINE vf odds(vf d) {
    vf t = v_clamp(d, 0, 1), e = v_set(1e-6F);
    return v_div(v_add(t, e), v_add(v_sub(v_set(1), t), e));
}

/* Of 0..1. */
UT_INLINE vf smooth_ramp(vf t) {
    return v_mul(v_mul(t, t), v_line(t, 3, -2));
}

/* Where `form` is a constant, only its case is left. */
UT_INLINE vf formula(ut_form form, const coefficients *p, vf x) {
    const vf m = p->m, k = p->k, c = p->c, b = p->b, d = v_sub(x, c), md = v_mul(m, d);
    UT_ASSERT(form != UT_FORM_SEGMENTS);
    switch (form) {
#define UT_FORM(form, y)                                                                           \
    case form:                                                                                     \
        return y;
        UT_EACH_FORM
#undef UT_FORM
    case UT_FORM_SEGMENTS:
        break;
    }
    return x;
}

/* Clamps to 0..1, and makes 0 of what is below the floor. */
UT_INLINE vf settle(vf y) {
    return v_pick(v_le(v_set(UT_CURVE_FLOOR), y), v_min(y, v_set(1)), v_set(0));
}

UT_INLINE vf inverse(vf y) {
    return settle(v_sub(v_set(1), y));
}

UT_INLINE vf finish(vf y, bool invert) {
    return invert ? inverse(settle(y)) : settle(y);
}

enum { SEGMENT_FIELDS = 6, FEW_SEGMENTS = 12 };

UT_INLINE void pick_segments(const ut_shape *shape, vf x, vf *fields) {
    for (uint32_t f = 0; f < SEGMENT_FIELDS; f++)
        fields[f] = v_set(f == 2 ? shape->segments[0].y : 0);
    for (uint32_t s = 1; s < shape->segment_count; s++) {
        const ut_segment *segment = &shape->segments[s];
        vm reached = v_le(v_set(segment->x), x);
        fields[0] = v_pick(reached, v_set(segment->x), fields[0]);
        fields[1] = v_pick(reached, v_set(segment->scale), fields[1]);
        fields[2] = v_pick(reached, v_set(segment->y), fields[2]);
        fields[3] = v_pick(reached, v_set(segment->c1), fields[3]);
        fields[4] = v_pick(reached, v_set(segment->c2), fields[4]);
        fields[5] = v_pick(reached, v_set(segment->c3), fields[5]);
    }
}

UT_INLINE void search_segments(const ut_shape *shape, const float *x, uint32_t rows, vf *fields) {
    float found[SEGMENT_FIELDS][LANES] = {{0}};
    for (uint32_t lane = 0; lane < LANES && lane < rows; lane++) {
        const ut_segment *segment = shape->segments;
        for (uint32_t left = shape->segment_count; left > 1; left -= left / 2)
            segment += segment[left / 2].x <= x[lane] ? left / 2 : 0;
        found[0][lane] = segment->x;
        found[1][lane] = segment->scale;
        found[2][lane] = segment->y;
        found[3][lane] = segment->c1;
        found[4][lane] = segment->c2;
        found[5][lane] = segment->c3;
    }
    for (uint32_t f = 0; f < SEGMENT_FIELDS; f++)
        fields[f] = v_load(found[f]);
}

UT_INLINE vf piecewise(const ut_shape *shape, const float *x, uint32_t rows) {
    vf fields[SEGMENT_FIELDS];
    if (LANES > 1 && shape->segment_count <= FEW_SEGMENTS)
        pick_segments(shape, v_load(x), fields);
    else
        search_segments(shape, x, rows, fields);
    vf t = v_mul(v_sub(v_load(x), fields[0]), fields[1]);
    vf sum = v_mul_add(v_mul_add(fields[5], t, fields[4]), t, fields[3]);
    return v_mul_add(sum, t, fields[2]);
}

/* Any curve, for one vector of which `rows` matter. A loop over many does better to choose once. */
UT_INLINE vf shaped(const ut_shape *shape, const float *x, uint32_t rows) {
    const coefficients p = {v_set(shape->m), v_set(shape->k),       v_set(shape->c),
                            v_set(shape->b), v_set(shape->at_zero), v_set(shape->sign_below)};
    switch (shape->form) {
#define UT_FORM(form, y)                                                                           \
    case form:                                                                                     \
        return finish(formula(form, &p, v_load(x)), shape->invert);
        UT_EACH_FORM
#undef UT_FORM
    case UT_FORM_SEGMENTS:
        break;
    }
    return finish(piecewise(shape, x, rows), shape->invert);
}

#endif
