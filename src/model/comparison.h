/* Candidates set against baselines. Each member is explained in comparison.c. */
#pragma once

#include "model/type.h"

enum verdict {
	VERDICT_INCONCLUSIVE,
	VERDICT_PASS,
	VERDICT_REGRESSION,
};

struct comparison {
	const char *name;
	double ratio;
	double ratio_low;
	double ratio_high;
	enum verdict verdict;
};

struct comparisons {
	LIST(struct comparison) comparisons;
};

extern const struct type tally_comparison_type;
extern const struct type tally_comparisons_type;
