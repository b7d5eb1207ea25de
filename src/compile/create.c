/* A C game's brains, which keep their definitions. */
#include "compile/create.h"

#include "define/params.h"

static bool keep_origin(ut_brain *brain, ut_origin given) {
    ut_arena *arena = &brain->arena, spare = {.allocator = arena->allocator};
    ut_origin *kept = ut_take(arena, 1, sizeof *kept);
    if (kept)
        *kept = (ut_origin){ut_copy_def(given.def, arena, &spare),
                            given.untuned ? ut_copy_def(given.untuned, arena, &spare) : NULL};
    const bool whole = !arena->failed && !spare.failed;
    ut_arena_free(&spare);
    brain->origin = kept;
    return whole;
}

ut_status ut_brain_create_from(ut_origin origin, const ut_allocator *allocator, ut_brain **brain,
                               ut_error *error) {
    UT_RETURN_UNLESS_OK(ut_brain_compile(origin.def, allocator, brain, error));
    if (keep_origin(*brain, origin))
        return UT_OK;
    ut_brain_destroy(*brain);
    *brain = NULL;
    return ut_out_of_memory(error);
}

ut_status ut_brain_create(const ut_brain_def *def, const ut_allocator *allocator, ut_brain **brain,
                          ut_error *error) {
    return ut_brain_create_from((ut_origin){.def = def}, allocator, brain, error);
}

static ut_status tune_brain(const ut_brain *brain, ut_param *params, uint32_t count,
                            ut_arena *spare, ut_brain **tuned, ut_error *error) {
    ut_origin origin = *brain->origin;
    ut_brain_def *def = ut_copy_def(origin.def, spare, spare);
    bool *taken = ut_take(spare, count, sizeof *taken);
    if (!def || !taken)
        return ut_out_of_memory(error);
    UT_RETURN_UNLESS_OK(ut_apply_params(def, params, taken, count, spare, error));
    origin.untuned = origin.untuned ? origin.untuned : origin.def;
    origin.def = def;
    UT_RETURN_UNLESS_OK(ut_brain_create_from(origin, &spare->allocator, tuned, error));
    for (uint32_t i = 0; i < count; i++)
        params[i].taken = params[i].taken || taken[i];
    return UT_OK;
}

ut_status ut_brain_with(const ut_brain *brain, ut_param *params, uint32_t count, ut_brain **tuned,
                        ut_error *error) {
    if (tuned)
        *tuned = NULL;
    bool complete = brain && tuned && (params || count == 0);
    for (uint32_t i = 0; complete && i < count; i++)
        complete = params[i].path != NULL;
    if (!complete)
        return ut_fail(error, UT_BAD_ARGUMENT,
                       "ut_brain_with: brain, tuned, params and their paths must not be NULL");
    ut_arena spare = {.allocator = brain->arena.allocator};
    const ut_status status = tune_brain(brain, params, count, &spare, tuned, error);
    ut_arena_free(&spare);
    return status;
}
