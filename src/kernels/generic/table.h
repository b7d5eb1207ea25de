/* Builds the kernels for the path that includes it. */
#include "kernels/generic/maths.h"

#include "kernels/generic/columns.h"
#include "kernels/generic/curves.h"
#include "kernels/generic/folds.h"
#include "kernels/generic/goals.h"
#include "kernels/generic/leaves.h"
#include "kernels/generic/nodes.h"
#include "kernels/generic/rows.h"
#include "kernels/generic/sweep.h"

const ut_kernels *PATH_FUNCTION(void) {
    static const ut_kernels kernels = {
        .name = PATH_NAME,
        .normalise = normalise,
        .numbers = numbers,
        .curve = curve,
        .fold = fold,
        .weigh = weigh,
        .reach = reach,
        .below = below,
        .match = match,
        .distance = distance,
        .travel = travel,
        .predict = predict,
        .discontent = discontent,
        .overall = overall,
        .urgent = urgent,
        .raise = raise_rows,
        .fill = fill,
        .lead = lead,
        .pack = pack,
        .normalise_all = normalise_all,
        .closeness = closeness,
        .leaves = score_leaves,
        .conclude = conclude,
        .units = units,
        .sweep = sweep,
    };
    return &kernels;
}
