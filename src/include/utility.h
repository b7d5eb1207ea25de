/*
 * utility: utility AI for games. This header needs no Lua and compiles as C11 and as C++.
 *
 * Describe a brain in definition structs, compile it with ut_brain_create, say where its inputs
 * come from with ut_bind, then either call ut_decide or let a ut_world run agents over time.
 *
 * The library has no globals, starts no threads and does no I/O. Start every definition struct
 * from its function, since zero is a real value. Wherever an allocator or an error may be passed,
 * NULL is allowed. Structs are copied during the call that takes them; only columns, arrays of
 * targets, the floats of grids and `user` pointers are kept, and must stay valid.
 *
 * Source that works with one release works with the next. An enum gains values only at its end. A
 * struct gains fields only at its end, and a new field that is zero changes nothing. These gain
 * none: ut_error, ut_allocator, ut_operand, ut_input_ref, ut_point, ut_curve, ut_choice, ut_agent,
 * ut_activity, ut_stamp, ut_space_def, ut_condition, ut_plan.
 */
#ifndef UTILITY_H
#define UTILITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the library's own build: only that of a shared library defines UT_BUILD_SHARED, so a static
 * one exports nothing. */
#if defined(_WIN32)
#define UT_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define UT_EXPORT __attribute__((visibility("default")))
#else
#define UT_EXPORT
#endif
#ifdef UT_BUILD_SHARED
#define UT_API UT_EXPORT
#else
#define UT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---------------------------------------------------------------------------------- */

/* The release that this header belongs to. */
#define UT_VERSION_MAJOR 1
#define UT_VERSION_MINOR 0
#define UT_VERSION_PATCH 0
#define UT_VERSION "1.0.0"

/* The release as one number that rises with each: 10203 for 1.2.3. */
#define UT_VERSION_NUMBER (UT_VERSION_MAJOR * 10000 + UT_VERSION_MINOR * 100 + UT_VERSION_PATCH)

/* The UT_VERSION_NUMBER that the library was built with. */
UT_API int ut_version(void);

/* The number in the shared libraries' sonames. It rises whenever a struct gains a field, so a game
 * never loads a library that lays one out differently. */
#define UT_ABI_VERSION 2

/* No entity, action or input. */
#define UT_NONE UINT32_MAX

/* An agent or a target: a number of the host's choosing, usually an index into its arrays.
 * Agents and targets share one numbering, which is how an agent is kept from targeting itself. */
typedef uint32_t ut_entity;

/* What a call came to. */
typedef enum ut_status {
    UT_OK,
    UT_NO_MEMORY,      /* The allocator failed; the object is still usable. */
    UT_BAD_DEFINITION, /* A definition struct is wrong. */
    UT_BAD_ARGUMENT,   /* Another argument is wrong, or something needed is not bound. */
    UT_BAD_INPUT,      /* An input, list or selector gave something unusable. */
    UT_BUSY,           /* The object is in the middle of another call. */
    UT_STALE,          /* The handle's agent has been removed. */
    UT_BAD_SAVE        /* The save is damaged, cut off, newer, or of another world. */
} ut_status;

/* Filled in by a call that fails, and left alone by one that succeeds. */
typedef struct ut_error {
    ut_status status;
    char message[384]; /* Names the place, the value and the cure. */
} ut_error;

/* One function for all memory, as in Lua. `resize` frees `block` if `new_size` is 0, allocates if
 * `block` is NULL, and returns NULL on failure, leaving the block alone. It aligns as malloc, which
 * is used where no allocator is given. */
typedef struct ut_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} ut_allocator;

/* The instruction set that new brains use: "portable", "sse2", "avx2", "avx512" or "neon". It is
 * the widest that runs here, unless the environment variable UTILITY_SIMD names another. NULL if
 * that variable names one that cannot run here. All give the same bits, and unless one is named,
 * light work uses a narrower one on a processor that slows down for the widest. */
UT_API const char *ut_simd(void);

/* ---- Defining a brain ------------------------------------------------------------------------ */

/* A constant, or the raw value of an input. */
typedef struct ut_operand {
    double value;
    uint32_t input; /* An index into the brain's inputs, or UT_NONE for `value`. */
} ut_operand;

/* An operand that is always `value`. */
UT_API ut_operand ut_number(double value);

/* An operand that is the raw value of an input, given by its index in the brain's inputs. */
UT_API ut_operand ut_from_input(uint32_t input);

/* An input whose raw value replaces a plain number. All zeros is none; make any other with
 * ut_refer_to. */
typedef struct ut_input_ref {
    uint32_t index_plus_one;
} ut_input_ref;

/* Refers to an input by its index in the brain's inputs. */
UT_API ut_input_ref ut_refer_to(uint32_t input);

/* What an input depends on: nothing, the agent, the target, or both. */
typedef enum ut_domain { UT_OF_CONTEXT, UT_OF_AGENT, UT_OF_TARGET, UT_OF_PAIR } ut_domain;

/* Who knows an input's value. */
typedef enum ut_input_kind {
    UT_INPUT_HOST,           /* The host, through ut_bind. */
    UT_INPUT_DISTANCE,       /* From the agent to the target, by the brain's `position`. */
    UT_INPUT_SINCE,          /* The time since `action` last stopped; infinite if never. */
    UT_INPUT_RUNNING,        /* How long the candidate has been running; 0 if it is not. */
    UT_INPUT_CURRENT_TARGET, /* 1 if its target is that of the running action; else 0. */

    /* These five take those fields of their `space`. */
    UT_INPUT_SAMPLE, /* The cell of `grid` under `from`. */
    UT_INPUT_SIGHT,  /* 1 if `from` sees `to` past the `walls`; else 0. */
    UT_INPUT_PATH,   /* From `from` to `to`: by `walls` and `cost`, or straight without either. */
    UT_INPUT_ANGLE,  /* From 0 to pi, between the `facing` of `from` and its direction to `to`. */
    UT_INPUT_COUNT,  /* How many others of `list` are within `radius` of `from`. */

    /* The cost of the steps that must come before the action that asks; 0 if there are none. It is
     * for terms and gates, and cannot stand for a number. */
    UT_INPUT_PLAN_COST
} ut_input_kind;

/* What a spatial input or a list of points is about; docs/reference/space.md has the rules. Start
 * from all zeros, and leave alone what its kind does not take. */
typedef struct ut_space_def {
    const char *grid, *walls, *cost; /* Names for ut_bind_grid. */
    /* "agent", "target", or a name for ut_bind, whose value for an agent is another entity, such as
     * its enemy; any number that is negative, or UT_NONE, is none. NULL means the agent for `from`,
     * and the target for `to`. */
    const char *from, *to;
    const char *facing[3]; /* Names for ut_bind: one for radians, or one for each coordinate. */
    const char *list;      /* A name for ut_bind_targets. */
    double radius, inner;
    uint32_t step; /* 0 means 1. */
    /* The raw value where `from` or `to` is none, or a sample is off the grid. Without one, that is
     * an error. */
    bool has_default;
    double default_value;
} ut_space_def;

/* A raw value and its mapping onto 0..1: x = clamp((raw - lo) / (hi - lo)). */
typedef struct ut_input_def {
    const char *name;
    ut_input_kind kind;
    ut_domain of;       /* Ignored unless the kind is UT_INPUT_HOST. */
    ut_operand lo, hi;  /* Constants or any inputs; lo > hi reverses the range. */
    double cost;        /* Cheaper inputs are asked first. Above 0 suits callbacks. */
    const char *action; /* Of UT_INPUT_SINCE; NULL means the action that asks. */
    ut_space_def space; /* Of the kinds from UT_INPUT_SAMPLE to UT_INPUT_COUNT. */
} ut_input_def;

/* A host input of the agent, over lo..hi, at no cost. */
UT_API ut_input_def ut_input(const char *name, double lo, double hi);

/* The formulas, in m, k, c and b, are in docs/reference/brains.md. */
typedef enum ut_curve_kind {
    UT_LINEAR,
    UT_QUADRATIC,
    UT_LOGISTIC,
    UT_LOGIT,
    UT_GAUSSIAN,
    UT_EXPONENTIAL,
    UT_RECIPROCAL,
    UT_SINE,
    UT_SMOOTHSTEP,
    UT_STEP,
    UT_CONSTANT, /* Always b. */
    UT_POINTS,   /* Straight lines through `points`. */
    UT_SPLINE    /* A monotone cubic through `points`. */
} ut_curve_kind;

/* A knot of a curve, or a place in the game's coordinates. */
typedef struct ut_point {
    double x, y;
} ut_point;

/* A map from 0..1 to 0..1. */
typedef struct ut_curve {
    ut_curve_kind kind;
    bool invert; /* 1 - y. */
    double m, k, c, b;
    const ut_point *points; /* By rising x. At a jump, where two have one x, the later counts. */
    uint32_t point_count;
} ut_curve;

/* A curve of that kind with its usual parameters. */
UT_API ut_curve ut_default_curve(ut_curve_kind kind);

/* How terms become one score. Under the first four, a zero vetoes. */
typedef enum ut_aggregator {
    UT_INHERIT, /* Of an action: the brain's. Of a term: it is a consideration. */
    UT_GEOMEAN,
    UT_PRODUCT,
    UT_COMPENSATED,
    UT_MIN,
    UT_MAX,
    UT_MEAN,
    UT_SUM,
    UT_RMS
} ut_aggregator;

/* A consideration or an aggregator; make one with ut_consider, ut_reshape or ut_aggregate. */
typedef struct ut_term_def {
    const char *name; /* For reports; NULL means the input's or the aggregator's. */
    ut_aggregator aggregator;
    uint32_t input; /* UT_NONE if the term is made of `terms`. */
    ut_curve curve;
    bool own_range; /* Whether `lo` and `hi` replace the input's. */
    ut_operand lo, hi;
    double weight; /* Counts under UT_MEAN, UT_SUM and UT_RMS. */
    const struct ut_term_def *terms;
    uint32_t term_count;
} ut_term_def;

/* A curve over an input, given by its index in the brain's inputs. */
UT_API ut_term_def ut_consider(uint32_t input, ut_curve curve);

/* A curve over another term's score. */
UT_API ut_term_def ut_reshape(const ut_term_def *term, ut_curve curve);

/* An aggregate of terms. Like ut_reshape it points to them, so keep them until ut_brain_create. */
UT_API ut_term_def ut_aggregate(ut_aggregator aggregator, const ut_term_def *terms, uint32_t count);

/* What an action adds to a goal's insistence. */
typedef struct ut_effect {
    const char *goal;
    ut_operand amount;
} ut_effect;

/* That a fact is true, or that it is false. A fact is the input of its name, read as a gate is,
 * unless the brain's `facts` gives it another. docs/reference/planning.md has the rules. */
typedef struct ut_condition {
    const char *fact;
    bool value;
} ut_condition;

/* A fact that is read from an input of another name, of the agent or the context. */
typedef struct ut_fact_def {
    const char *name;
    uint32_t input;
} ut_fact_def;

/* Something to do. Its score is its weight times the aggregate of its terms. Times are in the
 * host's clock unit, and count only in a world, except for `duration`. */
typedef struct ut_action_def {
    const char *name;
    const ut_term_def *terms;
    uint32_t term_count;
    ut_aggregator aggregate;
    ut_operand weight;    /* A constant, or an input of the agent or the context. */
    double cutoff;        /* A score at or below it is a veto. Negative means the brain's. */
    double momentum;      /* Added to the current candidate. Negative means the brain's. */
    double rank;          /* Only the highest rank that has a candidate competes. */
    bool fallback;        /* Chosen, with score 0, when all else is vetoed. It has no terms. */
    const uint32_t *when; /* Inputs of the agent or context whose x must be above 0. */
    uint32_t when_count;

    const char *targets;    /* The name of a list for ut_bind_targets, or NULL. */
    const uint32_t *filter; /* Inputs whose x must be above 0 for each target. */
    uint32_t filter_count;
    bool include_self;
    double within;    /* Only targets this near; infinite by default. */
    uint32_t nearest; /* Only so many of the nearest that pass; 0 for all. */

    const ut_effect *effects; /* If not NULL, a veto unless it lowers a goal that is above 0. */
    uint32_t effect_count;
    bool timed; /* Whether it has a `duration`. */
    ut_operand duration;

    double commit;       /* How long only a higher rank can replace it; may be infinite. */
    double cooldown;     /* How long it is barred after any stop. */
    double retry_after;  /* How long it is barred on a target after failing there. */
    const char *claim;   /* Reserves the target against all actions with this claim, or NULL. */
    ut_operand capacity; /* How many may hold the claim. */

    const struct ut_action_def *group; /* The one of the brain's `groups` that it is in, or NULL. */
    double fade; /* Its momentum falls to 0 over this much running time. 0 means the brain's. */
    bool resume; /* Once replaced, its next start on the same target keeps its progress. */

    /* Each replaces the number of its name. Only the last may depend on the target. */
    ut_input_ref rank_input, cutoff_input, momentum_input, within_input, commit_input,
        cooldown_input, retry_after_input;

    /* An option that is at its default is taken from the nearest group, unless its flag is set. */
    bool own_rank, own_include_self, own_commit, own_retry_after, own_capacity;

    /* If its `needs` are not met, it competes as the purpose of the cheapest chain of steps that
     * leads to them, and the choice is the first of those. A step is any action that has `gives`.
     */
    const ut_condition *needs, *gives;
    uint32_t need_count, give_count;
    bool means;      /* It is only ever a step. */
    bool has_cost;   /* Without one, it costs its duration, or else 1. */
    ut_operand cost; /* As a step, besides the travel time to its target. */
} ut_action_def;

/* An action of weight 1 with no terms. */
UT_API ut_action_def ut_default_action_def(const char *name);

/* What several actions share. Its terms and gates go before theirs, and its weight multiplies
 * theirs. Its `momentum` is added to all their candidates while the agent is in the group, and its
 * `cooldown` bars them all once it has left. They inherit its other options. It has no `fallback`,
 * `effects`, `duration`, `fade` or `resume`, and none of the options from `needs` on. Its own
 * `group` comes before it in the array. */
typedef ut_action_def ut_group_def;

/* A group that adds nothing to its actions. Groups and actions share one set of names. */
UT_API ut_group_def ut_default_group_def(const char *name);

/* A need. After an action it is predicted as max(0, insistence + effect + rate * time). */
typedef struct ut_goal_def {
    const char *name;
    uint32_t input;       /* The agent input whose raw value is the insistence. */
    ut_operand rate;      /* Per clock unit: a constant or an agent input. */
    double weight, power; /* It adds weight * prediction ^ power to the discontentment. */
    uint32_t discontent;  /* An input whose callback replaces the power, or UT_NONE. */
} ut_goal_def;

/* A goal of weight 1 and power 2 that does not change over time. */
UT_API ut_goal_def ut_default_goal_def(const char *name, uint32_t input);

/* How goals weigh on scores. */
typedef enum ut_strategy {
    UT_OVERALL, /* The lowest discontentment wins. */
    UT_URGENT   /* The largest reduction of the most insistent goal wins. */
} ut_strategy;

/* How one of the competing candidates is chosen. */
typedef enum ut_selector {
    UT_BEST,     /* The highest score; ties go to the earlier action, then the earlier target. */
    UT_WEIGHTED, /* At random, in proportion to score. */
    UT_SOFTMAX,  /* At random, in proportion to exp(score / temperature). */
    UT_CUSTOM    /* By the function given to ut_bind_selector. */
} ut_selector;

/* A list of targets that the library makes for each agent: the points of `grid`, or else of
 * `walls`, that are from `inner` to `radius` away from `from`, in every `step`th column and row,
 * and are no wall. An action names it in `targets`. */
typedef struct ut_around_def {
    const char *name;
    ut_space_def space;
} ut_around_def;

/* A whole brain. ut_brain_create copies all that it needs. */
typedef struct ut_brain_def {
    const ut_input_def *inputs;
    uint32_t input_count;
    const ut_action_def *actions;
    uint32_t action_count;
    ut_aggregator aggregate; /* For actions that do not say. */
    double cutoff, momentum; /* Likewise. */

    ut_selector select;
    uint32_t top;       /* UT_WEIGHTED draws among so many of the best; 0 for all. */
    double min_ratio;   /* UT_WEIGHTED draws among those that reach this share of the best. */
    double temperature; /* Of UT_SOFTMAX. */
    double reroll;      /* How long an agent in a world keeps its draws; infinite by default. */

    const char *position[3]; /* Names to bind for agents and targets; "x", "y", NULL by default. */

    const ut_goal_def *goals;
    uint32_t goal_count;
    ut_strategy strategy;
    ut_operand speed; /* Travel time is distance over speed; the constant 0 means no travel. */
    uint32_t travel;  /* An input that gives the travel time instead, or UT_NONE. */

    bool adverts; /* Whether its agents consider what objects advertise. */
    bool offered; /* Its actions are for objects to advertise: they have a target but no list. */

    const ut_group_def *groups;
    uint32_t group_count;
    double fade;     /* For actions that do not say; 0 for never. */
    bool per_action; /* Under a random selector, only each action's best target competes. */
    ut_input_ref cutoff_input, momentum_input; /* As in an action. */

    const ut_around_def *arounds;
    uint32_t around_count;

    const ut_fact_def *facts; /* They also hold for the adverts that it takes. */
    uint32_t fact_count;

    const char *name; /* What traces and tuning files know it by, or NULL. */
} ut_brain_def;

/* A brain with no actions that takes the best geometric mean. */
UT_API ut_brain_def ut_default_brain_def(void);

/* A compiled brain: immutable, so any number of threads may use it. */
typedef struct ut_brain ut_brain;

/* Checks and compiles a definition. On failure `*brain` is NULL. */
UT_API ut_status ut_brain_create(const ut_brain_def *def, const ut_allocator *allocator,
                                 ut_brain **brain, ut_error *error);

/* One number of a brain, as on a line of a tuning file. */
typedef struct ut_param {
    const char *path; /* Such as "flee.weight", "guard/flee.weight" or "make tea/duration". */
    double value;
    bool taken; /* Set by ut_brain_with if its brain has that path, and never cleared. */
} ut_param;

/* Makes a brain that is like another but for those numbers, with the same allocator; either may be
 * destroyed first. The paths are those of `brain:params()` in Lua. One may start with the brain's
 * name and a slash, and then wins over one that does not. An `offered` brain's starts with its
 * action's name and a slash instead. A path that starts with another name and a slash is passed
 * over, and any other that the brain lacks is UT_BAD_ARGUMENT. On failure `*tuned` is NULL. */
UT_API ut_status ut_brain_with(const ut_brain *brain, ut_param *params, uint32_t count,
                               ut_brain **tuned, ut_error *error);

/* Frees a brain, after all its sources. NULL is allowed. */
UT_API void ut_brain_destroy(ut_brain *brain);

/* The name of an action, by its index in the definition; NULL if there is none. */
UT_API const char *ut_action_name(const ut_brain *brain, uint32_t action);

/* The index of an action, or UT_NONE. */
UT_API uint32_t ut_find_action(const ut_brain *brain, const char *name);

/* ---- Supplying inputs and targets ------------------------------------------------------------ */

/* Where one brain's inputs and targets come from. It may be rebound between calls. */
typedef struct ut_sources ut_sources;

/* Makes sources with nothing bound, using the brain's allocator. On failure `*sources` is NULL. */
UT_API ut_status ut_sources_create(const ut_brain *brain, ut_sources **sources, ut_error *error);

/* Frees sources. NULL is allowed. */
UT_API void ut_sources_destroy(ut_sources *sources);

/* Some raw values that a callback must supply. */
typedef struct ut_request {
    const char *input;
    uint32_t count;           /* At most 256. */
    const ut_entity *agents;  /* NULL unless the input depends on the agent. */
    const ut_entity *targets; /* NULL unless it depends on the target; UT_NONE for no target. */
    double *values; /* To fill; NaN is an error. For a goal's `discontent`, holds predictions. */
    void *context;  /* What the query or the tick was given. */
} ut_request;

/* Fills all `count` of `request->values`. It is asked only for what a decision needs. Like every
 * callback it must return: no longjmp and no C++ exception. */
typedef void ut_fetch_fn(void *user, const ut_request *request);

/* The type of a column's values. */
typedef enum ut_type {
    UT_FLOAT,
    UT_DOUBLE,
    UT_INT32,
    UT_UINT32,
    UT_INT16,
    UT_UINT16,
    UT_UINT8,
    UT_BOOL
} ut_type;

/* A column or a callback; make one with ut_column or ut_callback. */
typedef struct ut_source {
    const void *base; /* The value of entity `first`. It is read in place, at each decision. */
    size_t stride;    /* Bytes from one entity's value to the next; 0 if all share one. */
    ut_type type;
    ut_entity first;
    uint32_t count; /* Of entities. */
    ut_fetch_fn *fetch;
    void *user;
} ut_source;

/* The values of entities 0 to count - 1, such as `&units[0].health` and `sizeof units[0]`.
 * A context input reads the first. Set `first` for an array whose entities start elsewhere. */
UT_API ut_source ut_column(ut_type type, const void *base, size_t stride, uint32_t count);

/* Values on request. */
UT_API ut_source ut_callback(ut_fetch_fn *fetch, void *user);

/* Binds an input, or a coordinate of `position`, by name. Columns over different entities add up,
 * so targets may live in several arrays; a column replaces those that it overlaps. A name that the
 * brain lacks is UT_BAD_ARGUMENT; it has coordinates only if it measures a distance, uses a
 * ut_space_def or takes adverts. */
UT_API ut_status ut_bind(ut_sources *sources, const char *input, ut_source source, ut_error *error);

/* A request for a list of targets. */
typedef struct ut_listing {
    const char *list;
    ut_entity agent; /* UT_NONE for a shared list. */
    void *context;
    const ut_entity *entities; /* To set. They are copied as soon as the callback returns. */
    uint32_t count;            /* To set. */
} ut_listing;

/* Sets `entities` and `count` and returns 0, or fails the decision with a code of its own. */
typedef uint32_t ut_list_fn(void *user, ut_listing *listing);

/* A list of targets; make one with ut_target_array or ut_target_callback. */
typedef struct ut_targets {
    const ut_entity *entities;
    ut_entity first;
    uint32_t count;
    ut_list_fn *list;
    void *user;
    bool shared; /* The callback is asked once for all agents, and the list is indexed. */
} ut_targets;

/* One list for all agents, read in place; bind it again when `count` changes. NULL for `entities`
 * means so many from the result's `first`, which starts as 0. */
UT_API ut_targets ut_target_array(const ut_entity *entities, uint32_t count);

/* A list for each agent, asked for only when that agent needs it. */
UT_API ut_targets ut_target_callback(ut_list_fn *list, void *user);

/* Binds a list by the name that actions give in `targets`. */
UT_API ut_status ut_bind_targets(ut_sources *sources, const char *list, ut_targets targets,
                                 ut_error *error);

/* A decision, or one of its candidates. */
typedef struct ut_choice {
    uint32_t action;  /* Its index in the definition, or UT_NONE if nothing is chosen. */
    ut_entity target; /* Or UT_NONE. */
    float score;
} ut_choice;

/* A request to choose among candidates. */
typedef struct ut_selection {
    ut_entity agent;
    void *context;
    const ut_choice *candidates; /* Best first. Adverts are numbered after the brain's actions. */
    const char *const *names;    /* Of each candidate's action. */
    uint32_t count;              /* At least 1. */
    uint32_t chosen;             /* To set: an index, or UT_NONE to leave it to a fallback. */
} ut_selection;

/* Sets `chosen` and returns 0, or fails the decision with a code of its own. */
typedef uint32_t ut_select_fn(void *user, ut_selection *selection);

/* Binds the selector of a brain whose `select` is UT_CUSTOM. */
UT_API ut_status ut_bind_selector(ut_sources *sources, ut_select_fn *select, void *user,
                                  ut_error *error);

/* ---- Deciding -------------------------------------------------------------------------------- */

/* Working memory for one call at a time, of any brain. It keeps what it has grown to, so steady
 * use allocates nothing. Give each thread its own. */
typedef struct ut_scratch ut_scratch;

/* Makes an empty scratch. On failure `*scratch` is NULL. */
UT_API ut_status ut_scratch_create(const ut_allocator *allocator, ut_scratch **scratch,
                                   ut_error *error);

/* Frees a scratch. NULL is allowed. */
UT_API void ut_scratch_destroy(ut_scratch *scratch);

/* Whom to decide for. */
typedef struct ut_query {
    const ut_entity *agents; /* NULL means `count` entities from `first`. */
    ut_entity first;
    uint32_t count;
    const ut_choice *current; /* One for each agent, for momentum; or NULL. */
    uint64_t seed;            /* Of a random selector. */
    uint64_t draw;            /* Agent i takes draw `draw + i`; advance it for new luck. */
    void *context;            /* Passed to callbacks. */
    bool per_action;          /* ut_top lists only each action's best target. */
} ut_query;

/* A query for `count` entities from `first`. */
UT_API ut_query ut_agents(ut_entity first, uint32_t count);

/* Makes one choice for each agent. `choices` may be `query->current`. It stops at the first
 * error, by when it may have written the choices of earlier agents. */
UT_API ut_status ut_decide(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                           ut_choice *choices, ut_error *error);

/* Finds the `limit` best competing candidates (0 for all) of a query's one agent, best first. A
 * purpose is listed as itself, not as its first step. They stay valid until the scratch is next
 * used. */
UT_API ut_status ut_top(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                        uint32_t limit, const ut_choice **candidates, uint32_t *count,
                        ut_error *error);

/* One action of a plan. */
typedef struct ut_plan_step {
    const char *name;
    uint32_t action;  /* Adverts are numbered after the brain's actions. */
    ut_entity target; /* Or UT_NONE. */
} ut_plan_step;

/* A chain of steps, and then its purpose. An action that needs no step is a plan by itself. */
typedef struct ut_plan {
    const ut_plan_step *steps;
    uint32_t count; /* 0 for no plan. */
    double cost;    /* Of all but the purpose. */
} ut_plan;

/* Decides for a query's one agent, and gives the plan of which the choice is the first step. It
 * stays valid until the scratch is next used. */
UT_API ut_status ut_find_plan(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                              ut_plan *plan, ut_error *error);

/* ---- Explaining ------------------------------------------------------------------------------ */

/* What became of a candidate. */
typedef enum ut_verdict {
    UT_CHOSEN,
    UT_LOST,       /* It competed. */
    UT_OUTRANKED,  /* A higher rank had a candidate. */
    UT_VETOED,     /* By a zero, its cutoff or its effects. */
    UT_WHEN,       /* A `when` gate failed. */
    UT_FILTER,     /* A `filter` gate failed, or `within` or `nearest` left it out. */
    UT_NO_TARGETS, /* Its list is empty. */
    UT_COOLDOWN,
    UT_RETRY,
    UT_CAPACITY,
    UT_COMMITTED,  /* The agent is committed to something else. */
    UT_FALLBACK,   /* A fallback that was not needed. */
    UT_MEANS,      /* A means that is usable as a step. */
    UT_NO_PLAN,    /* No chain of usable steps leads to its needs. */
    UT_OVER_BUDGET /* The search for a chain gave up. */
} ut_verdict;

/* A verdict in words, such as "no targets". */
UT_API const char *ut_verdict_name(ut_verdict verdict);

/* One term of a candidate. Terms are listed as declared, each before those that it is made of. */
typedef struct ut_term_report {
    const char *name;
    uint32_t depth; /* 0 for the action's own terms. */
    uint32_t input; /* Or UT_NONE. */
    double raw;     /* The input's value; NaN if it failed, which makes the score 0. */
    float x;        /* What went into the curve; of an aggregator, its score. */
    float score;
    const char *group; /* The one that it comes from, or NULL. */
} ut_term_report;

/* One goal, as a candidate would leave it. */
typedef struct ut_goal_report {
    const char *name;
    float now, predicted;
} ut_goal_report;

/* A raw value that a candidate used: for a term, a gate, a weight or anything else. */
typedef struct ut_reading {
    const char *name;
    uint32_t input;
    double raw;
} ut_reading;

/* A condition that no chain reaches, and one step that gives it. Those of one condition are listed
 * together. */
typedef struct ut_obstacle {
    ut_condition condition;
    const char *step; /* NULL if no action gives it. */
    /* Why the step is unusable; UT_NO_PLAN if its own needs cannot be reached; or UT_MEANS, if
     * nothing is wrong but that steps undo each other. */
    ut_verdict verdict;
} ut_obstacle;

/* An action, or an action and one target. One that a gate stopped has no terms and no score. */
typedef struct ut_candidate {
    const char *name; /* Of the action. */
    ut_choice choice; /* Adverts are numbered after the brain's actions. */
    ut_verdict verdict;
    uint32_t place; /* The target's index in its list. */
    double rank;
    float weight;
    float momentum;    /* What momentum added to the score. */
    const char *error; /* Of something that failed but that the decision did not need; or NULL. */
    uint32_t code;     /* What a failed callback returned, or 0. */
    const ut_term_report *terms;
    uint32_t term_count;
    const ut_goal_report *goals;
    uint32_t goal_count;
    float time, discontentment; /* With goals: how long it takes, and how it leaves the agent. */
    double distance;            /* To the target, if it was measured; else NaN. */
    /* Its draw, or 0. The lowest luck / score wins under UT_WEIGHTED, and the lowest
     * luck - score / temperature under UT_SOFTMAX. */
    double luck;
    const ut_reading *readings;
    uint32_t reading_count;
    const char *group;            /* The innermost that its action is in, or NULL. */
    ut_plan plan;                 /* Empty for a means, and where no action has needs. */
    float step_cost;              /* With travel, if it has `gives` and was scored; else NaN. */
    const ut_obstacle *obstacles; /* Of UT_NO_PLAN. */
    uint32_t obstacle_count;
} ut_candidate;

/* A decision with its reasons. */
typedef struct ut_report {
    ut_choice choice;               /* If the chosen candidate is a purpose, its first step. */
    const ut_candidate *candidates; /* The chosen one first, the rest by score, and means last. */
    uint32_t count;
} ut_report;

/* Decides for a query's one agent, then scores all that the gates let through, without pruning.
 * The report stays valid until the scratch is next used. */
UT_API ut_status ut_explain(const ut_sources *sources, ut_scratch *scratch, const ut_query *query,
                            ut_report *report, ut_error *error);

/* ---- Grids ----------------------------------------------------------------------------------- */

/* A number for each cell of a map, in the host's own floats; docs/reference/space.md has the rules.
 * Every call takes the game's coordinates: x is in column floor((x - origin[0]) / cell). Grids that
 * are used together need one width, height, cell and origin. A call that fails changes no cell. */
typedef struct ut_grid {
    float *values;          /* Row after row: values[row * width + column]. */
    uint32_t width, height; /* Each up to 16384, and up to 2^26 cells in all. */
    double cell, origin[2];
    const char *position[2]; /* Which two of a brain's `position` it lies in. */
    /* As a target, cell i is the entity `first_point` + i, which must be no other's. Grids of one
     * shape may share their points. */
    ut_entity first_point;
} ut_grid;

/* Where points start unless a grid says otherwise. Keep the game's own entities below it. */
#define UT_FIRST_POINT UINT32_C(0xC0000000)

/* A grid with cells of size 1 from 0, 0, in "x" and "y", whose points start at UT_FIRST_POINT. */
UT_API ut_grid ut_grid_over(float *values, uint32_t width, uint32_t height);

/* Binds a grid by its name in a ut_space_def. Its floats are read in place, at each decision. */
UT_API ut_status ut_bind_grid(ut_sources *sources, const char *name, const ut_grid *grid,
                              ut_error *error);

/* The cell under a place, or NULL off the grid. */
UT_API float *ut_grid_at(const ut_grid *grid, double x, double y);

/* Whether an entity is one of the grid's points. If so, it sets `*centre`. */
UT_API bool ut_grid_point(const ut_grid *grid, ut_entity entity, ut_point *centre);

/* One source of influence. */
typedef struct ut_stamp {
    double x, y, radius, strength;
} ut_stamp;

/* For each stamp, adds strength * curve(d / radius) to every cell whose centre is at d <= radius
 * from the centre of the cell of x, y. NULL for `curve` means 1 - x. Unless `walls` is NULL, d is
 * the path distance. */
UT_API ut_status ut_grid_stamp(const ut_grid *grid, const ut_stamp *stamps, uint32_t count,
                               const ut_curve *curve, const ut_grid *walls, ut_scratch *scratch,
                               ut_error *error);

/* These change every cell: to cell * k, to cell + other * k, and to cell * other. A result that is
 * undefined, as infinity * 0 is, or whose size is below 1e-30, is 0. */
UT_API ut_status ut_grid_scale(const ut_grid *grid, double k, ut_error *error);
UT_API ut_status ut_grid_add(const ut_grid *grid, const ut_grid *other, double k, ut_error *error);
UT_API ut_status ut_grid_multiply(const ut_grid *grid, const ut_grid *other, ut_error *error);

/* Stretches the finite cells so that the lowest is 0 and the highest is 1; or 0, if all are equal.
 */
UT_API ut_status ut_grid_normalise(const ut_grid *grid, ut_error *error);

/* Mixes each cell with its neighbours, by weights of 1, 2, 1 across and then down. */
UT_API ut_status ut_grid_blur(const ut_grid *grid, ut_scratch *scratch, ut_error *error);

/* Sets each cell to its path distance from the nearest of some places, or to infinity if that is
 * above `limit`, which may be infinite. `walls` and `cost` may be NULL. */
UT_API ut_status ut_grid_flood(const ut_grid *grid, const ut_point *places, uint32_t count,
                               const ut_grid *walls, const ut_grid *cost, double limit,
                               ut_scratch *scratch, ut_error *error);

/* The last four are false if a grid or a number is wrong. */

/* Whether no wall is between two places. */
UT_API bool ut_grid_sight(const ut_grid *walls, double x1, double y1, double x2, double y2);

/* Each finds the centre of the best cell within `radius` of the centre of the cell of x, y, and the
 * nearest among equals. False if there is none. */
UT_API bool ut_grid_highest(const ut_grid *grid, double x, double y, double radius,
                            ut_point *centre);
UT_API bool ut_grid_lowest(const ut_grid *grid, double x, double y, double radius,
                           ut_point *centre);

/* Finds the centre of the lowest neighbour that a path may step to. False if none is lower. `walls`
 * is what the flood had; or `grid` itself, to take its infinite cells for walls. */
UT_API bool ut_grid_downhill(const ut_grid *grid, const ut_grid *walls, double x, double y,
                             ut_point *centre);

/* ---- Worlds ---------------------------------------------------------------------------------- */

/*
 * A world runs agents over time: it owns the clock, who is due, what each is doing, timers, claims
 * and adverts. The host ticks it, reads what stopped and started, carries the actions out, and says
 * when they end:
 *
 *     ut_world_tick(world, dt, context, &error);
 *     ut_event events[64];
 *     for (uint32_t count; (count = ut_world_events(world, events, 64)) > 0;)
 *         ... which may call ut_world_finish and the like ...
 *
 * Only ut_tick_job may be called from several threads at once. From ut_tick_begin to ut_tick_end,
 * and so in any callback, a call that would change the world gives UT_BUSY. A call that fails
 * changes nothing, except as ut_tick_end and ut_world_set_context say. Sources must last as long as
 * an agent, an advert or an unread event refers to them.
 */
typedef struct ut_world ut_world;

/* An agent in one world. All zeros is no agent, and a removed agent's handle stays stale. */
typedef struct ut_agent {
    uint32_t slot, generation;
} ut_agent;

/* How a world runs. */
typedef struct ut_world_def {
    uint64_t seed;    /* Of random selectors. */
    uint32_t budget;  /* The most agents that decide in one tick; 0 for no limit. */
    uint32_t workers; /* How many threads may be in ut_tick_job at once, from 1 to 1024. */
    bool durations;   /* Whether an action that has a duration is done by itself after it. */
} ut_world_def;

/* Seed 0, no budget, one worker, and durations that end actions. */
UT_API ut_world_def ut_default_world_def(void);

/* Makes an empty world at time 0. With several workers, the allocator must be safe to call from
 * their threads. On failure `*world` is NULL. */
UT_API ut_status ut_world_create(const ut_world_def *def, const ut_allocator *allocator,
                                 ut_world **world, ut_error *error);

/* Frees a world, without events. NULL is allowed. */
UT_API void ut_world_destroy(ut_world *world);

/* A `cooldown` or `retry_after` that is an input is read as its action stops or its group is left.
 * Outside a tick or a ut_world_decide, its callback gets this context, which starts as NULL. If the
 * input fails, that timer does not start, and the agent gets a UT_FAULT. The call is then complete
 * all the same, and gives UT_BAD_INPUT; or UT_NO_MEMORY, if reading ran out of it. */
UT_API ut_status ut_world_set_context(ut_world *world, void *context, ut_error *error);

/* The sum of every tick's `dt`. */
UT_API double ut_world_time(const ut_world *world);

/* An agent to add. */
typedef struct ut_agent_def {
    const ut_sources *sources; /* Its brain, with all that it needs bound. */
    ut_entity entity;
    double interval; /* The time between decisions, staggered across agents; 0 for every tick. */
    uint64_t id;     /* What random draws know it by. */
} ut_agent_def;

/* An agent that decides every tick, and whose id is its entity. */
UT_API ut_agent_def ut_default_agent_def(const ut_sources *sources, ut_entity entity);

/* Adds an agent, which is due at the next tick. An entity can be one agent at a time. `agent` may
 * be NULL. */
UT_API ut_status ut_world_add(ut_world *world, const ut_agent_def *def, ut_agent *agent,
                              ut_error *error);

/* The agent of an entity; all zeros if it has none. */
UT_API ut_agent ut_world_find(const ut_world *world, ut_entity entity);

/* Forgets an entity, so that its number can be used again: removes its agent, withdraws its
 * adverts, and stops every action that targets it. Harmless if the world does not know it. */
UT_API ut_status ut_world_remove(ut_world *world, ut_entity entity, ut_error *error);

/* Advances the clock and decides for the agents that are due: ut_tick_begin, then ut_tick_end. */
UT_API ut_status ut_world_tick(ut_world *world, double dt, void *context, ut_error *error);

/* Gives the next tick alone a budget of its own, in place of the world's. Here 0 means that nobody
 * decides, and UT_NONE takes it back. Forced actions start all the same. */
UT_API ut_status ut_world_set_tick_budget(ut_world *world, uint32_t budget, ut_error *error);

/* Advances the clock, picks the agents that are due and cuts their decisions into `*jobs` jobs.
 * `context` is passed to callbacks. Unless it fails, ut_tick_end must follow. */
UT_API ut_status ut_tick_begin(ut_world *world, double dt, void *context, uint32_t *jobs,
                               ut_error *error);

/* Runs one job, in any order and on any thread; no result depends on either. Calls that overlap
 * need different jobs and different values of `worker`, which is below the world's `workers`. */
UT_API ut_status ut_tick_job(ut_world *world, uint32_t job, uint32_t worker, ut_error *error);

/* Runs any job that is left, grants claims and queues events: all stops, all starts, then the
 * stops of actions whose duration is over. The tick is complete even if it fails. UT_BAD_INPUT
 * describes the first UT_FAULT; after UT_NO_MEMORY, agents that could not decide stay due. */
UT_API ut_status ut_tick_end(ut_world *world, ut_error *error);

/* What an event tells. Every start gets exactly one stop, before that agent's next start, and every
 * UT_ENTER one UT_LEAVE. When an agent changes its action, the order is the stop, the groups that
 * it leaves from the inside out, those that it enters from the outside in, and then the start. */
typedef enum ut_event_type {
    UT_START,
    UT_STOP,
    /* The agent's decision failed, and its action, if it had one, stops with UT_ERROR. Or else the
     * span of a timer could not be read, which stops nothing. */
    UT_FAULT,
    UT_ENTER,
    UT_LEAVE /* For UT_REPLACED, UT_CANCELLED or UT_REMOVED. An action's end is not one. */
} ut_event_type;

/* Why an action stopped. */
typedef enum ut_reason {
    UT_DONE,
    UT_FAILED,
    UT_REPLACED, /* By a decision, even one for nothing. */
    UT_INVALID,
    UT_TARGET_LOST, /* Removed, withdrawn, or missing from its list at a decision. */
    UT_CANCELLED,
    UT_REMOVED,
    UT_ERROR
} ut_reason;

/* A reason in words, such as "target_lost". */
UT_API const char *ut_reason_name(ut_reason reason);

/* An action of a brain or an advert, and its target. */
typedef struct ut_activity {
    const char *name;          /* NULL for no action. */
    const ut_sources *sources; /* The agent's, or the advert's. */
    uint32_t action;           /* Its index in their brain, or UT_NONE. */
    ut_entity target;          /* Or UT_NONE. */
} ut_activity;

/* Something that happened to an agent, which may have been removed since. */
typedef struct ut_event {
    ut_event_type type;
    ut_reason reason; /* Of UT_STOP and UT_LEAVE. */
    ut_agent agent;
    ut_entity entity;
    /* No action for UT_FAULT. For UT_ENTER and UT_LEAVE, the group's name and its index among the
     * brain's groups. */
    ut_activity activity;
} ut_event;

/* Moves up to `capacity` of the oldest events into `events`, and returns how many. Ticks and other
 * calls queue events, which pile up until they are read. */
UT_API uint32_t ut_world_events(ut_world *world, ut_event *events, uint32_t capacity);

/* What an agent is doing, and the score at its last decision. `score` may be NULL. */
UT_API ut_status ut_world_current(const ut_world *world, ut_agent agent, ut_activity *activity,
                                  float *score, ut_error *error);

/* Ends an agent's action, if it has one, and makes it due. The reason is UT_DONE, UT_FAILED,
 * UT_INVALID, UT_ERROR, or UT_CANCELLED, which also takes back a ut_world_force and leaves the
 * agent's groups. The last two end the purpose that the action was a step of. */
UT_API ut_status ut_world_finish(ut_world *world, ut_agent agent, ut_reason reason,
                                 ut_error *error);

/* The running action's progress is a number of the host's, which saves and copies keep. It starts
 * at 0; or under `resume`, at what it was when that action was replaced on that target. It is 0 for
 * an agent that runs nothing, and setting it then does nothing. */
UT_API uint32_t ut_world_progress(const ut_world *world, ut_agent agent);
UT_API ut_status ut_world_set_progress(ut_world *world, ut_agent agent, uint32_t progress,
                                       ut_error *error);

/* Makes the running action's `duration` longer by `time`. To count only the time that an agent
 * spends at its target, extend by `dt` before each tick in which it will still be on its way, and
 * after the tick that starts the action. That tick has counted by then, so the duration must be
 * above `dt`. Without an action or a duration it does nothing. */
UT_API ut_status ut_world_extend(ut_world *world, ut_agent agent, double time, ut_error *error);

/* Makes an agent due at the next tick. Under a budget it waits its turn behind those who were due
 * before it; ut_world_decide does not. */
UT_API ut_status ut_world_wake(ut_world *world, ut_agent agent, ut_error *error);

/* Decides for one agent now, whatever the budget, or starts the action that it was forced to. It is
 * a tick for that agent in which no time passes, and it queues events and fails as ut_tick_end
 * does. For a paused agent it does nothing. */
UT_API ut_status ut_world_decide(ut_world *world, ut_agent agent, void *context, ut_error *error);

/* Gives one agent another brain, by the rules of ut_world_swap. */
UT_API ut_status ut_world_set_brain(ut_world *world, ut_agent agent, const ut_sources *sources,
                                    ut_error *error);

/* Changes the time between an agent's decisions. It keeps the share of its wait that is left. */
UT_API ut_status ut_world_set_interval(ut_world *world, ut_agent agent, double interval,
                                       ut_error *error);

/* A paused agent does not decide. It keeps its action and its claims, and its own time stands
 * still. A call that ends its action, or removes its target, still stops it at once. */
UT_API ut_status ut_world_set_paused(ut_world *world, ut_agent agent, bool paused, ut_error *error);

/* Whether it is an agent of the world, and paused. */
UT_API bool ut_world_is_paused(const ut_world *world, ut_agent agent);

/* The time for which a cooldown still bars an agent's action or group, or 0. The name is one of its
 * brain's; or any, if that takes adverts. A callback may ask. */
UT_API ut_status ut_world_cooldown(const ut_world *world, ut_agent agent, const char *name,
                                   double *left, ut_error *error);

/* Sets that time, so 0 clears it. A later stop can lengthen it, but not shorten it. */
UT_API ut_status ut_world_set_cooldown(ut_world *world, ut_agent agent, const char *name,
                                       double left, ut_error *error);

/* Starts an action in place of the next tick's decision, with score 0, whatever the budget and its
 * gates, timers and capacity say, and as if committed. It is the brain's action of that name, or
 * else the one that the target advertises. */
UT_API ut_status ut_world_force(ut_world *world, ut_agent agent, const char *action,
                                ut_entity target, ut_error *error);

/* Takes a further claim until the running action stops. It is not granted if `capacity` others
 * hold it, or if no action is running. */
UT_API ut_status ut_world_claim(ut_world *world, ut_agent agent, ut_entity object,
                                const char *claim, uint32_t capacity, bool *granted,
                                ut_error *error);

/* Gives back a claim that ut_world_claim took, but never the running action's own or its purpose's.
 * `released` may be NULL. */
UT_API ut_status ut_world_release(ut_world *world, ut_agent agent, ut_entity object,
                                  const char *claim, bool *released, ut_error *error);

/* Returns how many agents hold that claim on an object, or any claim for NULL, and writes up to
 * `capacity` of their entities, oldest claim first. A callback may ask. */
UT_API uint32_t ut_world_holders(ut_world *world, ut_entity object, const char *claim,
                                 ut_entity *holders, uint32_t capacity);

/* What an agent would decide now, with its momentum, timers, claims and commitment. It changes
 * nothing. The report stays valid until the world next ticks, decides, explains or stops an action
 * whose timers vary. */
UT_API ut_status ut_world_explain(ut_world *world, ut_agent agent, void *context, ut_report *report,
                                  ut_error *error);

/* The same for its plan alone. */
UT_API ut_status ut_world_plan(ut_world *world, ut_agent agent, void *context, ut_plan *plan,
                               ut_error *error);

/* Moves every agent of one brain to another. State follows action and group names; an action that
 * is gone, or that cannot carry on with its target, is cancelled. Given two `offered` brains with
 * the same action names in the same order, it moves the adverts, and those who are at them,
 * likewise. A brain that is advertised cannot be swapped for any other. */
UT_API ut_status ut_world_swap(ut_world *world, const ut_sources *from, const ut_sources *to,
                               ut_error *error);

/* Has an object offer an action of an `offered` brain, with itself as the target, to all brains
 * that take `adverts`. Another action of that name which it offered is withdrawn. */
UT_API ut_status ut_world_advertise(ut_world *world, ut_entity object, const ut_sources *sources,
                                    uint32_t action, ut_error *error);

/* Withdraws an object's advert by name, or all of them for NULL, and stops those who are at it.
 * Harmless if there is none. */
UT_API ut_status ut_world_withdraw(ut_world *world, ut_entity object, const char *action,
                                   ut_error *error);

/* Writes the clock, choices, timers, claims and random state as versioned text, which ends in a NUL
 * that `length` leaves out. It stays valid until the world next ticks, saves or restores. */
UT_API ut_status ut_world_save(ut_world *world, const char **text, size_t *length, ut_error *error);

/* Gives the present number of an entity in a save, or UT_NONE if it is gone. */
typedef ut_entity ut_resolve_fn(void *user, ut_entity saved);

/* Returns to a save; add the agents and adverts first. Running actions are cancelled and saved ones
 * start again. What concerns an agent, target or action that is gone is left out. Without
 * `resolve`, entities have kept their numbers. */
UT_API ut_status ut_world_restore(ut_world *world, const char *text, size_t length,
                                  ut_resolve_fn *resolve, void *user, ut_error *error);

/* Gives `to` the whole state of `from`: its seed, budget and `durations`, clock, agents and their
 * handles, adverts, timers, claims, draws and unread events. Both then go on alike. To take a
 * snapshot, copy a world into a spare one; to rewind, copy it back. `to` keeps its allocator,
 * workers, context and recording, and drops its own unread events. The two share their sources,
 * which must last while either refers to them. It allocates only where `to` has never been as
 * large. */
UT_API ut_status ut_world_copy(ut_world *to, const ut_world *from, ut_error *error);

/* ---- Recording ------------------------------------------------------------------------------- */

/* Takes some whole lines of a trace, which do not end in a NUL. False ends the recording. */
typedef bool ut_write_fn(void *user, const char *bytes, size_t length);

/* Whether to record an agent in the tick that is beginning. */
typedef bool ut_follow_fn(void *user, ut_entity agent);

/* What to record, and where to. */
typedef struct ut_record_def {
    ut_write_fn *write;
    ut_follow_fn *follow; /* NULL for all agents. */
    void *user;           /* For both. */
    uint32_t every;       /* An agent is recorded at most once in so many ticks. */
    uint32_t candidates;  /* How many of its best targets each action keeps; 0 for all. */
} ut_record_def;

/* Every decision of every agent, with all its candidates. */
UT_API ut_record_def ut_default_record_def(ut_write_fn *write, void *user);

/* Starts a trace, as in docs/reference/recording.md, in place of any that the world is writing;
 * NULL only ends that. `write` gets the first line at once, a tick's lines from ut_tick_end, and
 * any other from the call that it tells of. No decision changes, but callbacks are also asked for
 * what a decision would skip. A tick that gives UT_NO_MEMORY may have left lines out. */
UT_API ut_status ut_world_record(ut_world *world, const ut_record_def *def, ut_error *error);

#ifdef __cplusplus
}
#endif

#endif
