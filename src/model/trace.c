/* The meaning of each figure of a kernel trace. */
#include "model/trace.h"

static const struct field trace_fields[] = {
	FIELD(trace, events, "How many events were read."),
};
const struct type tally_trace_type = RECORD(trace, trace_fields);
