/* Completes the ledger from what the other probes found. */
#include "collect/probes/probes.h"

static int prepare(__attribute__((unused)) const char *folder,
		   __attribute__((unused)) struct environment *environment,
		   __attribute__((unused)) struct error *error)
{
	return 0;
}

static void close_ledger(struct harvest *harvest)
{
	struct report *report = harvest->report;
	struct gc_clock clock;

	gc_findings_tidy(&harvest->gc, harvest->start_ns, harvest->end_ns);
	gc_clock_open(&clock, &harvest->gc, harvest->timeline, report->processes);
	gc_clock_settle(&clock, report->time);
	gc_clock_close(&clock);
}

const struct probe closing_probe = { prepare, close_ledger };
