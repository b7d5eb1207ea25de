/* The program that scripts/cross builds for each platform. It needs nothing but a C library. */
#include "siege.h"

#include "kernels/kernels.h"

#include <inttypes.h>
#include <stdio.h>

#ifdef _WIN32
#include <malloc.h>

/* Windows aligns the stack to 16 bytes, so wide vectors must work at each such place. */
enum { STACK_SHIFTS = 4 };
#else
enum { STACK_SHIFTS = 1 };
#endif

static bool gives(uint64_t hash, uint64_t golden) {
    if (hash != golden)
        printf("gave %016" PRIx64 ", ", hash);
    return hash == golden;
}

static bool is_golden_on_path(uint32_t path, uint32_t stack_shift) {
#ifdef _WIN32
    volatile char *gap = _alloca(16 * stack_shift + 1);
    *gap = 0;
#endif
    colony_jobs_fn *jobs = (path + stack_shift) % 2 ? colony_jobs_in_order : colony_jobs_in_reverse;
    const char *simd = ut_kernels_at(path)->name;
    bool is_golden = gives(colony_run(simd, false, jobs).hash, GOLDEN_HASH);
    is_golden &= gives(siege_run(&(siege){0}, jobs), GOLDEN_SPACE_HASH);
    return gives(colony_run(simd, true, jobs).hash, GOLDEN_PLANNING_HASH) && is_golden;
}

int main(void) {
    bool differs = false;
    for (uint32_t path = 0; ut_kernels_at(path); path++) {
        printf("%s ", ut_kernels_at(path)->name);
        for (uint32_t shift = 0; shift < (path < 2 ? 1 : STACK_SHIFTS); shift++)
            differs |= !is_golden_on_path(path, shift);
    }
    printf("%s %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", differs ? "instead of" : "=",
           GOLDEN_HASH, GOLDEN_SPACE_HASH, GOLDEN_PLANNING_HASH);
    return differs;
}
