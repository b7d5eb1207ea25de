/* A leaf over a few rows, from raw values to scores. For so few, a call for each part of that would
 * cost more than the arithmetic. */

UT_INLINE vd leaf_distance(const ut_pairs *pairs, uint32_t i) {
    const vd target[] = ONE_TARGET(*pairs);
    return root(squared_distance(pairs, target, i));
}

static uint64_t shape_leaf(const ut_leaf *leaf, const ut_pairs *pairs, const ut_shape *shape,
                           float *y, uint32_t count) {
    uint64_t positive = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const vd raw = leaf->raw ? d_load(leaf->raw + i) : leaf_distance(pairs, i);
        store_unit(y + i, stretched(raw, d_set(leaf->lo), d_set(leaf->scale)));
        positive |= (uint64_t)store_positive(y + i, shaped(shape, y + i, count - i)) << i;
    }
    return positive;
}
