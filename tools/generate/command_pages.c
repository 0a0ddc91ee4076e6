/* walltally(1), and a man page for each verb. */
#include "generate.h"
#include "roff.h"

extern const char overview_text[]; /* overview.roff */

static void write_example(struct buffer *out, const struct example *example)
{
	roff_between(out, ".PP\n", example->purpose, "\n");
	roff_between(out, ".RS 4\n.EX\n", example->command, "\n.EE\n.RE\n");
}

void write_overview_page(struct buffer *out)
{
	roff_begin(out, "walltally", 1, "Say where a program's time went");
	tally_buffer_add(out, overview_text);
	tally_buffer_add(out, ".SH VERBS\n");
	for (const struct verb *const *verb = verbs; *verb; verb++) {
		roff_between(out, ".TP\n.BR walltally\\-", (*verb)->name, " (1)\n");
		roff_between(out, "", (*verb)->summary, ".\n");
	}
	tally_buffer_add(out, ".SH EXAMPLES\n");
	for (const struct verb *const *verb = verbs; *verb; verb++)
		write_example(out, (*verb)->examples);
	tally_buffer_add(out, ".SH SEE ALSO\n.BR libwalltally (3),\n.BR time (1)\n");
}

static void write_choices(struct buffer *out, const char *const *choices)
{
	for (size_t i = 0; choices[i]; i++)
		roff_between(out, i ? ", \\fB" : "One of: \\fB", choices[i], "\\fR");
	tally_buffer_add(out, ".\n");
}

static void write_option(struct buffer *out, const struct option *option)
{
	tally_buffer_add(out, ".TP\n");
	if (option->letter)
		tally_buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
	roff_between(out, "\\fB\\-\\-", option->name, "\\fR");
	if (option->values)
		roff_between(out, option->values[0] == '[' ? "\\fI" : " \\fI", option->values,
			     "\\fR");
	roff_between(out, "\n", option->help, "\n");
	if (option->choices)
		write_choices(out, option->choices);
}

static void write_options(struct buffer *out, const struct option_group *groups)
{
	tally_buffer_add(out, ".SH OPTIONS\n");
	for (const struct option_group *group = groups; group->options; group++) {
		if (group->title)
			roff_between(out, ".SS ", group->title, "\n");
		for (const struct option *option = group->options; option->name; option++)
			write_option(out, option);
	}
}

void write_verb_page(struct buffer *out, const struct verb *verb)
{
	struct buffer name = { 0 };

	tally_buffer_printf(&name, "walltally-%s", verb->name);
	roff_begin(out, name.bytes, 1, verb->summary);
	tally_buffer_release(&name);
	roff_between(out, ".SH SYNOPSIS\n\\fBwalltally ", verb->name, "\\fR [\\fIoptions\\fR]");
	roff_between(out, " \\fI", verb->operands, "\\fR\n");
	roff_between(out, ".SH DESCRIPTION\n", verb->description, "\n");
	write_options(out, verb->groups);
	tally_buffer_add(out, ".SH EXAMPLES\n");
	for (const struct example *example = verb->examples; example->command; example++)
		write_example(out, example);
	tally_buffer_add(out, ".SH SEE ALSO\n.BR walltally (1),\nfor the exit statuses, the "
			      "environment and what the figures mean.\n");
}
