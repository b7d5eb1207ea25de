/*
 * Why one agent's decision failed. A value that failed is a NaN, which may carry a code of the
 * host's. It is cached like any other, and is an error only for an agent that comes to use it.
 */
#ifndef UT_FETCH_FAULT_H
#define UT_FETCH_FAULT_H

#include "base/doubles.h"
#include "base/error.h"

typedef enum ut_fault_kind {
    UT_FAULT_NONE,
    UT_FAULT_VALUE,       /* An input failed, or gave NaN. */
    UT_FAULT_RANGE,       /* The ends of an input's range are equal or infinite. */
    UT_FAULT_WEIGHT,      /* Negative. */
    UT_FAULT_CUTOFF,      /* Negative. */
    UT_FAULT_MOMENTUM,    /* Negative. */
    UT_FAULT_WITHIN,      /* Negative. */
    UT_FAULT_COMMIT,      /* Negative. */
    UT_FAULT_COOLDOWN,    /* Negative. */
    UT_FAULT_RETRY_AFTER, /* Negative. */
    UT_FAULT_DURATION,    /* Negative. */
    UT_FAULT_COST,        /* Negative. */
    UT_FAULT_TRAVEL,      /* Negative. */
    UT_FAULT_SPEED,       /* Not above 0. */
    UT_FAULT_DISCONTENT,  /* Negative. */
    UT_FAULT_LIST,
    UT_FAULT_SELECTOR
} ut_fault_kind;

/* Codes of the core's own; a host's are below these. */
#define UT_CODE_NO_COLUMN (UINT32_MAX - 1)
#define UT_CODE_BAD_ANSWER (UINT32_MAX - 2)
#define UT_CODE_UNREAD (UINT32_MAX - 3)
/* A coordinate is past the limit. Six codes from here tell which: see ut_far_coordinate. */
#define UT_CODE_FAR (UINT32_MAX - 15)
/* Of spatial inputs and lists of points. fault.c has the words for each. */
#define UT_CODE_NO_FROM (UINT32_MAX - 16)
#define UT_CODE_NO_TO (UINT32_MAX - 17)
#define UT_CODE_OFF_GRID (UINT32_MAX - 18)
#define UT_CODE_TWO_SHAPES (UINT32_MAX - 19)
#define UT_CODE_OTHER_POSITION (UINT32_MAX - 20)
#define UT_CODE_BAD_COST (UINT32_MAX - 21)
#define UT_CODE_BAD_PLACE (UINT32_MAX - 22)
#define UT_CODE_UNBOUND_PLACE (UINT32_MAX - 23)
#define UT_CODE_BAD_OBJECT (UINT32_MAX - 24)
#define UT_CODE_BAD_FACING (UINT32_MAX - 25)
#define UT_CODE_OTHER_FACING (UINT32_MAX - 26)
#define UT_CODE_BAD_COUNTED_LIST (UINT32_MAX - 27)
#define UT_CODE_TWO_POSITIONS (UINT32_MAX - 28)

typedef struct ut_fault {
    ut_fault_kind kind;
    uint32_t code;      /* What the host gave, or 0. */
    const char *name;   /* Of the input or list; it lives as long as the brain. */
    const char *action; /* Or NULL. */
    const char *holder; /* For UT_CODE_NO_FROM and UT_CODE_NO_TO, the field that holds nothing. */
    ut_entity agent, target;
    double value;
    bool is_group; /* `action` names one. */
    bool is_count; /* `name` is that of a count, so a position that failed may be in its list. */
} ut_fault;

#define UT_FAILED_VALUE_TAG UINT64_C(0x7FFC0DE0)

static inline double ut_failed_value(uint32_t code) {
    return ut_double_of(UT_FAILED_VALUE_TAG << 32 | code);
}

/* Stands for a value that has not been fetched. */
static inline double ut_unread(void) {
    return ut_failed_value(UT_CODE_UNREAD);
}

/* The code that a NaN carries, or 0. */
static inline uint32_t ut_failure_code(double value) {
    return ut_bits_of(value) >> 32 == UT_FAILED_VALUE_TAG ? (uint32_t)ut_bits_of(value) : 0;
}

/* For such a code, the place of that coordinate after a brain's declared inputs; else UT_NONE. */
static inline uint32_t ut_far_coordinate(uint32_t code) {
    return code - UT_CODE_FAR < 6 ? code - UT_CODE_FAR : UT_NONE;
}

/* What is wrong with an amount whose rule is named by `kind`. UT_FAULT_VALUE allows any number. */
static inline ut_fault_kind ut_amount_fault(ut_fault_kind kind, double amount) {
    if (ut_is_nan(amount))
        return UT_FAULT_VALUE;
    const bool too_low = amount < 0 || (amount == 0 && kind == UT_FAULT_SPEED);
    return too_low && kind != UT_FAULT_VALUE ? kind : UT_FAULT_NONE;
}

/* Puts a fault into words and returns UT_BAD_INPUT. With `entities`, it names them by number. */
ut_status ut_fault_describe(const ut_fault *fault, bool entities, ut_error *error);

#endif
