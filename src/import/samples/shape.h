/* The first half of finding a layout: what separates cells, and where the data starts. */
#pragma once

#include "import/samples/layout.h"

/* Sets the separator and what concerns rows. -ENODATA if no row holds a number. */
int shape_detect(const row_list *rows, const char *column, struct layout *layout,
		 struct error *error);

/* The cells of a row, less the '#' of a comment, which may be the headings. */
struct cell_cursor headings_of(const struct row *row, char separator);

/* The column whose heading in this row is `name`, ignoring case and punctuation. Or UNKNOWN. */
int64_t column_named(const struct row *row, char separator, const char *name);

static inline bool row_has_content(const struct row *row)
{
	return !row_is_empty(row->text) && !row_is_comment(row->text);
}
