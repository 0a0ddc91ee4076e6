/* Reads nanoseconds, seconds with a fraction, a number with a unit, or an ISO 8601 date. */
#include "import/marks_time.h"

#include "import/scan.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static bool take_field(struct line *text, int digits, int most, int *field)
{
	const char *end = text->start + least(digits, (int64_t)line_length(*text));
	const char *start = text->start;
	int64_t value;

	if (!scan_digits(&text->start, end, &value) || text->start - start != digits ||
	    value > most)
		return false;
	*field = (int)value;
	return true;
}

/* A shell and date(1) may write a decimal comma. */
static bool take_decimal(struct line *text, int64_t unit, int64_t *value)
{
	char point = strchr(text->start, ',') ? ',' : '.';

	return tally_scan_decimal(&text->start, text->end, point, unit, value);
}

/* "Z", "+01:00" or "-0530". */
static bool take_zone(struct line *text, int *east_seconds)
{
	int sign = take(text, "+") ? 1 : -take(text, "-");
	int hours = 0;
	int minutes = 0;

	*east_seconds = 0;
	if (!sign)
		return take(text, "Z");
	if (!take_field(text, 2, 23, &hours))
		return false;
	take(text, ":");
	if (!take_field(text, 2, 59, &minutes))
		return false;
	*east_seconds = sign * (hours * 60 + minutes) * 60;
	return true;
}

static bool parse_date(struct line text, int64_t *unix_ns)
{
	const int last_year = 2200; /* nanoseconds fit in 63 bits a little longer */
	struct tm date = { 0 };
	int64_t seconds_ns;
	int east_seconds;

	if (!(take_field(&text, 4, last_year, &date.tm_year) && take(&text, "-") &&
	      take_field(&text, 2, 12, &date.tm_mon) && take(&text, "-") &&
	      take_field(&text, 2, 31, &date.tm_mday) && take(&text, "T") &&
	      take_field(&text, 2, 23, &date.tm_hour) && take(&text, ":") &&
	      take_field(&text, 2, 59, &date.tm_min) && take(&text, ":") &&
	      take_decimal(&text, SECOND, &seconds_ns) && take_zone(&text, &east_seconds)))
		return false;
	if (!is_empty(text) || seconds_ns >= 61 * SECOND || date.tm_year < 1970)
		return false;
	date.tm_year -= 1900;
	date.tm_mon--;
	*unix_ns = (timegm(&date) - east_seconds) * SECOND + seconds_ns;
	return true;
}

static bool parse_number(struct line text, int64_t *value_ns)
{
	const char *unit = text.start + strspn(text.start, "0123456789.,");
	int64_t unit_ns = strpbrk(text.start, ".,") ? SECOND : 1;

	if (unit < text.end)
		unit_ns = tally_unit_named(unit, (size_t)(text.end - unit));
	return unit_ns != UNKNOWN && unit_ns <= SECOND && take_decimal(&text, unit_ns, value_ns) &&
	       text.start == unit;
}

int mark_time_parse(const char *text, const struct mark_clocks *clocks, int64_t *time_ns,
		    struct error *error)
{
	const int64_t offsets_ns[] = { 0, clocks->utc_offsets_ns[0], clocks->utc_offsets_ns[1] };
	int64_t value_ns;

	if (!parse_number(text_of(text), &value_ns) && !parse_date(text_of(text), &value_ns))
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
