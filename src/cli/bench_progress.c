/* Draws the progress bar. */
#include "cli/bench_progress.h"

#include "base/format.h"
#include "base/text.h"
#include "cli/output.h"
#include "os/clock.h"

#include <inttypes.h>
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	BAR_WIDTH = 20
};

/* A terminal that redraws is a neighbour too, so it is given little to do. */
static const int64_t redraw_period_ns = 100 * MILLISECOND;

static size_t terminal_width(void)
{
	struct winsize size;

	return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
									   : PAGE_WIDTH;
}

/* A line that wrapped could not be erased, so it is cut to fit. */
static void replace_line(const char *text)
{
	struct buffer line = { 0 };

	tally_buffer_add(&line, "\r");
	tally_buffer_append(&line, text, tally_text_fit(text, terminal_width() - 1));
	tally_buffer_add(&line, "\033[K");
	output_write_stream(STDERR_FILENO, &line, NULL);
	tally_buffer_release(&line);
}

static void add_estimate(struct buffer *text, const struct progress *progress, bool may_end_early)
{
	size_t filled = (size_t)lround(progress->fraction * BAR_WIDTH);
	int64_t seconds = progress->remaining_ns / SECOND + (progress->remaining_ns > 0);

	tally_buffer_add(text, " [");
	tally_buffer_repeat(text, '#', filled);
	tally_buffer_repeat(text, '.', BAR_WIDTH - filled);
	tally_buffer_printf(text, "] %s%" PRId64 ":%02" PRId64 " left",
			    may_end_early ? "at most " : "", seconds / 60, seconds % 60);
}

void progress_bar_draw(struct progress_bar *bar, const struct progress *progress)
{
	struct buffer text = { 0 };

	if (!bar->wanted || (bar->activity == progress->activity && progress->runs > 1 &&
			     monotonic_ns() - bar->drawn_ns < redraw_period_ns))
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
	replace_line(tally_buffer_text(&text));
	tally_buffer_release(&text);
	bar->activity = progress->activity;
	bar->drawn_ns = monotonic_ns();
}

void progress_bar_clear(struct progress_bar *bar)
{
	if (bar->activity)
		replace_line("");
	bar->activity = NULL;
}
