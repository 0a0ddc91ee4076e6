/* Follows the strings and brackets of JSON as it arrives, which is far quicker than parsing it. */
#include "import/json_text.h"

#include <errno.h>
#include <string.h>

static void follow(struct json_text *text, char byte)
{
	if (text->in_string) {
		text->in_string = text->escaped || byte != '"';
		text->escaped = !text->escaped && byte == '\\';
	} else if (byte == '"') {
		text->in_string = true;
	} else if (byte == '[' || byte == '{') {
		text->depth++;
		text->values++;
	} else if (byte == ']' || byte == '}') {
		text->depth--;
	} else if (byte == ',') {
		text->values++;
	}
}

static int refuse_size(const char *name, struct error *error)
{
	return FAIL(error, -EFBIG, "%s is above the limit of %d GiB", name, JSON_MOST_BYTES >> 30);
}

static int add(struct json_text *text, const char *name, const char *bytes, size_t length,
	       struct error *error)
{
	if (memchr(bytes, '\0', length))
		return FAIL(error, -EINVAL, "%s is not JSON in UTF-8: it is binary, or UTF-16",
			    name);
	for (size_t i = 0; i < length && text->depth <= JSON_MOST_DEPTH; i++)
		follow(text, bytes[i]);
	if (text->depth > JSON_MOST_DEPTH)
		return FAIL(error, -EINVAL, "%s is nested beyond the limit of %d levels", name,
			    JSON_MOST_DEPTH);
	if (text->values > JSON_MOST_VALUES)
		return FAIL(error, -EFBIG, "%s is above the limit of %d million values", name,
			    JSON_MOST_VALUES / 1000000);
	if (text->bytes.length + length > JSON_MOST_BYTES)
		return refuse_size(name, error);
	tally_buffer_append(&text->bytes, bytes, length);
	return 0;
}

static size_t mark_length(const char *bytes, size_t length)
{
	static const char mark[] = { '\xef', '\xbb', '\xbf' };

	return length >= sizeof(mark) && memcmp(bytes, mark, sizeof(mark)) == 0 ? sizeof(mark) : 0;
}

int json_text_read(struct json_text *text, struct source *source, struct error *error)
{
	char chunk[16384];
	size_t length;

	if (source->size_bytes > JSON_MOST_BYTES)
		return refuse_size(source->name, error);
	while ((length = source_read(source, chunk, sizeof(chunk)))) {
		size_t skipped = text->bytes.length ? 0 : mark_length(chunk, length);
		int result = add(text, source->name, chunk + skipped, length - skipped, error);

		if (result)
			return result;
	}
	return source->result ? FAIL(error, source->result, "%s", source->error.message) : 0;
}
