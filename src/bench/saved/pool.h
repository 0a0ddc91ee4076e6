/*
 * Adds what one saved report measured to what others did. Names are shared with the source, not
 * copied, so it must outlive the result.
 */
#pragma once

#include "model/report.h"

/* Names that a saved report lacks are equal to one another. */
bool same_name(const char *a, const char *b);

/* The phase of that name, or NULL. */
struct phase *phase_named(const phase_list *phases, const char *name);

/* Count, total, mean and extremes stay exact. Percentiles and tails become unknown. */
void pool_distribution(struct distribution *into, const struct distribution *from);

/* Adds totals, phase by phase. What either side does not know, the sum does not. */
void pool_phases(struct arena *arena, phase_list *into, const phase_list *from);

/* Appends runs, with the figures that the program reported in them. Leaves the latency series. */
void pool_runs(struct arena *arena, struct benchmark *into, const struct benchmark *from);

/* Whether this is the report of one run, whose command did not succeed. */
bool run_failed(const struct report *report);

/* The report of one run as a benchmark of one run, named by its command. It has no phases. */
struct benchmark benchmark_of_run(struct arena *arena, const struct report *report);

bool benchmarks_match(const struct benchmark *a, const struct benchmark *b);

/* A sum that is unknown if either part is. */
static inline int64_t add_both(int64_t a, int64_t b)
{
	return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : add_known(a, b);
}
