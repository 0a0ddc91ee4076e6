/* Named series of latency samples, and their scores. See latency.c. */
#pragma once

#include "model/distribution.h"

struct latency_series {
	const char *name;
	struct distribution distribution;
	double score;
};

struct latencies {
	LIST(struct latency_series) latency;
};

extern const struct type tally_latency_series_type;
extern const struct type tally_latencies_type;
