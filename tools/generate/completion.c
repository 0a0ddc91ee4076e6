/* Reads from the tables what a shell should offer. */
#include "completion.h"

#include <string.h>

void write_each_option(struct buffer *out, const struct verb *verb, option_writer *write)
{
	static const struct option help = { .name = "help",
					    .letter = 'h',
					    .help = "Show the options and some examples." };

	for (const struct option_group *group = verb->groups; group->options; group++)
		for (const struct option *option = group->options; option->name; option++)
			write(out, verb, option);
	write(out, verb, &help);
}

enum offer offer_for_values(const struct option *option)
{
	const char *values = option->values ? option->values : "";

	if (option->choices)
		return OFFER_CHOICES;
	if (strcmp(values, "FILE") == 0 || strcmp(values, "WHERE") == 0)
		return OFFER_FILES;
	if (strcmp(values, "CMD") == 0 || strcmp(values, "SHELL") == 0)
		return OFFER_COMMANDS;
	return OFFER_NOTHING;
}

enum offer offer_for_operands(const struct verb *verb)
{
	if (verb->stops_at_operand)
		return OFFER_COMMAND_LINE;
	if (strstr(verb->operands, "COMMAND"))
		return OFFER_COMMANDS;
	return *verb->operands ? OFFER_FILES : OFFER_NOTHING;
}

size_t value_count(const struct option *option)
{
	size_t spaces = 0;

	if (!option->values || *option->values == '[')
		return 0;
	for (const char *space = option->values; (space = strchr(space, ' ')); space++)
		spaces++;
	return spaces + 1;
}

void write_choice_words(struct buffer *out, const struct option *option)
{
	for (size_t i = 0; option->choices[i]; i++)
		tally_buffer_printf(out, "%s%s", i ? " " : "", option->choices[i]);
}

static bool ends_sentence(const char *text)
{
	return !text[0] || (text[0] == '.' && (!text[1] || text[1] == ' '));
}

void write_hint(struct buffer *out, const char *text, const char *specials)
{
	for (; !ends_sentence(text); text++) {
		if (*text == '\'')
			tally_buffer_add(out, "'\\''");
		else
			tally_buffer_printf(out, "%s%c", strchr(specials, *text) ? "\\" : "",
					    *text);
	}
}
