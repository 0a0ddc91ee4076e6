/* Follows how many CPUs the program wants and has, and who is to blame for the difference. */
#pragma once

#include "account/evidence.h"
#include "account/tasks.h"

/* Sums over time. CPU time that is wanted and not had is denied. */
struct shortfall {
	int64_t certain_ns;  /* denied because another program or a quota held the CPU */
	int64_t possible_ns; /* denied for that reason, or just by where the scheduler put threads
			      */
	int64_t certainly_short_ns; /* wall time with any of the first kind: no delay can be longer
				     */
	int64_t possibly_short_ns;  /* wall time with only the second */
	int64_t share_ns;	    /* the delay, if all runnable threads could have run at once */
	int64_t unseen_ns;	    /* wall time with a thread in an unknown state */
};

/* A zeroed one with a timeline, CPUs and the time is ready. */
struct demand {
	struct timeline *timeline;
	int cpus;
	int foreign_cpus; /* or NOBODY */
	int64_t now_ns;
	int64_t cpu_ns;	   /* that it has had so far */
	int64_t vacant_ns; /* in which it had none */
	struct shortfall shortfall;

	int running;
	int queued;
	int unknown;
	int usurped; /* CPUs that run none of our threads, though they owe one the rest of its turn
		      */
	int64_t off_cpu_since_ns; /* when it began to want a CPU and have none */
	LIST(struct cpu_demand) by_cpu;
};

void demand_advance(struct demand *demand, int64_t time_ns);

/* A task enters a state on a CPU (+1), or leaves it (-1). */
void demand_count(struct demand *demand, enum task_state state, int32_t cpu, int change);

void demand_release(struct demand *demand);
