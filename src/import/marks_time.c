/* Reads nanoseconds, seconds with a fraction, a number with a unit, or an ISO 8601 date. */
#include "import/marks_time.h"

#include "base/parse.h"

#include <errno.h>
#include <string.h>
#include <time.h>

struct cursor {
	const char *at;
	const char *end;
};

static bool take(struct cursor *cursor, char character)
{
	bool found = cursor->at < cursor->end && *cursor->at == character;

	cursor->at += found;
	return found;
}

static bool take_field(struct cursor *cursor, int digits, int most, int *field)
{
	const char *end = cursor->at + least(digits, cursor->end - cursor->at);
	const char *start = cursor->at;
	int64_t value;

	if (!scan_digits(&cursor->at, end, &value) || cursor->at - start != digits || value > most)
		return false;
	*field = (int)value;
	return true;
}

/* A shell and date(1) may write a decimal comma. */
static bool take_decimal(struct cursor *cursor, int64_t unit, int64_t *value)
{
	char point = strchr(cursor->at, ',') ? ',' : '.';

	return tally_scan_decimal(&cursor->at, cursor->end, point, unit, value);
}

/* "Z", "+01:00" or "-0530". */
static bool take_zone(struct cursor *cursor, int *east_seconds)
{
	int sign = take(cursor, '+') ? 1 : -take(cursor, '-');
	int hours = 0;
	int minutes = 0;

	*east_seconds = 0;
	if (!sign)
		return take(cursor, 'Z');
	if (!take_field(cursor, 2, 23, &hours))
		return false;
	take(cursor, ':');
	if (!take_field(cursor, 2, 59, &minutes))
		return false;
	*east_seconds = sign * (hours * 60 + minutes) * 60;
	return true;
}

static bool parse_date(struct cursor cursor, int64_t *unix_ns)
{
	const int last_year = 2200; /* nanoseconds fit in 63 bits a little longer */
	struct tm date = { 0 };
	int64_t seconds_ns;
	int east_seconds;

	if (!(take_field(&cursor, 4, last_year, &date.tm_year) && take(&cursor, '-') &&
	      take_field(&cursor, 2, 12, &date.tm_mon) && take(&cursor, '-') &&
	      take_field(&cursor, 2, 31, &date.tm_mday) && take(&cursor, 'T') &&
	      take_field(&cursor, 2, 23, &date.tm_hour) && take(&cursor, ':') &&
	      take_field(&cursor, 2, 59, &date.tm_min) && take(&cursor, ':') &&
	      take_decimal(&cursor, SECOND, &seconds_ns) && take_zone(&cursor, &east_seconds)))
		return false;
	if (cursor.at != cursor.end || seconds_ns >= 61 * SECOND || date.tm_year < 1970)
		return false;
	date.tm_year -= 1900;
	date.tm_mon--;
	*unix_ns = (timegm(&date) - east_seconds) * SECOND + seconds_ns;
	return true;
}

static bool parse_number(struct cursor cursor, int64_t *value_ns)
{
	const char *unit = cursor.at + strspn(cursor.at, "0123456789.,");
	int64_t unit_ns = strpbrk(cursor.at, ".,") ? SECOND : 1;

	if (unit < cursor.end)
		unit_ns = tally_unit_named(unit, (size_t)(cursor.end - unit));
	return unit_ns != UNKNOWN && unit_ns <= SECOND &&
	       take_decimal(&cursor, unit_ns, value_ns) && cursor.at == unit;
}

int mark_time_parse(const char *text, const struct mark_clocks *clocks, int64_t *time_ns,
		    struct error *error)
{
	const int64_t offsets_ns[] = { 0, clocks->utc_offsets_ns[0], clocks->utc_offsets_ns[1] };
	struct cursor cursor = { text, text + strlen(text) };
	int64_t value_ns;

	if (!parse_number(cursor, &value_ns) && !parse_date(cursor, &value_ns))
		return FAIL(error, -EINVAL,
			    "'%.40s' is not a time such as 1250000000, 1.25, 1250ms or "
			    "2030-01-31T12:00:01.25Z",
			    text);
	for (size_t i = 0; i < COUNT_OF(offsets_ns); i++)
		if (value_ns >= clocks->start_ns + offsets_ns[i] - MARK_COARSENESS_NS &&
		    value_ns <= clocks->end_ns + offsets_ns[i] + MARK_COARSENESS_NS) {
			*time_ns =
				clamp(value_ns - offsets_ns[i], clocks->start_ns, clocks->end_ns);
			return 0;
		}
	return FAIL(error, -ERANGE,
		    "the time %.40s is not within the run on CLOCK_MONOTONIC or in UTC (a whole "
		    "number is nanoseconds)",
		    text);
}
