/* Escapes text for roff. */
#include "roff.h"

#include <ctype.h>
#include <limits.h>

/* Formatters would make these typographic, and a command could then not be pasted. */
static const char *const escapes[UCHAR_MAX + 1] = {
	['\\'] = "\\e",	 ['-'] = "\\-",	  ['\''] = "\\(aq", ['"'] = "\\(dq",
	['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha",  ['\t'] = "    ",
};

void roff_text(struct buffer *out, const char *text)
{
	for (; *text; text++) {
		const char *escape = escapes[(unsigned char)*text];

		if (*text == '.' && out->bytes[out->length - 1] == '\n')
			tally_buffer_add(out, "\\&");
		if (escape)
			tally_buffer_add(out, escape);
		else
			tally_buffer_append(out, text, 1);
	}
}

void roff_between(struct buffer *out, const char *before, const char *text, const char *after)
{
	tally_buffer_add(out, before);
	roff_text(out, text);
	tally_buffer_add(out, after);
}

/* The page has no date, so that a build can be reproduced. */
void roff_begin(struct buffer *out, const char *name, int section, const char *summary)
{
	tally_buffer_add(out, ".TH ");
	for (const char *letter = name; *letter; letter++)
		tally_buffer_printf(out, "%c", toupper(*letter));
	tally_buffer_printf(out, " %d \"\" \"walltally %s\"\n", section, WALLTALLY_RELEASE);
	tally_buffer_add(out, ".nr HY 0\n.nh\n.ad l\n");
	roff_between(out, ".SH NAME\n", name, " \\- ");
	tally_buffer_printf(out, "%c", tolower(*summary));
	roff_between(out, "", summary + 1, "\n");
}
