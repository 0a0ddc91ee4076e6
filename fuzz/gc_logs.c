/* GC logs of any format, as the command reads them. */
#include "gc.h"

static void parse(struct gc_reader *reader, struct lines *lines)
{
	gc_piece_start(lines);
	gc_reader_read(reader, lines, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_gc(data, size, parse);
}
