/* Curves and folds over columns. */

static void curve(const ut_shape *shape, const float *x, float *y, uint32_t count, ut_mask *keep) {
    const coefficients p = {v_set(shape->m), v_set(shape->k),       v_set(shape->c),
                            v_set(shape->b), v_set(shape->at_zero), v_set(shape->sign_below)};
    const bool invert = shape->invert;
    switch (shape->form) {
#define UT_FORM(form, unused)                                                                      \
    case form:                                                                                     \
        KEEP_ROWS_IF(keep, count, i,                                                               \
                     store_positive(y + i, finish(formula(form, &p, v_load(x + i)), invert)))      \
        break;
        UT_EACH_FORM
#undef UT_FORM
    case UT_FORM_SEGMENTS:
        KEEP_ROWS_IF(keep, count, i,
                     store_positive(y + i, finish(piecewise(shape, x + i, count - i), invert)))
        break;
    }
}

static void fold(const ut_fold *fold, const ut_lanes *values, const uint32_t *terms, float *y,
                 uint32_t count, ut_mask *keep) {
    const ut_fold own = *fold; /* Which no store can change. */
    operands of = {.source = FROM_COLUMNS, .terms = terms, .values = values};
    /* The commonest folds are written out, which saves the skirmish from C 4%. */
    if (is_geomean_of(&own, 4)) {
        const ut_lanes a = values[terms[0]], b = values[terms[1]];
        const ut_lanes c = values[terms[2]], d = values[terms[3]];
        KEEP_ROWS(keep, count, i,
                  store_positive(y + i, geomean_of_four(v_lanes(a, i), v_lanes(b, i), v_lanes(c, i),
                                                        v_lanes(d, i))))
    } else if (is_geomean_of(&own, 3)) {
        const ut_fold three = {.aggregator = UT_GEOMEAN, .count = 3, .of_curves = true};
        KEEP_ROWS(keep, count, i, (of.row = i, store_positive(y + i, geomean(&three, of))))
    } else {
        KEEP_ROWS(keep, count, i, (of.row = i, store_positive(y + i, fold_row(&own, of))))
    }
}
