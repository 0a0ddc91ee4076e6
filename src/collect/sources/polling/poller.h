/* Polls one run: all of the collector "basic", and what the others fall back on. */
#pragma once

#include "collect/sources/polling/census.h"
#include "collect/sources/source.h"

struct poller {
	const struct subject *subject;
	struct census census;
	struct polls polls;
	struct activity_recorder activity;
	int64_t glimpsed_poll; /* the last in which a sleeper was asked what it waits for */
	bool started;
};

void poller_begin(struct poller *poller, const struct subject *subject, int cpus);

/* Returns whether any thread has stirred since the last poll. */
bool poller_poll(struct poller *poller, int64_t now_ns);

/* The last poll, of a command that has exited and is not yet reaped. */
void poller_settle(struct poller *poller);

/* Completes the evidence. */
void poller_finish(struct poller *poller);

/* After that: fills an empty list with the processes that were seen, and adds their lanes to the
 * report. */
void poller_list(struct poller *poller, struct arena *arena, process_list *list);

void poller_release(struct poller *poller);
