/* A host of utility_lua.h, and what its files ask of each other. */
#ifndef UT_HOST_HOST_H
#define UT_HOST_HOST_H

#include "binding/bind.h"
#include "binding/world/world.h"
#include "utility_lua.h"

/* What the host has bound to one name. It never moves, since programs point into it. */
typedef struct ut_host_source {
    struct ut_host_source *next;
    uint64_t key; /* ut_name_key(name). */
    bool is_list;
    ut_targets targets;
    ut_domain of;
    ut_binding binding; /* Its `key` is not used. */
    char name[];
} ut_host_source;

struct ut_lua_host {
    ut_lua_host_interface base;
    ut_allocator allocator;
    ut_host_source *sources;
    ut_lua_attachment programs, worlds; /* The heads of rings. */
    /* In a userdata that tells when the state closes, and points back here; NULL after that. */
    ut_lua_host **sentinel;

    ut_lua_jobs_fn *run;
    void *run_user;
    uint32_t workers;
};

#define UT_EACH_ATTACHMENT(each, head)                                                             \
    for (const ut_lua_attachment *(each) = (head).next; (each) != &(head); (each) = (each)->next)

/* host.c */

/* UT_OK if the host may be changed now. */
ut_status ut_host_ready(const ut_lua_host *host, const char *caller, ut_error *error);

/* protect.c */

/* Gets the value at stack index 1. It may raise, and may leave anything on the stack. */
typedef ut_status ut_protected_fn(lua_State *L, void *data, ut_error *error);

/* Calls `body` with the value at `index`, or nil if that is 0. A Lua error is UT_NO_MEMORY. */
ut_status ut_protect(lua_State *L, int index, ut_protected_fn *body, void *data, ut_error *error);

/* For such a body. The first pushes the contents of its value, and tells whether it is of that
 * kind. The second says that it is not what is `wanted`. */
bool ut_push_contents_if(lua_State *L, const char *kind);
ut_status ut_refuse_value(lua_State *L, const char *wanted, ut_error *error);

/* sources.c */

/* Makes sure that the program can be attached to the host. Nothing that it does can be noticed. */
ut_status ut_prepare_program(const ut_lua_host *host, ut_lua_program *program, ut_error *error);
ut_status ut_attach_program(ut_lua_host_interface *base, ut_lua_program *program, ut_error *error);
void ut_detach_program(ut_lua_program *program);
/* Whether scoring with a program's sources calls no Lua. */
bool ut_is_all_native(const ut_sources *sources);
void ut_free_host_sources(ut_lua_host *host);

/* jobs.c */

void ut_run_native_jobs(ut_lua_host_interface *base, ut_world *world);

#endif
