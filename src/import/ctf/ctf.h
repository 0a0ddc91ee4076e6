/* Reads kernel traces in the Common Trace Format, from LTTng or converted from perf. */
#pragma once

#include "import/trace/reader.h"

typedef LIST(const char *) folder_list;

/* Reads the trace at or below a folder. On failure, all that could be read is in the playback. */
int ctf_read(struct trace_reader *reader, const char *path, struct error *error);

/* The same for folders that hold the pieces of one trace. Only a build with the library has it. */
int babeltrace_read(struct trace_reader *reader, const folder_list *folders, bool is_ctf2,
		    struct error *error);
