/* Opens saved results, whether walltally or hyperfine wrote them. */
#pragma once

#include "import/saved_report.h"

/* Both initialise the report; release it whether or not they succeed. */
int saved_results_open(const char *path, struct report *report, struct error *error);
int saved_results_read(const struct json_document *document, struct report *report,
		       struct error *error);
