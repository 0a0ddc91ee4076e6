/*
 * Notices halts. A stop or a freeze shows in no clock and no counter, but it makes a timer late by
 * more than its thread waited for a CPU. A halt of the command alone has to be looked for.
 */
#pragma once

#include "account/evidence.h"
#include "os/proc.h"

/* One thread's view of how long it has been able to run. */
struct pulse {
	int64_t time_ns;
	int64_t cpu_ns;
	int64_t queued_ns; /* 0 where the kernel does not count it */
};

/* The calling thread's schedstat file, or -1. */
int pulse_open(void);
struct pulse pulse_take(int schedstat);

/*
 * A thread took one pulse, slept until `due_ns`, and took another. Adds the halt, if there was
 * one, and says so.
 */
bool heartbeat_check(struct evidence *evidence, struct pulse before, int64_t due_ns,
		     struct pulse after);
