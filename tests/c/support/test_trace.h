/* A sink that keeps a trace in memory. */
#ifndef TEST_TRACE_H
#define TEST_TRACE_H

#include "utility.h"

/* Start from {0}, and free `text`. */
typedef struct test_trace {
    char *text; /* It ends in a NUL. */
    size_t length;
    int writes;
    int refuse_from; /* The first write to refuse, counting from 1; 0 refuses none. */
} test_trace;

/* Fails the test unless it is given whole lines. */
bool test_trace_write(void *trace, const char *bytes, size_t length);

/* How often the trace has that text. */
int test_trace_count(const test_trace *trace, const char *text);

#endif
