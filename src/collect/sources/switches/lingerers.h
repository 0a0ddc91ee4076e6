/*
 * Threads whose inherited records have ended though they are still there: a large process that
 * is giving back its memory, or one that has run a setuid or unreadable program.
 */
#pragma once

#include "collect/sources/switches/decoder.h"

/* A zeroed one is empty. */
struct lingerers {
	LIST(struct lingerer) all;
	size_t first_living;
	bool any_hidden; /* one is not exiting at all: it runs on, and may start others, unseen */
};

/* Whether it has yet to finish exiting. */
bool thread_is_there(int32_t tid);

/* Starts to watch a thread if it is still there, and says whether it is. */
bool lingerers_add(struct lingerers *lingerers, struct departure thread);

/* Records each one's counters, and buries those that have gone. Returns whether any remain. */
bool lingerers_poll(struct lingerers *lingerers, struct decoder *decoder, int64_t now_ns);

void lingerers_release(struct lingerers *lingerers);
