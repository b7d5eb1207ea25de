/* The numbers of a definition by path, as lua/utility/declare/params.lua has those of a plan. */
#ifndef UT_DEFINE_PARAMS_H
#define UT_DEFINE_PARAMS_H

#include "define/copy.h"
#include "define/settings.h"

/* Where one number lives, or could. */
typedef struct ut_param_place {
    const char *path;
    ut_setting setting;
    uint32_t action;       /* Whose it is, or UT_NONE. */
    const ut_curve *curve; /* If it is a coordinate of a point. */
} ut_param_place;

typedef struct ut_param_places {
    ut_param_place *items;
    uint32_t count, capacity;
} ut_param_places;

/* Lists those of a definition from ut_copy_def, in `arena`. The list depends only on its shape, so
 * it is the same once numbers have been changed. False if memory ran out. */
bool ut_list_params(const ut_brain_def *def, ut_arena *arena, ut_param_places *places);

/* Changes the numbers of a copy in `arena`, as ut_brain_with says, and sets `taken` for each
 * parameter that is its own. The result has yet to be checked. */
ut_status ut_apply_params(ut_brain_def *def, const ut_param *params, bool *taken, uint32_t count,
                          ut_arena *arena, ut_error *error);

#endif
