#include "trace/catalogue.h"

#include "base/hash.h"
#include "trace/definition.h"

/* In `by_sources`, the subjects after those of an advert's actions. */
#define OWN_LAYOUT ((uint64_t)UT_NONE)
#define REPLACED_NUMBER (OWN_LAYOUT + 1)

static ut_memo_value peek_known(const ut_catalogue *catalogue, const ut_sources *sources,
                                uint64_t subject) {
    const ut_memo *memo = &catalogue->by_sources;
    return ut_memo_has(memo, (uintptr_t)sources, subject)
               ? ut_memo_slot(memo, (uintptr_t)sources, subject)->value
               : (ut_memo_value){.index = 0};
}

static void forget_known(ut_catalogue *catalogue, const ut_sources *sources, uint64_t subject) {
    if (ut_memo_has(&catalogue->by_sources, (uintptr_t)sources, subject))
        ut_memo_slot(&catalogue->by_sources, (uintptr_t)sources, subject)->value.index = 0;
}

void ut_catalogue_forget(ut_catalogue *catalogue, const ut_sources *sources, uint32_t action) {
    forget_known(catalogue, sources, action);
    forget_known(catalogue, sources, REPLACED_NUMBER);
}

bool ut_catalogue_swap(ut_catalogue *catalogue, const ut_sources *from, const ut_sources *to) {
    const ut_layout *old = peek_known(catalogue, from, OWN_LAYOUT).pointer;
    const uint64_t number = old ? old->number : peek_known(catalogue, from, REPLACED_NUMBER).index;
    ut_memo_value *replaced =
        ut_memo_at(&catalogue->by_sources, &catalogue->arena, (uintptr_t)to, REPLACED_NUMBER);
    if (replaced)
        replaced->index = number;
    return replaced != NULL;
}

/* What it must have in common with those whose line it shares. An advert with conditions shares
 * none, since each is a step by itself and their order settles ties. */
static uint64_t sharing_key(ut_subject subject) {
    const ut_brain *brain = subject.sources->brain;
    const bool plans = subject.action != UT_NONE && brain->actions[subject.action]->conditions;
    return plans ? (uintptr_t)subject.sources : 1;
}

/* Writes a definition's line, unless an earlier one differs from it only in its start. */
static ut_layout *define_once(ut_catalogue *catalogue, ut_writer *writer, ut_subject subject) {
    const bool is_brain = subject.action == UT_NONE;
    const uint64_t replaced = peek_known(catalogue, subject.sources, REPLACED_NUMBER).index;
    uint32_t *count = is_brain ? &catalogue->brain_count : &catalogue->advert_count;
    ut_arena *spare = &writer->scratch->scoring_arena;
    ut_text *text = &writer->text;
    ut_layout_def def;
    if (!ut_find_slots(subject, spare, &def))
        return NULL;
    def.number = *count + 1;
    ut_put(text, "{");
    ut_put_name_member(text, "type", is_brain ? "brain" : "advert");
    ut_put_whole_member(text, is_brain ? "brain" : "advert", def.number);
    if (is_brain && replaced)
        ut_put_whole_member(text, "replaces", replaced);
    const uint32_t start = text->length;
    ut_source_numbers numbers = {&catalogue->source_numbers, &catalogue->arena};
    ut_put_definition(text, subject, &def, &numbers, spare);
    ut_put(text, "}");
    if (text->failed)
        return NULL;
    ut_memo_value *same = ut_memo_at(&catalogue->by_text, &catalogue->arena, sharing_key(subject),
                                     ut_hash_bytes(text->bytes + start, text->length - start));
    if (!same || same->pointer)
        return same ? same->pointer : NULL;
    void *block = ut_take(&catalogue->arena, 1, ut_layout_size(&def));
    if (!block || !ut_end_line(text))
        return NULL;
    ++*count;
    same->pointer = ut_make_layout(&def, block);
    return same->pointer;
}

ut_layout *ut_catalogue_layout(ut_catalogue *catalogue, ut_writer *writer,
                               const ut_sources *sources, uint32_t action) {
    ut_memo_value *known =
        ut_memo_at(&catalogue->by_sources, &catalogue->arena, (uintptr_t)sources, action);
    if (known && !known->pointer) {
        known->pointer = define_once(catalogue, writer, (ut_subject){sources, action});
        ut_drop_line(&writer->text);
    }
    writer->out_of_memory |= !known || !known->pointer;
    return known ? known->pointer : NULL;
}
