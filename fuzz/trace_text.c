/* Reads any bytes as the text of a trace, and checks that the books balance all the same. */
#include "account/trace/summary.h"
#include "import/trace/text.h"
#include "report/text/trace.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void require(bool holds)
{
	if (!holds)
		abort();
}

static void check_thread(const struct thread *thread)
{
	int64_t self_ns = 0;

	LIST_EACH(mode, &thread->traced.modes)
		self_ns += mode->self_ns;
	require(self_ns == thread->cumulative_cpu_ns);
	require(thread->cpu_ns >= 0 && thread->cpu_ns <= thread->cumulative_cpu_ns);
	require(thread->elapsed_ns == thread->cumulative_cpu_ns + thread->queued_ns +
					      thread->blocked_ns + thread->suspended_ns +
					      thread->unknown_ns);
}

static void report_on(struct timeline *timeline)
{
	struct buffer text = { 0 };
	struct page page = { &text, { .explain = true, .threads = true } };
	struct report report;

	tally_report_init(&report, "trace");
	report.trace = tally_value_new(&report.arena, &tally_trace_type);
	timeline_close(timeline);
	summarize_timeline(timeline, &(struct selection){ 0 }, DEFAULT_PERCENTILE, &report);
	advise_on_trace(timeline, &report);
	LIST_EACH(process, report.processes)
		LIST_EACH(thread, &process->threads)
			check_thread(thread);
	LIST_EACH(cpu, &report.trace->cpus)
		require(cpu->unknown_ns >= 0);
	tally_print_trace(&page, &report);
	tally_buffer_release(&text);
	tally_report_release(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	const struct bound open = { .time_ns = UNKNOWN };
	struct timeline timeline;
	struct trace_reader reader;
	struct lines lines;

	timeline_init(&timeline, open, open, length % 2);
	trace_reader_init(&reader, &timeline);
	lines_open_memory(&lines, "input", bytes, length);
	trace_read_text(&reader, &lines, NULL);
	if (timeline.has_switches)
		report_on(&timeline);
	trace_reader_release(&reader);
	timeline_release(&timeline);
	return 0;
}
