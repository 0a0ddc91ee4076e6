/* The processes of a run or of a trace, as text. */
#pragma once

#include "report/text/page.h"

/*
 * Prints a blank line and the processes: grouped by name in a few rows, or as the tree or threads
 * that the view asks for, and explained if it asks for that. Prints nothing if there are none.
 */
void tally_print_processes(struct page *page, const struct report *report);

/* Every process under its parent, and with view.threads every thread. */
void tally_print_process_tree(struct page *page, const process_list *processes);

/* What the figures of a process mean, with the sums of this one as the example. */
void tally_explain_process(struct page *page, const struct process *process);

/* The process that had the most cpu. There must be one. */
const struct process *tally_busiest_process(const process_list *processes);
