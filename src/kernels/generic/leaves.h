/* Several leaves over a few rows, from raw values to scores. For so few, a call for each stage of
 * each leaf would cost more than the arithmetic, and would wait for the one before it. */

UT_INLINE vd leaf_distance(const ut_pairs *pairs, uint32_t i) {
    const vd target[] = ONE_TARGET(*pairs);
    return root(squared_distance(pairs, target, i));
}

static uint64_t score_leaves(const ut_leaf *leaves, uint32_t leaf_count, const ut_pairs *pairs,
                             uint32_t count) {
    uint64_t vetoed = 0;
    for (const ut_leaf *leaf = leaves; leaf < leaves + leaf_count; leaf++) {
        for (uint32_t i = 0; i < count; i += LANES) {
            const vd raw = leaf->raw ? d_load(leaf->raw + i) : leaf_distance(pairs, i);
            store_unit(leaf->y + i, stretched(raw, d_set(leaf->lo), d_set(leaf->scale)));
            const uint64_t zeros =
                store_positive(leaf->y + i, shaped(leaf->shape, leaf->y + i, count - i)) ^
                ALL_LANES;
            vetoed |= leaf->vetoes ? zeros << i : 0;
        }
    }
    return vetoed;
}
