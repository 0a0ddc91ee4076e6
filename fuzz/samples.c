/* Files of samples: whatever is read must give a tail between its least and greatest sample. */
#include "import/samples/samples.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	static const char *const columns[] = { NULL, "2", "latency" };
	const struct sample_format format = { .column = columns[length % COUNT_OF(columns)],
					      .where = length % 7 ? NULL : "1=a*",
					      .unit_ns = UNKNOWN };
	struct distribution found;
	sample_list samples = { 0 };
	struct report report;
	struct lines lines;
	struct error error;

	tally_report_init(&report, "latency");
	lines_open_memory(&lines, "input", bytes, length);
	if (samples_read(&lines, &format, &samples, &report, &error) == 0) {
		tally_distribution_of_samples(&found, samples.items, samples.count, 90);
		if (found.min_ns < 0 || found.tail_mean_ns < found.p90_ns ||
		    found.tail_mean_ns > found.max_ns)
			abort();
	}
	lines_close(&lines, &error);
	LIST_RELEASE(&samples);
	tally_report_release(&report);
	return 0;
}
