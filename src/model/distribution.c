/* The meaning of each figure of a distribution. */
#include "model/distribution.h"

static const struct field distribution_fields[] = {
	FIELD(distribution, count, "How many samples there were."),
	FIELD(distribution, total_ns, "Their sum."),
	FIELD(distribution, min_ns, "The smallest."),
	FIELD(distribution, mean_ns, "Their mean."),
	FIELD(distribution, p50_ns, "The median."),
	FIELD(distribution, p90_ns, "The 90th percentile."),
	FIELD(distribution, p99_ns, "The 99th percentile."),
	FIELD(distribution, p999_ns, "The 99.9th percentile."),
	FIELD(distribution, max_ns, "The largest."),
	FIELD(distribution, percentile, "Where the tail begins."),
	FIELD(distribution, tail_count, "How many samples are in the tail."),
	FIELD(distribution, tail_mean_ns, "The mean of the samples in the tail."),
};
const struct type tally_distribution_type = RECORD(distribution, distribution_fields);
