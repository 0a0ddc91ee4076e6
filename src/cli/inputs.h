/* Keeps a verb from writing over the files that it reads. */
#pragma once

#include "cli/output.h"

/* Refuses an output that is one of the input files, under any name. */
int inputs_protect(const word_list *inputs, const struct output *output, struct error *error);
