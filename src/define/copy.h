/* What a C game's brain remembers of how it was made, for its parameters and for traces. */
#ifndef UT_DEFINE_COPY_H
#define UT_DEFINE_COPY_H

#include "base/memory.h"

typedef struct ut_origin {
    const ut_brain_def *def;     /* Checked. */
    const ut_brain_def *untuned; /* The same before any number was changed; or NULL. */
} ut_origin;

/* A copy of a checked definition, in `arena`, or NULL. Every term has its name, and no action has a
 * capacity without a claim. Curves that share their points still do. `spare` is working memory. */
ut_brain_def *ut_copy_def(const ut_brain_def *def, ut_arena *arena, ut_arena *spare);

#endif
