/* A progress bar on standard error, redrawn in place between runs. */
#pragma once

#include "bench/schedule.h"

struct progress_bar {
	bool wanted;
	bool may_end_early;
	const char *activity; /* on show, or NULL if the line is clear */
	int64_t drawn_ns;
};

void progress_bar_draw(struct progress_bar *bar, const struct progress *progress);
void progress_bar_clear(struct progress_bar *bar);
