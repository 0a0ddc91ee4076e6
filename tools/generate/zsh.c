/* Completion for zsh: a call of _arguments for each verb. */
#include "completion.h"
#include "generate.h"

static const char *const actions[] = {
	[OFFER_NOTHING] = " ",
	[OFFER_FILES] = "_files",
	[OFFER_COMMANDS] = "_command_names -e",
};

static void write_action(struct buffer *out, const struct option *option)
{
	if (!option->choices) {
		tally_buffer_add(out, actions[offer_for_values(option)]);
		return;
	}
	tally_buffer_add(out, "(");
	write_choice_words(out, option);
	tally_buffer_add(out, ")");
}

/* What follows an option's name in its specification. */
static void write_details(struct buffer *out, const struct option *option)
{
	tally_buffer_add(out, "[");
	write_hint(out, option->help, "\\[]:");
	tally_buffer_add(out, "]");
	if (option->values && !value_count(option)) {
		tally_buffer_printf(out, "::%s:", option->values);
		write_action(out, option);
	}
	for (size_t i = 0; i < value_count(option); i++) {
		tally_buffer_printf(out, ":%s:", option->values);
		write_action(out, option);
	}
	tally_buffer_add(out, "'");
}

static void write_option(struct buffer *out, const struct verb *verb, const struct option *option)
{
	const char *attached = option->values ? "=-" : "";

	(void)verb;
	if (option->letter) {
		tally_buffer_printf(out, " \\\n\t\t'*-%c%s", option->letter,
				    value_count(option) ? "+" : "");
		write_details(out, option);
	}
	tally_buffer_printf(out, " \\\n\t\t'*--%s%s", option->name,
			    value_count(option) ? "=" : attached);
	write_details(out, option);
}

static void write_verb(struct buffer *out, const struct verb *verb)
{
	enum offer operands = offer_for_operands(verb);

	tally_buffer_printf(out, "%s)\n\t_arguments -s -S", verb->name);
	write_each_option(out, verb, write_option);
	if (operands == OFFER_COMMAND_LINE)
		tally_buffer_add(out, " \\\n\t\t'(-)1:command:_command_names -e'"
				      " \\\n\t\t'*::argument:_normal'");
	else if (operands != OFFER_NOTHING)
		tally_buffer_printf(out, " \\\n\t\t'*:operand:%s'", actions[operands]);
	tally_buffer_add(out, "\n\t;;\n");
}

void write_zsh_completion(struct buffer *out)
{
	tally_buffer_add(out, "#compdef walltally\n"
			      "# Completes walltally in zsh. Generated from its option tables.\n\n"
			      "local -a verbs=(\n");
	for (const struct verb *const *verb = verbs; *verb; verb++) {
		tally_buffer_printf(out, "\t'%s:", (*verb)->name);
		write_hint(out, (*verb)->summary, "\\");
		tally_buffer_add(out, "'\n");
	}
	tally_buffer_add(out, ")\n\nif (( CURRENT == 2 )); then\n"
			      "\t_describe verb verbs\n\treturn\nfi\n\n"
			      "shift words\n(( CURRENT-- ))\ncase $words[1] in\n");
	for (const struct verb *const *verb = verbs; *verb; verb++)
		write_verb(out, *verb);
	tally_buffer_add(out, "esac\n");
}
