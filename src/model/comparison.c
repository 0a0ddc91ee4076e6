/* The meaning of each figure of a comparison. */
#include "model/comparison.h"

static const char *const verdicts[] = {
	[VERDICT_INCONCLUSIVE] = "inconclusive",
	[VERDICT_PASS] = "pass",
	[VERDICT_REGRESSION] = "regression",
};

static const struct field comparison_fields[] = {
	FIELD(comparison, name, "The candidate's name."),
	FIELD(comparison, ratio, "The candidate over the baseline."),
	FIELD(comparison, ratio_low, "The low end of the ratio's 95% interval."),
	FIELD(comparison, ratio_high, "The high end of the ratio's 95% interval."),
	FIELD_AS(comparison, verdict, CHOICE_OF(verdicts), "Where the interval is to the gate."),
};
const struct type tally_comparison_type = RECORD(comparison, comparison_fields);

static const struct field comparisons_fields[] = {
	SPARSE_FIELD_AS(comparisons, comparisons, LIST_OF(&tally_comparison_type),
			"Each candidate against its baseline."),
};
const struct type tally_comparisons_type = RECORD(comparisons, comparisons_fields);
