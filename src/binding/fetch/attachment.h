/*
 * What ties a program or a world to a host (utility_lua.h), which src/host/ implements. Neither
 * keeps the other alive: whichever goes first cuts the link.
 */
#ifndef UT_BINDING_FETCH_ATTACHMENT_H
#define UT_BINDING_FETCH_ATTACHMENT_H

#include "utility.h"

struct ut_lua_program;

/* The first thing in a host. */
typedef struct ut_lua_patron {
    /* Links a program, unless it is linked to this host already. */
    ut_status (*adopt)(struct ut_lua_patron *patron, struct ut_lua_program *program,
                       ut_error *error);
    /* Gives a program that is about to be freed its own sources back. */
    void (*release)(struct ut_lua_program *program);
    /* Runs some of the jobs of a world's tick. */
    void (*run_jobs)(struct ut_lua_patron *patron, ut_world *world, uint32_t jobs);
} ut_lua_patron;

/* A place in one of a host's rings. All zeros is in none. */
typedef struct ut_lua_link {
    ut_lua_patron *patron;
    struct ut_lua_link *previous, *next;
    void *owner;
} ut_lua_link;

static inline void ut_lua_link_after(ut_lua_link *link, ut_lua_link *previous, void *owner) {
    *link = (ut_lua_link){previous->patron, previous, previous->next, owner};
    link->previous->next = link->next->previous = link;
}

static inline void ut_lua_unlink(ut_lua_link *link) {
    if (!link->patron)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (ut_lua_link){0};
}

/* Has a program join the host of a link, if it has one. */
static inline ut_status ut_lua_follow(const ut_lua_link *link, struct ut_lua_program *program,
                                      ut_error *error) {
    return link->patron ? link->patron->adopt(link->patron, program, error) : UT_OK;
}

#endif
