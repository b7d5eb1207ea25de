/* A double as its bits. No compiler flag can remove a test for NaN that is made on those. */
#ifndef UT_BASE_DOUBLES_H
#define UT_BASE_DOUBLES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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
