/* Turns each row of a file into a sample, guided by the layout of its first rows. */
#include "import/samples/samples.h"

#include "base/format.h"
#include "base/text.h"
#include "import/samples/duration.h"
#include "import/samples/footer.h"
#include "import/samples/layout.h"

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
	struct duration_style style;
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
	cause = duration_of_number(&reader->style, &number, &sample_ns);
	if (cause)
		return refuse(reader, row, cell, cause);
	if (number.digits && !sample_ns)
		note(&reader->vanished, row->number);
	add_sample(reader->samples, sample_ns);
	return 0;
}

static inline bool read_plain(struct reader *reader, const char *at, const char *end)
{
	int64_t sample_ns;

	if (!duration_read_plain(&reader->style, at, end, &sample_ns))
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

	if (reader->style.unit_assumed && !tally_has_warning(report, "unit_assumed"))
		tally_warn(report, "unit_assumed",
			   "%s names no unit, so bare numbers were read as milliseconds. "
			   "Give --unit to say otherwise.",
			   name);
	if (named_ns != UNKNOWN && named_ns != reader->style.unit_ns)
		tally_warn(
			report, "unit_overridden",
			"%s: the heading says %s, but the numbers were read as %s, as --unit asks.",
			name, tally_unit_name(named_ns), tally_unit_name(reader->style.unit_ns));
	if (reader->layout.may_be_spaced_pairs)
		tally_warn(report, "thousands_assumed",
			   "%s: its spaces were read as marks between thousands. If they separate "
			   "two columns, give --column.",
			   name);
	if (reader->layout.may_be_pairs && !reader->style.unit_written)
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
	reader->style = (struct duration_style){
		.decimal_mark = reader->layout.decimal_mark,
		.favours_comma = reader->layout.separator == ';',
		.unit_ns = format->unit_ns == UNKNOWN ? reader->layout.unit_ns : format->unit_ns,
	};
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
