/* A set of rows of one block. */
#ifndef UT_BASE_MASK_H
#define UT_BASE_MASK_H

#include "base/assert.h"

#include <stdbool.h>
#include <stdint.h>

enum { UT_BLOCK = 256, UT_MASK_WORDS = UT_BLOCK / 64 };

typedef struct ut_mask {
    uint64_t word[UT_MASK_WORDS];
} ut_mask;

#define UT_NO_ROWS ((ut_mask){{0}})

static inline uint32_t ut_count_bits(uint64_t word) {
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    return (uint32_t)(word * UINT64_C(0x0101010101010101) >> 56);
}

static inline uint32_t ut_lowest_bit(uint64_t word) {
    UT_ASSERT(word != 0);
#if defined(__GNUC__) && !defined(UT_NO_EXTENSIONS)
    return (uint32_t)__builtin_ctzll(word);
#else
    return ut_count_bits(~word & (word - 1));
#endif
}

/* Loops over a mask's rows in rising order. `break` does not leave it. */
#define UT_EACH_ROW(row, mask)                                                                     \
    for (uint32_t row##_word = 0, (row) = 0; row##_word < UT_MASK_WORDS; row##_word++)             \
        for (uint64_t row##_bits = (mask).word[row##_word];                                        \
             row##_bits && ((row) = row##_word * 64 + ut_lowest_bit(row##_bits), true);            \
             row##_bits &= row##_bits - 1)

/* Rows 0 to count - 1. */
static inline ut_mask ut_mask_first(uint32_t count) {
    ut_mask mask;
    for (uint32_t w = 0; w < UT_MASK_WORDS; w++) {
        uint32_t bits = count > w * 64 ? count - w * 64 : 0;
        mask.word[w] = bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
    }
    return mask;
}

/* These two serve a set of any size. */
static inline bool ut_has_bit(const uint64_t *words, uint32_t i) {
    return words[i / 64] >> i % 64 & 1;
}

static inline void ut_set_bit(uint64_t *words, uint32_t i, bool value) {
    words[i / 64] = (words[i / 64] & ~(UINT64_C(1) << i % 64)) | (uint64_t)value << i % 64;
}

static inline bool ut_mask_has(const ut_mask *mask, uint32_t row) {
    return ut_has_bit(mask->word, row);
}

static inline void ut_mask_add(ut_mask *mask, uint32_t row) {
    UT_ASSERT(row < UT_BLOCK);
    mask->word[row / 64] |= UINT64_C(1) << row % 64;
}

static inline void ut_mask_remove(ut_mask *mask, uint32_t row) {
    mask->word[row / 64] &= ~(UINT64_C(1) << row % 64);
}

static inline bool ut_mask_any(const ut_mask *mask) {
    return (mask->word[0] | mask->word[1] | mask->word[2] | mask->word[3]) != 0;
}

static inline ut_mask ut_mask_and(ut_mask a, ut_mask b) {
    for (uint32_t w = 0; w < UT_MASK_WORDS; w++)
        a.word[w] &= b.word[w];
    return a;
}

static inline ut_mask ut_mask_or(ut_mask a, ut_mask b) {
    for (uint32_t w = 0; w < UT_MASK_WORDS; w++)
        a.word[w] |= b.word[w];
    return a;
}

static inline ut_mask ut_mask_without(ut_mask a, ut_mask b) {
    for (uint32_t w = 0; w < UT_MASK_WORDS; w++)
        a.word[w] &= ~b.word[w];
    return a;
}

static inline uint32_t ut_mask_count(const ut_mask *mask) {
    uint32_t count = 0;
    for (uint32_t w = 0; w < UT_MASK_WORDS; w++)
        count += mask->word[w] ? ut_count_bits(mask->word[w]) : 0;
    return count;
}

static inline ut_mask ut_mask_of(const uint8_t *rows, uint32_t count) {
    ut_mask mask = {{0}};
    uint64_t word = 0;
    for (uint32_t i = 0; i < count; i++) {
        UT_ASSERT(i == 0 || rows[i] >= rows[i - 1]);
        word = (i > 0 && rows[i] / 64 == rows[i - 1] / 64 ? word : 0) | UINT64_C(1) << rows[i] % 64;
        mask.word[rows[i] / 64] = word;
    }
    return mask;
}

/* Lists the rows in rising order and returns how many there are. */
static inline uint32_t ut_mask_rows(const ut_mask *mask, uint8_t *rows) {
    uint32_t count = 0;
    UT_EACH_ROW (row, *mask)
        rows[count++] = (uint8_t)row;
    return count;
}

#endif
