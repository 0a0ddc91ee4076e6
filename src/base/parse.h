/* Reads figures as people type them and logs print them, the same in every locale. */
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
 * The scanners read a value at *cursor, never past `end`, and move the cursor over it. They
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

/* A number whose unit is yet to be applied. It is kept in integers, so that "0.1" is exact. */
struct numeral {
	uint64_t digits; /* the first 19 that count */
	int exponent;	 /* of ten */
};

/* Appends a run of digits to the number's whole part, and returns how many there were. */
static inline int decimal_append(struct numeral *number, const char **cursor, const char *end)
{
	const char *start = *cursor;
	const char *at = start;

	for (; is_digit_at(at, end); at++) {
		if (number->digits < UINT64_C(1000000000000000000))
			number->digits = 10 * number->digits + (uint64_t)(*at - '0');
		else
			number->exponent++;
	}
	*cursor = at;
	return (int)(at - start);
}

/* "12", "12.5" or ".5". Either of two characters may be the point. */
static inline bool scan_decimal(const char **cursor, const char *end, char point, char other_point,
				struct numeral *number)
{
	const char *start = *cursor;

	*number = (struct numeral){ 0 };
	decimal_append(number, cursor, end);
	if (end - *cursor > 1 && (**cursor == point || **cursor == other_point) &&
	    is_digit((*cursor)[1])) {
		int places;

		++*cursor;
		places = decimal_append(number, cursor, end);
		number->exponent -= places;
	}
	return *cursor > start;
}

/* What decimal_times() does when the product is large or has to be rounded. */
bool tally_decimal_times(struct numeral number, int64_t unit, int64_t *product);

/* The number times a unit, to the nearest integer. False if that does not fit in 63 bits. */
static inline bool decimal_times(struct numeral number, int64_t unit, int64_t *product)
{
	static const uint32_t powers[] = { 1,	   10,	    100,      1000,	 10000,
					   100000, 1000000, 10000000, 100000000, 1000000000 };
	uint32_t power;

	if (number.exponent > 0 || number.exponent <= -(int)COUNT_OF(powers) || unit > UINT32_MAX)
		return tally_decimal_times(number, unit, product);
	power = powers[-number.exponent];
	if (!number.exponent)
		return !__builtin_mul_overflow(number.digits, unit, product);
	if ((uint32_t)unit % power)
		return tally_decimal_times(number, unit, product);
	return !__builtin_mul_overflow(number.digits, (uint32_t)unit / power, product);
}

/* A decimal times `unit`, in one step. */
bool tally_scan_decimal(const char **cursor, const char *end, char point, int64_t unit,
			int64_t *value);

/* The hours and minutes before the last term of "1h2m3.5s" or "1m 30s". Zero if there are none. */
int64_t tally_scan_minutes(const char **cursor, const char *end);

struct date {
	int64_t unix_ns;
	bool has_zone; /* if not, it was read as UTC */
};

/* ISO 8601, from 1970 to 2200: "2030-01-31T12:00:01.25", then maybe "Z", "+01:00" or "-0530". */
bool tally_scan_date(const char **cursor, const char *end, struct date *date);

/* Nanoseconds in a unit such as "ms" or "min", or UNKNOWN. */
int64_t tally_unit_named(const char *name, size_t length);

/* The parsers take a whole string. None accepts a negative number. */
int tally_parse_count(const char *text, int64_t *count, struct error *error);
int tally_parse_real(const char *text, double *value, struct error *error);

/* "250ms", "1.5 s", "1m30s"; a bare number is in `bare_unit_ns`, or refused if that is UNKNOWN. */
int tally_parse_duration(const char *text, int64_t bare_unit_ns, int64_t *duration_ns,
			 struct error *error);
