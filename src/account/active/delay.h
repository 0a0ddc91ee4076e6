/*
 * How much a run was delayed by waiting for CPUs, from two models that err on different programs.
 * The replay knows what waited for what. Sharing assumes that all runnable threads could have run
 * at once, and needs no such knowledge. The replay gives the estimate, and both give the bounds.
 */
#pragma once

#include "account/active/demand.h"
#include "account/active/script.h"

/* Sums over the acts so far. A zeroed one is empty. */
struct delay {
	int64_t replayed_ns;
	int64_t strictly_replayed_ns;
	struct shortfall shortfall; /* as it was when the last act ended */
};

/* Counts that the models' own errors grow with. */
struct disturbance {
	int64_t preemptions;
	int64_t long_waits; /* in which the program had no CPU at all */
	int64_t unmeasured_sleep_ns;
	int64_t exit_gap_ns; /* from where records of exits stop to where their parents wake */
	bool lost_records;
};

void delay_add_act(struct delay *delay, struct script *script, const struct demand *demand,
		   const struct evidence *evidence, bool is_last);

/* Sets the evidence's delay and denied CPU time. Its weather must be in. */
void delay_conclude(const struct delay *delay, struct disturbance disturbance,
		    struct evidence *evidence);
