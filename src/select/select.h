/* From scores to a choice: which actions compete, and which of their candidates wins. */
#ifndef UT_SELECT_SELECT_H
#define UT_SELECT_SELECT_H

#include "score/scorer.h"

/* For each of those rows of the block, scores the highest rank that has any candidate. */
void ut_score_ranks(ut_scorer *scorer, ut_mask rows);

/* Gives those of the rows that have no choice the first fallback that they can take. */
void ut_fall_back(ut_scorer *scorer, ut_mask rows);

/* Gives a scorer the shortlists that its brain's selector needs, if any. False if it has halted. */
bool ut_prepare_selector(ut_scorer *scorer);

/* Chooses from those shortlists. */
void ut_run_selector(ut_scorer *scorer);

/* Orders the candidates of one agent, best first. */
bool ut_sort_scored(ut_fetcher *fetch, ut_scored *all, uint32_t count);

/* The winner among one agent's candidates under a random selector, which may reorder them. */
const ut_scored *ut_draw_winner(ut_fetcher *fetch, ut_scored *all, uint32_t count);

/* What a candidate draws under a random selector, whatever its score. */
double ut_luck(ut_fetcher *fetch, const ut_scored *scored);

#endif
