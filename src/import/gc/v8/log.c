/*
 * Node's --trace-gc, and --trace-gc-nvp with its pairs written either way:
 *
 *     [25701:0x1f31b1b0]  37 ms: Scavenge 5.0 (5.1) -> 4.4 (6.1) MB, 2.19 / 0.00 ms (...) task;
 *     [25721:0x3598e3d0]  34 ms: pause=1.5 mutator=28.2 gc=s ...
 *     [1227:0x55c38d267000:0]  17 ms: GC: {"pause":3.556,"mutator":9.281,"gc":"s",...}
 */
#include "import/gc/amounts.h"
#include "import/gc/format.h"
#include "import/gc/v8/isolates.h"

#include <ctype.h>

/* No line says that V8 has started. A log that begins this early is taken to be whole. */
#define LATEST_START_NS (10 * SECOND)

struct v8 {
	struct isolates isolates;
	bool in_crash_report; /* which repeats the last few lines */
};

struct opening {
	int64_t pid;
	int64_t isolate;
	int64_t time_ns;
};

struct collection {
	struct line kind;
	struct line cause;
	int64_t wall_ns;
	int64_t incremental_ns;
	struct heap_change heap;
};

static bool take_isolate(struct line *text, int64_t *key)
{
	uint32_t hash = 0;

	for (; !is_empty(*text) && *text->start != ']'; text->start++) {
		if (!isxdigit((unsigned char)*text->start) && !strchr("x:", *text->start))
			return false;
		hash = hash * 31 + (unsigned char)*text->start;
	}
	*key = hash;
	return take(text, "]");
}

/* Takes "[pid:isolate] 37 ms: ", and whatever comes before it. */
static bool take_opening(struct line *text, struct opening *opening)
{
	while (take_through(text, "["))
		if (take_amount(text, 1, &opening->pid) && take(text, ":") &&
		    take_isolate(text, &opening->isolate) &&
		    take_duration(text, &opening->time_ns) && take(text, ": "))
			return true;
	return false;
}

/* "5.0 (5.1)": in use, and committed */
static bool take_sizes(struct line *text, int64_t *used_bytes, int64_t *capacity_bytes)
{
	return take_amount(text, MEBIBYTE, used_bytes) && take(text, " (") &&
	       take_amount(text, MEBIBYTE, capacity_bytes) && take(text, ")");
}

static bool take_plain(struct line text, struct collection *collection)
{
	struct heap_change *heap = &collection->heap;
	struct line times;

	collection->kind.start = text.start;
	while (!is_empty(text) && !begins_with_digit(text))
		text.start++;
	collection->kind = trim_end((struct line){ collection->kind.start, text.start });
	if (!take_sizes(&text, &heap->before_bytes, &heap->capacity_bytes) || !take(&text, " ->") ||
	    !take_sizes(&text, &heap->after_bytes, &heap->capacity_bytes))
		return false;
	times = before(text, " / ");
	text.start = times.end;
	times = take_last_word(&times);
	if (!take_amount(&times, MILLISECOND, &collection->wall_ns) || !take_through(&text, " ms"))
		return false;
	collection->incremental_ns = amount_after(text, "(+", MILLISECOND);
	for (take_spaces(&text); begins(text, "(") && take_through(&text, ")");)
		take_spaces(&text);
	collection->cause = begins(text, "(") ? NO_TEXT : trim_end(before(text, ";"));
	return !is_empty(collection->kind);
}

/* Takes key=value or "key":value. */
static bool take_pair(struct line *text, struct line *key, struct line *value)
{
	bool is_json;

	while (take(text, " ") || take(text, ",") || take(text, "{"))
		;
	is_json = take(text, "\"");
	*key = is_json ? before(*text, "\":") : before(*text, "=");
	text->start = key->end;
	if (!take(text, "=") && !take(text, "\":"))
		return false;
	if (take(text, "\"")) {
		*value = before(*text, "\"");
		text->start = value->end;
		return take(text, "\"");
	}
	*value = is_json ? before(*text, ",") : before(*text, " ");
	text->start = value->end;
	return true;
}

static struct line kind_of_letters(struct line letters)
{
	static const char *const kinds[][2] = {
		{ "s", "Scavenge" },	       { "mc", "Mark-Compact" },
		{ "ms", "Mark-sweep" },	       { "mmc", "Minor Mark-Compact" },
		{ "mms", "Minor Mark-Sweep" },
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (equals(letters, kinds[i][0]))
			return text_of(kinds[i][1]);
	return letters;
}

static bool take_pairs(struct line text, struct collection *collection)
{
	struct line key;
	struct line value;

	while (take_pair(&text, &key, &value)) {
		if (equals(key, "pause"))
			take_amount(&value, MILLISECOND, &collection->wall_ns);
		else if (equals(key, "gc"))
			collection->kind = kind_of_letters(value);
		else if (equals(key, "reason"))
			collection->cause = value;
		else if (equals(key, "incremental"))
			take_amount(&value, MILLISECOND, &collection->incremental_ns);
		else if (equals(key, "total_size_before") || equals(key, "start_object_size"))
			take_amount(&value, 1, &collection->heap.before_bytes);
		else if (equals(key, "total_size_after") || equals(key, "end_object_size"))
			take_amount(&value, 1, &collection->heap.after_bytes);
		else if (equals(key, "end_memory_size"))
			take_amount(&value, 1, &collection->heap.capacity_bytes);
	}
	return collection->wall_ns != UNKNOWN && !is_empty(collection->kind);
}

/* Other keys are counts and rates, or times outside the pause. */
static bool names_phase(struct line key)
{
	static const char *const stages[] = { "scavenge",
					      "mark",
					      "clear",
					      "evacuate",
					      "sweep",
					      "finish",
					      "prologue",
					      "epilogue",
					      "heap",
					      "complete",
					      "minor_ms",
					      "minor_mc",
					      "weakness_handling",
					      "time_to_safepoint",
					      NULL };

	return is_one_of(before(key, "."), stages);
}

/* "evacuate.copy" follows "evacuate", and lies inside it. */
static void add_phase(struct gc_recorder *recorder, struct outline *outline, struct line key,
		      int64_t wall_ns)
{
	for (; outline->depth; outline->depth--) {
		struct line parent = outline->nodes[outline->depth]->name;
		struct line rest = key;

		if (!is_empty(parent) && take(&rest, parent.start) && begins(rest, "."))
			break;
	}
	series_add(&outline_place(outline, &recorder->phases, (int64_t)line_length(key), key)->wall,
		   wall_ns);
}

static void add_phases(struct gc_recorder *recorder, const struct run *run, struct node *pause,
		       struct line text)
{
	struct outline outline = { .nodes = { pause } };
	struct line key;
	struct line value;
	int64_t wall_ns;

	while (take_pair(&text, &key, &value)) {
		if (!take_amount(&value, MILLISECOND, &wall_ns) || !wall_ns)
			continue;
		if (names_phase(key))
			add_phase(recorder, &outline, key, wall_ns);
		else if (begins(key, "background."))
			series_add(&recorder_phase(recorder, run, key)->wall, wall_ns);
	}
}

static struct isolate *isolate_at(struct v8 *v8, struct gc_recorder *recorder,
				  const struct opening *opening)
{
	struct isolate *isolate =
		isolates_find(&v8->isolates, recorder, opening->pid, opening->isolate);

	/* In a container a restarted process has the same pid, and often the same address. */
	if (opening->time_ns < isolate->run->last_ns) {
		isolate_end(isolate, recorder);
		isolate = isolates_find(&v8->isolates, recorder, opening->pid, opening->isolate);
	}
	if (isolate->run->origin_ns == UNKNOWN) {
		isolate->run->origin_ns = 0;
		isolate->run->is_whole = opening->time_ns <= LATEST_START_NS;
	}
	return isolate;
}

static bool read_collection(struct v8 *v8, struct gc_recorder *recorder,
			    const struct opening *opening, struct line text)
{
	struct collection collection = { .wall_ns = UNKNOWN,
					 .heap = { UNKNOWN, UNKNOWN, UNKNOWN, 0 } };
	bool has_pairs = take(&text, "GC: ") || begins(text, "pause=");
	struct isolate *isolate;
	struct pause pause;

	if (has_pairs ? !take_pairs(text, &collection) : !take_plain(text, &collection))
		return false;
	isolate = isolate_at(v8, recorder, opening);
	pause = pause_of(recorder_pause_type(recorder, collection.kind, collection.cause),
			 collection.wall_ns);
	pause.end_ns = opening->time_ns;
	isolate_add_collection(isolate, recorder, &pause, collection.heap);
	if (collection.incremental_ns > 0)
		recorder_add_concurrent(recorder, isolate->run, text_of("Incremental marking"),
					collection.incremental_ns);
	if (has_pairs)
		add_phases(recorder, isolate->run, pause.kind->phase, text);
	return true;
}

/* Its first line may be cut, and its blank ones may have a prefix: only a heading ends it. */
static void follow_crash_report(struct v8 *v8, struct line line)
{
	if (v8->in_crash_report)
		v8->in_crash_report =
			!find(line, "<--- JS stacktrace") && !find(line, "FATAL ERROR");
	else
		v8->in_crash_report = v8->isolates.use_count && find(line, "<--- Last few GCs");
}

static enum reading read_line(void *state, struct gc_recorder *recorder, struct line line)
{
	static const char *const details[] = { "Memory pool", "Memory reducer",
					       "Scavenge stack scanning", "[", NULL };
	struct v8 *v8 = state;
	struct line text = line;
	struct opening opening;

	if (!take_opening(&text, &opening)) {
		follow_crash_report(v8, line);
		return find(line, "(average mu = ") || find(line, "promotion_ratio")
			       ? understood_if(v8->in_crash_report)
			       : LINE_FOREIGN;
	}
	return understood_if(v8->in_crash_report || begins_with_any(text, details) ||
			     read_collection(v8, recorder, &opening, text));
}

static void finish(void *state, struct gc_recorder *recorder)
{
	isolates_finish(&((struct v8 *)state)->isolates, recorder);
}

static bool locate(struct line line, struct position *position)
{
	struct opening opening;

	if (!take_opening(&line, &opening))
		return false;
	*position = (struct position){ opening.time_ns, UNKNOWN, UNKNOWN, false };
	return true;
}

static struct run *current_run(void *state)
{
	struct isolates *isolates = &((struct v8 *)state)->isolates;

	for (size_t i = 0; i < MOST_ISOLATES; i++)
		if (isolates->items[i].last_use == isolates->use_count)
			return isolates->items[i].run;
	return NULL;
}

const struct gc_format v8_format = { sizeof(struct v8), read_line, finish, locate, current_run };
