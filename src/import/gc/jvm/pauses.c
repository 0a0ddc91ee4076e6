/* A JVM's pauses, and the CPU times and safepoints that are logged after them. */
#include "import/gc/amounts.h"
#include "import/gc/jvm/jvm.h"

/* Two lines' times may each be rounded to a millisecond. */
#define ROUNDING_NS (2 * MILLISECOND)

struct label {
	struct line kind;
	struct line cause;
};

/* Brackets that say which pause it is, and not why it happened. */
static bool is_variety(struct line word)
{
	static const char *const varieties[] = { "Normal",
						 "Concurrent Start",
						 "Prepare Mixed",
						 "Mixed",
						 "Concurrent End",
						 "Major",
						 "Young",
						 "Old",
						 "Global",
						 "Bootstrap",
						 NULL };

	return is_one_of(word, varieties);
}

static struct label split_label(struct line text)
{
	const char *open = find(text, "(");
	struct line bracket;

	if (!open)
		return (struct label){ text, NO_TEXT };
	bracket = before((struct line){ open + 1, text.end }, ")");
	if (is_variety(bracket))
		open = find((struct line){ bracket.end, text.end }, "(");
	if (!open)
		return (struct label){ text, NO_TEXT };
	return (struct label){ trim_end((struct line){ text.start, open }),
			       { open + 1, text.end - ends(text, ")") } };
}

void jvm_release_pause(struct jvm *jvm)
{
	if (!jvm->is_holding)
		return;
	jvm->is_holding = false;
	recorder_add_pause(jvm->recorder, jvm->run, &jvm->held);
	if (jvm->held_has_heap)
		recorder_add_heap(jvm->recorder, jvm->run, jvm->held_heap);
	if (jvm->rows.id == jvm->held.id)
		jvm_place_rows(jvm, jvm->held.kind->phase);
	add_to(&jvm->paused_in_safepoint_ns, jvm->held.wall_ns);
}

/* Serial's Full can run inside a Young, which then has the lower id and ends later. */
static bool holds_nested_full(const struct jvm *jvm, const struct pause_kind *kind, int64_t id,
			      int64_t wall_ns)
{
	return jvm->is_holding && jvm->held.id == id + 1 && jvm->held.wall_ns <= wall_ns &&
	       equals(jvm->held.kind->group->key, "Pause Full") &&
	       equals(kind->group->key, "Pause Young");
}

/* A restart whose first lines are missing shows in ids, or in an uptime, that go back. */
static bool follows_restart(const struct jvm *jvm, const struct pause_kind *kind, int64_t id,
			    const struct stamp *stamp)
{
	if (kind->last_run == jvm->run->number && id < kind->last_id)
		return true;
	return stamp->is_uptime && stamp->time_ns + ROUNDING_NS < jvm->last_pause_end_ns;
}

static void hold(struct jvm *jvm, const struct jvm_line *line, const struct jvm_event *event,
		 struct pause_type type)
{
	struct stamp stamp = jvm_line_stamp(line);
	int64_t id = line->id;

	if (holds_nested_full(jvm, type.kind, id, event->wall_ns)) {
		type = recorder_pause_type(jvm->recorder, text_of("Pause Young + Full"),
					   type.cause->key);
		id = jvm->held.id; /* so that it gets the phases of the Full */
	} else {
		jvm_release_pause(jvm);
	}
	if (follows_restart(jvm, type.kind, id, &stamp)) {
		jvm_restart(jvm);
		jvm_count_collection(jvm, id);
	}
	if (stamp.is_uptime)
		jvm->run->origin_ns = 0;
	jvm->is_holding = true;
	jvm->held = pause_of(type, event->wall_ns);
	jvm->held.id = id;
	jvm->held.end_ns = jvm->last_pause_end_ns = stamp.time_ns;
	jvm->held.end_unix_ns = stamp.unix_ns;
	jvm->held_has_heap = event->has_heap;
	jvm->held_heap = event->heap;
}

/* False if the text cannot be a label, as when two lines have run together. */
static bool find_type(struct jvm *jvm, struct line text, int64_t id, struct pause_type *type)
{
	struct known_label *known = &jvm->labels[line_length(text) % COUNT_OF(jvm->labels)];
	const struct cycle *cycle = jvm_cycle_of(jvm, id);
	struct label label;

	if (cycle || !same_text(name_kept(&known->text), text)) {
		if (find(text, ">") || find(text, "["))
			return false;
		label = split_label(text);
		jvm->is_concurrent |= begins(text, "Pause Init ") || begins(text, "Pause Final ");
		known->type = recorder_pause_type(jvm->recorder, label.kind,
						  cycle ? name_kept(&cycle->cause) : label.cause);
		name_keep(&known->text, cycle ? text_of("") : text);
	}
	*type = known->type;
	return true;
}

/* The line that starts a pause is its label alone. A line that was cut or garbled is not. */
static bool is_whole_label(struct line label)
{
	if (ends(label, ")"))
		return !is_digit(label.end[-2]);
	for (; !is_empty(label); label.start++)
		if (is_digit(*label.start) || *label.start == '(')
			return false;
	return true;
}

/* At the level debug, ZGC times each thread's steps in a pause: "Pause Roots (ZWorker#1)". */
static bool names_thread(struct line label)
{
	return ends(label, "(VM Thread)") ||
	       (ends(label, ")") && is_digit(label.end[-2]) && find(label, "Worker#"));
}

bool jvm_read_pause(struct jvm *jvm, const struct jvm_line *line)
{
	struct pause_type type;
	struct jvm_event event;

	jvm_event_read(&event, line->message);
	if (names_thread(event.label))
		return true;
	if (event.wall_ns == UNKNOWN)
		return line->topic != TOPIC_EVENT && !event.has_heap && is_whole_label(event.label);
	if (!find_type(jvm, event.label, line->id, &type))
		return false;
	hold(jvm, line, &event, type);
	return true;
}

bool jvm_read_cpu(struct jvm *jvm, struct line message)
{
	int64_t user_ns;
	int64_t system_ns;
	int64_t real_ns;

	if (!take(&message, "User=") || !take_duration(&message, &user_ns) ||
	    !take(&message, " Sys=") || !take_duration(&message, &system_ns) ||
	    !take(&message, " Real=") || !take_duration(&message, &real_ns))
		return false;
	/* A second such line is that of a concurrent phase. */
	if (jvm->is_holding && jvm->held.real_ns == UNKNOWN) {
		jvm->held.user_ns = user_ns;
		jvm->held.system_ns = system_ns;
		jvm->held.real_ns = real_ns;
	}
	return true;
}

struct safepoint {
	struct line operation;
	int64_t total_ns;
	int64_t time_to_stop_ns;
};

/* Safepoint "G1PauseRemark", ... Reaching safepoint: 1553 ns, ... Total: 803918 ns */
static bool take_safepoint(struct line message, struct safepoint *safepoint)
{
	if (!take(&message, "Safepoint \""))
		return false;
	safepoint->operation = before(message, "\"");
	message.start = safepoint->operation.end;
	return take_through(&message, "Reaching safepoint:") &&
	       take_duration(&message, &safepoint->time_to_stop_ns) &&
	       take_through(&message, "Total:") && take_duration(&message, &safepoint->total_ns);
}

/* Total time for which application threads were stopped: 0.01 seconds, Stopping threads took: */
static bool take_old_safepoint(struct line message, struct safepoint *safepoint)
{
	return take_through(&message, "stopped:") &&
	       take_duration(&message, &safepoint->total_ns) && take_through(&message, "took:") &&
	       take_duration(&message, &safepoint->time_to_stop_ns);
}

/* The safepoint is the held pause's gross time, less any earlier pauses that it also held. */
static void give_to_held(struct jvm *jvm, const struct safepoint *safepoint, int64_t end_ns)
{
	struct pause *held = &jvm->held;
	int64_t rest_ns = safepoint->total_ns - jvm->paused_in_safepoint_ns;

	if (safepoint->total_ns + MICROSECOND < held->wall_ns ||
	    end_ns - held->end_ns > safepoint->total_ns + 10 * ROUNDING_NS)
		return;
	held->gross_ns = rest_ns >= held->wall_ns ? rest_ns : safepoint->total_ns;
	held->time_to_stop_ns = safepoint->time_to_stop_ns;
	add_to(&jvm->recorder->safepoints_with_pause_ns, safepoint->total_ns);
}

bool jvm_read_safepoint(struct jvm *jvm, const struct jvm_line *line)
{
	struct gc_recorder *recorder = jvm->recorder;
	struct safepoint safepoint = { .operation = name_kept(&jvm->operation) };
	struct group *operation;
	struct stamp stamp;

	if (!take_safepoint(line->message, &safepoint) &&
	    !take_old_safepoint(line->message, &safepoint))
		return false;
	operation =
		groups_find(&recorder->operations, &recorder->report->arena, safepoint.operation);
	series_add(&operation->series, safepoint.total_ns);
	series_add(&recorder->safepoints, safepoint.total_ns);
	series_add(&recorder->times_to_stop, safepoint.time_to_stop_ns);
	stamp = jvm_reach(jvm, line);
	if (jvm->is_holding)
		give_to_held(jvm, &safepoint, stamp.time_ns);
	jvm_release_pause(jvm);
	jvm->paused_in_safepoint_ns = 0;
	return true;
}
