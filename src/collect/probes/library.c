/* Gives instrumented processes a folder for their channels, and reads what they left in it. */
#include "account/activity.h"
#include "channel/folder.h"
#include "collect/probes/entry.h"
#include "collect/probes/findings.h"
#include "collect/probes/probes.h"

#include "base/format.h"

#include <unistd.h>

static const char folder_name[] = "channels";

/* If the last command removed the scratch folder, this one still runs, and harvest warns. */
static int prepare(const char *folder, struct environment *environment,
		   __attribute__((unused)) struct error *error)
{
	entry_create(folder, folder_name, S_IFDIR);
	environment_put(environment, CHANNEL_VARIABLE "=%s", entry_path(folder, folder_name).text);
	return 0;
}

static void add_pauses(struct harvest *harvest, const struct channel_process *process)
{
	int64_t listed_ns = 0;

	LIST_EACH(pause, &process->pauses) {
		*LIST_ADD(&harvest->gc.pauses) =
			(struct gc_pause){ process->pid, pause->start_ns, pause->end_ns };
		add_to(&listed_ns, pause->end_ns - pause->start_ns);
	}
	if (!process->pauses_complete && process->paused_ns > listed_ns)
		add_to(&harvest->gc.unlisted_ns, process->paused_ns - listed_ns);
}

static void add_process(struct harvest *harvest, const struct channel_process *process)
{
	bool marks_pauses = process->paused_ns != UNKNOWN;

	if (marks_pauses)
		add_pauses(harvest, process);
	harvest->gc.watched |= marks_pauses;
	gc_findings_add_cpu(&harvest->gc, process->gc_cpu_ns, marks_pauses);
}

/* An orphan's spans can go on after the run. */
static void place_spans(const struct harvest *harvest, const struct channels *channels)
{
	activity_span_list spans = { 0 };

	LIST_EACH(span, &channels->spans) {
		int64_t start_ns = greatest(span->start_ns, harvest->start_ns);
		int64_t end_ns = least(span->start_ns + span->length_ns, harvest->end_ns);

		if (start_ns < end_ns)
			*LIST_ADD(&spans) =
				(struct activity_span){ span->name, span->pid, span->tid,
							start_ns - harvest->start_ns,
							end_ns - start_ns };
	}
	activity_place_phases(harvest->report, &spans,
			      channels->ended_spans - (int64_t)spans.count);
}

static void add_channels(struct harvest *harvest, const struct channels *channels)
{
	struct report *report = harvest->report;
	struct allocation *runtimes_allocation = report->counters.allocation;
	struct gc *runtimes_gc = report->gc;
	bool both_paused;

	report->counters.allocation = NULL;
	report->gc = NULL;
	tally_channels_report(channels, report);
	LIST_EACH(process, &channels->processes)
		add_process(harvest, process);
	if (channels->wants_spans)
		place_spans(harvest, channels);
	if (runtimes_allocation)
		findings_add_heap(report, runtimes_allocation);
	both_paused = runtimes_gc && report->gc;
	if (runtimes_gc)
		report->gc = runtimes_gc;
	if (both_paused)
		findings_pool_pauses(harvest);
	if (harvest->gc.unlisted_ns)
		tally_warn(report, "pauses_not_placed",
			   "Only the first %s pauses of a process are put on the run's timeline. "
			   "The other %s are taken out of active time at the same rate, and are "
			   "missing from marked spans.",
			   tally_count(CHANNEL_MOST_PAUSES).text,
			   tally_duration(harvest->gc.unlisted_ns).text);
}

static void harvest_channels(struct harvest *harvest)
{
	struct entry_path path = entry_path(harvest->folder, folder_name);
	struct channels channels = { .wants_spans = harvest->report->processes != NULL };
	struct error error;

	if (rmdir(path.text) == 0)
		return; /* it was empty, as it is for most commands */
	if (tally_channel_folder_read(path.text, &channels, &error) == 0)
		add_channels(harvest, &channels);
	else
		tally_warn(harvest->report, "channels_lost",
			   "Whatever libwalltally measured is missing: %s.", error.message);
	tally_channels_release(&channels);
}

const struct probe library_probe = { prepare, harvest_channels };
