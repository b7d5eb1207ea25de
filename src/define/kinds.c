#include "define/kinds.h"

#include "base/assert.h"
#include "define/space.h"
#include "kernels/curve_table.h"

#include <string.h>

#define RETURN_NAME(value, name)                                                                   \
    case value:                                                                                    \
        return #name;
#define RETURN_ROW_NAME(value, name, ...) RETURN_NAME(value, name)

#define NAME_FUNCTION(function, type, cases)                                                       \
    const char *function(uint32_t value) {                                                         \
        switch ((type)value) { cases }                                                             \
        return NULL;                                                                               \
    }

NAME_FUNCTION(ut_aggregator_name, ut_aggregator, UT_AGGREGATORS(RETURN_ROW_NAME))
NAME_FUNCTION(ut_curve_name, ut_curve_kind, UT_CURVES(RETURN_ROW_NAME))
NAME_FUNCTION(ut_domain_name, ut_domain, UT_DOMAINS(RETURN_NAME))
NAME_FUNCTION(ut_input_kind_name, ut_input_kind, UT_INPUT_KINDS(RETURN_ROW_NAME))
NAME_FUNCTION(ut_selector_name, ut_selector, UT_SELECTORS(RETURN_NAME))
NAME_FUNCTION(ut_strategy_name, ut_strategy, UT_STRATEGIES(RETURN_NAME))

uint32_t ut_value_named(ut_name_fn *name_of, const char *name) {
    for (uint32_t value = 0; name && name_of(value); value++)
        if (strcmp(name_of(value), name) == 0)
            return value;
    return UT_NONE;
}

ut_domain ut_input_domain(const ut_input_def *def) {
#define RETURN_DOMAIN(value, name, of)                                                             \
    if (def->kind == (value))                                                                      \
        return of;
    UT_INPUT_KINDS(RETURN_DOMAIN)
    UT_ASSERT(false);
    return UT_OF_PAIR;
}
