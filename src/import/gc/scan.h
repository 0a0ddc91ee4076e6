/*
 * Takes words and figures off the front of a piece of a line. Each take_ function returns false,
 * and leaves the text as it was, if the text does not begin with what it wants.
 */
#pragma once

#include "import/lines.h"

#define KIBIBYTE (INT64_C(1) << 10)
#define MEBIBYTE (INT64_C(1) << 20)
#define GIBIBYTE (INT64_C(1) << 30)

/* Larger figures are refused, which leaves room to add and subtract them. */
#define MOST_AMOUNT (INT64_C(1) << 52) /* 52 days, or 4 PiB */
#define MOST_TIME_NS (INT64_C(1) << 62)

/* No text at all, which differs from an empty one. */
#define NO_TEXT ((struct line){ NULL, NULL })

static inline struct line text_of(const char *string)
{
	return (struct line){ string, string + strlen(string) };
}

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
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

/* A number whose unit is yet to be read. */
struct decimal {
	uint64_t whole;
	uint64_t billionths;
	bool has_point;
};

/* The point may be a comma, as the locale had it: a comma in a list has a space after it. */
ALWAYS_INLINE bool take_decimal(struct line *text, struct decimal *number)
{
	static const uint64_t places[] = { 100000000, 10000000, 1000000, 100000, 10000,
					   1000,      100,	10,	 1 };
	const char *at = text->start;
	struct decimal found = { 0 };

	for (; at < text->end && is_digit(*at); at++)
		found.whole = found.whole * 10 + (uint64_t)(*at - '0');
	if (at == text->start || at - text->start > 19)
		return false;
	found.has_point = text->end - at > 1 && (*at == '.' || *at == ',') && is_digit(at[1]);
	at += found.has_point;
	for (size_t place = 0; at < text->end && is_digit(*at); at++, place++)
		if (place < COUNT_OF(places))
			found.billionths += (uint64_t)(*at - '0') * places[place];
	text->start = at;
	*number = found;
	return true;
}

/* The number times a unit, or UNKNOWN if that is above `most`. */
static inline int64_t decimal_in(struct decimal number, int64_t unit, int64_t most)
{
	uint64_t value;

	if (__builtin_mul_overflow(number.whole, (uint64_t)unit, &value) || value > (uint64_t)most)
		return UNKNOWN;
	return (int64_t)(value + number.billionths * (uint64_t)unit / 1000000000);
}

/* A number that is known to be in this unit. Spaces may come first. */
static inline bool take_amount(struct line *text, int64_t unit, int64_t *amount)
{
	struct line rest = *text;
	struct decimal number;

	take_spaces(&rest);
	if (!take_decimal(&rest, &number) || decimal_in(number, unit, MOST_AMOUNT) == UNKNOWN)
		return false;
	*amount = decimal_in(number, unit, MOST_AMOUNT);
	*text = rest;
	return true;
}

/* The amount that follows a label, or UNKNOWN. */
ALWAYS_INLINE int64_t amount_after(struct line text, const char *label, int64_t unit)
{
	int64_t amount;

	return take_through(&text, label) && take_amount(&text, unit, &amount) ? amount : UNKNOWN;
}

/* Nanoseconds in the unit that the text begins with, or 0. */
ALWAYS_INLINE int64_t take_time_unit(struct line *text)
{
	if (take(text, "ms"))
		return MILLISECOND;
	if (take(text, "s"))
		return SECOND;
	return take(text, "us") ? MICROSECOND : take(text, "ns");
}

/* Bytes in the unit that the text begins with, or 0. */
ALWAYS_INLINE int64_t take_size_unit(struct line *text)
{
	if (take(text, "M"))
		return MEBIBYTE;
	if (take(text, "K"))
		return KIBIBYTE;
	return take(text, "G") ? GIBIBYTE : take(text, "B");
}

ALWAYS_INLINE bool take_quantity(struct line *text, int64_t (*take_unit)(struct line *),
				 int64_t *amount)
{
	struct line rest = *text;
	struct decimal number;
	int64_t unit;

	take_spaces(&rest);
	if (!take_decimal(&rest, &number))
		return false;
	take(&rest, " ");
	unit = take_unit(&rest);
	if (!unit || decimal_in(number, unit, MOST_AMOUNT) == UNKNOWN)
		return false;
	*amount = decimal_in(number, unit, MOST_AMOUNT);
	*text = rest;
	return true;
}

/* "2.995ms" or "42 us" */
ALWAYS_INLINE bool take_duration(struct line *text, int64_t *duration_ns)
{
	return take_quantity(text, take_time_unit, duration_ns);
}

/* "64M" */
ALWAYS_INLINE bool take_size(struct line *text, int64_t *bytes)
{
	return take_quantity(text, take_size_unit, bytes);
}
