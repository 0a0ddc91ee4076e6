/* Node writes V8's trace events, since it refuses --trace-gc in its environment. */
#include "collect/probes/gc/runtime.h"
#include "os/file.h"

#define USUAL_TRACE "node_trace.1.log"

enum {
	MOST_TRACE_BYTES = 1 << 30
};

static int prepare(const char *folder, struct environment *environment, struct error *error)
{
	const char *options = environment_get(environment, "NODE_OPTIONS");

	(void)error;
	/* Node writes only one trace, and the user's comes first. */
	if (options && strstr(options, "--trace-event"))
		return 0;
	gc_add_options(
		environment, "NODE_OPTIONS",
		tally_arena_printf(&environment->arena,
				   "--trace-event-categories=v8 "
				   "--trace-event-file-pattern=\"%s/node-${pid}-${rotation}.json\"",
				   folder));
	return 0;
}

static bool asks_for_trace(const struct report *report)
{
	LIST_EACH(word, &report->command)
		if (*word && strstr(*word, "--trace-event"))
			return true;
	return false;
}

/* A trace that the command line asked for, with no name for it, has gone to our folder. */
static void hand_back(const struct gc_trace *trace)
{
	struct buffer bytes = { 0 };
	struct error error;

	if (tally_file_read(trace->path, MOST_TRACE_BYTES, &bytes, &error) ||
	    tally_file_replace(USUAL_TRACE, bytes.bytes, bytes.length, &error))
		tally_warn(trace->harvest->report, "node_trace_lost",
			   "The trace that Node was asked for is lost: %s.", error.message);
	tally_buffer_release(&bytes);
}

static void read_trace(struct gc_trace *trace)
{
	struct gc_recorder *recorder = &trace->reader->recorder;
	int64_t run_count = recorder->gc->run_count;

	gc_trace_read_log(trace);
	/* Nothing tells what it allocated after its last collection. */
	recorder->heap.allocation_incomplete |= recorder->gc->run_count > run_count;
	if (asks_for_trace(trace->harvest->report))
		hand_back(trace);
}

const struct runtime node_runtime = {
	.prefix = "node-",
	.program = "node",
	.excuse =
		"Node writes its trace only at a normal exit, and only one: --trace-event options "
		"of your own take its place",
	.prepare = prepare,
	.read = read_trace,
};
