/* Completes the ledger and the timeline from what the other probes found. */
#include "account/activity.h"
#include "collect/probes/findings.h"
#include "collect/probes/probes.h"

static int prepare(__attribute__((unused)) const char *folder,
		   __attribute__((unused)) struct environment *environment,
		   __attribute__((unused)) struct error *error)
{
	return 0;
}

static void place_pauses(const struct harvest *harvest)
{
	activity_span_list spans = { 0 };

	LIST_EACH(pause, &harvest->gc.pauses)
		*LIST_ADD(&spans) = (struct activity_span){
			.pid = pause->pid,
			.tid = UNKNOWN,
			.start_ns = pause->start_ns - harvest->start_ns,
			.length_ns = pause->end_ns - pause->start_ns,
		};
	activity_place_pauses(harvest->report, &spans);
}

static void close_ledger(struct harvest *harvest)
{
	struct report *report = harvest->report;
	struct gc_clock clock;

	findings_open_clock(harvest, &clock);
	gc_clock_settle(&clock, report->time);
	gc_clock_close(&clock);
	if (report->processes)
		place_pauses(harvest);
}

const struct probe closing_probe = { prepare, close_ledger };
