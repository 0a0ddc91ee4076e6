/* Takes in the text of a JSON document, and holds it to the limits before any of it is parsed. */
#pragma once

#include "base/buffer.h"
#include "import/source.h"

enum {
	JSON_MOST_BYTES = 1 << 30,
	JSON_MOST_VALUES = 50 * 1000 * 1000, /* each costs far more in memory than in text */
	JSON_MOST_DEPTH = 512,
};

struct json_text {
	struct buffer bytes; /* without a byte order mark */
	int64_t values;
	int64_t depth; /* above 0 at the end if the text is cut short */
	bool in_string;
	bool escaped;
};

/* Fills a zeroed text, and stops at the first sign of trouble. Release its bytes either way. */
int json_text_read(struct json_text *text, struct source *source, struct error *error);
