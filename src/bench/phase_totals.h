/* Adds up the phases of many runs. */
#pragma once

#include "model/phase.h"

/*
 * Adds each phase's counts and times to the phase with the same path, which it makes in the arena
 * if there is none. What cannot be added, such as percentiles and parallelism, stays unknown.
 */
void phase_totals_add(struct arena *arena, phase_list *totals, const phase_list *phases);
