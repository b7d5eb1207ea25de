#ifndef UT_BASE_INLINE_H
#define UT_BASE_INLINE_H

/* Without optimisation nothing is folded away afterwards, and forcing it would make the kernels six
 * times as slow to compile. */
#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__) && !defined(UT_NO_EXTENSIONS)
#define UT_INLINE static inline __attribute__((always_inline))
#else
#define UT_INLINE static inline
#endif

#endif
