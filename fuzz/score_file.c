/* Score files: whatever is read must be a reference that can be scored against. */
#include "import/score_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct references references = { 0 };
	struct lines lines;
	struct error error;

	lines_open_memory(&lines, "input", bytes, length);
	if (score_file_read(&lines, UNKNOWN, &references, &error) == 0)
		LIST_EACH(reference, &references.all)
			if (reference->tail_mean_ns <= 0 || reference->percentile >= 100)
				abort();
	lines_close(&lines, &error);
	tally_arena_release(&references.arena);
	return 0;
}
