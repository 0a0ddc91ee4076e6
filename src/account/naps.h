/* What sleeps of a known length say of a run. */
#pragma once

#include "account/evidence.h"

/* The first deadline in a stretch of a nap that reached it, or UNKNOWN. */
int64_t naps_first_deadline(const struct evidence *evidence, int64_t from_ns, int64_t to_ns);

/*
 * The longest nap that the program must have waited for, or NULL. One that is repeated does not
 * count, since that thread may only be keeping an eye on the others for as long as they take.
 */
const struct nap *naps_longest_awaited(const struct evidence *evidence);
