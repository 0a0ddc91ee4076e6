/* Searches a run's naps. */
#include "account/naps.h"

int64_t naps_first_deadline(const struct evidence *evidence, int64_t from_ns, int64_t to_ns)
{
	int64_t first_ns = to_ns;

	LIST_EACH(nap, &evidence->naps)
		if (nap->ran_out && nap->deadline_ns >= from_ns)
			first_ns = least(first_ns, nap->deadline_ns);
	return first_ns < to_ns ? first_ns : UNKNOWN;
}

static bool is_repeat_of(const struct nap *other, const struct nap *nap)
{
	bool overlaps = other->since_ns < nap->deadline_ns && nap->since_ns < other->deadline_ns;

	return !overlaps && 2 * nap_length_ns(other) > nap_length_ns(nap) &&
	       nap_length_ns(other) < 2 * nap_length_ns(nap);
}

const struct nap *naps_longest_awaited(const struct evidence *evidence)
{
	const struct nap *longest = NULL;

	LIST_EACH(nap, &evidence->naps)
		if (nap->ran_out && (!longest || nap_length_ns(nap) > nap_length_ns(longest)))
			longest = nap;
	LIST_EACH(nap, &evidence->naps)
		if (longest && is_repeat_of(nap, longest))
			return NULL;
	return longest;
}
