/* OpenJ9's verbosegc. */
#include "gc.h"

static void parse(struct gc_reader *reader, struct lines *lines)
{
	parse_as(&openj9_format, reader, lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_gc(data, size, parse);
}
