/* The meaning of each figure of garbage collection. */
#include "model/gc.h"

static const struct field gc_fields[] = {
	FIELD_AS(gc, pauses, &tally_distribution_type, "The stop-the-world pauses."),
};
const struct type tally_gc_type = RECORD(gc, gc_fields);
