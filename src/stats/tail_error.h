/* How far a tail mean may be from that of the population which its samples were drawn from. */
#pragma once

#include "stats/ratio.h"

struct tail_shape {
	double percentile;
	double count;	 /* of samples in the tail */
	double mean;	 /* of those */
	double variance; /* of those, or more */
	double start;	 /* the least of those, or less */
};

/*
 * The ratio of two tail means of independent samples. Its ends are NaN if either tail has too few
 * samples to go by.
 */
struct ratio_interval tally_tail_ratio(struct tail_shape candidate, struct tail_shape baseline,
				       double risk);
