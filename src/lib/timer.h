/*
 * The clock that times spans: the TSC, scaled to nanoseconds, where the kernel itself trusts it,
 * and CLOCK_MONOTONIC elsewhere. It may drift from that clock by some parts in a million.
 */
#pragma once

#include "lib/library.h"

struct timer {
	uint64_t
		scale; /* nanoseconds a tick, with 32 bits of fraction; 0 while the TSC is unused */
	int64_t offset_ns;
};

INTERNAL extern struct timer tally_timer;

void tally_timer_configure(void);

/* Reads CLOCK_MONOTONIC, and scales the TSC once enough time has passed to do it well. */
int64_t tally_timer_read_slowly(void);

static inline uint64_t timer_ticks(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	return 0;
#endif
}

static inline int64_t timer_scaled(uint64_t ticks, uint64_t scale)
{
	return (int64_t)((wide_sum)ticks * scale >> 32);
}

/* Always positive. */
static inline int64_t timer_ns(void)
{
	uint64_t scale = ACQUIRE(tally_timer.scale);

	if (UNLIKELY(!scale))
		return tally_timer_read_slowly();
	return timer_scaled(timer_ticks(), scale) + tally_timer.offset_ns;
}

/* The TSCs of two CPUs may differ by a few ticks. */
static inline uint64_t timer_elapsed(int64_t start_ns, int64_t end_ns)
{
	return end_ns > start_ns ? (uint64_t)end_ns - (uint64_t)start_ns : 0;
}
