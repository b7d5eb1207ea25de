/* Error messages, and the tests for NaN that no compiler flag can remove. */
#ifndef UT_BASE_ERROR_H
#define UT_BASE_ERROR_H

#include "utility.h"

#include <string.h>

/* Fills in `error`, if there is one, and returns `status`. */
#if defined(__GNUC__) && !defined(_WIN32)
__attribute__((format(printf, 3, 4)))
#endif
ut_status
ut_fail(ut_error *error, ut_status status, const char *format, ...);

#define UT_RETURN_UNLESS_OK(call)                                                                  \
    do {                                                                                           \
        const ut_status returned_status = (call);                                                  \
        if (returned_status != UT_OK)                                                              \
            return returned_status;                                                                \
    } while (0)

/* For the innermost loops, whose usual path should have no jump. */
#if defined(__GNUC__) && !defined(UT_NO_EXTENSIONS)
#define UT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define UT_LIKELY(condition) (condition)
#endif

static inline ut_status ut_out_of_memory(ut_error *error) {
    ut_fail(error, UT_NO_MEMORY, "not enough memory");
    return UT_NO_MEMORY;
}

static inline uint64_t ut_bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double ut_double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define UT_INFINITY_BITS UINT64_C(0x7FF0000000000000)
#define UT_INFINITY ut_double_of(UT_INFINITY_BITS)

static inline bool ut_is_nan(double value) {
    return ut_bits_of(value) << 1 > UT_INFINITY_BITS << 1;
}

static inline bool ut_is_finite(double value) {
    return ut_bits_of(value) << 1 < UT_INFINITY_BITS << 1;
}

#endif
