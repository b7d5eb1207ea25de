/*
 * Which instruction sets this build has. Each path's source is compiled everywhere with no flags of
 * its own, and is empty where it does not apply.
 *
 * A path defines LANES, the types vf (floats), vd (as many doubles) and vm (a comparison), and the
 * operations of scalar.h, then includes generic/table.h.
 */
#ifndef UT_KERNELS_PATHS_H
#define UT_KERNELS_PATHS_H

#include "base/hints.h"
#include "kernels/kernels.h"
#include "kernels/wide_moves.h"

#include <string.h>

#ifndef UT_NO_EXTENSIONS
#if defined(__SSE2__) || defined(_M_X64)
#define UT_HAVE_SSE2
#if defined(_MSC_VER)
#ifndef _M_ARM64EC
#define UT_HAVE_AVX2
#endif
#elif defined(__GNUC__) && defined(__x86_64__)
#define UT_HAVE_AVX2
/* An older GCC cannot describe its registers to the unwinder of Windows. */
#if !defined(_WIN32) || defined(__clang__) || __GNUC__ >= 10
#define UT_HAVE_AVX512
#endif
#endif
#elif defined(__aarch64__)
#define UT_HAVE_NEON
#endif
#endif

/* Defines the operation `name` of two values of `type` as `operation`. */
#define UT_BINARY(type, name, operation)                                                           \
    UT_INLINE type name(type a, type b) {                                                          \
        return operation(a, b);                                                                    \
    }

/* The same for a vd that is made of two registers. */
#define UT_BINARY_HALVES(name, operation)                                                          \
    UT_INLINE vd name(vd a, vd b) {                                                                \
        return (vd){operation(a.low, b.low), operation(a.high, b.high)};                           \
    }

/* Each gives NULL if this build of it must not run. */
const ut_kernels *ut_kernels_portable(void);
const ut_kernels *ut_kernels_sse2(void);
const ut_kernels *ut_kernels_avx2(void);
const ut_kernels *ut_kernels_avx512(void);
const ut_kernels *ut_kernels_neon(void);

#endif
