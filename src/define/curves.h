/* The rules of a ut_curve, for a brain's terms and for a curve that is used by itself. */
#ifndef UT_DEFINE_CURVES_H
#define UT_DEFINE_CURVES_H

#include "utility.h"

/* What is wrong with it, or NULL. */
const char *ut_curve_flaw(const ut_curve *curve);

#endif
