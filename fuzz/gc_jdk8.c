/* HotSpot's log up to JDK 8. */
#include "gc.h"

static void parse(struct gc_reader *reader, struct lines *lines)
{
	parse_as(&jdk8_format, reader, lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_gc(data, size, parse);
}
