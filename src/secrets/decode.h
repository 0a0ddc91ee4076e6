/* Undoes the escapes of URLs and of quoted strings, and keeps track of where each byte was. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

enum escaping {
	ESCAPING_URL,	    /* %2F */
	ESCAPING_FORM,	    /* the same, and "+" for a space */
	ESCAPING_BACKSLASH, /* as in JSON, and in the strings of most languages */
	ESCAPING_COUNT,
};

struct decoded {
	struct buffer text;
	LIST(const char *) sources; /* of each byte, and then of the end */
};

/*
 * Leaves out an escape that the end of the text cuts short. False, with nothing to release, if the
 * text has no such escapes.
 */
bool decode_escapes(const char *text, enum escaping escaping, struct decoded *out);
void decoded_release(struct decoded *decoded);
