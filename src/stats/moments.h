/* The mean, variance and quantiles of a few reals. Each is NaN if there are too few. */
#pragma once

#include "base/common.h"

double tally_mean(const double *values, size_t count);

/* Of a sample: divided by one less than the count. */
double tally_variance(const double *values, size_t count);

void tally_sort_reals(double *values, size_t count);

/* Interpolates between the two nearest values. The fraction is from 0 to 1. */
double tally_quantile(const double *sorted, size_t count, double fraction);
