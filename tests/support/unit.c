/* Assertions that cmocka lacks. */
#include "support/unit.h"

#include <inttypes.h>
#include <string.h>

void check_contains(const char *text, const char *part, const char *file, int line)
{
	if (text && strstr(text, part))
		return;
	print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
	_fail(file, line);
}

void check_between(int64_t value, int64_t low, int64_t high, const char *file, int line)
{
	if (value >= low && value <= high)
		return;
	print_error("%" PRId64 " is not between %" PRId64 " and %" PRId64 "\n", value, low, high);
	_fail(file, line);
}
