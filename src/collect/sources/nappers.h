/*
 * Learns when a sleeping thread is due to wake, from the system call that /proc shows it in.
 * Nothing else tells a timer from a wait for another thread, once a halt has outlasted both.
 */
#pragma once

#include "account/evidence.h"

#include <sys/types.h>

enum {
	MOST_NAPPERS = 4
};

/* A zeroed one with the evidence is ready. */
struct nappers {
	struct evidence *evidence;
	struct napper {
		pid_t tid; /* 0 where the place is free */
		size_t nap;
		int64_t cpu_ns; /* as it fell asleep */
	} followed[MOST_NAPPERS];
	int inspections; /* since the last beat */
};

/* Whether a thread is waiting for nothing but time. False if that cannot be seen. */
bool thread_is_napping(pid_t tid);

/* Each beat inspects only a few threads, so that a crowd of sleepers costs no more than those. */
bool nappers_have_time(const struct nappers *nappers);

/* A thread has been asleep for a beat or so. Adds its nap to the evidence, if it is in one. */
void nappers_inspect(struct nappers *nappers, pid_t tid, int64_t since_ns);

/* For each beat, and the end: sees which naps run their course, and what their threads do next. */
void nappers_follow(struct nappers *nappers, int64_t now_ns);
