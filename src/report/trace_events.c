/*
 * A thread's states are complete events on its own track. Pauses, phases and suspensions cut
 * across those, and events on one track must nest, so they are asynchronous events of a process.
 */
#include "report/trace_events.h"

#include "base/names.h"
#include "report/json.h"

#include <inttypes.h>
#include <string.h>

/* Linux gives out no id this high. From here on are the stand-ins for ids that were reused. */
#define ID_LIMIT (INT64_C(1) << 22)

static const char *const state_names[ACTIVITY_STATES] = {
	[ACTIVITY_RUNNING] = "running", [ACTIVITY_QUEUED] = "queued",
	[ACTIVITY_BLOCKED] = "blocked", [ACTIVITY_SUSPENDED] = "suspended",
	[ACTIVITY_UNKNOWN] = "unknown",
};

/* The track that an event goes on. */
struct place {
	int64_t pid;
	int64_t tid;
};

struct writer {
	struct buffer *out;
	int64_t events;
	int64_t first_pid; /* for what belongs to no process in particular */
	int64_t spare_id;
	struct map used_pids;
	struct map used_tids;
	struct names thread_ids;
	LIST(struct place) places; /* by the number of the thread's id */
};

/* The format counts in microseconds. */
static void add_time(struct buffer *out, const char *key, int64_t time_ns)
{
	tally_buffer_printf(out, ",\"%s\":%" PRId64 ".%03" PRId64, key, time_ns / MICROSECOND,
			    time_ns % MICROSECOND);
}

/* Leaves the event's object open. */
static void begin_event(struct writer *writer, char type, const char *name, struct place place)
{
	tally_buffer_printf(writer->out,
			    "%s\n{\"ph\":\"%c\",\"pid\":%" PRId64 ",\"tid\":%" PRId64 ",\"name\":",
			    writer->events++ ? "," : "", type, place.pid, place.tid);
	tally_json_string(writer->out, name);
}

static void name_track(struct writer *writer, const char *what, struct place place,
		       const char *name)
{
	begin_event(writer, 'M', what, place);
	tally_buffer_add(writer->out, ",\"args\":{\"name\":");
	tally_json_string(writer->out, name ? name : "?");
	tally_buffer_add(writer->out, "}}");
}

static int64_t unused_id(struct writer *writer, struct map *used, int64_t id)
{
	if (id < 0 || id >= ID_LIMIT || tally_map_get(used, id))
		return writer->spare_id++;
	tally_map_put(used, id, writer);
	return id;
}

static void add_thread(struct writer *writer, const struct thread *thread, int64_t pid)
{
	struct place place = { pid, unused_id(writer, &writer->used_tids, thread->tid) };

	if (!thread->id || tally_names_add(&writer->thread_ids, thread->id, strlen(thread->id)) <
				   (int64_t)writer->places.count)
		return;
	*LIST_ADD(&writer->places) = place;
	name_track(writer, "thread_name", place, thread->name);
}

static void add_processes(struct writer *writer, const process_list *processes)
{
	LIST_EACH(process, processes) {
		int64_t pid = unused_id(writer, &writer->used_pids, process->pid);

		if (process == processes->items)
			writer->first_pid = pid;
		name_track(writer, "process_name", (struct place){ pid, pid }, process->name);
		LIST_EACH(thread, &process->threads)
			add_thread(writer, thread, pid);
	}
}

static void add_shares(struct buffer *out, const struct activity_stretch *stretch)
{
	const char *before = ",\"args\":{";

	for (int state = 0; state < ACTIVITY_STATES; state++) {
		if (!stretch->spent_ns[state])
			continue;
		tally_buffer_printf(out, "%s\"%s_ns\":%" PRId64, before, state_names[state],
				    stretch->spent_ns[state]);
		before = ",";
	}
	tally_buffer_add(out, "}");
}

static void add_stretch(struct writer *writer, struct place place, int64_t start_ns,
			const struct activity_stretch *stretch)
{
	int64_t length_ns = activity_stretch_ns(stretch);
	int state = 0;

	while (state < ACTIVITY_STATES && stretch->spent_ns[state] != length_ns)
		state++;
	begin_event(writer, 'X', state < ACTIVITY_STATES ? state_names[state] : "mixed", place);
	tally_buffer_add(writer->out, ",\"cat\":\"state\"");
	add_time(writer->out, "ts", start_ns);
	add_time(writer->out, "dur", length_ns);
	if (state == ACTIVITY_STATES)
		add_shares(writer->out, stretch);
	tally_buffer_add(writer->out, "}");
}

static void add_lane(struct writer *writer, const struct activity_lane *lane)
{
	const char *id = lane->thread ? lane->thread : "";
	int64_t number = tally_names_find(&writer->thread_ids, id, strlen(id));
	int64_t time_ns = lane->start_ns;
	struct activity_stretch stretch;

	if ((uint64_t)number >= writer->places.count || time_ns < 0)
		return;
	for (size_t at = 0; tally_activity_read(lane, &at, &stretch);) {
		add_stretch(writer, writer->places.items[number], time_ns, &stretch);
		time_ns = add_known(time_ns, activity_stretch_ns(&stretch));
	}
}

static void add_span(struct writer *writer, const char *category, struct activity_span span)
{
	int64_t pid = span.pid < 0 ? writer->first_pid : span.pid;
	int64_t number = writer->events;

	if (span.start_ns < 0 || span.length_ns < 0)
		return;
	for (const char *type = "be"; *type; type++) {
		begin_event(writer, *type, span.name ? span.name : category,
			    (struct place){ pid, span.tid < 0 ? pid : span.tid });
		tally_buffer_printf(writer->out,
				    ",\"cat\":\"%s\",\"id2\":{\"local\":\"0x%" PRIx64 "\"}",
				    category, (uint64_t)number);
		add_time(writer->out, "ts",
			 add_known(span.start_ns, *type == 'e' ? span.length_ns : 0));
		tally_buffer_add(writer->out, "}");
	}
}

static void add_activity(struct writer *writer, const struct activity *activity)
{
	LIST_EACH(lane, &activity->lanes)
		add_lane(writer, lane);
	LIST_EACH(span, &activity->pauses.longest)
		add_span(writer, "GC pause", *span);
	LIST_EACH(span, &activity->phases.longest)
		add_span(writer, "phase", *span);
}

static void add_suspension(struct writer *writer, const struct suspension *suspension)
{
	add_span(writer, "suspension",
		 (struct activity_span){ .name = suspension->cause,
					 .pid = UNKNOWN,
					 .tid = UNKNOWN,
					 .start_ns = suspension->start_ns,
					 .length_ns = suspension->length_ns });
}

static void add_counter(struct writer *writer, struct place place, const char *name,
			int64_t time_ns, int64_t value)
{
	if (time_ns < 0 || value == UNKNOWN)
		return;
	begin_event(writer, 'C', name, place);
	add_time(writer->out, "ts", time_ns);
	tally_buffer_printf(writer->out, ",\"args\":{\"bytes\":%" PRId64 "}}", value);
}

static void add_heap(struct writer *writer, struct place place, const struct gc_point *point)
{
	add_counter(writer, place, "heap before", point->start_ns, point->heap_before_bytes);
	add_counter(writer, place, "heap after", point->start_ns, point->heap_after_bytes);
}

/* A log knows no threads: each of its runs stands as a process, under the run's number. */
static void add_logged_pauses(struct writer *writer, const struct gc_point *point)
{
	struct place place = { greatest(point->run, 1), greatest(point->run, 1) };

	add_span(writer, "GC pause",
		 (struct activity_span){ .name = point->count > 1 ? "GC pauses, joined" : NULL,
					 .pid = place.pid,
					 .tid = place.tid,
					 .start_ns = point->start_ns,
					 .length_ns = point->total_ns });
	add_heap(writer, place, point);
}

static void add_events(struct writer *writer, const struct report *report)
{
	if (!report->activity) {
		LIST_EACH(point, &report->gc->timeline)
			add_logged_pauses(writer, point);
		return;
	}
	if (report->processes)
		add_processes(writer, report->processes);
	add_activity(writer, report->activity);
	LIST_EACH(suspension, &report->suspensions)
		add_suspension(writer, suspension);
	if (report->gc)
		LIST_EACH(point, &report->gc->timeline)
			add_heap(writer, (struct place){ writer->first_pid, writer->first_pid },
				 point);
}

bool trace_events_write(struct buffer *out, const struct report *report)
{
	struct writer writer = { .out = out, .spare_id = ID_LIMIT };

	if (!report->activity && !(report->gc && report->gc->timeline.count))
		return false;
	tally_buffer_add(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
	add_events(&writer, report);
	tally_buffer_add(out, "\n]}\n");
	tally_map_release(&writer.used_pids);
	tally_map_release(&writer.used_tids);
	tally_names_release(&writer.thread_ids);
	LIST_RELEASE(&writer.places);
	return true;
}
