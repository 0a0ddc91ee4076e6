/* A whole run in the one line that tally_describe() gives for two snapshots. */
#pragma once

#include "report/text/page.h"

/* After an empty line. Nothing unless the program counted allocation, collections or locks. */
void tally_print_description(struct page *page, const struct report *report);
