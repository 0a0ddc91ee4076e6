/* From what polling found in each interval, to the delay of the whole run. */
#pragma once

#include "account/evidence.h"

struct interval {
	int64_t end_ns;
	int64_t busy_ns;     /* some thread wanted a CPU */
	int64_t runnable_ns; /* summed over threads */
	int64_t cpu_ns;	     /* of the threads that were seen */
	int64_t unseen_ns;   /* the part of runnable that no seen thread accounts for */
	int64_t edge_ns;     /* the part of unseen next to a poll that found no thread runnable */
	int64_t relayed_ns; /* the part of busy in which threads also slept, maybe for each other */
	int64_t paced_ns;   /* of relayed, what a thread that sleeps would need even with no wait */
	int64_t lulls; /* polls just after relayed work that found a nap, or no thread runnable */
	int64_t turns;
	int64_t catch_up_ns; /* to add to its working time, for threads that are ahead or behind */
	int64_t company_ns;  /* busy, times the number of threads that did real work */
	int64_t churned_ns;  /* the part of the interval in which threads came and went */
	bool begins_idle;    /* the poll at that end found no thread runnable */
	bool ends_idle;
};

/* Adds the next interval to one that ends where it starts. */
void interval_absorb(struct interval *interval, const struct interval *next);

/* Sets the evidence's timeline, delay and denied CPU time. */
void intervals_conclude(const struct interval *intervals, size_t count, int cpus,
			struct evidence *evidence);
