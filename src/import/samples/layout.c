/* Chooses the column of samples, and finds its heading, unit and decimal mark. */
#include "import/samples/layout.h"

#include "base/parse.h"
#include "import/samples/number.h"
#include "import/samples/shape.h"

#include <errno.h>
#include <inttypes.h>

enum {
	MOST_COLUMNS_NAMED = 12
};

/* The heading of a column in one of the rows above the data. Empty if the row has none. */
static struct cell heading_in(const struct row *row, const struct layout *layout, size_t column)
{
	struct cell_cursor cursor = headings_of(row, layout->separator);
	struct cell heading = { 0 };
	struct cell cell;
	size_t count = 0;

	for (; !row_is_empty(row->text) && cells_next(&cursor, &cell); count++)
		if (count == column)
			heading = cell;
	/* Between blanks, only the count tells headings from a title. */
	if (layout->separator == BLANKS && count != layout->width)
		heading.end = heading.start;
	return heading;
}

/* Whether a heading is no more than a unit, as in a row of units under the names. */
static bool is_bare_unit(struct cell heading)
{
	if (cell_length(heading) > 2 && (*heading.start == '(' || *heading.start == '[')) {
		heading.start++;
		heading.end--;
	}
	return unit_of_word(heading) != UNKNOWN;
}

/* The nearest name above a column. Sets the unit that it, or a row of units, gives. */
static struct cell heading_of(const row_list *rows, const struct layout *layout, size_t column,
			      int64_t *unit_ns)
{
	struct cell heading = { 0 };

	*unit_ns = UNKNOWN;
	for (size_t i = layout->first_row; i-- > 0;) {
		struct cell cell = heading_in(&rows->items[i], layout, column);

		if (!cell_length(cell) || *cell.start == '`')
			continue;
		if (*unit_ns == UNKNOWN)
			*unit_ns = unit_of_heading(cell);
		heading = cell;
		if (!is_bare_unit(cell) && !row_is_comment(rows->items[i].text))
			break;
	}
	return heading;
}

static bool mentions(struct cell heading, const char *word)
{
	size_t length = strlen(word);

	for (; cell_length(heading) >= length; heading.start++)
		if (cell_is((struct cell){ heading.start, heading.start + length, false }, word))
			return true;
	return false;
}

static bool number_at(const struct row *row, char separator, size_t column, struct number *number)
{
	struct cell cell;

	return row_has_content(row) && cell_at(row->text, separator, column, &cell) &&
	       number_parse(cell, number);
}

enum likelihood {
	NO_NUMBERS,
	NUMBERS,
	DURATIONS,
};

static enum likelihood likelihood_of(const row_list *rows, const struct layout *layout,
				     size_t column)
{
	struct number number;
	int64_t unit_ns;
	struct cell heading = heading_of(rows, layout, column, &unit_ns);
	bool named = mentions(heading, "latenc") || mentions(heading, "duration") ||
		     mentions(heading, "elapsed");

	for (size_t i = layout->first_row; i < rows->count; i++)
		if (number_at(&rows->items[i], layout->separator, column, &number))
			return named || number.unit_ns != UNKNOWN ? DURATIONS : NUMBERS;
	return NO_NUMBERS;
}

/* Ends a message with the columns that there are to choose from. */
static int fail_with_columns(const row_list *rows, const struct layout *layout, struct error *error)
{
	const struct row *first = &rows->items[layout->first_row];

	for (size_t column = 0; column < layout->width && column < MOST_COLUMNS_NAMED; column++) {
		int64_t unit_ns;
		struct cell cell = heading_of(rows, layout, column, &unit_ns);

		if (!cell_length(cell))
			cell_at(first->text, layout->separator, column, &cell);
		tally_error_set(error, "%s%s %zu (%.*s)", error->message, column ? "," : "",
				column + 1, EXCERPT(cell));
	}
	return -EINVAL;
}

static int guess_column(const row_list *rows, struct layout *layout, struct error *error)
{
	enum likelihood best = NO_NUMBERS;
	bool tied = false;

	for (size_t column = 0; column < layout->width && !(tied && best == DURATIONS); column++) {
		enum likelihood likelihood = likelihood_of(rows, layout, column);

		tied = likelihood == best || (tied && likelihood < best);
		if (likelihood > best) {
			best = likelihood;
			layout->column = column;
		}
	}
	if (!tied)
		return 0;
	tally_error_set(error,
			"line %" PRId64 " has several columns of numbers: give --column, with the "
			"name or number of one of",
			rows->items[layout->first_row].number);
	return fail_with_columns(rows, layout, error);
}

static int find_column(const row_list *rows, const char *choice, struct layout *layout,
		       struct error *error)
{
	int64_t column = UNKNOWN;
	int64_t number;

	if (!tally_parse_count(choice, &number, NULL) && number <= (int64_t)layout->width)
		column = number - 1;
	for (size_t i = layout->first_row; column == UNKNOWN && i-- > 0;)
		column = column_named(&rows->items[i], layout->separator, choice);
	if (column != UNKNOWN) {
		layout->column = (size_t)column;
		return 0;
	}
	tally_error_set(error, "line %" PRId64 " has no column '%s': its columns are",
			rows->items[layout->first_row].number, choice);
	return fail_with_columns(rows, layout, error);
}

/*
 * Takes the first sample that shows the mark. If all are like "1.234", that is a decimal, except
 * in a file with semicolons, where "1,234" is one and "1.234" beside "987" may well be thousands.
 */
static char likely_mark(const row_list *rows, const struct layout *layout)
{
	bool semicolons = layout->separator == ';';
	bool whole_numbers = false;
	char doubt = 0;

	for (size_t i = layout->first_row; i < rows->count; i++) {
		struct number number;

		if (!number_at(&rows->items[i], layout->separator, layout->column, &number))
			continue;
		if (number.mark)
			return number.mark;
		whole_numbers |= !number.doubt;
		if (number.doubt)
			doubt = number.doubt;
	}
	if (doubt == ',')
		return semicolons ? ',' : 0;
	return doubt && !(semicolons && whole_numbers) ? '.' : 0;
}

static int fail_for_want_of_samples(const row_list *rows, struct error *error)
{
	const struct row *last = NULL;

	LIST_EACH(row, rows)
		if (row_has_content(row))
			last = row;
	if (!last)
		return FAIL(error, -ENODATA, "there are no samples");
	return FAIL(error, -ENODATA,
		    "there are no samples: line %" PRId64 ", '%.*s', holds no number such as 12.5 "
		    "or 12.5ms",
		    last->number, EXCERPT(last->text));
}

/* Rows with more cells than there are headings are out of step with them, from the first on. */
static void narrow_to_headings(const row_list *rows, struct layout *layout)
{
	for (size_t i = layout->first_row; i-- > 0;) {
		struct cell_cursor cursor = headings_of(&rows->items[i], layout->separator);
		bool has_heading = false;
		struct cell cell;
		size_t count = 0;

		for (; cells_next(&cursor, &cell); count++)
			has_heading |= cell.start == layout->heading.start;
		if (has_heading && count > 1 && count < layout->width)
			layout->width = count;
	}
}

int layout_detect(const row_list *rows, const char *column, char decimal_mark,
		  struct layout *layout, struct error *error)
{
	int result;

	*layout = (struct layout){ .decimal_mark = decimal_mark };
	result = shape_detect(rows, column, layout, error);
	if (result)
		return result == -ENODATA ? fail_for_want_of_samples(rows, error) : result;
	result = column ? find_column(rows, column, layout, error)
			: guess_column(rows, layout, error);
	if (result)
		return result;
	layout->heading = heading_of(rows, layout, layout->column, &layout->unit_ns);
	if (!column || column[strspn(column, "0123456789")])
		narrow_to_headings(rows, layout);
	if (!decimal_mark)
		layout->decimal_mark = likely_mark(rows, layout);
	return 0;
}
