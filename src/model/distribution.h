/* A summary of many durations. Each member is explained in distribution.c. */
#pragma once

#include "model/type.h"

struct distribution {
	int64_t count;
	int64_t total_ns;
	int64_t min_ns;
	int64_t mean_ns;
	int64_t p50_ns;
	int64_t p90_ns;
	int64_t p99_ns;
	int64_t p999_ns;
	int64_t max_ns;
	double percentile;
	int64_t tail_count;
	int64_t tail_mean_ns;
};

extern const struct type tally_distribution_type;
