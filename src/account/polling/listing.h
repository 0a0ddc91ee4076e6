/* Lists the processes that polling saw. */
#pragma once

#include "account/polling/polling.h"

/* Once polling has finished: fills an empty list, and adds the threads' lanes to the report. */
void polling_list(struct polling *polling, struct report *report, process_list *list);
