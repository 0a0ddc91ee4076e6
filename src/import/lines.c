/* Slides a window over decoded text, and finds the whole lines in it. */
#include "import/lines.h"

#include "base/memory.h"

#include <stdlib.h>

/*
 * A block is no longer than a line may be, so only a line that began in an earlier block can be
 * too long. A block of UTF-16 is read at half the size, since it can grow.
 */
enum {
	BLOCK_BYTES = LINE_MOST_BYTES,
	UTF16_BLOCK_BYTES = BLOCK_BYTES / 2 - 2,
	WINDOW_BYTES = LINE_MOST_BYTES + BLOCK_BYTES + 1 + LINE_SLACK_BYTES,
};

static size_t read_stored(struct lines *lines, char *bytes, size_t room)
{
	size_t length = source_read(&lines->source, bytes, room);

	lines->ended = length < room;
	return length;
}

/* Takes in what was just written at the end of the window's text. */
static void extend(struct lines *lines, size_t length)
{
	lines->end += decoder_unify_line_ends(&lines->decoder, lines->end, length);
}

static void extend_with_utf16(struct lines *lines, const char *bytes, size_t length)
{
	extend(lines, decoder_from_utf16(&lines->decoder, bytes, length, lines->end));
}

static void read_first_block(struct lines *lines)
{
	size_t length;
	size_t mark;

	lines->window = tally_allocate(WINDOW_BYTES, 1);
	lines->stored = tally_allocate(UTF16_BLOCK_BYTES, 1);
	lines->next = lines->whole_end = lines->end = lines->window;
	length = read_stored(lines, lines->stored, UTF16_BLOCK_BYTES);
	mark = decoder_detect(&lines->decoder, lines->stored, length);
	if (lines->decoder.encoding != ENCODING_UTF8) {
		extend_with_utf16(lines, lines->stored + mark, length - mark);
		return;
	}
	memcpy(lines->end, lines->stored + mark, length - mark);
	extend(lines, length - mark);
}

/* Moves the text that is left, at most a line's worth, to the front, and reads on behind it. */
static void read_block(struct lines *lines)
{
	size_t kept = (size_t)(lines->end - lines->next);

	memmove(lines->window, lines->next, kept);
	lines->next = lines->whole_end = lines->window;
	lines->end = lines->window + kept;
	if (lines->decoder.encoding == ENCODING_UTF8)
		extend(lines, read_stored(lines, lines->end, BLOCK_BYTES));
	else
		extend_with_utf16(lines, lines->stored,
				  read_stored(lines, lines->stored, UTF16_BLOCK_BYTES));
}

static char *find_newline(const struct lines *lines)
{
	return memchr(lines->next, '\n', (size_t)(lines->end - lines->next));
}

static void skip_long_line(struct lines *lines)
{
	char *newline;

	lines->number++;
	if (!lines->skipped_count++)
		lines->first_skipped = lines->number;
	while (!(newline = find_newline(lines)) && !lines->ended) {
		lines->next = lines->end;
		read_block(lines);
	}
	lines->next = lines->whole_end = newline ? newline + 1 : lines->end;
}

bool lines_refill(struct lines *lines)
{
	for (;;) {
		char *newline = find_newline(lines);

		if ((newline ? newline : lines->end) - lines->next > LINE_MOST_BYTES) {
			skip_long_line(lines);
		} else if (newline) {
			newline = memrchr(newline, '\n', (size_t)(lines->end - newline));
			lines->whole_end = newline + 1;
			return true;
		} else if (!lines->ended) {
			read_block(lines);
		} else if (lines->next == lines->end) {
			return false;
		} else {
			lines->cut = true;
			*lines->end++ = '\n';
		}
	}
}

struct line lines_peek(const struct lines *lines)
{
	return (struct line){ lines->next, lines->end };
}

bool lines_next_block(struct lines *lines, struct line *block)
{
	while (lines->next == lines->end && !lines->ended)
		read_block(lines);
	*block = lines_peek(lines);
	lines->next = lines->whole_end = lines->end;
	return block->start < block->end;
}

void lines_open_descriptor(struct lines *lines, const char *name, int descriptor)
{
	*lines = (struct lines){ 0 };
	source_open_descriptor(&lines->source, name, descriptor);
	read_first_block(lines);
}

void lines_open_memory(struct lines *lines, const char *name, const void *bytes, size_t length)
{
	*lines = (struct lines){ 0 };
	source_open_memory(&lines->source, name, bytes, length);
	read_first_block(lines);
}

int lines_open(struct lines *lines, const char *path, struct error *error)
{
	int result;

	*lines = (struct lines){ 0 };
	result = source_open(&lines->source, path, error);
	if (!result)
		read_first_block(lines);
	return result;
}

int lines_close(struct lines *lines, struct error *error)
{
	const struct source *source = &lines->source;

	source_close(&lines->source);
	free(lines->window);
	free(lines->stored);
	return source->result ? FAIL(error, source->result, "%s", source->error.message) : 0;
}
