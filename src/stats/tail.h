/*
 * The tail mean at percentile p: the mean of the k largest of n samples, where
 * k = n - floor(n * p / 100). Percentiles are taken to nine decimals, and k is found in integers.
 */
#pragma once

#include "base/common.h"

#define DEFAULT_PERCENTILE 99.5

enum {
	TAIL_FEWEST_SAMPLES = 10 /* a smaller tail is mostly chance */
};

/* Holds the sum of any number of durations. It is aligned as they are. */
__extension__ typedef unsigned __int128 wide_sum __attribute__((aligned(8)));

/* sum / count, to the nearest integer, stopping at INT64_MAX. UNKNOWN unless count is positive. */
int64_t tally_wide_mean(wide_sum sum, int64_t count);

/* From 0 up to, but not including, 100: those whose tail is never empty. */
bool tally_percentile_is_valid(double percentile);

/* These two give UNKNOWN for an unknown count or a percentile that is not valid. */
int64_t tally_tail_count(int64_t count, double percentile);

/* The rank, from 1, of the least sample that is no smaller than `percentile`% of all of them. */
int64_t tally_percentile_rank(int64_t count, double percentile);

/*
 * Reorders samples so that each of the positions holds what it would if they were sorted, with
 * nothing larger before it and nothing smaller after. Takes linear time for each position, and
 * less for several. The positions may come in any order; those out of range are ignored.
 */
void tally_select(int64_t *samples, size_t count, const size_t *positions, size_t position_count);

/* The exact mean of samples that are not negative, to the nearest integer. UNKNOWN of none. */
int64_t tally_samples_mean(const int64_t *samples, size_t count);

/* The exact tail mean, or UNKNOWN of no samples. Reorders them. */
int64_t tally_tail_mean(int64_t *samples, size_t count, double percentile);

/* The highest usual percentile that leaves enough of so many samples, or NaN if none does. */
double tally_percentile_for(int64_t count);

/* How many samples it takes for the tail at a valid percentile to hold enough. */
int64_t tally_samples_for(double percentile);

/* Whether a tail is mostly ordinary samples, judging by the mean of a narrower one. */
bool tally_tail_is_diluted(int64_t tail_mean_ns, int64_t narrower_mean_ns);
