/* What ties a program or a world to a host (utility_lua.h), which src/host implements. Neither
 * keeps the other alive: whichever goes first detaches. */
#ifndef UT_BINDING_FETCH_ATTACHMENT_H
#define UT_BINDING_FETCH_ATTACHMENT_H

#include "base/assert.h"
#include "utility.h"

struct ut_lua_program;

/* What the binding asks of a host. It is the first thing in one. */
typedef struct ut_lua_host_interface {
    /* Does nothing if the program is attached to this host already. */
    ut_status (*attach)(struct ut_lua_host_interface *host, struct ut_lua_program *program,
                        ut_error *error);
    /* Gives a program that is about to be freed its own sources back. */
    void (*detach)(struct ut_lua_program *program);
    /* Runs some of the jobs of a world's tick. */
    void (*run_jobs)(struct ut_lua_host_interface *host, ut_world *world);
} ut_lua_host_interface;

/* A place in one of a host's rings. All zeros is in none. */
typedef struct ut_lua_attachment {
    ut_lua_host_interface *host;
    struct ut_lua_attachment *previous, *next;
    void *owner; /* The program or the world. */
} ut_lua_attachment;

static inline void ut_lua_attach_after(ut_lua_attachment *self, ut_lua_attachment *previous,
                                       void *owner) {
    UT_ASSERT(!self->host && previous->host);
    *self = (ut_lua_attachment){previous->host, previous, previous->next, owner};
    self->previous->next = self->next->previous = self;
}

static inline void ut_lua_detach(ut_lua_attachment *self) {
    if (!self->host)
        return;
    self->previous->next = self->next;
    self->next->previous = self->previous;
    *self = (ut_lua_attachment){0};
}

/* Attaches a program to the same host, if there is one. */
static inline ut_status ut_lua_share_host(const ut_lua_attachment *self,
                                          struct ut_lua_program *program, ut_error *error) {
    return self->host ? self->host->attach(self->host, program, error) : UT_OK;
}

#endif
