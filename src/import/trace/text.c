/* Sorts the lines of a trace into events, notes of the tracer, and what cannot be read. */
#include "import/trace/text.h"

#include "base/text.h"
#include "import/scan.h"
#include "import/trace/heading.h"
#include "import/trace/pattern.h"

#include <errno.h>
#include <inttypes.h>

enum {
	NAME_SIZE = 256
};

struct text {
	struct trace_reader *reader;
	struct lines *lines;
	int64_t first_unreadable; /* a line number, or 0 */
	const char *form;	  /* by the header, or NULL */
};

/* Of a path that is too long, it is the end that names the program. */
static const char *terminated(struct line name, char room[static NAME_SIZE])
{
	size_t length = (size_t)least((int64_t)line_length(name), NAME_SIZE - 1);

	if (!name.start)
		return NULL;
	memcpy(room, name.end - length, length);
	room[length] = '\0';
	return room;
}

/* Where libtraceevent does not understand a kernel's format, it says so and prints raw fields. */
static bool capture(const struct shape *shape, struct line fields, struct captures *captures)
{
	take(&fields, "[FAILED TO PARSE] ");
	for (size_t i = 0; i < MOST_PATTERNS && shape->patterns[i]; i++) {
		*captures = (struct captures){ .numbers = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
							    UNKNOWN } };
		if (pattern_fits(shape->patterns[i], fields, captures))
			return true;
	}
	return false;
}

static bool deliver_with_fields(struct trace_reader *reader, struct tracepoint tracepoint,
				struct line fields, struct values *values)
{
	char names[COUNT_OF(values->names)][NAME_SIZE];
	struct captures captures;

	if (!capture(tracepoint.shape, fields, &captures))
		return false;
	if (captures.state.start &&
	    !leaving_of_word(&reader->dialect, captures.state.start, captures.state.end,
			     captures.state_is_compact, &values->leaving))
		return false;
	memcpy(values->numbers, captures.numbers, sizeof(values->numbers));
	for (size_t i = 0; i < COUNT_OF(names); i++)
		values->names[i] = terminated(captures.names[i], names[i]);
	trace_reader_deliver(reader, tracepoint, values);
	return true;
}

static struct tracepoint tracepoint_of(struct trace_reader *reader, const struct heading *heading)
{
	size_t length = (size_t)least((int64_t)line_length(heading->event), NAME_SIZE - 1);
	char name[NAME_SIZE];

	if (!heading->is_return)
		return trace_reader_find(reader, heading->event.start, length);
	memcpy(name, heading->event.start, length);
	name[length] = '>';
	return trace_reader_find(reader, name, length + 1);
}

/* These are perf's notes and no events. Many are dated 0. */
static void read_perf_record(struct trace_reader *reader, const struct heading *heading,
			     int64_t cpu)
{
	struct captures captures;

	if (pattern_fits("PERF_RECORD_LOST$", heading->event, &captures))
		trace_reader_lose(reader, cpu,
				  pattern_fits("lost %n", heading->fields, &captures)
					  ? greatest(captures.numbers[SLOT_NUMBER], UNKNOWN)
					  : UNKNOWN);
}

static const char *form_of(const struct text *text, const struct heading *heading)
{
	if (text->form)
		return text->form;
	return heading->is_perf ? "perf" : "ftrace";
}

/* A last line with no end may have been cut anywhere, and only its fields can prove otherwise. */
static bool read_event(struct text *text, const struct heading *heading, struct values *values)
{
	struct trace_reader *reader = text->reader;
	struct tracepoint tracepoint;

	if (begins(heading->event, "PERF_RECORD_")) {
		read_perf_record(reader, heading, values->cpu);
		return true;
	}
	if (!reader->source)
		reader->source = form_of(text, heading);
	tracepoint = tracepoint_of(reader, heading);
	if (text->lines->cut && !tracepoint.shape->patterns[0])
		return false;
	if (tracepoint.shape->patterns[0])
		return deliver_with_fields(reader, tracepoint, heading->fields, values);
	trace_reader_deliver(reader, tracepoint, values);
	return true;
}

/* When ftrace has overwritten old events, each CPU's record begins at a time of its own. */
static void read_comment(struct text *text, struct line line)
{
	struct trace_reader *reader = text->reader;
	struct captures found;

	if (pattern_fits("# os release : %N$", line, &found))
		dialect_set_kernel(&reader->dialect, found.names[0].start, line.end);
	else if (pattern_fits("# arch : %N$", line, &found))
		calls_set_machine(&reader->calls, found.names[0].start,
				  strcspn(found.names[0].start, " \t\n"));
	else if (pattern_fits("##### CPU %n buffer started", line, &found))
		playback_add_gap(reader->playback, id_of(found.numbers[SLOT_NUMBER]));
	else if (pattern_fits("# entries-in-buffer/entries-written: %t/%u", line, &found) &&
		 found.numbers[SLOT_TID] >= 0 &&
		 found.numbers[SLOT_OTHER_TID] > found.numbers[SLOT_TID])
		trace_reader_lose(reader, NOBODY,
				  found.numbers[SLOT_OTHER_TID] - found.numbers[SLOT_TID]);
}

static bool read_loss(struct trace_reader *reader, struct line line)
{
	static const char *const patterns[] = {
		"%OCPU:%t [LOST %n EVENTS]",
		"%OCPU:%t [LOST EVENTS]",
		"%OCPU:%t [%n EVENTS DROPPED]",
		"%OCPU:%t [EVENTS DROPPED]",
	};

	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		struct captures found = { .numbers[SLOT_NUMBER] = UNKNOWN };

		if (!pattern_fits(patterns[i], line, &found))
			continue;
		trace_reader_lose(reader, found.numbers[SLOT_TID],
				  greatest(found.numbers[SLOT_NUMBER], UNKNOWN));
		return true;
	}
	return false;
}

/* Empty lines and call stacks may come anywhere, and anything may come before the first event. */
static bool read_other(struct text *text, struct line line)
{
	const char *first = line.start + strspn(line.start, " ");

	if (begins(line, "cpus="))
		text->form = "trace-cmd";
	return read_loss(text->reader, line) || first == line.end || *first == '\t' ||
	       begins((struct line){ first, line.end }, "=> ") || !text->reader->source;
}

static bool read_line(struct text *text, struct line line)
{
	struct heading heading;
	struct values values;

	if (line.start[0] == '#' && strchr("# \n", line.start[1])) {
		read_comment(text, line);
		return true;
	}
	values_clear(&values);
	if (heading_read(line, &heading, &values))
		return read_event(text, &heading, &values);
	return read_other(text, line);
}

static int explain_failure(const struct text *text, struct error *error)
{
	const struct lines *lines = text->lines;
	int64_t count = text->reader->playback->anomalies.unreadable_records;

	if (!text->reader->source)
		return FAIL(error, -EINVAL,
			    "%s holds no events as perf script, ftrace or trace-cmd report print "
			    "them: each line needs a task and its id, a [CPU], a time in seconds "
			    "and an event",
			    lines->source.name);
	if (count == 1 && lines->cut && text->first_unreadable == lines->number)
		return FAIL(error, -EBADMSG, "%s ends in the middle of line %" PRId64,
			    lines->source.name, lines->number);
	if (count)
		return FAIL(error, -EBADMSG,
			    "%s has %" PRId64 " line%s that cannot be read, from line %" PRId64,
			    lines->source.name, count, plural(count),
			    text->first_unreadable ? text->first_unreadable : lines->first_skipped);
	return 0;
}

int trace_read_text(struct trace_reader *reader, struct lines *lines, struct error *error)
{
	struct text text = { .reader = reader, .lines = lines };
	int64_t *unreadable = &reader->playback->anomalies.unreadable_records;
	struct line line;
	int result;

	while (lines_next(lines, &line)) {
		if (!read_line(&text, line) && !(*unreadable)++)
			text.first_unreadable = lines->number;
		if (progress_is_due(reader))
			reader->progress(reader->context,
					 ratio(lines->source.done_bytes, lines->source.size_bytes),
					 reader->playback->records);
	}
	*unreadable += lines->skipped_count;
	result = lines_close(lines, error);
	return result ? result : explain_failure(&text, error);
}
