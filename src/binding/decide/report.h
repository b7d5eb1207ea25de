#ifndef UT_BINDING_DECIDE_REPORT_H
#define UT_BINDING_DECIDE_REPORT_H

#include "binding/fetch/call.h"

/* Pushes a report as plain tables; `utility.decide.report` gives it its metatable. It may raise. */
void ut_lua_push_report(const ut_lua_call *call, const ut_report *report);

/* Pushes nil for no plan. */
void ut_lua_push_plan(const ut_lua_call *call, const ut_plan *plan);

#endif
