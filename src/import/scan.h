/*
 * Looks for words in a piece of a line, and takes them off it. Each take_ function returns false,
 * and leaves the text as it was, if the text does not begin with what it wants.
 */
#pragma once

#include "base/parse.h"
#include "import/lines.h"

/* No text at all, which differs from an empty one. */
#define NO_TEXT ((struct line){ NULL, NULL })

static inline struct line text_of(const char *string)
{
	return (struct line){ string, string + strlen(string) };
}

static inline bool is_empty(struct line text)
{
	return text.start == text.end;
}

static inline bool begins_with_digit(struct line text)
{
	return !is_empty(text) && is_digit(*text.start);
}

static inline bool same_text(struct line a, struct line b)
{
	return line_length(a) == line_length(b) &&
	       (is_empty(a) || memcmp(a.start, b.start, line_length(a)) == 0);
}

/* FNV-1a. */
static inline uint64_t hash_of(struct line text)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);

	for (; text.start < text.end; text.start++)
		hash = (hash ^ (unsigned char)*text.start) * UINT64_C(0x100000001b3);
	return hash;
}

/* Given a literal, these compile to a few comparisons of whole words. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE bool begins(struct line text, const char *word)
{
	return line_length(text) >= strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

ALWAYS_INLINE bool ends(struct line text, const char *word)
{
	return line_length(text) >= strlen(word) &&
	       memcmp(text.end - strlen(word), word, strlen(word)) == 0;
}

ALWAYS_INLINE bool equals(struct line text, const char *word)
{
	return line_length(text) == strlen(word) && begins(text, word);
}

ALWAYS_INLINE bool take(struct line *text, const char *word)
{
	if (!begins(*text, word))
		return false;
	text->start += strlen(word);
	return true;
}

/* Where a word first occurs, or NULL. Lines are too short to repay memmem()'s preparations. */
ALWAYS_INLINE const char *find(struct line text, const char *word)
{
	while (!is_empty(text) && (text.start = memchr(text.start, word[0], line_length(text)))) {
		if (begins(text, word))
			return text.start;
		text.start++;
	}
	return NULL;
}

/* Takes everything up to and including a word. */
ALWAYS_INLINE bool take_through(struct line *text, const char *word)
{
	const char *found = find(*text, word);

	if (found)
		text->start = found + strlen(word);
	return found != NULL;
}

/* The text before a word, or all of it. */
ALWAYS_INLINE struct line before(struct line text, const char *word)
{
	const char *found = find(text, word);

	return (struct line){ text.start, found ? found : text.end };
}

static inline bool is_one_of(struct line text, const char *const *words)
{
	for (; *words; words++)
		if (equals(text, *words))
			return true;
	return false;
}

static inline bool begins_with_any(struct line text, const char *const *words)
{
	for (; *words; words++)
		if (begins(text, *words))
			return true;
	return false;
}

/* Returns how many there were. */
static inline int64_t take_spaces(struct line *text)
{
	const char *start = text->start;

	while (text->start < text->end && *text->start == ' ')
		text->start++;
	return text->start - start;
}

/* The text from its first character that is neither a blank nor a line end. */
static inline struct line skip_blank_lines(struct line text)
{
	while (!is_empty(text) && (*text.start == ' ' || *text.start == '\t' || *text.start == '\n'))
		text.start++;
	return text;
}

static inline struct line trim_end(struct line text)
{
	while (text.end > text.start && (text.end[-1] == ' ' || text.end[-1] == '\t'))
		text.end--;
	return text;
}

/* Takes the last word off the end, with the spaces before it. */
static inline struct line take_last_word(struct line *text)
{
	struct line word = { text->end, text->end };

	while (word.start > text->start && word.start[-1] != ' ')
		word.start--;
	*text = trim_end((struct line){ text->start, word.start });
	return word;
}
