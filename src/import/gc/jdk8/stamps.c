/* Stamps are read backwards from their event, since anything may come before them. */
#include "import/gc/jdk8/jdk8.h"

#define DATE_BYTES (sizeof("2025-03-11T09:14:02.914+0000") - 1)

static bool drop(struct line *text, const char *word)
{
	bool is_there = ends(*text, word);

	text->end -= is_there ? strlen(word) : 0;
	return is_there;
}

static const char *digits_before(struct line text)
{
	while (text.end > text.start && is_digit(text.end[-1]))
		text.end--;
	return text.end;
}

static void drop_id(struct line *text)
{
	struct line rest = { text->start, digits_before(*text) };

	if (drop(&rest, "#") && drop(&rest, ": "))
		*text = rest;
}

/* Two threads' stamps can run together, as in "2.7312.732", and then neither can be told. */
static int64_t drop_uptime(struct line *text)
{
	struct line number = { text->end - strlen(".000"), text->end };
	struct numeral seconds;

	if (line_length(*text) <= strlen(".000") || (*number.start != '.' && *number.start != ','))
		return UNKNOWN;
	number.start = digits_before((struct line){ text->start, number.start });
	text->end = number.start;
	if (ends(*text, ".") || ends(*text, ",") || ends(*text, "+") || ends(*text, "-") ||
	    !take_decimal(&number, &seconds) || !is_empty(number))
		return UNKNOWN;
	drop(text, ": ");
	return decimal_in(seconds, SECOND, MOST_TIME_NS);
}

static int64_t date_before(struct line text)
{
	struct date date;

	if (line_length(text) < DATE_BYTES)
		return UNKNOWN;
	text.start = text.end - DATE_BYTES;
	return tally_scan_date(&text.start, text.end, &date) && is_empty(text) &&
			       date.unix_ns <= MOST_TIME_NS
		       ? date.unix_ns
		       : UNKNOWN;
}

struct stamp jdk8_stamp_before(struct line text)
{
	int64_t uptime_ns;
	int64_t unix_ns;

	if (!drop(&text, ": "))
		return (struct stamp){ UNKNOWN, UNKNOWN, false };
	drop_id(&text);
	uptime_ns = drop_uptime(&text);
	unix_ns = date_before(text);
	return (struct stamp){ uptime_ns == UNKNOWN ? unix_ns : uptime_ns, unix_ns,
			       uptime_ns != UNKNOWN };
}
