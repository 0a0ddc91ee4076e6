/* Plain statistics of an array. */
#include "stats/moments.h"

#include "base/list.h"

#include <math.h>
#include <stdlib.h>

double tally_mean(const double *values, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	return count ? sum / (double)count : NAN;
}

double tally_variance(const double *values, size_t count)
{
	double mean = tally_mean(values, count);
	double squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	return count > 1 ? squares / (double)(count - 1) : NAN;
}

static int compare_reals(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

void tally_sort_reals(double *values, size_t count)
{
	if (count > 1)
		qsort(values, count, sizeof(*values), compare_reals);
}

double tally_quantile(const double *sorted, size_t count, double fraction)
{
	double position;
	size_t below;

	if (count == 0)
		return NAN;
	position = fraction * (double)(count - 1);
	below = (size_t)position;
	if (below + 1 >= count)
		return sorted[count - 1];
	return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}
