/* How long an interval's work would take on CPUs of its own. */
#pragma once

#include "account/polling/interval.h"

/* What is carried from one interval to the next. */
struct parallelism {
	int64_t runnable;   /* threads that work, at the last poll */
	double lately;	    /* the most threads at once, halving its lead with each interval */
	double preemptions; /* of threads that take turns, lately */
	double switches;    /* of any kind, likewise */
	LIST(int64_t) cpu_by_set;
};

struct interval_work {
	int64_t busy_ns;     /* some thread wanted a CPU */
	int64_t seen_ns;     /* the part of that in which a thread that was seen did */
	int64_t runnable_ns; /* summed over the threads that were seen to work */
	int64_t cpu_ns;	     /* of those that were seen */
	struct estimate length;
	int64_t unseen_ns;	       /* runnable time of threads that came or went */
	struct estimate unseen_length; /* how long that would take, were it all CPU time */
};

struct interval_work parallelism_estimate(struct parallelism *parallelism,
					  const struct interval *interval,
					  const struct evidence *evidence);

void parallelism_release(struct parallelism *parallelism);
