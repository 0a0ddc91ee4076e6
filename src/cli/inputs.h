/* Keeps a verb from writing over the files that it reads. */
#pragma once

#include "cli/output.h"

/* Refuses an output that is one of the input files, under any name. */
int inputs_protect(const word_list *inputs, const struct output *output, struct error *error);

/* The same for any other paths to be written. A NULL among them, or the inputs, is passed over. */
int inputs_protect_from(const word_list *inputs, const char *const *paths, size_t count,
			struct error *error);
