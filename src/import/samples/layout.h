/* Works out, from the first rows of a file, where its samples are and how they are written. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "import/samples/cells.h"

struct row {
	struct line text;
	int64_t number; /* of its first line */
};

typedef LIST(struct row) row_list;

struct layout {
	char separator;
	size_t column;
	size_t width;	     /* how many cells a row may have */
	size_t first_row;    /* the index of that row; those before it are titles and headings */
	struct cell heading; /* of the column, pointing into the rows; empty if it has none */
	int64_t unit_ns;     /* that the headings name, or UNKNOWN */
	char decimal_mark;   /* 0 until something shows it */
	bool may_be_pairs;   /* every row is like "12,5", which two columns would be too */
	bool may_be_spaced_pairs; /* the same, for "1 250" */
	int64_t doubtful_line;	  /* a title with a number in it, just above the samples; or 0 */
};

/*
 * `column` is the user's choice, a heading or a number from 1, or NULL. `decimal_mark` is the
 * user's too, or 0. An error names a line, but not the file.
 */
int layout_detect(const row_list *rows, const char *column, char decimal_mark,
		  struct layout *layout, struct error *error);
