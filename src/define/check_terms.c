/* Checks terms and their curves. */
#include "base/strict.h"

#include "base/hash.h"
#include "define/checker.h"
#include "define/curves.h"
#include "kernels/shape.h"

/* Points that many terms share are looked at once. */
static bool check_curve(ut_checker *c, const ut_curve *curve) {
    ut_curve rest = *curve;
    if (ut_has_points(curve)) {
        ut_memo_value *uses =
            ut_memo_at(&c->seen, c->arena, ut_address_key(curve->points), curve->point_count);
        if (!uses)
            return false;
        rest.point_count = uses->index++ ? 1 : curve->point_count;
    }
    const char *flaw = ut_curve_flaw(&rest);
    return !flaw || ut_refuse(c, "%s", flaw);
}

static bool check_leaf(const ut_checker *c, const ut_term_def *term) {
    if (term->own_range)
        return ut_check_input(c, "a term", term->input, c->reach) &&
               ut_check_range(c, term->lo, term->hi, c->reach);
    return ut_check_axis(c, "a term", term->input, c->reach) &&
           ((ut_is_number(term->lo, 0) && ut_is_number(term->hi, 1)) ||
            ut_refuse(c,
                      "a term has `lo` and `hi`, so set `own_range` too; start from ut_consider"));
}

static bool check_term(ut_checker *c, const ut_term_def *term, uint32_t depth) {
    if (++c->action_terms > UT_MAX_ACTION_TERMS || ++c->brain_terms > UT_MAX_BRAIN_TERMS)
        return ut_refuse(c,
                         "too many terms; the limits are %d to an action and %d to a brain, and a "
                         "shared term counts each time",
                         UT_MAX_ACTION_TERMS, UT_MAX_BRAIN_TERMS);
    if (depth > UT_MAX_DEPTH)
        return ut_refuse(c, "terms are nested more than %d deep", UT_MAX_DEPTH);
    if (!ut_check_number(c, "a term's weight", term->weight, UT_AMOUNT))
        return false;
    if (term->aggregator == UT_INHERIT && !check_curve(c, &term->curve))
        return false;
    if (ut_is_leaf(term))
        return check_leaf(c, term);
    if (term->term_count == 0 || (term->aggregator == UT_INHERIT && term->term_count > 1))
        return ut_refuse(c, "an aggregator needs at least one term, and a curve exactly one");
    return ut_check_terms(c, term->aggregator, term->terms, term->term_count, depth + 1);
}

bool ut_check_terms(ut_checker *c, ut_aggregator aggregator, const ut_term_def *terms,
                    uint32_t count, uint32_t depth) {
    if (!ut_aggregator_name(aggregator))
        return ut_refuse(c, "%d is no aggregator", (int)aggregator);
    if (!ut_check_array(c, "terms", terms, count, UT_MAX_ACTION_TERMS))
        return false;
    bool weighty = count == 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!check_term(c, &terms[i], depth))
            return false;
        weighty = weighty || terms[i].weight > 0;
    }
    return weighty || !ut_has_trait(aggregator, UT_DIVIDES) ||
           ut_refuse(c, "a mean needs a term whose weight is above 0");
}
