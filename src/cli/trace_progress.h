/* A progress bar on standard error, for a trace that takes long to read. */
#pragma once

#include "base/common.h"

struct progress_bar {
	int64_t due_ns; /* when to draw it next */
	bool is_drawn;
};

/* False if there is no terminal to draw on. */
bool progress_bar_start(struct progress_bar *bar);

/* A progress_observer, whose context is the bar. */
void progress_bar_update(void *context, double fraction, int64_t records);

void progress_bar_erase(struct progress_bar *bar);
