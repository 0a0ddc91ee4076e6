/* Parses counts, reals and durations in integers, so that "0.1" is exact. */
#include "base/parse.h"

#include <errno.h>
#include <string.h>

static const struct {
	const char *name;
	int64_t unit_ns;
} units[] = {
	{ "ns", 1 },
	{ "us", MICROSECOND },
	{ "\xc2\xb5s", MICROSECOND }, /* the micro sign */
	{ "\xce\xbcs", MICROSECOND }, /* the Greek mu */
	{ "ms", MILLISECOND },
	{ "s", SECOND },
	{ "sec", SECOND },
	{ "m", 60 * SECOND },
	{ "min", 60 * SECOND },
	{ "h", 3600 * SECOND },
};

/* Reads the digits after a decimal point. */
static int64_t scan_fraction(const char **cursor, const char *end, int64_t unit)
{
	const char *at = *cursor;
	int64_t fraction = 0;

	for (; unit > 1 && is_digit_at(at, end); at++) {
		unit /= 10;
		fraction += (*at - '0') * unit;
	}
	if (is_digit_at(at, end) && *at >= '5')
		fraction++;
	while (is_digit_at(at, end))
		at++;
	*cursor = at;
	return fraction;
}

bool tally_scan_decimal(const char **cursor, const char *end, char point, int64_t unit,
			int64_t *value)
{
	const char *at = *cursor;
	int64_t whole = 0;
	int64_t fraction = 0;

	if (is_digit_at(at, end) && !scan_digits(&at, end, &whole))
		return false;
	if (at < end && *at == point && is_digit_at(at + 1, end)) {
		at++;
		fraction = scan_fraction(&at, end, unit);
	}
	if (at == *cursor || __builtin_mul_overflow(whole, unit, &whole) ||
	    __builtin_add_overflow(whole, fraction, &whole))
		return false;
	*cursor = at;
	*value = whole;
	return true;
}

int64_t tally_unit_named(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strlen(units[i].name) == length && memcmp(units[i].name, name, length) == 0)
			return units[i].unit_ns;
	return UNKNOWN;
}

int tally_parse_count(const char *text, int64_t *count, struct error *error)
{
	const char *at = text;

	if (!scan_digits(&at, text + strlen(text), count) || *at)
		return FAIL(error, -EINVAL, "'%s' is not a whole number from 0 to 2^63 - 1", text);
	return 0;
}

int tally_parse_real(const char *text, double *value, struct error *error)
{
	const int64_t billion = 1000000000;
	const char *at = text;
	int64_t billionths;

	if (!tally_scan_decimal(&at, text + strlen(text), '.', billion, &billionths) || *at)
		return FAIL(error, -EINVAL, "'%s' is not a number such as 2 or 99.5", text);
	*value = (double)billionths / (double)billion;
	return 0;
}

int tally_parse_duration(const char *text, int64_t bare_unit_ns, int64_t *duration_ns,
			 struct error *error)
{
	const char *number_end = text + strspn(text, "0123456789.");
	const char *name = number_end + strspn(number_end, " ");
	int64_t unit_ns = *name ? tally_unit_named(name, strlen(name)) : bare_unit_ns;
	const char *at = text;
	int64_t value;

	if (unit_ns == UNKNOWN ||
	    !tally_scan_decimal(&at, number_end, '.', least(unit_ns, SECOND), &value) ||
	    at != number_end ||
	    __builtin_mul_overflow(value, greatest(unit_ns / SECOND, 1), duration_ns))
		return FAIL(error, -EINVAL, "'%s' is not a duration such as 250ms, 1.5s or 2min",
			    text);
	return 0;
}
