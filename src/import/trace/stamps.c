/*
 * Keeps a wild time stamp out of the figures. An event that leaps ahead waits for the next one,
 * which either follows it or returns to the time before it. The first events wait likewise.
 */
#include "import/trace/reader.h"

/* The first or last event has none on its other side. No machine is so quiet for so long. */
#define LONGEST_SILENCE_NS (60 * SECOND)
#define MOST_SILENCE_FOR_SPAN 1000

static void hold(struct trace_reader *reader, struct tracepoint tracepoint,
		 const struct values *values)
{
	struct held_event *held = &reader->held[reader->held_count++];

	held->tracepoint = tracepoint;
	held->values = *values;
	for (size_t i = 0; i < COUNT_OF(held->names); i++)
		if (values->names[i])
			held->values.names[i] =
				name_copy(text_of(values->names[i]), held->names[i]);
}

static void release(struct trace_reader *reader)
{
	for (size_t i = 0; i < reader->held_count; i++)
		trace_reader_record(reader, reader->held[i].tracepoint, &reader->held[i].values);
	reader->held_count = 0;
}

static void correct(struct trace_reader *reader, struct held_event *held, int64_t time_ns)
{
	struct playback *playback = reader->playback;

	if (!playback->wild_stamps++)
		playback->first_wild_ns = held->values.time_ns;
	held->values.time_ns = time_ns;
}

static bool is_silence(int64_t gap_ns, int64_t span_ns)
{
	return gap_ns > LONGEST_SILENCE_NS && span_ns > 0 &&
	       gap_ns / MOST_SILENCE_FOR_SPAN > span_ns;
}

static bool returns(int64_t before_ns, int64_t leap_ns, int64_t next_ns)
{
	return leap_ns - next_ns > LEAP_NS && leap_ns - next_ns > next_ns - before_ns;
}

/* Of the first three events, two outvote the other. */
static void judge_first(struct trace_reader *reader, int64_t third_ns)
{
	int64_t first_ns = reader->held[0].values.time_ns;
	int64_t second_ns = reader->held[1].values.time_ns;

	if (third_ns >= second_ns &&
	    (first_ns - third_ns > LEAP_NS ||
	     is_silence(second_ns - first_ns, greatest(third_ns - second_ns, 1))))
		correct(reader, &reader->held[0], second_ns);
	else if (second_ns > first_ns && returns(first_ns, second_ns, third_ns))
		correct(reader, &reader->held[1], first_ns);
}

void trace_reader_deliver(struct trace_reader *reader, struct tracepoint tracepoint,
			  const struct values *values)
{
	const struct playback *playback = reader->playback;

	if (reader->held_count == MOST_HELD_EVENTS) {
		judge_first(reader, values->time_ns);
		release(reader);
	} else if (reader->held_count && playback->records) {
		if (returns(playback->last_ns, reader->held[0].values.time_ns, values->time_ns))
			correct(reader, &reader->held[0], playback->last_ns);
		release(reader);
	}
	if (!playback->records || values->time_ns - playback->last_ns > LEAP_NS)
		hold(reader, tracepoint, values);
	else
		trace_reader_record(reader, tracepoint, values);
}

void trace_reader_flush(struct trace_reader *reader)
{
	const struct playback *playback = reader->playback;

	if (reader->held_count && playback->records &&
	    is_silence(reader->held[0].values.time_ns - playback->last_ns,
		       playback->last_ns - playback->first_ns))
		correct(reader, &reader->held[0], playback->last_ns);
	release(reader);
}

void trace_reader_add_gap(struct trace_reader *reader, int64_t cpu)
{
	trace_reader_flush(reader);
	playback_add_gap(reader->playback, id_of(cpu));
}
