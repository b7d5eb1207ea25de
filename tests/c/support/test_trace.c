#include "test_trace.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

bool test_trace_write(void *trace, const char *bytes, size_t length) {
    test_trace *self = trace;
    ck_assert(length > 2 && bytes[0] == '{' && memcmp(bytes + length - 2, "}\n", 2) == 0);
    if (++self->writes >= self->refuse_from && self->refuse_from > 0)
        return false;
    char *text = realloc(self->text, self->length + length + 1);
    if (!text)
        abort();
    memcpy(text + self->length, bytes, length);
    self->length += length;
    text[self->length] = 0;
    self->text = text;
    return true;
}

int test_trace_count(const test_trace *trace, const char *text) {
    const size_t length = strlen(text);
    int count = 0;
    for (size_t i = 0; i + length <= trace->length; i++)
        count += trace->text[i] == *text && memcmp(trace->text + i, text, length) == 0;
    return count;
}
