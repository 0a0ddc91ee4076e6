/* The meaning of each figure of a benchmark. */
#include "model/benchmark.h"

static const struct field benchmark_fields[] = {
	FIELD(benchmark, name, "The name by which it is compared."),
};
const struct type tally_benchmark_type = RECORD(benchmark, benchmark_fields);

static const struct field benchmarks_fields[] = {
	SPARSE_FIELD_AS(benchmarks, benchmarks, LIST_OF(&tally_benchmark_type),
			"The commands that were measured."),
};
const struct type tally_benchmarks_type = RECORD(benchmarks, benchmarks_fields);
