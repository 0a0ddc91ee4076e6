/*
 * The clock that times spans: the TSC, scaled to nanoseconds, where the kernel itself trusts it,
 * and CLOCK_MONOTONIC elsewhere. It may drift from that clock by some parts in a million.
 */
#pragma once

#include "lib/library.h"

/* Some machines reset the TSC when they sleep: this keeps the timer positive even then. */
#define TIMER_ORIGIN_NS (INT64_C(1) << 61)

struct timer {
	uint64_t scale; /* nanoseconds a tick, with 32 bits of fraction */
	int64_t offset_ns;
	int64_t scaling_due_ns; /* on CLOCK_MONOTONIC */
};

INTERNAL extern struct timer tally_timer;

void tally_timer_configure(void);

/* Scales the TSC, if enough time has passed to do it well. */
RARE void tally_timer_try_to_scale(int64_t now_ns);

/* A recent reading of the timer, on CLOCK_MONOTONIC. */
int64_t tally_timer_to_monotonic(int64_t time_ns);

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

/* 0 while the TSC is unused. */
static inline uint64_t timer_scale(void)
{
	return ACQUIRE(tally_timer.scale);
}

static inline int64_t timer_from_tsc(uint64_t scale)
{
	return timer_scaled(timer_ticks(), scale) + tally_timer.offset_ns;
}

INLINED int64_t timer_from_kernel(void)
{
	struct timespec now;
	int64_t now_ns;

	clock_gettime(CLOCK_MONOTONIC, &now);
	now_ns = now.tv_sec * SECOND + now.tv_nsec;
	if (UNLIKELY(now_ns >= PEEK(tally_timer.scaling_due_ns)))
		tally_timer_try_to_scale(now_ns);
	return TIMER_ORIGIN_NS + now_ns;
}

/* Always positive. */
INLINED int64_t timer_ns(void)
{
	uint64_t scale = timer_scale();

	return LIKELY(scale) ? timer_from_tsc(scale) : timer_from_kernel();
}

/* The TSCs of two CPUs may differ by a few ticks. */
static inline uint64_t timer_elapsed(int64_t start_ns, int64_t end_ns)
{
	return end_ns > start_ns ? (uint64_t)end_ns - (uint64_t)start_ns : 0;
}
