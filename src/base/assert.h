/* UT_ASSERT states what the library's own code guarantees; bad input gets an error instead. It is
 * checked only where UT_ASSERTIONS is defined, as in the tests. Elsewhere it is not evaluated. */
#ifndef UT_BASE_ASSERT_H
#define UT_BASE_ASSERT_H

#ifdef UT_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define UT_ASSERT(condition) assert(condition)
#else
#define UT_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
