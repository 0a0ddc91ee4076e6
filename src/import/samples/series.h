/* Makes a report's latency series out of files of samples. */
#pragma once

#include "import/samples/samples.h"

/*
 * Each file is a series named by its stem, and files with equal stems are its rounds. Only one
 * series is in memory at a time.
 */
int series_read_files(const char *const *paths, size_t count, const struct sample_format *format,
		      struct tail_choice choice, struct report *report, struct error *error);
