/* What a program counts about itself: allocation and locks. See counters.c. */
#pragma once

#include "model/type.h"

struct allocation {
	int64_t bytes;
	int64_t count;
	const char *source;
};

struct locks {
	int64_t acquisitions;
	int64_t wait_ns;
	int64_t held_ns;
};

struct counters {
	struct allocation *allocation;
	struct locks *locks;
};

extern const struct type tally_allocation_type;
extern const struct type tally_locks_type;
extern const struct type tally_counters_type;
