/* What a program counts about itself: allocation, locks and collections. See counters.c. */
#pragma once

#include "model/type.h"

struct allocation {
	int64_t bytes;
	int64_t count;
	const char *source;
};

struct named_lock {
	const char *name;
	int64_t acquisitions;
	int64_t contentions;
	int64_t wait_ns;
	int64_t held_ns;
};

struct locks {
	int64_t acquisitions;
	int64_t contentions;
	int64_t wait_ns;
	int64_t held_ns;
	LIST(struct named_lock) by_name;
};

struct collections {
	int64_t count;
	int64_t total_ns;
	int64_t cpu_ns;
};

struct counters {
	struct allocation *allocation;
	struct locks *locks;
	struct collections *collections;
};

extern const struct type tally_allocation_type;
extern const struct type tally_locks_type;
extern const struct type tally_collections_type;
extern const struct type tally_counters_type;
