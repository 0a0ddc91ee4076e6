/*
 * Tables of nested phases. In both, a pause (a phase with a gross or a net time) is a (G) and an
 * (N) row with its children under them, and a phase whose children have workers gets a <total> row.
 */
#pragma once

#include "report/text/page.h"

/*
 * The summary of a run: count, total, self, mean, percentiles, tail mean and maximum, as far as
 * any phase knows them. Under it come parallelism, each worker's time and imbalance, the figures
 * of phases with full snapshots, and notes. Each table starts with an empty line; an empty list
 * prints nothing.
 */
void tally_print_phases(struct page *page, const phase_list *phases);

/* One cycle, in microseconds: a line for each phase, with its parallelism or its workers. */
void tally_print_cycle(struct page *page, const phase_list *phases);
