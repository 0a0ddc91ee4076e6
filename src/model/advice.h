/* What the latency series of a report come to, in words. */
#pragma once

#include "model/report.h"

/* Warns of the series whose tail rests on too few samples, or dilutes the pauses. */
void tally_advise_on_tails(struct report *report);

/* Adds to the diagnosis: the worst tail or, where there are scores, the worst score. */
void tally_diagnose_latencies(struct report *report);
