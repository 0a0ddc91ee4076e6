/* Reads durations from a file that has one a line, a column of them, or a JSON array. */
#pragma once

#include "import/lines.h"
#include "model/report.h"

/* What the user said of the files. */
struct sample_format {
	const char *column; /* a heading or a number from 1, or NULL */
	const char *count;  /* the same, for how many samples a row stands for; or "none" */
	const char *where;  /* COLUMN=VALUE, or NULL */
	int64_t unit_ns;    /* of bare numbers, or UNKNOWN */
	char decimal_mark;  /* or 0 */
};

typedef LIST(int64_t) sample_list;

/*
 * Appends at least one sample to a list on the heap, or fails with a message that names the line
 * and the cause. Whatever was assumed or left out becomes a warning in the report.
 */
int samples_read(struct lines *lines, const struct sample_format *format, sample_list *samples,
		 struct report *report, struct error *error);
