/* The program that scripts/cross builds for each platform. It needs nothing but a C library. */
#include "colony.h"

#include "kernels/kernels.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
    bool differs = false;
    for (uint32_t i = 0; ut_kernels_at(i); i++) {
        const char *simd = ut_kernels_at(i)->name;
        uint64_t hash =
            colony_run(simd, i % 2 ? colony_jobs_in_order : colony_jobs_in_reverse).hash;
        printf("%s ", simd);
        if (hash != GOLDEN_HASH) {
            printf("gave %016" PRIx64 ", ", hash);
            differs = true;
        }
    }
    printf("%s %016" PRIx64 "\n", differs ? "instead of" : "=", GOLDEN_HASH);
    return differs;
}
