/* Says what limits a program's phases. */
#pragma once

#include "model/report.h"

/*
 * Sets the bottleneck of every phase, and adds to the diagnosis: which phase dominates, which
 * stalls on many cores or runs on one, and where pauses or workers waste time.
 */
void tally_diagnose_phases(struct report *report);
