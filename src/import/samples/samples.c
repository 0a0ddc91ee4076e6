/* Turns each row of a file into a sample, guided by the layout of its first rows. */
#include "import/samples/samples.h"

#include "base/format.h"
#include "base/parse.h"
#include "base/text.h"
#include "import/samples/footer.h"
#include "import/samples/layout.h"
#include "import/samples/number.h"

#include <errno.h>
#include <inttypes.h>

enum {
	SURVEYED_ROWS = 200 /* with content, from which the layout is judged */
};

/* Rows that deserve one warning between them. */
struct oddity {
	int64_t count;
	int64_t first_line;
};

struct reader {
	struct lines *lines;
	struct error *error;
	sample_list *samples;
	size_t first_sample; /* of this file */
	struct layout layout;
	int64_t unit_ns; /* of bare numbers, or UNKNOWN */
	bool unit_assumed;
	bool unit_written; /* a sample had a unit of its own */
	struct oddity empty;
	struct oddity vanished; /* rounded to zero */
	int64_t footer_line;	/* from which every row is labelled as a summary; or 0 */
	size_t footer_sample;	/* the index of the first of those */
	struct buffer joined;
};

static void note(struct oddity *oddity, int64_t line)
{
	if (!oddity->count++)
		oddity->first_line = line;
}

static inline void add_sample(sample_list *samples, int64_t sample_ns)
{
	if (samples->count < samples->capacity)
		samples->items[samples->count++] = sample_ns;
	else
		*LIST_ADD(samples) = sample_ns;
}

static int refuse(const struct reader *reader, const struct row *row, struct cell cell,
		  const char *cause)
{
	return FAIL(reader->error, -EINVAL, "line %" PRId64 ": '%.*s' %s", row->number,
		    EXCERPT(cell), cause);
}

/* These two return why a number cannot be read, or NULL. */
static const char *settle_mark(struct reader *reader, struct number *number)
{
	char *mark = &reader->layout.decimal_mark;

	if (!*mark)
		*mark = number->mark;
	if (number->mark && number->mark != *mark)
		return *mark == '.' ? "is not written with a decimal point, as the others are"
				    : "is not written with a decimal comma, as the others are";
	if (number->doubt && !*mark && number->doubt == '.' && reader->layout.separator != ';')
		*mark = '.';
	if (number->doubt && !*mark)
		return "may be a decimal or thousands: give --decimal-mark point or comma";
	number_settle(number, *mark);
	return NULL;
}

static const char *settle_unit(struct reader *reader, struct number *number)
{
	bool bare = number->unit_ns == UNKNOWN;

	if (bare && !number->digits) {
		number->unit_ns = 1;
		return NULL;
	}
	reader->unit_written |= !bare;
	if (bare && reader->unit_ns == UNKNOWN) {
		reader->unit_ns = MILLISECOND;
		reader->unit_assumed = true;
	}
	if (reader->unit_assumed && reader->unit_written)
		return bare ? "has no unit, though others have: give --unit"
			    : "has a unit, though others have none: give --unit for those";
	if (bare)
		number->unit_ns = reader->unit_ns;
	return NULL;
}

static bool is_heading(const struct reader *reader, struct cell cell)
{
	struct cell heading = reader->layout.heading;

	return cell_length(cell) == cell_length(heading) &&
	       memcmp(cell.start, heading.start, cell_length(cell)) == 0;
}

static int read_cell(struct reader *reader, const struct row *row, struct cell cell)
{
	struct number number;
	const char *cause;
	int64_t sample_ns;

	if (!number_parse(cell, &number)) {
		if (is_heading(reader, cell)) /* where files were joined end to end */
			return 0;
		return refuse(reader, row, cell, "is not a duration such as 12.5 or 12.5ms");
	}
	if (number.negative)
		return refuse(reader, row, cell, "is negative, which no duration is");
	if ((cause = settle_mark(reader, &number)) || (cause = settle_unit(reader, &number)))
		return refuse(reader, row, cell, cause);
	if (!number_times(&number, number.unit_ns, &sample_ns))
		return refuse(reader, row, cell,
			      "is over 292 years: check the column and the unit");
	if (number.digits && !sample_ns)
		note(&reader->vanished, row->number);
	add_sample(reader->samples, sample_ns);
	return 0;
}

/* Takes "ns", "us", "ms" or "s" off the end of a cell, and gives its unit. Or UNKNOWN. */
static inline int64_t take_short_unit(const char *start, const char **end)
{
	const char *stop = *end;
	int64_t unit_ns = SECOND;

	if (stop - start < 3 || stop[-1] != 's')
		return UNKNOWN;
	if (stop[-2] == 'n')
		unit_ns = 1;
	else if (stop[-2] == 'u' || stop[-2] == 'm')
		unit_ns = stop[-2] == 'u' ? MICROSECOND : MILLISECOND;
	stop -= unit_ns == SECOND ? 1 : 2;
	*end = stop - (stop[-1] == ' ');
	return unit_ns;
}

/* Takes a number in one of the usual forms, as nearly all are, and declines any other. */
static inline bool read_plain(struct reader *reader, const char *at, const char *end)
{
	int64_t unit_ns = reader->unit_written ? take_short_unit(at, &end) : UNKNOWN;
	char mark = reader->layout.decimal_mark; /* until it is known, one that no row has */
	int64_t sample_ns;

	if (unit_ns == UNKNOWN)
		unit_ns = reader->unit_ns;
	if (unit_ns == UNKNOWN ||
	    !tally_scan_decimal(&at, end, (char)(mark ? mark : ONE_CELL), unit_ns, &sample_ns) ||
	    at != end || !sample_ns)
		return false;
	add_sample(reader->samples, sample_ns);
	return true;
}

static void follow_footer(struct reader *reader, const struct row *row, struct cell label)
{
	if (!footer_is_label(label)) {
		reader->footer_line = 0;
	} else if (!reader->footer_line) {
		reader->footer_line = row->number;
		reader->footer_sample = reader->samples->count;
	}
}

/* Finds the sample's cell. One too many would mean that a separator has shifted the columns. */
static int find_cell(struct reader *reader, const struct row *row, struct cell *wanted)
{
	const struct layout *layout = &reader->layout;
	struct cell_cursor cursor = cells_of(row->text, layout->separator);
	struct cell cell;
	size_t column = 0;

	for (; cells_next(&cursor, &cell); column++) {
		if (column == 0)
			follow_footer(reader, row, cell);
		if (column == layout->column)
			*wanted = cell;
		if (column >= layout->width && cell_length(cell) && layout->separator != BLANKS)
			return FAIL(reader->error, -EINVAL,
				    "line %" PRId64
				    " has more cells than the %zu of the first row: "
				    "quote any cell that holds a '%c'",
				    row->number, layout->width, layout->separator);
	}
	if (column > layout->column)
		return 0;
	return FAIL(reader->error, -EINVAL, "line %" PRId64 ", '%.*s', has no column %zu",
		    row->number, EXCERPT(row->text), layout->column + 1);
}

static int read_row(struct reader *reader, const struct row *row)
{
	bool starts_with_digit = *row->text.start >= '0' && *row->text.start <= '9';
	struct cell cell = { 0 };
	int result;

	if (!starts_with_digit && (row_is_empty(row->text) || row_is_comment(row->text)))
		return 0;
	result = find_cell(reader, row, &cell);
	if (result || read_plain(reader, cell.start, cell.end))
		return result;
	if (cell_length(cell))
		return read_cell(reader, row, cell);
	note(&reader->empty, row->number);
	return 0;
}

/* Makes a row of the line that was just read, and of more if a quoted cell spans them. */
static int complete_row(struct reader *reader, struct row *row)
{
	row->number = reader->lines->number;
	if (!row_is_unfinished(row->text) || row_finish(reader->lines, &row->text, &reader->joined))
		return 0;
	return FAIL(reader->error, -EINVAL, "line %" PRId64 " opens a quote that is never closed",
		    row->number);
}

static int survey(struct reader *reader, struct arena *arena, row_list *rows)
{
	size_t with_content = 0;
	struct row row;

	while (with_content < SURVEYED_ROWS && lines_next(reader->lines, &row.text)) {
		int result = complete_row(reader, &row);
		size_t length = line_length(row.text);

		if (result)
			return result;
		with_content += !row_is_empty(row.text) && !row_is_comment(row.text);
		row.text.start = tally_arena_copy_bytes(arena, row.text.start, length);
		row.text.end = row.text.start + length;
		*LIST_ADD_IN(arena, rows) = row;
	}
	return 0;
}

static int read_rest(struct reader *reader)
{
	bool one_cell = reader->layout.separator == ONE_CELL;
	struct row row;
	int result = 0;

	while (!result && lines_next(reader->lines, &row.text)) {
		if (one_cell && read_plain(reader, row.text.start, row.text.end))
			continue;
		result = complete_row(reader, &row);
		if (!result)
			result = read_row(reader, &row);
	}
	return result;
}

/* A spreadsheet may end with its total, which would make the whole tail. */
static void drop_footer(struct reader *reader, struct report *report)
{
	sample_list *samples = reader->samples;
	size_t first = reader->first_sample;
	bool sums_up = footer_sums_up(samples->items + first, reader->footer_sample - first,
				      samples->count - first);

	if (sums_up)
		samples->count = reader->footer_sample;
	tally_warn(report, "total_row",
		   "%s: the rows from line %" PRId64 " on are labelled as a summary, %s.",
		   reader->lines->source.name, reader->footer_line,
		   sums_up ? "and were left out"
			   : "but none is the sum or the mean of the others, so they were kept");
}

static void warn_of_assumptions(const struct reader *reader, struct report *report)
{
	const char *name = reader->lines->source.name;
	int64_t named_ns = reader->layout.unit_ns;

	if (reader->unit_assumed && !tally_has_warning(report, "unit_assumed"))
		tally_warn(report, "unit_assumed",
			   "%s names no unit, so bare numbers were read as milliseconds. "
			   "Give --unit to say otherwise.",
			   name);
	if (named_ns != UNKNOWN && named_ns != reader->unit_ns)
		tally_warn(
			report, "unit_overridden",
			"%s: the heading says %s, but the numbers were read as %s, as --unit asks.",
			name, tally_unit_name(named_ns), tally_unit_name(reader->unit_ns));
	if (reader->layout.may_be_spaced_pairs)
		tally_warn(report, "thousands_assumed",
			   "%s: its spaces were read as marks between thousands. If they separate "
			   "two columns, give --column.",
			   name);
	if (reader->layout.may_be_pairs && !reader->unit_written)
		tally_warn(report, "decimal_comma_assumed",
			   "%s: its commas were read as decimal marks. If they separate two "
			   "columns, give --column.",
			   name);
}

static void warn_of_oddities(const struct reader *reader, struct report *report)
{
	const char *name = reader->lines->source.name;

	if (reader->layout.doubtful_line)
		tally_warn(report, "title_assumed", "%s: line %" PRId64 " was taken for a title.",
			   name, reader->layout.doubtful_line);
	if (reader->empty.count)
		tally_warn(report, "empty_cells",
			   "%s: %s row%s had no sample, the first on line %" PRId64 ".", name,
			   tally_count(reader->empty.count).text, plural(reader->empty.count),
			   reader->empty.first_line);
	if (reader->vanished.count)
		tally_warn(report, "below_resolution",
			   "%s: %s sample%s rounded to 0 ns, the first on line %" PRId64
			   ". Check the unit.",
			   name, tally_count(reader->vanished.count).text,
			   plural(reader->vanished.count), reader->vanished.first_line);
}

static int read_all(struct reader *reader, const struct sample_format *format, struct arena *arena)
{
	row_list rows = { 0 };
	int result = survey(reader, arena, &rows);

	if (!result)
		result = layout_detect(&rows, format->column, format->decimal_mark, &reader->layout,
				       reader->error);
	reader->unit_ns = format->unit_ns == UNKNOWN ? reader->layout.unit_ns : format->unit_ns;
	for (size_t i = reader->layout.first_row; !result && i < rows.count; i++)
		result = read_row(reader, &rows.items[i]);
	if (!result)
		result = read_rest(reader);
	if (reader->lines->skipped_count)
		return FAIL(reader->error, -EINVAL,
			    "line %" PRId64 " is longer than %d bytes: put one sample on each line",
			    reader->lines->first_skipped, LINE_MOST_BYTES);
	if (!result && reader->samples->count == reader->first_sample)
		return FAIL(reader->error, -ENODATA, "column %zu holds no samples",
			    reader->layout.column + 1);
	return result;
}

int samples_read(struct lines *lines, const struct sample_format *format, sample_list *samples,
		 struct report *report, struct error *error)
{
	struct reader reader = {
		.lines = lines, .error = error, .samples = samples, .first_sample = samples->count
	};
	struct arena arena = { 0 };
	int result = read_all(&reader, format, &arena);

	tally_arena_release(&arena);
	tally_buffer_release(&reader.joined);
	if (result)
		return FAIL(error, result, "%s: %s", lines->source.name, error->message);
	if (reader.footer_line && reader.footer_sample < samples->count)
		drop_footer(&reader, report);
	warn_of_assumptions(&reader, report);
	warn_of_oddities(&reader, report);
	return 0;
}
