/* Reads figures as people type them, the same in every locale. */
#pragma once

#include "base/error.h"

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static inline bool is_digit_at(const char *at, const char *end)
{
	return at < end && is_digit(*at);
}

/*
 * The scanners read a number at *cursor, never past `end`, and move the cursor over it. They
 * return false, and leave the cursor, if there is none or it does not fit in 63 bits.
 */
static inline bool scan_digits(const char **cursor, const char *end, int64_t *value)
{
	const char *at = *cursor;
	int64_t sum = 0;

	for (; is_digit_at(at, end); at++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *at - '0', &sum))
			return false;
	if (at == *cursor)
		return false;
	*cursor = at;
	*value = sum;
	return true;
}

/* A number such as "12.5" or ".5" times `unit`, a power of ten, exactly. Finer digits round. */
bool tally_scan_decimal(const char **cursor, const char *end, char point, int64_t unit,
			int64_t *value);

/* Nanoseconds in a unit such as "ms" or "min", or UNKNOWN. */
int64_t tally_unit_named(const char *name, size_t length);

/* The parsers take a whole string. None accepts a negative number. */
int tally_parse_count(const char *text, int64_t *count, struct error *error);
int tally_parse_real(const char *text, double *value, struct error *error);

/* "250ms", "1.5 s", "2min"; a bare number is in `bare_unit_ns`, or refused if that is UNKNOWN. */
int tally_parse_duration(const char *text, int64_t bare_unit_ns, int64_t *duration_ns,
			 struct error *error);
