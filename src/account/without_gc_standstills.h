/* Finds the instants in which every busy process of a run was paused. */
#pragma once

#include "account/without_gc.h"

/* A stretch of the run in which some process was paused. */
struct standstill {
	int64_t start_ns;
	int64_t end_ns;
	int64_t beginnings; /* how many pauses began with it */
	double share;	    /* of it, in which no other process was busy */
};

typedef LIST(struct standstill) standstill_list;

/* In order of time, on the heap. The findings must be tidy; the other two may be NULL. */
standstill_list standstills_find(const struct gc_findings *findings,
				 const struct timeline *timeline, const process_list *processes);
