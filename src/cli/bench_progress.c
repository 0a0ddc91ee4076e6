/* Draws the progress bar. */
#include "cli/bench_progress.h"

#include "base/format.h"
#include "base/text.h"
#include "cli/status_line.h"
#include "os/clock.h"

#include <inttypes.h>
#include <math.h>

static void add_estimate(struct buffer *text, const struct progress *progress, bool may_end_early)
{
	int64_t seconds = progress->remaining_ns / SECOND + (progress->remaining_ns > 0);

	tally_buffer_add(text, " ");
	status_line_add_bar(text, progress->fraction);
	tally_buffer_printf(text, " %s%" PRId64 ":%02" PRId64 " left",
			    may_end_early ? "at most " : "", seconds / 60, seconds % 60);
}

void progress_bar_draw(struct progress_bar *bar, const struct progress *progress)
{
	struct buffer text = { 0 };

	if (!bar->wanted || (bar->activity == progress->activity && progress->runs > 1 &&
			     monotonic_ns() - bar->drawn_ns < REDRAW_PERIOD_NS))
		return;
	tally_buffer_add(&text, progress->activity);
	if (!isnan(progress->fraction))
		add_estimate(&text, progress, bar->may_end_early);
	if (progress->runs > 0)
		tally_buffer_printf(&text, ", %s %s%s done", tally_count(progress->runs).text,
				    progress->name ? "run" : "round", plural(progress->runs));
	if (progress->name) {
		tally_buffer_add(&text, ": ");
		tally_add_printable(&text, progress->name);
	}
	status_line_show(tally_buffer_text(&text));
	tally_buffer_release(&text);
	bar->activity = progress->activity;
	bar->drawn_ns = monotonic_ns();
}

void progress_bar_clear(struct progress_bar *bar)
{
	if (bar->activity)
		status_line_show("");
	bar->activity = NULL;
}
