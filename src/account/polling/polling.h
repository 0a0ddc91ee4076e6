/*
 * The active clock of a run whose threads are only polled. With no wake-ups there is no graph, so
 * in each interval between polls: active = idle + work / the threads that could have run at once.
 */
#pragma once

#include "account/polling/interval.h"
#include "account/polling/pacing.h"
#include "account/polling/parallelism.h"

struct polling {
	struct polls polls;
	struct interval interval;
	struct parallelism parallelism;
	struct pacing pacing;
	struct breakdown *breakdown;
	int64_t cpu_ns, runnable_ns, churn_idle_ns, edge_ns, unseen_ns, busy_ns, intervals, doubtful_ns, unexplained_ns, halted_ns, halt_end_ns, work_after_halt_ns, standstill;
	bool was_working, worked_before_halt, had_timer;
	struct estimate unseen_length;
};

void polling_open(struct polling *polling, const struct evidence *evidence, struct breakdown *breakdown);
void polling_release(struct polling *polling);

void polling_receive(struct polling *polling, const struct observation *observation,
		     cpu_set_list *cpu_sets);

/* The evidence has its end. Completes the breakdown. */
void polling_finish(struct polling *polling);
