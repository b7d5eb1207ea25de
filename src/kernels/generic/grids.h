/* Arithmetic on the cells of grids. */

/* A map that fades each frame would otherwise fill with subnormals, which are slow, and which some
 * hosts flush. */
UT_INLINE vf v_sound(vf a) {
    return v_pick(v_le(v_set(UT_TINY), v_abs(a)), a, v_set(0));
}

UT_INLINE vm v_is_finite(vf a) {
    return v_le(v_abs(a), v_set(FLT_MAX));
}

#define CHANGE_EACH_CELL(result)                                                                   \
    for (size_t i = 0; i < count; i += LANES) {                                                    \
        const vf cell = v_load(cells + i);                                                         \
        v_store(cells + i, v_sound(result));                                                       \
    }                                                                                              \
    break

static void change_cells(const ut_cell_change *change, float *cells, const float *other,
                         uint32_t count) {
    const vd low = d_set(change->lo), factor = d_set(change->k);
    const vf k = d_narrow(factor);
    switch (change->operation) {
    case UT_CELLS_SCALE:
        CHANGE_EACH_CELL(v_mul(cell, k));
    case UT_CELLS_ADD:
        CHANGE_EACH_CELL(v_add(cell, v_sound(v_mul(v_load(other + i), k))));
    case UT_CELLS_MULTIPLY:
        CHANGE_EACH_CELL(v_mul(cell, v_load(other + i)));
    case UT_CELLS_STRETCH:
        CHANGE_EACH_CELL(v_pick(v_is_finite(cell), stretched(d_widen(cell), low, factor), cell));
    }
}

static void find_extent(const float *cells, uint32_t count, float *lowest, float *highest) {
    vf low = v_load(lowest), high = v_load(highest);
    for (size_t i = 0; i < count; i += LANES) {
        const vf cell = v_load(cells + i);
        low = v_min(low, v_pick(v_is_finite(cell), v_sound(cell), v_set(FLT_MAX)));
        high = v_max(high, v_pick(v_is_finite(cell), v_sound(cell), v_set(-FLT_MAX)));
    }
    v_store(lowest, low);
    v_store(highest, high);
}

static void blend(const float *before, const float *own, const float *after, float *blended,
                  uint32_t count) {
    const vf quarter = v_set(0.25F);
    for (size_t i = 0; i < count; i += LANES) {
        const vf sides = v_mul_add(v_load(before + i), quarter, v_mul(v_load(after + i), quarter));
        v_store(blended + i, v_sound(v_mul_add(v_load(own + i), v_set(0.5F), sides)));
    }
}

/* A row's last vector reaches past the rectangle, and puts those cells back as they were. */
static void add_overlay(const ut_overlay *overlay, float strength) {
    const ut_overlay own = *overlay; /* Which no store can change. */
    const size_t rest = own.columns % LANES, whole = own.columns - rest;
    const vm is_inside = v_from_bits((1U << rest) - 1);
    const vf k = v_set(strength);
    for (size_t row = 0; row < own.rows; row++) {
        float *to = own.to + row * own.to_stride;
        const float *from = own.from + row * own.from_stride;
        for (size_t i = 0; i < whole; i += LANES)
            v_store(to + i, v_mul_add(v_load(from + i), k, v_load(to + i)));
        if (rest > 0 && own.to_end - (to + whole) >= LANES) {
            const vf old = v_load(to + whole);
            v_store(to + whole, v_pick(is_inside, v_mul_add(v_load(from + whole), k, old), old));
            continue;
        }
        for (size_t i = whole; i < own.columns; i++)
            to[i] += from[i] * strength;
    }
}
