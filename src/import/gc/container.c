/* Undoes the escapes in a line that Docker wrapped. */
#include "import/gc/container.h"

#include <stdlib.h>

static char take_escaped(struct line *text)
{
	char digits[5] = { 0 };
	long code;

	if (take(text, "n") || take(text, "r") || is_empty(*text))
		return '\n';
	if (take(text, "t"))
		return '\t';
	if (line_length(*text) < sizeof(digits) || !take(text, "u"))
		return *text->start++;
	memcpy(digits, text->start, 4);
	text->start += 4;
	code = strtol(digits, NULL, 16);
	return (char)(code > 0 && code < 0x80 ? code : '?');
}

struct line container_decode(struct line text, char room[CONTAINER_ROOM_BYTES])
{
	char *end = room;

	while (!is_empty(text) && !begins(text, "\"")) {
		if (take(&text, "\\"))
			*end = take_escaped(&text);
		else
			*end = *text.start++;
		if (*end == '\n')
			break;
		end++;
	}
	return (struct line){ room, end };
}
