/* The little that has to be known of a CTF trace's metadata before libbabeltrace2 is given it. */
#pragma once

#include "base/error.h"

struct metadata {
	bool is_of_user_space; /* a program's trace, which an LTTng session keeps beside the
				  kernel's */
	bool is_ctf2;
};

/* Fails for a kernel trace's that is cut short, since libbabeltrace2 2.0 would read that for ever.
 */
int metadata_check(const char *path, struct metadata *metadata, struct error *error);
