/* Reads what hyperfine's --export-json wrote. */
#pragma once

#include "import/json.h"
#include "model/report.h"

/*
 * Makes a report of the kind "hyperfine", with each run's wall time and exit status. Release it
 * whether or not this succeeds.
 */
int hyperfine_read(const struct json_document *document, struct report *report,
		   struct error *error);
