/* Checks a definition, so that compiling it can only run out of memory. */
#ifndef UT_DEFINE_CHECK_H
#define UT_DEFINE_CHECK_H

#include "base/memory.h"

/* It borrows from `arena`, and on success leaves there what ut_flat_def gives. */
ut_status ut_check_brain(const ut_brain_def *def, ut_arena *arena, const ut_brain_def **flat,
                         ut_error *error);

#endif
