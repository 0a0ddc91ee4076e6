/* The text of benchmarks, and of comparisons between them. */
#pragma once

#include "report/text/page.h"

/* Each benchmark's figures and histogram. */
void tally_print_benchmarks(struct page *page, const struct report *report);

/* One table for each baseline; nothing if the report has no comparisons. */
void tally_print_comparisons(struct page *page, const struct report *report);
