/* Numbers as printf's "%g" would give them in the C locale. */
#include "base/strict.h"

#include "trace/text.h"

#include "base/doubles.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHORT_DIGITS = 14, EXACT_DIGITS = 17, MOST_FIVES = 27, MOST_EXACT_TENS = 22 };
enum { NUMBER_ROOM = 48 };

/* clang-format off */
static const uint64_t powers_of_five[MOST_FIVES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
    59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125};
/* clang-format on */

static uint64_t power_of_ten(int exponent) {
    return powers_of_five[exponent] << exponent;
}

/* A positive number: `count` digits, of which the first is worth 10 ^ `exponent`. */
typedef struct decimal {
    uint64_t digits;
    int count, exponent;
} decimal;

/* a * b / 2 ^ shift, rounded to the nearest, or to even. It must fit, and the shift be below 128.
 */
static uint64_t rounded_product(uint64_t a, uint64_t b, int shift) {
    const uint64_t half = UINT32_MAX, lows = (a & half) * (b & half);
    const uint64_t first = (a >> 32) * (b & half) + (lows >> 32);
    const uint64_t second = (a & half) * (b >> 32) + (first & half);
    const uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), low = a * b;
    if (shift <= 0)
        return low << -shift;
    /* The fraction's last bit stands for all that are further down. */
    const uint64_t whole = shift < 64 ? high << (64 - shift) | low >> shift : high >> (shift - 64);
    const uint64_t fraction =
        shift <= 64 ? low << (64 - shift) : high << (128 - shift) | (low != 0);
    return whole + (fraction > (UINT64_C(1) << 63) - (whole & 1));
}

/* For numbers that are very large or very small. It skips the point, which is the locale's. */
static decimal round_slowly(double number, int count) {
    char printed[NUMBER_ROOM] = "";
    (void)snprintf(printed, sizeof printed, "%.*e", count - 1, number);
    const char *exponent = strrchr(printed, 'e');
    decimal rounded = {0, count, (int)strtol(exponent + 1, NULL, 10)};
    for (const char *at = printed; at < exponent; at++)
        if (*at >= '0' && *at <= '9')
            rounded.digits = rounded.digits * 10 + (uint64_t)(*at - '0');
    return rounded;
}

static decimal round_to_digits(double number, int count) {
    const uint64_t bits = ut_bits_of(number), hidden = UINT64_C(1) << 52;
    const int twos = (int)(bits >> 52) - 1023;
    /* The floor of twos * log10(2), which is the exponent or one less. */
    for (int exponent = (twos * 78913 + (400 << 18)) / (1 << 18) - 400;; exponent++) {
        const int tens = count - 1 - exponent;
        if (tens < 0 || tens > MOST_FIVES)
            return round_slowly(number, count);
        const uint64_t digits =
            rounded_product((bits & (hidden - 1)) | hidden, powers_of_five[tens], 52 - twos - tens);
        if (digits < power_of_ten(count))
            return (decimal){digits, count, exponent};
    }
}

/* One operation on two doubles that are exact gives the nearest double, as a reader's would. */
static bool reads_back(decimal rounded, double number) {
    const int tens = rounded.count - 1 - rounded.exponent, size = abs(tens);
    if (size > MOST_EXACT_TENS)
        return false;
    const double scale = (double)(int64_t)powers_of_five[size] * (double)(INT32_C(1) << size);
    const double digits = (double)(int64_t)rounded.digits;
    return (tens < 0 ? digits * scale : digits / scale) == number;
}

static decimal round_exactly(double number) {
    const decimal exact = round_to_digits(number, EXACT_DIGITS);
    decimal brief = {(exact.digits + 500) / 1000, SHORT_DIGITS, exact.exponent};
    if (brief.digits == power_of_ten(SHORT_DIGITS))
        brief = (decimal){brief.digits / 10, SHORT_DIGITS, exact.exponent + 1};
    return reads_back(brief, number) ? brief : exact;
}

/* Four digits go at a time, so that fewer divisions wait for each other. */
static char *print_digits(char *at, uint64_t digits, int count) {
    int left = count;
    for (; left >= 4; left -= 4, digits /= 10000) {
        const uint32_t four = (uint32_t)(digits % 10000), high = four / 100, low = four % 100;
        at[left - 4] = (char)('0' + high / 10);
        at[left - 3] = (char)('0' + high % 10);
        at[left - 2] = (char)('0' + low / 10);
        at[left - 1] = (char)('0' + low % 10);
    }
    for (; left > 0; digits /= 10)
        at[--left] = (char)('0' + digits % 10);
    return at + count;
}

static char *print_decimal(char *at, decimal number) {
    const bool plain = number.exponent >= -4 && number.exponent < number.count;
    const int whole = plain ? number.exponent + 1 : 1; /* Digits before the point. */
    char *end;
    if (whole > 0) {
        end = print_digits(at + 1, number.digits, number.count);
        for (int i = 0; i < whole; i++)
            at[i] = at[i + 1];
        at[whole] = '.';
    } else {
        memset(at, '0', 8);
        at[1] = '.';
        end = print_digits(at + 2 - whole, number.digits, number.count);
    }
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    if (plain)
        return end;
    const int size = abs(number.exponent);
    *end++ = 'e';
    *end++ = number.exponent < 0 ? '-' : '+';
    return print_digits(end, (uint64_t)size, size < 100 ? 2 : 3);
}

void ut_put_whole(ut_text *text, uint64_t number) {
    int count = 1;
    while (count < 20 && number >= power_of_ten(count))
        count++;
    char *room = ut_text_room(text, NUMBER_ROOM);
    if (room)
        text->length += (uint32_t)(print_digits(room, number, count) - room);
}

/* 0 digits are as many as it takes. */
static void put_decimal(ut_text *text, double number, int digits) {
    if (ut_is_nan(number)) {
        ut_put(text, "null");
        return;
    }
    if (ut_bits_of(number) >> 63)
        ut_put(text, "-");
    const double size = ut_double_of(ut_bits_of(number) & INT64_MAX);
    if (!ut_is_finite(size)) {
        ut_put(text, "1e999");
    } else if (ut_bits_of(size) == 0 ||
               (digits == 0 && size >= 1 && size < 1e14 && size == (double)(int64_t)size)) {
        ut_put_whole(text, (uint64_t)(int64_t)size);
    } else {
        const decimal rounded = digits ? round_to_digits(size, digits) : round_exactly(size);
        char *room = ut_text_room(text, NUMBER_ROOM);
        if (room)
            text->length += (uint32_t)(print_decimal(room, rounded) - room);
    }
}

void ut_put_number(ut_text *text, double number) {
    put_decimal(text, number, 0);
}

void ut_put_rounded(ut_text *text, double number, int digits) {
    put_decimal(text, number, digits);
}
