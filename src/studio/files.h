/* What the studio needs of the file system, and Lua lacks. */
#ifndef UT_STUDIO_FILES_H
#define UT_STUDIO_FILES_H

#include "binding/values/compat.h"

/* Adds `real_path`, `make_folder`, `file_stamp` and `lock` to the table on top of the stack. */
void ut_studio_add_file_functions(lua_State *L);

#endif
