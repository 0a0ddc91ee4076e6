/* Completion for fish: a rule for each verb and each option. */
#include "completion.h"
#include "generate.h"

static const char preamble[] =
	"# Completes walltally in fish. Generated from its option tables.\n"
	"function __walltally_verb_is\n"
	"\tset -l words (commandline -opc)\n"
	"\ttest \"$words[2]\" = \"$argv[1]\"\n"
	"end\n\n"
	"complete -c walltally -f\n"
	"complete -c walltally -n __walltally_verb_is -s h -l help -d 'List the verbs'\n"
	"complete -c walltally -n __walltally_verb_is -s V -l version -d 'Show the release'\n";

static const char *const offers[] = {
	[OFFER_NOTHING] = " -f",
	[OFFER_CHOICES] = " -f",
	[OFFER_FILES] = " -F",
	[OFFER_COMMANDS] = " -f -a '(__fish_complete_command)'",
	[OFFER_COMMAND_LINE] = " -F -a '(__fish_complete_subcommand --fcs-skip=2)'",
};

static void start_rule(struct buffer *out, const struct verb *verb)
{
	tally_buffer_printf(out, "complete -c walltally -n '__walltally_verb_is %s'", verb->name);
}

static void end_rule(struct buffer *out, const char *help)
{
	tally_buffer_add(out, " -d '");
	write_hint(out, help, "\\");
	tally_buffer_add(out, "'\n");
}

static void write_option(struct buffer *out, const struct verb *verb, const struct option *option)
{
	start_rule(out, verb);
	if (option->letter)
		tally_buffer_printf(out, " -s %c", option->letter);
	tally_buffer_printf(out, " -l %s", option->name);
	if (value_count(option))
		tally_buffer_printf(out, " -r%s", offers[offer_for_values(option)]);
	if (option->choices) {
		tally_buffer_add(out, " -a '");
		write_choice_words(out, option);
		tally_buffer_add(out, "'");
	}
	end_rule(out, option->help);
}

void write_fish_completion(struct buffer *out)
{
	tally_buffer_add(out, preamble);
	for (const struct verb *const *verb = verbs; *verb; verb++) {
		tally_buffer_printf(out, "\ncomplete -c walltally -n __walltally_verb_is -a %s",
				    (*verb)->name);
		end_rule(out, (*verb)->summary);
		start_rule(out, *verb);
		tally_buffer_printf(out, "%s\n", offers[offer_for_operands(*verb)]);
		write_each_option(out, *verb, write_option);
	}
}
