/* The text of comparisons between candidates and their baselines. */
#pragma once

#include "report/text/page.h"

/* One table for each baseline; nothing if the report has no comparisons. */
void tally_print_comparisons(struct page *page, const struct report *report);
