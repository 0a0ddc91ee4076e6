/* What a garbage collector did. Each member is explained in gc.c. */
#pragma once

#include "model/distribution.h"

struct gc {
	struct distribution pauses;
};

extern const struct type tally_gc_type;
