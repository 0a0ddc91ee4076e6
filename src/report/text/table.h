/* A table whose columns are as wide as their contents. */
#pragma once

#include "report/text/page.h"

enum {
	TABLE_GUTTER = 2 /* spaces between columns */
};

struct table {
	const char *alignment; /* a letter for each column: 'l' or 'r' */
	size_t indent;
	LIST(struct table_cell) cells;
	struct arena arena;
	size_t column; /* of the next cell */
	bool failed;
};

/* Cells fill rows from left to right. Their text is made harmless as a page's is. */
PRINTF_LIKE(2, 3) void tally_cell(struct table *table, const char *format, ...);
PRINTF_LIKE(3, 4) void tally_cell_in(struct table *table, enum tone tone, const char *format, ...);
void tally_empty_cell(struct table *table);
void tally_count_cell(struct table *table, int64_t count);
void tally_duration_cell(struct table *table, int64_t duration_ns);

/* A cell for the name of a process or thread, which may be missing or very long. */
void tally_name_cell(struct table *table, const char *before, const char *name, const char *after);

/* A row of headings, given with '|' between them. */
void tally_headings(struct table *table, const char *headings);

/* Leaves the rest of a partly filled row empty. */
void tally_end_row(struct table *table);

/* Prints the table and releases it. */
void tally_print_table(struct page *page, struct table *table);
