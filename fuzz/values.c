/* The scanners of numbers, durations and dates: none reads past its text, or gives a negative. */
#include "base/parse.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *end = (const char *)data + size;
	const char *at = (const char *)data;
	char *text = strndup(at, size);
	struct numeral number;
	struct date date;
	int64_t value;

	if (tally_scan_date(&at, end, &date) && date.unix_ns < 0)
		abort();
	if (tally_scan_minutes(&at, end) < 0)
		abort();
	if (scan_decimal(&at, end, '.', ',', &number) && decimal_times(number, SECOND, &value) &&
	    value != tally_decimal_times(number, SECOND))
		abort();
	if (tally_parse_duration(text, SECOND, &value, NULL) == 0 && value < 0)
		abort();
	free(text);
	return 0;
}
