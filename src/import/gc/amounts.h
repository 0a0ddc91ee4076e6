/* Takes numbers, durations and sizes off a piece of a line, as GC logs write them. */
#pragma once

#include "import/scan.h"

#define KIBIBYTE (INT64_C(1) << 10)
#define MEBIBYTE (INT64_C(1) << 20)
#define GIBIBYTE (INT64_C(1) << 30)

/* Larger figures are refused, which leaves room to add and subtract them. */
#define MOST_AMOUNT (INT64_C(1) << 52) /* 52 days, or 4 PiB */
#define MOST_TIME_NS (INT64_C(1) << 62)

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
