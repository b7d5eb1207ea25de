/* The two ways to make a brain, beyond those of utility.h. */
#ifndef UT_COMPILE_CREATE_H
#define UT_COMPILE_CREATE_H

#include "compile/brain.h"

/* As ut_brain_create, but the brain has no `origin`: for a binding, which has a plan instead. */
ut_status ut_brain_compile(const ut_brain_def *def, const ut_allocator *allocator, ut_brain **brain,
                           ut_error *error);

/* As ut_brain_create, with a copy of that origin. Its `untuned` must have been checked. */
ut_status ut_brain_create_from(ut_origin origin, const ut_allocator *allocator, ut_brain **brain,
                               ut_error *error);

#endif
