/* Completion for bash: the tables as shell functions, and then logic.bash, which reads them. */
#include "completion.h"
#include "generate.h"

extern const char bash_logic[];

static const char *const offers[] = {
	[OFFER_NOTHING] = "nothing",
	[OFFER_CHOICES] = "choices",
	[OFFER_FILES] = "files",
	[OFFER_COMMANDS] = "commands",
	[OFFER_COMMAND_LINE] = "command_line",
};

static void write_name(struct buffer *out, const struct verb *verb, const struct option *option)
{
	(void)verb;
	tally_buffer_printf(out, " --%s", option->name);
}

static void write_verbs(struct buffer *out)
{
	tally_buffer_add(out, "_walltally_verbs='");
	for (size_t i = 0; verbs[i]; i++)
		tally_buffer_printf(out, "%s%s", i ? " " : "", verbs[i]->name);
	tally_buffer_add(out, "'\n\n_walltally_describe_verb() {\n\tcase $1 in\n");
	for (const struct verb *const *verb = verbs; *verb; verb++) {
		tally_buffer_printf(out, "\t%s) operands=%s options='", (*verb)->name,
				    offers[offer_for_operands(*verb)]);
		write_each_option(out, *verb, write_name);
		tally_buffer_add(out, "' ;;\n");
	}
	tally_buffer_add(out, "\tesac\n}\n\n");
}

static void write_case(struct buffer *out, const struct verb *verb, const struct option *option)
{
	if (!option->values)
		return;
	tally_buffer_printf(out, "\t'%s --%s'", verb->name, option->name);
	if (option->letter)
		tally_buffer_printf(out, " | '%s -%c'", verb->name, option->letter);
	tally_buffer_printf(out, ") pending=%zu offer=%s", value_count(option),
			    offers[offer_for_values(option)]);
	if (option->choices) {
		tally_buffer_add(out, " choices='");
		write_choice_words(out, option);
		tally_buffer_add(out, "'");
	}
	tally_buffer_add(out, " ;;\n");
}

void write_bash_completion(struct buffer *out)
{
	tally_buffer_add(out, "# Completes walltally in bash. Generated from its option tables.\n");
	write_verbs(out);
	tally_buffer_add(out, "_walltally_describe_option() {\n\tcase \"$1 $2\" in\n");
	for (const struct verb *const *verb = verbs; *verb; verb++)
		write_each_option(out, *verb, write_case);
	tally_buffer_add(out, "\t*) pending=0 offer=nothing ;;\n\tesac\n}\n\n");
	tally_buffer_add(out, bash_logic);
}
