/* How long an interval's work would take on CPUs of its own. */
#pragma once

#include "account/polling/interval.h"

/* What is carried from one interval to the next. A zeroed one is ready. */
struct parallelism {
	int64_t runnable; /* threads, at the last poll */
	int64_t catch_up_ns;
	double overlap_ns, relay_ns, crew;
	LIST(int64_t) cpu_by_set;
};

struct interval_work {
	int64_t busy_ns;     /* some thread wanted a CPU */
	int64_t covered_ns;
	int64_t runnable_ns; /* summed over threads */
	int64_t cpu_ns;	     /* of the threads that were seen */
	struct estimate length;
	int64_t unseen_ns;		/* runnable time of threads that came and went */
	struct estimate unseen_length; /* what each of those nanoseconds would add, were it CPU time */
};

struct interval_work parallelism_estimate(struct parallelism *parallelism, const struct interval *interval,
					  const struct evidence *evidence);

void parallelism_release(struct parallelism *parallelism);
