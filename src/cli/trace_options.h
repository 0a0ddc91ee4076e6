/* The settings of walltally trace, and the options that fill them. */
#pragma once

#include "account/trace/summary.h"
#include "cli/output.h"

struct trace_settings {
	word_list pids; /* each may be several, with commas between */
	word_list names;
	struct bound from;
	struct bound to;
	int64_t top;
	enum trace_order sort;
	double percentile;
	struct output output;
};

extern const struct option trace_selection_options[];
extern const struct option trace_view_options[];

/* Checks the settings, and puts the selection in the arena. */
int trace_settings_check(const struct trace_settings *settings, struct arena *arena,
			 struct selection *selection, struct error *error);

/* In words, such as "pid 12, name cc1". NULL if all is selected. */
const char *selection_describe(const struct selection *selection, struct arena *arena);
