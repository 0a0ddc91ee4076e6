/* What polling remembers of one thread until its intervals are settled. */
#pragma once

#include "account/active/polls.h"

struct thread_history {
	int64_t first_poll;
	int64_t last_poll;
	/*
	 * At each recent poll. Time that is neither on a CPU nor a finished wait is sleep, or a
	 * wait or a turn that is not yet booked: so sleep by then is the least of this, then and
	 * later.
	 */
	int64_t unbooked_ns[POLLS_HELD];
	int64_t cpu_ns[POLLS_HELD];
	bool forked[POLLS_HELD];
	int64_t turns;
	bool was_runnable;
	int64_t settled_cpu_ns;
	int64_t stirred_ns;  /* the end of the last interval in which it ran, other than for a halt
			      */
	int64_t lead_ns;     /* over the mean of the threads that have been runnable beside it */
	int64_t runnable_ns; /* in the interval being settled */
	int64_t ran_ns;
};
