/* Makes users' bytes fit to show. Names and arguments need not be UTF-8, or harmless. */
#pragma once

#include "base/buffer.h"

/*
 * Decodes the character at the start of a string into *code and returns its length in bytes.
 * Returns 0 at the end of the string, and where the bytes are not UTF-8.
 */
size_t tally_utf8_decode(const char *text, uint32_t *code);

/* Appends the text, with each control character and each byte that is not UTF-8 as \xNN. */
void tally_add_printable(struct buffer *buffer, const char *text);

/* Appends one word as a shell would need it typed: in single quotes, unless it is plain. */
void tally_add_shell_word(struct buffer *buffer, const char *word);

/* The terminal columns that printable text takes. */
size_t tally_text_width(const char *text);

/* How many bytes of printable text fit in that many columns. */
size_t tally_text_fit(const char *text, size_t columns);

bool tally_starts_with(const char *text, const char *prefix);
bool tally_ends_with(const char *text, const char *suffix);

/* For "%d run%s". */
static inline const char *plural(int64_t count)
{
	return count == 1 ? "" : "s";
}

/* For "%d process%s". */
static inline const char *plural_es(int64_t count)
{
	return count == 1 ? "" : "es";
}

/* For printing text that a saved report may lack. */
static inline const char *or_unknown(const char *text)
{
	return text ? text : "n/a";
}
