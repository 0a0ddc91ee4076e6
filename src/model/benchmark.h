/* Commands that were run many times. Each member is explained in benchmark.c. */
#pragma once

#include "model/type.h"

struct benchmark {
	const char *name;
};

struct benchmarks {
	LIST(struct benchmark) benchmarks;
};

extern const struct type tally_benchmark_type;
extern const struct type tally_benchmarks_type;
