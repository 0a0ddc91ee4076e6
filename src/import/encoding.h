/* Turns text as other tools store it into UTF-8 whose lines end in a bare newline. */
#pragma once

#include "base/common.h"

enum encoding {
	ENCODING_UTF8, /* or any other bytes */
	ENCODING_UTF16_LITTLE,
	ENCODING_UTF16_BIG,
};

/* What is carried from one block of a text to the next. It starts zeroed. */
struct decoder {
	enum encoding encoding;
	uint32_t high_surrogate;
	bool after_return;
};

/* Sets the encoding from a text's first block. Returns the length of its byte order mark. */
size_t decoder_detect(struct decoder *decoder, const char *bytes, size_t length);

/* Writes at most 2 * length + 4 bytes, and returns how many. A lone surrogate gives U+FFFD. */
size_t decoder_from_utf16(struct decoder *decoder, const char *bytes, size_t length, char *out);

/* Replaces each CRLF and each lone CR with a newline, in place. Returns the new length. */
size_t decoder_unify_line_ends(struct decoder *decoder, char *text, size_t length);
