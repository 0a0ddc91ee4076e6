/* Draws the progress bar, which a short trace never shows. */
#include "cli/trace_progress.h"

#include "base/format.h"
#include "cli/output.h"
#include "os/clock.h"

#include <math.h>
#include <unistd.h>

enum {
	BAR_COLUMNS = 30,
	LINE_COLUMNS = 70,
};

#define FIRST_DELAY_NS (300 * MILLISECOND)
#define REDRAW_DELAY_NS (100 * MILLISECOND)

bool progress_bar_start(struct progress_bar *bar)
{
	*bar = (struct progress_bar){ .due_ns = monotonic_ns() + FIRST_DELAY_NS };
	return isatty(STDERR_FILENO);
}

static void draw(const char *text)
{
	struct buffer line = { 0 };

	tally_buffer_printf(&line, "\r%-*s\r", LINE_COLUMNS, text);
	output_write_stream(STDERR_FILENO, &line, NULL);
	tally_buffer_release(&line);
}

static void add_bar(struct buffer *text, double fraction)
{
	size_t filled = (size_t)(fraction * BAR_COLUMNS);

	tally_buffer_add(text, "[");
	tally_buffer_repeat(text, '#', filled);
	tally_buffer_repeat(text, '.', BAR_COLUMNS - filled);
	tally_buffer_printf(text, "] %4s  ", tally_percent(fraction, 0).text);
}

void progress_bar_update(void *context, double fraction, int64_t records)
{
	struct progress_bar *bar = context;
	struct buffer text = { 0 };
	int64_t now_ns = monotonic_ns();

	if (now_ns < bar->due_ns)
		return;
	*bar = (struct progress_bar){ now_ns + REDRAW_DELAY_NS, true };
	if (fraction >= 0)
		add_bar(&text, fmin(fraction, 1));
	tally_buffer_printf(&text, "%s events read", tally_count(records).text);
	draw(tally_buffer_text(&text));
	tally_buffer_release(&text);
}

void progress_bar_erase(struct progress_bar *bar)
{
	if (bar->is_drawn)
		draw("");
	bar->is_drawn = false;
}
