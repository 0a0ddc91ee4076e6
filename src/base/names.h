/* Numbers distinct names from 0, in order of first sight. A zeroed table is empty. */
#pragma once

#include "base/list.h"
#include "base/map.h"

struct names {
	LIST(const char *) texts; /* by number */
	struct map by_hash;
	struct arena arena;
};

/* The name's number, or UNKNOWN if it has none. */
int64_t tally_names_find(const struct names *names, const char *bytes, size_t length);

/* The name's number, given to it now if need be. UNKNOWN if memory ran out. */
int64_t tally_names_add(struct names *names, const char *bytes, size_t length);

void tally_names_release(struct names *names);
