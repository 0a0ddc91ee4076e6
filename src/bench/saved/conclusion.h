/* What a comparison of two saved reports comes to, and what limits it. */
#pragma once

#include "model/report.h"

/* Adds warnings and a diagnosis. `on_samples`: an interval rests on the samples of one round. */
void compare_conclude(struct report *report, bool on_samples);
