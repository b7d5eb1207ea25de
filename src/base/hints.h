/* Hints to the compiler. */
#ifndef UT_BASE_HINTS_H
#define UT_BASE_HINTS_H

/* Without optimisation nothing is folded away afterwards, and forcing it would make the kernels six
 * times as slow to compile. */
#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__) && !defined(UT_NO_EXTENSIONS)
#define UT_INLINE static inline __attribute__((always_inline))
#else
#define UT_INLINE static inline
#endif

/* For the innermost loops, whose usual path should have no jump. */
#if defined(__GNUC__) && !defined(UT_NO_EXTENSIONS)
#define UT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define UT_LIKELY(condition) (condition)
#endif

#endif
