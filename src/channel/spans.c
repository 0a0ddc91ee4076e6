/* Reads the spans that threads have listed, and puts them on CLOCK_MONOTONIC. */
#include "channel/walk.h"

#include "channel/atomic.h"

#include <string.h>

struct readings {
	struct channel_reading first;
	struct channel_reading last;
};

static struct channel_reading copy_of(const struct channel_reading *reading)
{
	return (struct channel_reading){ greatest(ACQUIRE(reading->timer_ns), 0),
					 greatest(PEEK(reading->ahead_ns), 0) };
}

/* One straight line serves a whole process, so spans that nest on its timer still do. */
static int64_t on_monotonic_clock(const struct readings *readings, int64_t time_ns)
{
	int64_t apart_ns = greatest(readings->last.timer_ns - readings->first.timer_ns, 0);
	int64_t since_ns = clamp(time_ns - readings->first.timer_ns, 0, apart_ns);
	int64_t drift_ns = readings->last.ahead_ns - readings->first.ahead_ns;
	int64_t ahead_ns = readings->first.ahead_ns + scale(drift_ns, since_ns, apart_ns);

	return greatest(time_ns - ahead_ns, 0);
}

static int longest_first(const void *a, const void *b)
{
	return ORDER(((const struct activity_span *)b)->length_ns,
		     ((const struct activity_span *)a)->length_ns);
}

static void add_span(struct channels *channels, struct activity_span span)
{
	struct activity_span *added;

	if (channels->spans.count == 2 * (size_t)CHANNELS_KEPT_SPANS) {
		LIST_SORT(&channels->spans, longest_first);
		channels->spans.count = CHANNELS_KEPT_SPANS;
		channels->shortest_span_ns =
			channels->spans.items[CHANNELS_KEPT_SPANS - 1].length_ns;
	}
	added = LIST_ADD_IN(&channels->arena, &channels->spans);
	channels->failed |= !added;
	if (added)
		*added = span;
}

static const char *name_at(struct walk *walk, place where)
{
	const struct channel_node *node = look_at(walk, where, sizeof(*node));
	struct names *names = &walk->channels->span_names;
	int64_t number;

	if (!node)
		return NULL;
	number = tally_names_add(names, node->name, strnlen(node->name, CHANNEL_NAME_BYTES - 1));
	walk->channels->failed |= number == UNKNOWN;
	return number == UNKNOWN ? NULL : names->texts.items[number];
}

static void read_span(struct walk *walk, const struct readings *readings, int64_t pid,
		      const struct channel_span *source)
{
	int64_t length_ns = ACQUIRE(source->length_ns);
	int64_t start_ns = PEEK(source->start_ns);
	struct activity_span span = { .pid = pid, .tid = greatest(PEEK(source->tid), UNKNOWN) };

	if (start_ns < 0 || length_ns <= walk->channels->shortest_span_ns)
		return;
	span.name = name_at(walk, PEEK(source->node));
	span.start_ns = on_monotonic_clock(readings, start_ns);
	span.length_ns =
		on_monotonic_clock(readings, add_known(start_ns, length_ns)) - span.start_ns;
	if (span.name && span.length_ns > 0)
		add_span(walk->channels, span);
}

void tally_walk_spans(struct walk *walk, const struct channel_header *header)
{
	const struct readings readings = { copy_of(&header->first_reading),
					   copy_of(&header->last_reading) };
	int64_t pid = greatest(header->pid, UNKNOWN);

	for (const struct channel_spans *block =
		     visit(walk, ACQUIRE(header->span_blocks), sizeof(*block));
	     block; block = visit(walk, block->next, sizeof(*block)))
		for (size_t i = 0; i < SPANS_PER_BLOCK; i++)
			read_span(walk, &readings, pid, &block->spans[i]);
}
