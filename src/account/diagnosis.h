/* Says in a sentence or two what dominated a run, and what to try. */
#pragma once

#include "model/report.h"

void diagnose_run(struct report *report);
