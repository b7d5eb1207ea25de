/* Reads a host's strided columns. */
#include "base/strict.h"

#include "fetch/fault.h"
#include "fetch/sources.h"

/* Reads for as long as the entities are in the column, and returns how many were. */
#define READ_AS(type)                                                                              \
    for (; i < count && entities[i] - first < size; i++) {                                         \
        type value;                                                                                \
        memcpy(&value, base + (size_t)(entities[i] - first) * stride, sizeof value);               \
        values[i] = (double)value;                                                                 \
    }                                                                                              \
    break

static uint32_t read_run(const ut_source *column, const ut_entity *entities, uint32_t count,
                         double *restrict values) {
    const unsigned char *base = column->base;
    const size_t stride = column->stride;
    const uint32_t first = column->first, size = column->count;
    uint32_t i = 0;
    switch (column->type) {
    case UT_FLOAT:
        READ_AS(float);
    case UT_DOUBLE:
        READ_AS(double);
    case UT_INT32:
        READ_AS(int32_t);
    case UT_UINT32:
        READ_AS(uint32_t);
    case UT_INT16:
        READ_AS(int16_t);
    case UT_UINT16:
        READ_AS(uint16_t);
    case UT_UINT8:
        READ_AS(uint8_t);
    case UT_BOOL:
        READ_AS(bool);
    }
    return i;
}

void ut_binding_read(const ut_binding *binding, const ut_request *request) {
    if (binding->fetch) {
        binding->fetch(binding->user, request);
        return;
    }
    const ut_entity *entities = request->agents ? request->agents : request->targets;
    if (!entities && binding->column_count > 0)
        entities = &binding->columns[0].first;
    for (uint32_t done = 0; done < request->count;) {
        uint32_t run = 0;
        for (uint32_t c = 0; run == 0 && c < binding->column_count; c++)
            run = read_run(&binding->columns[c], entities + done, request->count - done,
                           request->values + done);
        if (run == 0)
            request->values[done++] = ut_failed_value(UT_CODE_NO_COLUMN);
        done += run;
    }
}

const float *ut_binding_floats(const ut_binding *binding, ut_entity first, uint32_t count,
                               float *room) {
    for (uint32_t c = 0; c < binding->column_count; c++) {
        const ut_source column = binding->columns[c];
        uint32_t offset = first - column.first;
        if (column.type != UT_FLOAT || offset >= column.count || column.count - offset < count)
            continue;
        const unsigned char *at = (const unsigned char *)column.base + offset * column.stride;
        if (column.stride == sizeof(float) && (uintptr_t)at % sizeof(float) == 0 &&
            count % UT_LANES == 0)
            return (const void *)at;
        for (size_t i = 0; i < count; i++)
            memcpy(&room[i], at + i * column.stride, sizeof(float));
        return room;
    }
    return NULL;
}
