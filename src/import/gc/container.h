/* Docker's own log files, in which each line is wrapped as {"log":"...\n","stream":...}. */
#pragma once

#include "import/scan.h"

enum {
	CONTAINER_ROOM_BYTES = LINE_MOST_BYTES + LINE_SLACK_BYTES
};

/* Decodes a JSON string as far as its first line end. Other characters than ASCII become '?'. */
struct line container_decode(struct line text, char room[CONTAINER_ROOM_BYTES]);

/* The line that the program wrote. */
static inline struct line container_unwrap(struct line line, char room[CONTAINER_ROOM_BYTES])
{
	return take(&line, "{\"log\":\"") ? container_decode(line, room) : line;
}
