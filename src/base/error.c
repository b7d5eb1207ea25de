#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

ut_status ut_fail(ut_error *error, ut_status status, const char *format, ...) {
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    if (vsnprintf(error->message, sizeof error->message, format, arguments) < 0)
        error->message[0] = '\0';
    va_end(arguments);
    return status;
}
