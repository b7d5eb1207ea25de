#include "base/strict.h"

#include "proof/claim.h"

/* Above 1 if `a` is above `b`, or equal and `a` has the tie. */
static double ratio_with_tie(double a, double b, bool has_tie) {
    if (a == b)
        return has_tie ? UT_TIE_THREAT : 1;
    return a >= b * UT_MOST_THREAT ? UT_MOST_THREAT : a / b;
}

/* Without a cutoff only 0 is a veto, and the threat still falls as the score does. */
static double threat_past_cutoff(const ut_standing *standing) {
    if (!standing->open || standing->score == 0)
        return 0;
    if (standing->cutoff > 0)
        return ratio_with_tie(standing->score, standing->cutoff, false);
    return ut_lesser(2 + standing->score * 1e6, UT_MOST_THREAT);
}

/* Keeps the least `limit` of what it is given, in rising order. */
static uint32_t keep_least(double *kept, uint32_t count, uint32_t limit, double item) {
    if (count == limit && (count == 0 || item >= kept[count - 1]))
        return count;
    uint32_t at = count < limit ? count++ : count - 1;
    for (; at > 0 && kept[at - 1] > item; at--)
        kept[at] = kept[at - 1];
    kept[at] = item;
    return count;
}

double ut_threat(const ut_circuit *circuit, const ut_standing *forbidden,
                 const ut_standing *allowed, double *contests) {
    double threat = ut_lesser(threat_past_cutoff(forbidden), forbidden->lead);
    uint32_t top = circuit->top <= circuit->allowed_count ? circuit->top : 0, ahead = 0;
    uint32_t entrant = UT_NONE;
    double hardest = 0; /* Of that entrant's contests. */
    for (uint32_t i = 0; i < circuit->allowed_count && threat > 0; i++) {
        const ut_standing *rival = &allowed[i];
        if (!rival->open || rival->score == 0 || rival->rank < forbidden->rank ||
            rival->order == forbidden->order)
            continue;
        double veto = ratio_with_tie(rival->cutoff, rival->score, true);
        if (rival->rank > forbidden->rank) {
            threat = ut_lesser(threat, veto);
            continue;
        }
        if (rival->draw_threshold > 0)
            threat = ut_lesser(
                threat,
                ut_greater(veto, ratio_with_tie(forbidden->total, rival->draw_threshold, true)));
        double contest = ut_greater(
            veto, ratio_with_tie(forbidden->total, rival->total, forbidden->order < rival->order));
        if (entrant != UT_NONE && entrant != rival->entrant)
            ahead = keep_least(contests, ahead, top, hardest);
        hardest = entrant == rival->entrant ? ut_lesser(hardest, contest) : contest;
        entrant = rival->entrant;
    }
    if (entrant != UT_NONE)
        ahead = keep_least(contests, ahead, top, hardest);
    return top > 0 && ahead == top ? ut_lesser(threat, contests[top - 1]) : threat;
}
