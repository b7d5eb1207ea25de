/* The brains and adverts that a C game's trace has defined. Those whose definitions read the same
 * share one, since an address may be used again and an advert may have sources for each object. */
#ifndef UT_TRACE_CATALOGUE_H
#define UT_TRACE_CATALOGUE_H

#include "trace/writer.h"

/* Zero it and set the arena's allocator. Freeing the arena frees all. */
typedef struct ut_catalogue {
    ut_arena arena;
    ut_memo by_sources, by_text, source_numbers;
    uint32_t brain_count, advert_count;
} ut_catalogue;

/* A trace host's `layout`. */
ut_layout *ut_catalogue_layout(ut_catalogue *catalogue, ut_writer *writer,
                               const ut_sources *sources, uint32_t action);

/* For a brain or an advert that may be new, though its sources have an old address. */
void ut_catalogue_forget(ut_catalogue *catalogue, const ut_sources *sources, uint32_t action);

/* The next definition of `to` replaces that of `from`. False if memory ran out. */
bool ut_catalogue_swap(ut_catalogue *catalogue, const ut_sources *from, const ut_sources *to);

#endif
