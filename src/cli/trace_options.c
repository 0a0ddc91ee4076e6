/* What part of a trace to report, and how to show it. */
#include "cli/trace_options.h"

#include "base/parse.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static OPTION_STORE(store_bound)
{
	struct bound *bound = member;

	(void)option;
	bound->is_absolute = values[0][0] == '@';
	return tally_parse_duration(values[0] + bound->is_absolute, SECOND, &bound->time_ns, error);
}

const struct option trace_selection_options[] = {
	{ .name = "pid",
	  .letter = 'p',
	  .values = "ID[,ID...]",
	  .store = store_words,
	  .offset = offsetof(struct trace_settings, pids),
	  .help = "Only the processes that have, or have a thread with, one of these ids." },
	{ .name = "name",
	  .values = "PATTERN",
	  .store = store_words,
	  .offset = offsetof(struct trace_settings, names),
	  .help = "Only those with a thread of this name, such as cc1 or 'kworker*'. It and --pid "
		  "may be repeated, and each adds to the selection." },
	{ .name = "from",
	  .values = "TIME",
	  .store = store_bound,
	  .offset = offsetof(struct trace_settings, from),
	  .help = "Start this long after the first event, as in 1.5 or 250ms; or, as in @257.288, "
		  "at that second of the trace's clock." },
	{ .name = "to",
	  .values = "TIME",
	  .store = store_bound,
	  .offset = offsetof(struct trace_settings, to),
	  .help = "End at this time, given in the same way." },
	{ 0 },
};

const struct option trace_view_options[] = {
	{ .name = "top",
	  .values = "N",
	  .store = store_count,
	  .offset = offsetof(struct trace_settings, top),
	  .help = "Show N rows in each table (10), or with 0 all. The JSON always has all." },
	{ .name = "sort",
	  .values = "KEY",
	  .store = store_choice,
	  .choices = tally_trace_orders,
	  .offset = offsetof(struct trace_settings, sort),
	  .help = "Order the processes by this figure; cpu by default." },
	{ .name = "percentile",
	  .values = "P",
	  .store = store_percentile,
	  .offset = offsetof(struct trace_settings, percentile),
	  .help = "Take the tail mean of wake-up latency from this percentile up (99.5)." },
	{ 0 },
};

static int add_ids(const char *text, struct arena *arena, struct selection *selection,
		   struct error *error)
{
	const char *end = text + strlen(text);
	const char *at = text;

	do {
		if (!scan_digits(&at, end, LIST_ADD_IN(arena, &selection->ids)) ||
		    (*at && *at != ','))
			return FAIL(error, -EINVAL,
				    "--pid: '%s' is not an id, or ids such as 12,345", text);
	} while (*at++);
	return 0;
}

int trace_settings_check(const struct trace_settings *settings, struct arena *arena,
			 struct selection *selection, struct error *error)
{
	struct bound from = settings->from;
	struct bound to = settings->to;
	int result = 0;

	if (to.time_ns != UNKNOWN && from.is_absolute == to.is_absolute &&
	    known_or_zero(from.time_ns) >= to.time_ns)
		return FAIL(error, -EINVAL, "--to must be later than --from, or than the start");
	LIST_EACH(name, &settings->names)
		*LIST_ADD_IN(arena, &selection->names) = *name;
	for (size_t i = 0; !result && i < settings->pids.count; i++)
		result = add_ids(settings->pids.items[i], arena, selection, error);
	return result;
}

const char *selection_describe(const struct selection *selection, struct arena *arena)
{
	struct buffer text = { 0 };
	const char *words;

	LIST_EACH(id, &selection->ids)
		tally_buffer_printf(&text, "%spid %" PRId64, text.length ? ", " : "", *id);
	LIST_EACH(name, &selection->names)
		tally_buffer_printf(&text, "%sname %s", text.length ? ", " : "", *name);
	words = text.length ? tally_arena_copy(arena, tally_buffer_text(&text)) : NULL;
	tally_buffer_release(&text);
	return words;
}
