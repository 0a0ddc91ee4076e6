/* What the readers of all forms of trace share: from an event's name and values to a record. */
#pragma once

#include "base/error.h"
#include "import/trace/calls.h"
#include "import/trace/prev_state.h"
#include "import/trace/tracepoints.h"

/* One kind of event in one trace. */
struct tracepoint {
	const struct shape *shape;
	int32_t call; /* that its name gives, or ANY_CALL */
};

/* One event. A number that it does not give is UNKNOWN, and a name NULL. */
struct values {
	int64_t time_ns;
	int64_t cpu;
	int64_t current_tid;
	int64_t current_pid;
	int64_t numbers[NUMBER_SLOTS];
	const char *names[SLOTS - NUMBER_SLOTS];
	enum leaving leaving;
};

/* Told, now and then, how much has been read. The fraction is NaN if the length is not known. */
typedef void progress_observer(void *context, double fraction, int64_t records);

struct trace_reader {
	struct playback *playback;
	progress_observer *progress; /* may be NULL */
	void *context;

	const char *source; /* the form of the trace, once that is known */
	bool is_lttng;
	struct dialect dialect;
	struct calls calls;

	bool has_raw_syscalls;
	struct map new_threads; /* by tid: those that task_newtask announced, until their fork */
	struct names event_names;
	LIST(struct tracepoint) tracepoints; /* by the number of the name */
};

void trace_reader_init(struct trace_reader *reader, struct playback *playback);

/* The names of the playback's calls go with it. */
void trace_reader_release(struct trace_reader *reader);

struct tracepoint trace_reader_find(struct trace_reader *reader, const char *name, size_t length);
void trace_reader_deliver(struct trace_reader *reader, struct tracepoint tracepoint,
			  const struct values *values);

/* The tracer says that it dropped events of a CPU. The count may be UNKNOWN. */
void trace_reader_lose(struct trace_reader *reader, int64_t cpu, int64_t count);

static inline void values_clear(struct values *values)
{
	*values = (struct values){ .cpu = UNKNOWN,
				   .current_tid = UNKNOWN,
				   .current_pid = UNKNOWN,
				   .numbers = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN } };
}

/* A number from a trace as that of a thread, process or CPU. */
static inline int32_t id_of(int64_t number)
{
	return number >= 0 && number <= INT32_MAX ? (int32_t)number : NOBODY;
}

/* Whether enough records have gone by for the progress to be told again. */
static inline bool progress_is_due(const struct trace_reader *reader)
{
	return reader->progress && (uint16_t)reader->playback->records == 0;
}
