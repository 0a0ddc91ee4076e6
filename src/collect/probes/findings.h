/* Joins what several probes learn about one thing. */
#pragma once

#include "collect/probe.h"

/* The CPU time of one process's collector, which may be UNKNOWN, or absent if it has none. */
void findings_add_cpu(struct gc_findings *findings, int64_t cpu_ns, bool has_collector);

/* Adds a managed heap's allocation to the report. It displaces malloc's, on which heaps draw. */
void findings_add_heap(struct report *report, struct allocation *heap);

/* Whether the malloc counter alone counted this. */
bool findings_is_malloc(const struct allocation *allocation);

/* Sets the report's summary of pauses from all that have been found. */
void findings_pool_pauses(struct harvest *harvest);
