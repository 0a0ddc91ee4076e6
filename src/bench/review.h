/* What a set of finished benchmarks comes to: comparisons, warnings and a diagnosis. */
#pragma once

#include "bench/plan.h"
#include "bench/verdict.h"

/*
 * Under a gate each job is compared with its baseline; otherwise with the reference, or else the
 * fastest. `ranked` lists the lowest ratio first, instead of in the order of the commands.
 */
void review_benchmarks(const struct plan *plan, struct criteria criteria, bool ranked,
		       struct report *report);
