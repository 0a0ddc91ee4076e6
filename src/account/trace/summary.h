/* From a closed playback to the figures, warnings and diagnosis of a report. */
#pragma once

#include "account/trace/playback.h"
#include "model/report.h"

/* A process is selected if it or one of its threads fits any of these. None at all selects all. */
struct selection {
	LIST(int64_t) ids;
	LIST(const char *) names; /* shell patterns */
};

static inline bool selection_is_empty(const struct selection *selection)
{
	return !selection->ids.count && !selection->names.count;
}

/* Fills the report's processes, its latency and the figures of its `trace`, which must exist. */
void summarize_playback(struct playback *playback, const struct selection *selection,
			double percentile, struct report *report);

/* Drops what is outside the window or the selection, and marks the tasks that stay as selected. */
void select_processes(const struct playback *playback, const struct selection *selection,
		      process_list *processes);

/* Adds the warnings and the diagnosis to a report that has its figures. */
void advise_on_trace(const struct playback *playback, struct report *report);
