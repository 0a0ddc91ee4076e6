/* The little that has to be known of a CTF trace's metadata before libbabeltrace2 is given it. */
#pragma once

#include "base/error.h"

/*
 * Says whether it is that of a program's trace, which an LTTng session keeps beside the kernel's.
 * Fails for any other that is cut short, since libbabeltrace2 2.0 would read that for ever.
 */
int metadata_check(const char *path, bool *is_of_user_space, struct error *error);
