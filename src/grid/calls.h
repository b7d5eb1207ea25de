/* What the calls that change a grid share. Each message starts with the caller's name and ": ". */
#ifndef UT_GRID_CALLS_H
#define UT_GRID_CALLS_H

#include "fetch/block.h"
#include "space/cells.h"

/* Checks the grid that a call changes, and gives the kernels for it. */
ut_status ut_check_grid(const char *caller, const ut_grid *grid, const ut_kernels **kernels,
                        ut_error *error);

/* Checks another that the call reads, and calls `what`. NULL passes. */
ut_status ut_check_other_grid(const char *caller, const ut_grid *grid, const char *what,
                              const ut_grid *other, ut_error *error);

/* Between these, the scratch's `call_arena` is the caller's. The second tells if that ran out. */
ut_status ut_begin_grid_call(const char *caller, ut_scratch *scratch, ut_error *error);
ut_status ut_end_grid_call(ut_scratch *scratch, ut_error *error);

#endif
