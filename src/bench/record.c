/* Keeps what a benchmark needs of each run: its totals, phases and latency series. */
#include "bench/record.h"

#include "base/memory.h"
#include "base/text.h"
#include "bench/phase_totals.h"
#include "model/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct sample sample_of(const struct report *run, bool failed)
{
	const struct ledger *time = run->time;
	const struct allocation *allocation = run->counters.allocation;

	return (struct sample){
		.wall_ns = time->wall_ns,
		.active_ns = time->active_ns,
		.contention_ns = time->contention_ns,
		.throttled_ns = time->throttled_ns,
		.stolen_ns = time->stolen_ns,
		.suspended_ns = time->suspended_ns,
		.user_ns = time->user_ns,
		.system_ns = time->system_ns,
		.cpu_ns = time->cpu_ns,
		.active_without_gc_ns = time->active_without_gc_ns,
		.cpu_without_gc_ns = time->cpu_without_gc_ns,
		.peak_memory_bytes = run->resources ? run->resources->peak_memory_bytes : UNKNOWN,
		.allocated_bytes = allocation ? allocation->bytes : UNKNOWN,
		.exit_status = run->outcome->exit_status,
		.signal = run->outcome->signal,
		.timed_out = run->outcome->timed_out,
		.failed = failed,
	};
}

static struct named_metric *metric_named(const struct recorder *recorder, const char *name)
{
	struct arena *arena = &recorder->report->arena;
	struct named_metric *added;

	LIST_EACH(named, &recorder->benchmark->named_metrics)
		if (strcmp(named->metric, name) == 0)
			return named;
	added = tally_value_add(arena, &tally_named_metric_type,
				&recorder->benchmark->named_metrics);
	added->metric = tally_arena_copy(arena, name);
	return added;
}

/* Makes it unknown in the runs that did not report it. */
static void pad(const struct recorder *recorder, struct named_metric *named)
{
	while (named->values_ns.count < recorder->benchmark->runs.count)
		*LIST_ADD_IN(&recorder->report->arena, &named->values_ns) = UNKNOWN;
}

static void record_value(const struct recorder *recorder, const char *name, int64_t value_ns,
			 double percentile)
{
	struct named_metric *named = metric_named(recorder, name);
	int64_t *latest_ns;

	pad(recorder, named);
	latest_ns = &named->values_ns.items[named->values_ns.count - 1];
	add_to(latest_ns, value_ns);
	named->percentile = percentile;
}

static void record_phases(const struct recorder *recorder, const phase_list *phases,
			  struct buffer *path)
{
	size_t length = path->length;

	LIST_EACH(phase, phases) {
		tally_buffer_add(path, or_unknown(phase->name));
		record_value(recorder, tally_buffer_text(path),
			     phase->active_ns == UNKNOWN ? phase->wall_ns : phase->active_ns, NAN);
		tally_buffer_add(path, "/");
		record_phases(recorder, &phase->children, path);
		tally_buffer_truncate(path, length);
	}
}

static struct latency_series *series_named(struct recorder *recorder, const char *name)
{
	struct latencies *all = &recorder->benchmark->latencies;
	struct arena *arena = &recorder->report->arena;
	struct latency_series *series = tally_latency_named(all, name);

	if (series)
		return series;
	series = tally_value_add(arena, &tally_latency_series_type, &all->latency);
	series->name = tally_arena_copy(arena, name);
	series->distribution.percentile = recorder->percentiles.of(
		recorder->percentiles.context,
		suite_series_name(recorder->report, recorder->plan, recorder->benchmark, name));
	*LIST_ADD(&recorder->histograms) = tally_allocate(1, sizeof(struct histogram));
	return series;
}

/* The run's own tail mean may be at another percentile, so it is found afresh. */
static void record_series(struct recorder *recorder, const struct latency_series *measured,
			  struct buffer *name)
{
	struct arena *arena = &recorder->report->arena;
	struct latency_series *series = series_named(recorder, or_unknown(measured->name));
	ptrdiff_t index = series - recorder->benchmark->latencies.latency.items;
	struct histogram *histogram = tally_allocate(1, sizeof(*histogram));
	struct distribution run;

	tally_latency_add_to(measured, histogram);
	tally_distribution_of_histogram(&run, histogram, series->distribution.percentile);
	tally_histogram_merge(recorder->histograms.items[index], histogram);
	free(histogram);
	*LIST_ADD_IN(arena, &series->rounds) = (struct latency_round){
		.name = tally_arena_printf(arena, "%zu", recorder->benchmark->runs.count),
		.count = run.count,
		.tail_mean_ns = run.tail_mean_ns,
	};
	tally_buffer_truncate(name, 0);
	tally_buffer_printf(name, METRIC_LATENCY "%s", series->name);
	record_value(recorder, tally_buffer_text(name), run.tail_mean_ns,
		     series->distribution.percentile);
}

static void record_own_figures(struct recorder *recorder, const struct report *run)
{
	struct buffer name = { 0 };

	tally_buffer_add(&name, METRIC_PHASE);
	record_phases(recorder, &run->phases, &name);
	LIST_EACH(series, &run->latencies.latency)
		record_series(recorder, series, &name);
	tally_buffer_release(&name);
	phase_totals_add(&recorder->report->arena, &recorder->benchmark->phases, &run->phases);
	LIST_EACH(named, &recorder->benchmark->named_metrics)
		pad(recorder, named);
}

static void record_conditions(struct report *report, const struct report *run)
{
	struct arena *arena = &report->arena;

	if (!report->collector && run->collector)
		report->collector = tally_arena_copy(arena, run->collector);
	if (!report->machine)
		tally_value_copy(arena, OPTIONAL(&tally_machine_type), &report->machine,
				 &run->machine);
	LIST_EACH(warning, &run->warnings)
		if (!tally_has_warning(report, warning->code))
			tally_warn(report, tally_arena_copy(arena, warning->code),
				   "In at least one run: %s", warning->message);
}

void recorder_add(struct recorder *recorder, const struct report *run,
		  const struct shell_cost *shell, bool failed)
{
	struct sample *sample = LIST_ADD_IN(&recorder->report->arena, &recorder->benchmark->runs);

	*sample = sample_of(run, failed);
	shell_cost_subtract(shell, sample);
	recorder->benchmark->shell_ns = shell->elapsed_ns;
	record_own_figures(recorder, run);
	record_conditions(recorder->report, run);
}

void recorder_finish(struct recorder *recorder)
{
	for (size_t i = 0; i < recorder->histograms.count; i++) {
		struct latency_series *series = &recorder->benchmark->latencies.latency.items[i];

		tally_latency_of_histogram(&recorder->report->arena, series,
					   recorder->histograms.items[i],
					   series->distribution.percentile);
		free(recorder->histograms.items[i]);
	}
	LIST_RELEASE(&recorder->histograms);
	tally_benchmark_summarise(recorder->benchmark);
}
