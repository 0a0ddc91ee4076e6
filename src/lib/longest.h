/*
 * Each thread's longest spans, for the timeline of `walltally run`. Once its list is full, a span
 * enters only in place of a shorter one, so ever fewer do, and the rest cost one comparison.
 */
#pragma once

#include "lib/cells.h"

enum {
	MOST_SPAN_BLOCKS = CHANNEL_MOST_SPANS / SPANS_PER_BLOCK
};

struct longest {
	uint64_t threshold_ns; /* shorter spans do not enter. At most INT64_MAX + 1 */
	int32_t tid;
	uint16_t count;
	bool full;
	struct span_block *blocks[MOST_SPAN_BLOCKS];
};

/* For a channel that has just been opened. */
void tally_longest_open(struct channel_header *header);

/* For a thread that has just taken a state. What earlier threads listed there stays. */
void tally_longest_adopt(struct longest *longest);

/* For a span that has just ended, and reaches the threshold. Its times are on the timer. */
void tally_longest_add(struct longest *longest, const struct node *node, int64_t start_ns,
		       int64_t end_ns);
