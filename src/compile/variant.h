/* A variant is a brain that differs from another, its base, only in constants. It has copies of the
 * parts that differ, and points to the base's for all the rest. */
#ifndef UT_COMPILE_VARIANT_H
#define UT_COMPILE_VARIANT_H

#include "compile/brain.h"

typedef enum ut_change { UT_UNCHANGED, UT_CHANGED_OPTIONS, UT_CHANGED_TERMS } ut_change;

/* What may differ, besides the brain's own options and its selector's. */
typedef struct ut_changes {
    const uint8_t *actions; /* A ut_change for each. */
    bool goals;
} ut_changes;

/* As ut_brain_create, with the base's allocator. The base must outlast the variant. */
ut_status ut_brain_vary(const ut_brain *base, const ut_brain_def *def, ut_changes changes,
                        ut_brain **brain, ut_error *error);

#endif
