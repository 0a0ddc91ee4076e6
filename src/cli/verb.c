/* The table of verbs, and their messages. */
#include "cli/verb.h"

#include "os/file.h"

#include <string.h>
#include <unistd.h>

extern const struct verb run_verb __attribute__((weak));
extern const struct verb bench_verb __attribute__((weak));
extern const struct verb compare_verb __attribute__((weak));
extern const struct verb merge_verb __attribute__((weak));
extern const struct verb latency_verb __attribute__((weak));
extern const struct verb gc_verb __attribute__((weak));
extern const struct verb trace_verb __attribute__((weak));
extern const struct verb report_verb;
extern const struct verb doctor_verb __attribute__((weak));

const struct verb *const verbs[] = {
	&run_verb, &bench_verb, &compare_verb, &merge_verb,  &latency_verb,
	&gc_verb,  &trace_verb, &report_verb,  &doctor_verb, NULL,
};

const struct verb *verb_named(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		if (verbs[i] && strcmp(verbs[i]->name, name) == 0)
			return verbs[i];
	return NULL;
}

PRINTF_LIKE(2, 0) static void say(const char *verb, const char *format, va_list values)
{
	struct buffer message = { 0 };
	struct buffer text = { 0 };
	struct page page = { .out = &text };

	tally_buffer_vprintf(&message, format, values);
	tally_print(&page, "walltally: %s\n", tally_buffer_text(&message));
	if (verb)
		tally_print(&page, "Try 'walltally %s%s--help'.\n", verb, *verb ? " " : "");
	tally_descriptor_write(STDERR_FILENO, text.bytes, text.length);
	tally_buffer_release(&message);
	tally_buffer_release(&text);
}

int complain(int status, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	say(NULL, format, values);
	va_end(values);
	return status;
}

int complain_of_usage(const char *verb, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	say(verb, format, values);
	va_end(values);
	return STATUS_USAGE;
}
