/* The kernel's clocks, in nanoseconds. */
#pragma once

#include "base/common.h"

#include <time.h>

/* UNKNOWN if there is no such clock, as for a process that has gone. */
static inline int64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) == 0 ? now.tv_sec * SECOND + now.tv_nsec : UNKNOWN;
}

static inline int64_t monotonic_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_of(int64_t duration_ns)
{
	return (struct timespec){ .tv_sec = duration_ns / SECOND, .tv_nsec = duration_ns % SECOND };
}
