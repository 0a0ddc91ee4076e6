/* Keeps a heap over spans that stay in their places, so that a crash can cost at most one. */
#include "lib/longest.h"

#include "lib/timer.h"

#include <sys/syscall.h>
#include <unistd.h>

#define NO_SPAN_NS ((uint64_t)INT64_MAX + 1)
#define READING_PERIOD_NS (10 * MILLISECOND)

struct span_block {
	struct channel_spans shared;
	place heap[SPANS_PER_BLOCK]; /* its part of the heap, in which the shortest span is first */
};

static void take_reading(struct channel_reading *reading, int64_t time_ns)
{
	POKE(reading->ahead_ns, time_ns - tally_timer_to_monotonic(time_ns));
	PUBLISH(reading->timer_ns, time_ns);
}

void tally_longest_open(struct channel_header *header)
{
	if (!tally_library.region.in_file)
		return;
	take_reading(&header->first_reading, timer_ns());
	header->last_reading = header->first_reading;
}

void tally_longest_adopt(struct longest *longest)
{
	if (!tally_library.region.in_file) {
		longest->threshold_ns = NO_SPAN_NS;
		return;
	}
	longest->tid = (int32_t)syscall(SYS_gettid);
	if (!longest->full)
		longest->threshold_ns = CHANNEL_SHORTEST_SPAN_NS;
}

static place *heap_at(const struct longest *longest, size_t rank)
{
	return &longest->blocks[rank / SPANS_PER_BLOCK]->heap[rank % SPANS_PER_BLOCK];
}

static struct channel_span *span_at(const struct longest *longest, size_t rank)
{
	return at_place(*heap_at(longest, rank));
}

static bool is_shorter(const struct longest *longest, size_t rank, size_t other)
{
	return span_at(longest, rank)->length_ns < span_at(longest, other)->length_ns;
}

static void sink(struct longest *longest, size_t rank)
{
	for (size_t child = 2 * rank + 1; child < longest->count; child = 2 * rank + 1) {
		place sinking = *heap_at(longest, rank);

		if (child + 1 < longest->count && is_shorter(longest, child + 1, child))
			child++;
		if (!is_shorter(longest, child, rank))
			return;
		*heap_at(longest, rank) = *heap_at(longest, child);
		*heap_at(longest, child) = sinking;
		rank = child;
	}
}

/* Totals matter more than the timeline, so most of the channel is kept for them. */
static bool add_block(struct longest *longest)
{
	SHIELDED;
	struct region *region = &tally_library.region;
	struct span_block *block;

	if (longest->count == CHANNEL_MOST_SPANS ||
	    PEEK(region->header->used_bytes) > region->capacity_bytes / 4)
		return false;
	block = tally_region_allocate(region, sizeof(*block));
	if (!block)
		return false;
	for (size_t i = 0; i < SPANS_PER_BLOCK; i++)
		block->heap[i] = place_of(&block->shared.spans[i]);
	tally_region_link(region, &region->header->span_blocks, block);
	longest->blocks[longest->count / SPANS_PER_BLOCK] = block;
	return true;
}

static void raise_threshold(struct longest *longest)
{
	longest->threshold_ns =
		longest->count ? (uint64_t)span_at(longest, 0)->length_ns + 1 : NO_SPAN_NS;
}

/* Until now, the spans were in no order. */
static void stop_growing(struct longest *longest)
{
	longest->full = true;
	for (size_t rank = longest->count / 2; rank-- > 0;)
		sink(longest, rank);
	raise_threshold(longest);
}

static void write_span(struct channel_span *listed, struct channel_span span)
{
	(void)EXCHANGE(listed->length_ns, 0);
	POKE(listed->start_ns, span.start_ns);
	POKE(listed->node, span.node);
	POKE(listed->tid, span.tid);
	PUBLISH(listed->length_ns, span.length_ns);
}

void tally_longest_add(struct longest *longest, const struct node *node, int64_t start_ns,
		       int64_t end_ns)
{
	struct channel_span span = { start_ns, end_ns - start_ns, place_of(node), longest->tid };
	struct channel_reading *reading = &tally_library.region.header->last_reading;

	if (end_ns - PEEK(reading->timer_ns) > READING_PERIOD_NS)
		take_reading(reading, end_ns);
	if (!longest->full && longest->count % SPANS_PER_BLOCK == 0 && !add_block(longest))
		stop_growing(longest);
	if (!longest->full) {
		write_span(span_at(longest, longest->count++), span);
	} else if ((uint64_t)span.length_ns >= longest->threshold_ns) {
		write_span(span_at(longest, 0), span);
		sink(longest, 0);
		raise_threshold(longest);
	}
}
