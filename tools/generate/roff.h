/* The markup of man pages. */
#pragma once

#include "base/buffer.h"

/* Opens a page, as far as its NAME section. */
void roff_begin(struct buffer *out, const char *name, int section, const char *summary);

/* Adds text that is shown as it stands, whatever characters it has. */
void roff_text(struct buffer *out, const char *text);

/* The same, between two pieces of markup. */
void roff_between(struct buffer *out, const char *before, const char *text, const char *after);
