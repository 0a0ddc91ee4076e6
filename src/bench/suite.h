/* Lists the benchmarks' latency series in the report itself, where they can be scored. */
#pragma once

#include "bench/plan.h"

/* The series' own name if there is one benchmark in all, or else "BENCHMARK/SERIES". */
const char *suite_series_name(struct report *report, const struct plan *plan,
			      const struct benchmark *benchmark, const char *series);

/* Where the tail of each series begins, by that name. */
struct percentiles {
	double (*of)(const void *context, const char *series);
	const void *context;
};

/* Both leave out a benchmark whose runs failed, since failing fast would score well. */
void suite_add_series(struct report *report, const struct plan *plan);

/* A benchmark that reported no series stands as one itself: each run is a round of one sample. */
void suite_add_commands(struct report *report, const char *metric, struct percentiles percentiles);
