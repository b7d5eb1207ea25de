/*
 * utility, for hosts that embed Lua 5.1 to 5.5 or LuaJIT. Link with the pkg-config package
 * utility-lua, which has all of utility.h too. It compiles as C11 and as C++.
 *
 * A script declares the brain, and then the host has two ways to go:
 *
 *  - A ut_lua_host supplies any of the inputs and targets from C. The script supplies the rest,
 *    calls `decide` or `tick` as ever, and runs its hooks.
 *  - ut_lua_compile makes a plain ut_brain, for a host that does all the rest through utility.h.
 *
 * Every function but the first two leaves the Lua stack as it was, and never raises. Call them on
 * the thread that runs the state; only ut_lua_tick_job is for other threads.
 */
#ifndef UTILITY_LUA_H
#define UTILITY_LUA_H

#include "utility.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Pushes the module's table, which is the same one at each call. It needs the base, math, string
 * and table libraries, and no `require`, `package` or files. It raises a Lua error if one of those
 * four is missing or memory runs out. */
UT_API void ut_lua_open(struct lua_State *L);

/* Makes `require "utility"` give that table in this state, with no files on disk. Call it before or
 * after luaL_openlibs; under Lua 5.1, but not LuaJIT, only after. The tuning tools are not
 * included. Like luaL_openlibs, it raises a Lua error if memory runs out. The functions below know
 * only values of the module that it provides. */
UT_API void ut_lua_preload(struct lua_State *L);

/* Compiles the script's brain at a stack index into one that is the host's own: it holds nothing
 * of Lua's, and may outlive the state. Fields, callbacks, lists, hooks and a custom selector stay
 * behind, so bind all that it needs with ut_bind and the like. So do grids, which a script should
 * name, as in `walls = "walls"`, for ut_bind_grid. On failure `*brain` is NULL. */
UT_API ut_status ut_lua_compile(struct lua_State *L, int index, const ut_allocator *allocator,
                                ut_brain **brain, ut_error *error);

/* Gives a view of the script's grid at a stack index, to read, write or bind. Its floats last as
 * long as the grid does. Its `position` and `first_point` are those of ut_grid_over. */
UT_API ut_status ut_lua_get_grid(struct lua_State *L, int index, ut_grid *grid, ut_error *error);

/* Has the script's grid lie over the host's floats, of which there must be one for each cell, and
 * which must last as long as it does. NULL goes back to its own. No value is copied. */
UT_API ut_status ut_lua_set_grid_values(struct lua_State *L, int index, float *values, size_t count,
                                        ut_error *error);

/* ---- Supplying a script's brains from C ------------------------------------------------------ */

/* Sources by name, for the brains and worlds of one state. It keeps no Lua value alive. The script
 * knows an entity as the same whole number, which must be below 2^31. */
typedef struct ut_lua_host ut_lua_host;

/* Makes a host with nothing bound. On failure `*host` is NULL. */
UT_API ut_status ut_lua_host_create(struct lua_State *L, const ut_allocator *allocator,
                                    ut_lua_host **host, ut_error *error);

/* Frees a host, before or after lua_close but not during a decision. What was attached goes back
 * to the script's own fields, callbacks and lists. NULL is allowed. */
UT_API void ut_lua_host_destroy(ut_lua_host *host);

/* Supplies the inputs of this name, and others that read the field of this name without `values`,
 * in every brain that is or will be attached. A brain need not use it. Columns add up as in
 * ut_bind. UT_OF_AGENT and UT_OF_TARGET each serve both kinds of input; a callback finds the
 * entities where `of` says, and its `context` is NULL. It is an error if a brain's input of this
 * name depends on something else. During a decision it gives UT_BUSY; a hook may call it. */
UT_API ut_status ut_lua_bind(ut_lua_host *host, const char *name, ut_domain of, ut_source source,
                             ut_error *error);

/* Likewise supplies the list that actions name with `targets = "name"`. */
UT_API ut_status ut_lua_bind_targets(ut_lua_host *host, const char *name, ut_targets targets,
                                     ut_error *error);

/* Attaches the brain or world at a stack index. With a brain go those that `with` makes from it and
 * those that replace it in `world:swap`; with a world, every brain and advert that it ever runs.
 * Each can have one host. If it fails, nothing is attached. */
UT_API ut_status ut_lua_attach(ut_lua_host *host, struct lua_State *L, int index, ut_error *error);

/* The jobs of one `world:tick` that need no Lua. */
typedef struct ut_lua_tick ut_lua_tick;

/* Calls ut_lua_tick_job for each job below `jobs`, and returns once all those calls have. It must
 * not use the Lua state. A job that it leaves out is run afterwards. */
typedef void ut_lua_jobs_fn(void *user, ut_lua_tick *tick, uint32_t jobs);

/* Has attached worlds give `run` the jobs of brains whose inputs and lists are all the host's.
 * Up to `workers` threads, from 1 to 1023, may then be in the host's callbacks and its allocator
 * at once; Lua's allocator is left alone. NULL for `run` goes back to one thread. */
UT_API ut_status ut_lua_set_jobs(ut_lua_host *host, uint32_t workers, ut_lua_jobs_fn *run,
                                 void *user, ut_error *error);

/* As ut_tick_job: calls that overlap need different jobs and different values of `worker`. */
UT_API ut_status ut_lua_tick_job(ut_lua_tick *tick, uint32_t job, uint32_t worker, ut_error *error);

#ifdef __cplusplus
}
#endif

#endif

/* For a Lua that is compiled as C++. It is outside the guard, to work after an earlier include. */
#if defined(UT_LUA_CXX_BRIDGE) && !defined(UT_BRIDGE)
#include "utility_lua_cxx.h"
#endif
