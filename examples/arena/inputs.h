/* What the game tells brains. */
#ifndef ARENA_INPUTS_H
#define ARENA_INPUTS_H

#include "battle.h"

#include <utility_lua.h>

/* Binds every input and list, once: brains that are loaded later find them too. */
bool bind_inputs(ut_lua_host *host, battle *game, ut_error *error);

#endif
