/* The meaning of each figure of a latency series. */
#include "model/latency.h"

static const struct field series_fields[] = {
	FIELD(latency_series, name, "The series' name."),
	MERGED_FIELDS(latency_series, distribution, &tally_distribution_type),
	FIELD(latency_series, score, "100 times the reference over the tail mean."),
};
const struct type tally_latency_series_type = RECORD(latency_series, series_fields);

static const struct field latencies_fields[] = {
	FIELD_AS(latencies, latency, LIST_OF(&tally_latency_series_type), "Latency series."),
};
const struct type tally_latencies_type = RECORD(latencies, latencies_fields);
