/* The numbers and names of traces. */
#include "base/doubles.h"
#include "base/hash.h"
#include "support/support.h"
#include "trace/text.h"

#include <stdio.h>
#include <stdlib.h>

static char room[256];

/* 0 digits are as many as it takes. */
static const char *written(double number, int digits) {
    ut_text text = {.bytes = room, .capacity = sizeof room};
    if (digits)
        ut_put_rounded(&text, number, digits);
    else
        ut_put_number(&text, number);
    room[text.length] = 0;
    return room;
}

static const char *quoted(const char *name) {
    ut_text text = {.bytes = room, .capacity = sizeof room};
    ut_put_string(&text, name);
    room[text.length] = 0;
    return room;
}

/* Any bits; everyday sizes; short decimals; ties; and the neighbours of powers of ten. */
static double some_number(uint64_t seed) {
    const uint64_t bits = ut_mix(seed), more = ut_mix(bits);
    char decimal[40];
    switch (seed % 5) {
    case 0:
        return ut_is_finite(ut_double_of(bits)) ? ut_double_of(bits) : 1;
    case 1:
        return ut_double_of(bits >> 12 | (920 + more % 170) << 52);
    case 2:
        return (double)(bits % 100000) / 1000;
    case 3:
        return (double)(bits % 100000) / (double)(1 << more % 20);
    default:
        (void)snprintf(decimal, sizeof decimal, "1e%d", (int)(bits % 60) - 30);
        return ut_double_of(ut_bits_of(strtod(decimal, NULL)) + more % 5 - 2);
    }
}

START_TEST(a_number_reads_back_exactly_and_rounds_as_printf_does) {
    for (uint64_t seed = 0; seed < 200000; seed++) {
        const double number = some_number(seed);
        const int digits = 1 + (int)(seed / 5 % 17);
        char wanted[40];
        (void)snprintf(wanted, sizeof wanted, "%.*g", digits, number);
        if (strcmp(written(number, digits), wanted) != 0)
            ck_abort_msg("%s, not %s", room, wanted);
        if (ut_bits_of(strtod(written(number, 0), NULL)) != ut_bits_of(number))
            ck_abort_msg("%s is not %.17g", room, number);
    }
}

START_TEST(an_exact_number_is_short_if_it_can_be) {
    ck_assert_str_eq(written(0.1, 0), "0.1");
    ck_assert_str_eq(written(-12.5, 0), "-12.5");
    ck_assert_str_eq(written(1000, 0), "1000");
    ck_assert_str_eq(written(1e15, 0), "1e+15");
    ck_assert_str_eq(written(0.00001, 0), "1e-05");
    ck_assert_str_eq(written(0.1 + 0.2, 0), "0.30000000000000004");
    ck_assert_str_eq(written(-0.0, 0), "-0");
    ck_assert_str_eq(written(-UT_INFINITY, 0), "-1e999");
    ck_assert_str_eq(written(ut_double_of(UINT64_MAX), 0), "null");
}

START_TEST(a_name_stays_on_its_line_and_becomes_unicode) {
    ck_assert_str_eq(quoted("a\"b\\c\n\x7F"), "\"a\\\"b\\\\c\\u000a\\u007f\"");
    ck_assert_str_eq(quoted("caf\xC3\xA9 \xF0\x9F\x98\x80"), "\"caf\xC3\xA9 \xF0\x9F\x98\x80\"");
    ck_assert_str_eq(quoted("\xE2\x80\xA8"), "\"\\u2028\"");
    ck_assert_str_eq(quoted("caf\xE9 \x80"), "\"caf\\u00e9 \\u20ac\"");
    ck_assert_str_eq(quoted("\xC0\xAF"), "\"\\u00c0\\u00af\"");
    ck_assert_str_eq(quoted("\xED\xA0\xA0"), "\"\\u00ed\\u00a0\\u00a0\"");
    ck_assert_str_eq(quoted("\xF8\xA0\xA0\xA0"), "\"\\u00f8\\u00a0\\u00a0\\u00a0\"");
    ck_assert_str_eq(quoted("a\\\xE2\x80\x8E\xE2\x81\xA0"), "\"a\\\\\\u200e\\u2060\"");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_number_reads_back_exactly_and_rounds_as_printf_does);
    tcase_add_test(tests, an_exact_number_is_short_if_it_can_be);
    tcase_add_test(tests, a_name_stays_on_its_line_and_becomes_unicode);
}
