/* Builds the kernels for the path that includes it. */
#include "kernels/generic/maths.h"

#include "kernels/generic/columns.h"
#include "kernels/generic/curves.h"
#include "kernels/generic/folds.h"
#include "kernels/generic/goals.h"
#include "kernels/generic/grids.h"
#include "kernels/generic/leaves.h"
#include "kernels/generic/nodes.h"
#include "kernels/generic/one_agent.h"
#include "kernels/generic/rows.h"

const ut_kernels *PATH_FUNCTION(void) {
    static const ut_kernels kernels = {
        .name = PATH_NAME,
        .normalise = normalise,
        .numbers = numbers,
        .curve = curve,
        .fold = fold,
        .weigh = weigh,
        .at_least = at_least,
        .below = below,
        .match = match,
        .distance = distance,
        .travel = travel,
        .predict = predict,
        .discontent = discontent,
        .overall = overall,
        .urgent = urgent,
        .add_to_rows = add_to_rows,
        .fill = fill,
        .keep_higher = keep_higher,
        .pack = pack,
        .normalise_all = normalise_all,
        .closeness = closeness,
        .leaf = shape_leaf,
        .score_actions = score_actions,
        .score_vectors = score_vectors,
        .change_cells = change_cells,
        .find_extent = find_extent,
        .blend = blend,
        .overlay = add_overlay,
    };
    return LANES <= 4 || UT_WIDE_MOVES_ARE_SAFE ? &kernels : NULL;
}
