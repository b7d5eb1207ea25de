/* What is bound to a brain's inputs and lists, and the one way to read it. */
#ifndef UT_FETCH_SOURCES_H
#define UT_FETCH_SOURCES_H

#include "compile/brain.h"
#include "space/cells.h"

/* Reads entities' values if the host cannot notice, so that it may be asked again, or about rows
 * that are not live. False if it could not for some: `fetch` must then be asked. */
typedef bool ut_peek_fn(void *user, void *context, const ut_entity *entities, uint32_t count,
                        double *values);

typedef struct ut_binding {
    ut_fetch_fn *fetch; /* Or NULL, for columns. */
    ut_peek_fn *peek;   /* Or NULL. */
    void *user;
    ut_source *columns;
    uint32_t column_count, column_capacity;
    uint64_t key; /* Inputs with one key share their values within a call, across brains. */
} ut_binding;

typedef struct ut_list_binding {
    ut_targets targets;
    bool bound, is_around;
    bool in_place;          /* Its callback builds a sound list in the scratch's `list_arena`. */
    ut_entity entity_limit; /* Its entities must be below this. */
    uint64_t key;
} ut_list_binding;

/* A grid, with the keys by which its `position` is found among a brain's. */
typedef struct ut_keyed_grid {
    ut_grid grid;
    uint64_t position_keys[2];
} ut_keyed_grid;

/* Sets a grid that lasts until the call ends and returns 0, or returns the code of a failure. */
typedef uint32_t ut_find_grid_fn(void *user, void *context, bool needs_points,
                                 const ut_keyed_grid **grid);

typedef struct ut_grid_binding {
    const ut_keyed_grid *grid; /* Or NULL, if it is found for each call. */
    ut_find_grid_fn *find;
    void *user;
    uint64_t key;       /* As an input's; 0 until it is bound. */
    ut_keyed_grid copy; /* For ut_bind_grid. */
} ut_grid_binding;

/* Some inputs of the object that an agent holds, such as its enemy's coordinates. */
typedef struct ut_held_request {
    const ut_binding *holder, *inputs[6];
    uint32_t count;
    ut_entity agent;
    void *context;
    double values[6]; /* To fill. */
} ut_held_request;

/* For a binding whose objects need not be entities. It fills the request and gives UT_HELD_READ; or
 * gives what the holder would, which is an entity, a number for none, or a failure. */
typedef double ut_read_held_fn(ut_held_request *request);
#define UT_HELD_READ UT_INFINITY

/* A block's agent columns, for a host that reads many fields of an agent faster together than
 * apart. It fills what it can and marks that in `have`; the rest is fetched when it is needed. */
typedef struct ut_preload {
    const ut_entity *agents;
    uint32_t count;
    double *raw; /* raw[column * stride + row]. */
    uint32_t stride;
    ut_mask *have; /* For each column; empty at first. */
    void *context;
} ut_preload;

typedef void ut_preload_fn(void *user, const ut_preload *preload);

/* The same for one agent, by input, with ut_unread() for a field that it cannot read. */
typedef void ut_preload_one_fn(void *user, void *context, ut_entity agent, double *raw);

struct ut_sources {
    const ut_brain *brain;
    const ut_kernels *kernels; /* For blocks: the brain's, unless a binding knows better. */
    ut_binding *inputs;
    ut_list_binding *lists;
    ut_grid_binding *grids; /* NULL unless the brain has any. */
    ut_select_fn *select;
    void *select_user;
    uint32_t unbound; /* How many of the above are missing. */

    /* For language bindings. */
    bool native; /* A host may have bound something, so entities must be its own. */
    ut_preload_fn *preload;
    ut_preload_one_fn *preload_one; /* Set whenever `preload` is. */
    /* Gives targets the numbers that random draws know them by: whole, from 0 to 2^53, or negative
     * for their place in the list. Without it, a target counts by its entity. */
    ut_binding identity;
    ut_read_held_fn *read_held;    /* Or NULL. */
    const uint64_t *position_keys; /* By coordinate; NULL for those of their names. */
    void *user; /* For `preload`; also how a binding finds its own object again. */
};

/* ut_bind and the like for a binding that knows the index, and what is shared with other
 * brains. Keys that it makes up must be odd; those of ut_bind are even. */
void ut_bind_shared(ut_sources *sources, uint32_t input, ut_fetch_fn *fetch, void *user,
                    uint64_t key);
void ut_bind_shared_targets(ut_sources *sources, uint32_t list, ut_targets targets, uint64_t key);
void ut_bind_shared_grid(ut_sources *sources, uint32_t grid, ut_grid_binding binding);

static inline uint64_t ut_native_key(uint64_t hash) {
    return hash << 2 | 2;
}

/* What keeps a source from serving an input of that domain, or NULL. */
const char *ut_source_flaw(const ut_source *source, ut_domain of);

/* Adds a column, for which there must be room, or sets a callback. The key is left alone. */
void ut_binding_add(ut_binding *binding, ut_domain of, const ut_source *source);

/* Extends a hash by what tells a binding's columns from others. */
uint64_t ut_hash_columns(uint64_t hash, const ut_binding *binding);

/* UT_OK if all that the brain needs is bound. */
ut_status ut_sources_check(const ut_sources *sources, ut_error *error);

/* Whether a node is a leaf, over a fixed range, of a callback that depends on the agent alone. A
 * spatial input, which has no binding, counts as one. */
static inline bool ut_is_agent_callback(const ut_sources *sources, const ut_node *node) {
    return node->lazy_input != UT_NONE &&
           (sources->inputs[node->lazy_input].fetch || !sources->inputs[node->lazy_input].key);
}

/* Aggregators rise with their terms but for rounding, which this factor covers. */
#define UT_BOUND_MARGIN 1.0001F

/* Whether to bound an action's score before a step. That takes a fold, so not for many terms. */
static inline bool ut_may_spare(const ut_sources *sources, const ut_action *action,
                                const ut_step *step) {
    return step->kind == UT_STEP_NODE && action->node_count <= 16 &&
           ut_is_agent_callback(sources, &action->nodes[step->index]);
}

/* Serves a request from a binding. An entity that no column covers gives a failed value. */
void ut_binding_read(const ut_binding *binding, const ut_request *request);

/* The values of `count` entities from `first`, in place or in `room` (UT_BLOCK items); NULL if no
 * one column of floats has them all. Through doubles, the skirmish from C takes 23% longer. */
const float *ut_binding_floats(const ut_binding *binding, ut_entity first, uint32_t count,
                               float *room);

#endif
