/* A brain that plans. To eat, a cook buys a meal, or else picks food from a bush and cooks it. All
 * stand on one line: the cooks at 0, and the places at 10, 20 and 30. */
#ifndef TEST_KITCHEN_H
#define TEST_KITCHEN_H

#include "test_brain.h"

enum { COOKS = 300, NEAR = COOKS, MIDWAY, FAR, KITCHEN };
enum { EAT, COOK, PICK, BUY, IDLE, KITCHEN_ACTIONS };

/* The inputs. The host supplies those before EFFORT, and the coordinates. */
enum { HUNGER, HAS_MEAL, HAS_FOOD, HAS_COIN, PRICE, EFFORT, NEARNESS, KITCHEN_INPUTS };

/* Sets an action's `needs` or `gives`, as in NEEDS(action, {"has_food", true}). They last until the
 * end of the block. */
#define CONDITIONS(list, count, ...)                                                               \
    ((list) = (const ut_condition[]){__VA_ARGS__},                                                 \
     (count) = COUNT(((const ut_condition[]){__VA_ARGS__})))
#define NEEDS(action, ...) CONDITIONS((action).needs, (action).need_count, __VA_ARGS__)
#define GIVES(action, ...) CONDITIONS((action).gives, (action).give_count, __VA_ARGS__)

typedef struct kitchen {
    ut_input_def inputs[KITCHEN_INPUTS];
    ut_term_def hunger_and_effort[2], nearness;
    ut_action_def actions[KITCHEN_ACTIONS + 1]; /* The last is spare. */
    ut_brain_def def;
    float values[EFFORT][KITCHEN], x[KITCHEN], y[KITCHEN];
} kitchen;

/* Fills in the definition, for a test to change. Every cook has hunger 1 and nothing else. */
void kitchen_define(kitchen *self);

/* Adds the spare action, with no terms, and returns it. */
ut_action_def *kitchen_add(kitchen *self, const char *name);

/* Binds all that a brain of this kitchen has. The list "places" has the three places. */
void kitchen_bind(const kitchen *self, ut_sources *sources);

/* Compiles and binds the definition. */
test_brain kitchen_open(const kitchen *self);

/* Such as "pick@0 cook eat = 5", where 0 is the nearest place. It lasts until the next call. */
const char *plan_in_words(ut_plan plan);

/* The first candidate of that name, which the report must have. */
const ut_candidate *candidate_named(ut_report report, const char *name);

#endif
