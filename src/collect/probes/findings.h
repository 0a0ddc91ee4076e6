/* Joins what several probes learn about one thing. */
#pragma once

#include "collect/probes/probe.h"

/* Adds a managed heap's allocation to the report. It displaces malloc's, on which heaps draw. */
void findings_add_heap(struct report *report, struct allocation *heap);

/* Whether the malloc counter alone counted this. */
bool findings_is_malloc(const struct allocation *allocation);

/* Sets the report's summary of pauses from all that have been found. */
void findings_pool_pauses(struct harvest *harvest);

/* A clock of all the pauses that have been found. Close it before adding to them. */
void findings_open_clock(struct harvest *harvest, struct gc_clock *clock);
