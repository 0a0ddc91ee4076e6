/* Prints the one-line description of a run. As in the library, what nobody counts is -1. */
#include "report/text/description.h"

#include "base/format.h"

#include <inttypes.h>

static struct figure quotient(int64_t amount, int64_t unit, int decimals)
{
	if (amount < 0 || unit <= 0)
		return (struct figure){ "-1" };
	return tally_fixed(ratio(amount, unit), decimals);
}

/* The program's own count, or else that of its runtime, or else its pauses. */
static struct collections collections_of(const struct report *report)
{
	const struct collections *counted = report->counters.collections;
	const struct gc *gc = report->gc;

	if (counted && counted->count != UNKNOWN)
		return *counted;
	if (!gc)
		return (struct collections){ UNKNOWN, UNKNOWN, UNKNOWN };
	return (struct collections){
		.count = gc->collections != UNKNOWN ? gc->collections : gc->pauses.count,
		.total_ns = gc->pauses.total_ns,
	};
}

void tally_print_description(struct page *page, const struct report *report)
{
	const struct allocation *allocation = report->counters.allocation;
	const struct locks *locks = report->counters.locks;
	const struct ledger *time = report->time;
	struct collections collections = collections_of(report);

	if (!time || (!allocation && !locks && collections.count == UNKNOWN))
		return;
	tally_print(page, "\n  cpu %s ms busyCores %s alloc %s MB gc %" PRId64 " in %s ms",
		    quotient(time->cpu_ns, MILLISECOND, 1).text,
		    quotient(time->cpu_ns, time->wall_ns, 2).text,
		    quotient(allocation ? allocation->bytes : UNKNOWN, 1000000, 1).text,
		    collections.count, quotient(collections.total_ns, MILLISECOND, 0).text);
	if (locks)
		tally_print(page, " lock %" PRId64 " acquisitions wait %s ms held %s ms",
			    locks->acquisitions, quotient(locks->wait_ns, MILLISECOND, 1).text,
			    quotient(locks->held_ns, MILLISECOND, 1).text);
	tally_print(page, "\n");
}
