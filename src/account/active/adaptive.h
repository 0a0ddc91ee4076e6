/*
 * Some threads do more when the machine is slow: one that polls sleeps more often, and one that
 * shares a queue takes the work that a held-up sibling leaves. Others wait only when it is slow,
 * for a lock whose holder has lost its CPU. Replayed as written, all these would carry the delay
 * over. What gives them away is that they end just when something else does.
 */
#pragma once

#include "account/active/script.h"

/* A step of real work has ended in a sleep or an exit. */
void adaptive_note_finisher(struct script *script, int32_t index);

/* A thread has woken its sibling, whose new step this is. */
void adaptive_note_sibling_wake(const struct script *script, struct step *step,
				struct strand *waker);

/* Before a replay: takes halts out of the sleeps, and marks the sleeps that only fill time. */
void adaptive_mark_sleeps(struct script *script, const halt_list *halts);

bool is_round_sleep(int64_t slept_ns);

/* Whether a step waits for a time, rather than for its cause. A strict replay doubts guesses. */
bool step_is_timed(const struct step *step, bool strict);
