/* What a kernel trace shows beyond its processes. Each member is explained in trace.c. */
#pragma once

#include "model/type.h"

struct trace {
	int64_t events;
};

extern const struct type tally_trace_type;
