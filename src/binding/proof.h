/* Circuits for lua/utility/tune/proof/: their proofs, and their losses for a fit. */
#ifndef UT_BINDING_PROOF_H
#define UT_BINDING_PROOF_H

#include "binding/values/compat.h"

/* Adds `circuit` to the table on top of the stack. */
void ut_lua_open_proof(lua_State *L);

#endif
