/* What the studio's drafts need of the system, and Lua lacks. */
#ifndef UT_STUDIO_FILES_H
#define UT_STUDIO_FILES_H

#include "binding/values/compat.h"

/* Adds `real_path`, `make_folder` and `lock` to the table on top of the stack. */
void ut_studio_add_file_functions(lua_State *L);

#endif
