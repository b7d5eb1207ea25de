/* A workload of workloads.lua, copied into C, and the ways to decide it there. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "utility.h"

enum { MAX_INPUTS = 16, MAX_ACTIONS = 16, MAX_AXES = 16 };

typedef struct bench_input {
    const char *name;
    ut_domain of; /* The only pair input is the distance. */
    float hi;
} bench_input;

typedef struct bench_axis {
    uint32_t input;
    ut_curve_kind kind;
    float m, k, c, b;
} bench_axis;

typedef struct bench_action {
    const char *name;
    float weight;
    uint32_t axis_count;
    bench_axis axes[MAX_AXES];
} bench_action;

/* Agents or targets, laid out both ways. Their fields are the inputs, then x and y. */
typedef struct bench_crowd {
    uint32_t count, fields;
    float *structs; /* [entity * fields + field] */
    float *columns; /* [field * count + entity] */
} bench_crowd;

typedef struct bench_workload {
    bench_input inputs[MAX_INPUTS];
    bench_action actions[MAX_ACTIONS];
    uint32_t input_count, action_count;
    float momentum;
    bench_crowd agents, targets; /* As entities, the targets follow the agents. */
    ut_choice *current;          /* Or NULL. */
    ut_choice *choices;
} bench_workload;

/* The baseline: an early exit on zero, and actions tried by weight until none can win. */
void bench_scalar(const bench_workload *workload);

/* The library, ready to decide a workload. Start from {0}. */
typedef struct bench_core {
    ut_brain *brain;
    ut_sources *sources;
    ut_scratch *scratch;
    ut_world *world; /* Or NULL. */
} bench_core;

ut_status bench_core_open(bench_core *core, const bench_workload *workload, bool from_structs,
                          ut_error *error);
ut_status bench_core_decide(bench_core *core, const bench_workload *workload, ut_error *error);
void bench_core_close(bench_core *core);

/* Gives an open core a world. A tick writes the choices of the agents whose actions start. */
ut_status bench_world_open(bench_core *core, const bench_workload *workload, ut_error *error);
ut_status bench_world_tick(bench_core *core, const bench_workload *workload, bool helped,
                           ut_error *error);

#endif
