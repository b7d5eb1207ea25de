/* Seeded random numbers for the fuzzers. */
#ifndef TEST_DICE_H
#define TEST_DICE_H

#include "base/hash.h"

#include <stdlib.h>

typedef struct dice {
    uint64_t seed, throws;
} dice;

/* From 0 to `sides` - 1. */
static inline uint32_t roll(dice *self, size_t sides) {
    return (uint32_t)(ut_hash_in(ut_mix(self->seed), self->throws++) % sides);
}

#define PICK(dice, array) ((array)[roll(dice, sizeof(array) / sizeof *(array))])

/* How many seeds to try: UTILITY_FUZZ, for a longer run, or else the usual number. */
static inline uint64_t fuzz_rounds(uint64_t usual) {
    const char *setting = getenv("UTILITY_FUZZ");
    return setting ? strtoull(setting, NULL, 10) : usual;
}

#endif
