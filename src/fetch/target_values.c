/* Inputs of targets and pairs. Native columns, and what can be peeked at, are read again, which
 * costs less than remembering them. */
#include "fetch/values.h"

/* Serves a request about pairs, asking the host only about those that the block has not met. */
static void fetch_once(const ut_block *block, const ut_binding *binding, const ut_request *request,
                       const uint8_t *rows) {
    ut_memo *memo = &block->cache->memo;
    if (!ut_memo_reserve(memo, &block->scratch->block_arena, request->count)) {
        memset(request->values, 0, request->count * sizeof *request->values);
        return;
    }
    ut_memo_entry *entries[UT_BLOCK];
    ut_entity agents[UT_BLOCK], targets[UT_BLOCK];
    uint8_t asked[UT_BLOCK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < request->count; i++) {
        const uint64_t subject = (uint64_t)rows[i] << 32 | request->targets[i];
        entries[i] = ut_memo_slot(memo, binding->key, subject);
        if (entries[i]->topic)
            continue;
        ut_memo_occupy(memo, entries[i], binding->key, subject);
        agents[count] = request->agents[i];
        targets[count] = request->targets[i];
        asked[count++] = (uint8_t)i;
    }
    if (count > 0)
        ut_binding_read(binding, &(ut_request){request->input, count, agents, targets,
                                               request->values, request->context});
    for (uint32_t i = 0; i < count; i++)
        entries[asked[i]]->value.number = request->values[i];
    for (uint32_t i = 0; i < request->count; i++)
        request->values[i] = entries[i]->value.number;
}

/* The values of PAGE entities in a row. Entities are mostly dense, so few need a lookup. */
enum { PAGE = 16 };

typedef struct page {
    uint32_t have;
    double values[PAGE];
} page;

static page *page_of(ut_scratch *scratch, uint64_t key, ut_entity entity) {
    ut_memo_value *entry = ut_memo_at(&scratch->memo, &scratch->call_arena, key, entity / PAGE);
    if (entry && !entry->pointer)
        entry->pointer = ut_take_zeroed(&scratch->call_arena, 1, sizeof(page));
    return entry ? entry->pointer : NULL;
}

void ut_fetch_targets(ut_scratch *scratch, const ut_binding *binding, const char *name,
                      const ut_entity *targets, uint32_t count, double *values) {
    UT_ASSERT(count <= UT_BLOCK && (targets || count == 1));
    ut_request request = {name, count, NULL, targets, values, scratch->context};
    if (!binding->fetch) {
        ut_binding_read(binding, &request);
        return;
    }
    if (binding->peek && binding->peek(binding->user, scratch->context, targets, count, values))
        return;
    ut_entity missing[UT_BLOCK];
    double *places[UT_BLOCK];
    uint8_t asked[UT_BLOCK];
    page *last = NULL;
    request.count = 0;
    request.targets = targets ? missing : NULL;
    for (uint32_t i = 0; i < count; i++) {
        ut_entity entity = targets ? targets[i] : 0;
        if (i == 0 || (targets && entity / PAGE != targets[i - 1] / PAGE))
            last = page_of(scratch, binding->key, entity);
        if (!last) {
            memset(values, 0, count * sizeof *values);
            return;
        }
        places[i] = &last->values[entity % PAGE];
        if (last->have >> entity % PAGE & 1)
            continue;
        last->have |= 1U << entity % PAGE;
        missing[request.count] = entity;
        asked[request.count++] = (uint8_t)i;
    }
    const uint32_t fetched = request.count;
    if (fetched > 0)
        ut_binding_read(binding, &request);
    for (uint32_t i = 0; i < fetched; i++)
        *places[asked[i]] = values[i];
    for (uint32_t i = 0; i < count; i++)
        values[i] = *places[i];
}

void ut_fetch_pairs(const ut_block *block, const ut_sources *sources, uint32_t input,
                    const uint8_t *rows, const ut_entity *targets, uint32_t count, double *values) {
    const ut_binding *binding = &sources->inputs[input];
    const ut_brain_input *info = &sources->brain->inputs[input];
    UT_ASSERT(count <= UT_BLOCK && ut_needs_target(info->of));
    if (info->of == UT_OF_TARGET) {
        ut_fetch_targets(block->scratch, binding, info->name, targets, count, values);
        return;
    }
    ut_entity agents[UT_BLOCK];
    for (size_t i = 0; i < count; i++)
        agents[i] = block->agents[rows[i]];
    const ut_request request = {info->name, count,  agents,
                                targets,    values, block->scratch->context};
    if (info->uses > 1 || block->retain || block->sources->brain->adverts)
        fetch_once(block, binding, &request, rows);
    else
        ut_binding_read(binding, &request);
}
