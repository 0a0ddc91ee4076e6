/* Delivers a report: as text, and in the files that were asked for. */
#pragma once

#include "cli/verb.h"

struct output {
	const char *json_path;
	const char *html_path;
	const char *trace_events_path;
	const char *text_path; /* instead of the stream */
	int stream;	       /* the descriptor that text goes to */
	bool silent;	       /* no text at all */
	struct view view;
};

/* Groups that fill a struct output. Every verb that makes a report has the first. */
extern const struct option output_file_options[];     /* --json, --html */
extern const struct option output_timeline_options[]; /* --trace-events */
extern const struct option output_text_options[];     /* -o */
extern const struct option output_explain_options[];  /* --explain */
extern const struct option output_tree_options[];     /* --tree, --threads */

/* Whether the text or any other form is to go to that path, which may be NULL. */
bool output_uses_path(const struct output *output, const char *path);

/* Whether any form that was asked for has a use for report->activity. */
bool output_wants_timeline(const struct output *output);

/* Refuses a path that cannot be written, or is given twice. Call it before the work starts. */
int output_check(const struct output *output, struct error *error);

/*
 * Writes every form that was asked for, even if one fails. When a file takes standard output,
 * text that would go there goes to standard error.
 */
int output_deliver(const struct output *output, const struct report *report, struct error *error);

/* The same two steps for any other file. "-" is standard output. */
int output_check_path(const char *path, struct error *error);
int output_write(const char *path, const struct buffer *contents, struct error *error);

/* Writes to standard output or standard error. A reader that has gone away is no failure. */
int output_write_stream(int descriptor, const struct buffer *contents, struct error *error);

/* Colour is for a terminal, unless NO_COLOR is set or TERM is "dumb". */
bool output_wants_colour(int descriptor);
