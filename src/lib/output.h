/* The library's own reports. */
#pragma once

#include "channel/channels.h"

/* Reads this process's channel as the command would, and has `fill` put it in the report. */
bool tally_gather(struct report *report, bool (*fill)(const struct channels *, struct report *));

void tally_output_configure(void);
void tally_output_at_exit(void);
