/* The reader's only way into the bytes of a channel: each place is checked before it is used. */
#pragma once

#include "channel/channels.h"

struct walk {
	struct channels *channels;
	const char *bytes;
	size_t size;
	size_t unvisited_bytes; /* no sound record is visited twice, so this ends any loop */
	bool damaged;
};

/* The record at a place, or NULL if it cannot be there. */
static inline const void *look_at(struct walk *walk, place where, size_t size)
{
	if (where % 8 || where < sizeof(struct channel_header) || where + size > walk->size) {
		walk->damaged = true;
		return NULL;
	}
	return walk->bytes + where;
}

/* The same for a link, which may lead nowhere, and is followed only once. */
static inline const void *visit(struct walk *walk, place where, size_t size)
{
	const void *record = where ? look_at(walk, where, size) : NULL;

	if (!record)
		return NULL;
	if (size > walk->unvisited_bytes) {
		walk->damaged = true;
		return NULL;
	}
	walk->unvisited_bytes -= size;
	return record;
}

/* Adds the spans that a channel lists to channels->spans. */
void tally_walk_spans(struct walk *walk, const struct channel_header *header);
