/* What a report's GC section comes to, in words. */
#pragma once

#include "model/report.h"

/* Adds the section's warnings, and sentences to the diagnosis. */
void gc_diagnose(struct report *report);

/* Warns if the tail of the pauses rests on too few of them. */
void gc_advise_on_tail(struct report *report);
