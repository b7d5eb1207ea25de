/* Filling in a ut_error, and passing a status on. */
#ifndef UT_BASE_ERROR_H
#define UT_BASE_ERROR_H

#include "utility.h"

/* Has the compiler check the arguments of a function that is like printf. */
#if defined(__GNUC__) && !defined(_WIN32)
#define UT_FORMAT(text, first) __attribute__((format(printf, text, first)))
#else
#define UT_FORMAT(text, first)
#endif

/* Fills in `error`, if there is one, and returns `status`. */
UT_FORMAT(3, 4) ut_status ut_fail(ut_error *error, ut_status status, const char *format, ...);

#define UT_RETURN_UNLESS_OK(call)                                                                  \
    do {                                                                                           \
        const ut_status returned_status = (call);                                                  \
        if (returned_status != UT_OK)                                                              \
            return returned_status;                                                                \
    } while (0)

static inline ut_status ut_out_of_memory(ut_error *error) {
    ut_fail(error, UT_NO_MEMORY, "not enough memory");
    return UT_NO_MEMORY;
}

#endif
