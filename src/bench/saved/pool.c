/* Sums phases and joins runs. */
#include "bench/saved/pool.h"

#include "base/text.h"
#include "model/metric.h"

#include <math.h>
#include <string.h>

bool same_name(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

struct phase *phase_named(const phase_list *phases, const char *name)
{
	LIST_EACH(phase, phases)
		if (same_name(phase->name, name))
			return phase;
	return NULL;
}

void pool_distribution(struct distribution *into, const struct distribution *from)
{
	struct distribution sum;

	if (into->count == 0)
		*into = *from;
	else if (from->count != 0) {
		tally_value_clear(&tally_distribution_type, &sum);
		sum.count = add_both(into->count, from->count);
		sum.total_ns = add_both(into->total_ns, from->total_ns);
		if (sum.total_ns != UNKNOWN)
			sum.mean_ns = tally_wide_mean((uint64_t)sum.total_ns, sum.count);
		sum.min_ns = least(into->min_ns, from->min_ns);
		if (least(into->max_ns, from->max_ns) != UNKNOWN)
			sum.max_ns = greatest(into->max_ns, from->max_ns);
		*into = sum;
	}
}

static void pool_optional(struct distribution **into, const struct distribution *from)
{
	if (*into && from)
		pool_distribution(*into, from);
	else
		*into = NULL;
}

static void pool_worker(struct arena *arena, struct phase *into, const struct worker *from)
{
	LIST_EACH(worker, &into->workers) {
		if (worker->index == from->index) {
			worker->wall_ns = add_both(worker->wall_ns, from->wall_ns);
			return;
		}
	}
	*LIST_ADD_IN(arena, &into->workers) = *from;
}

static int by_index(const void *a, const void *b)
{
	return ORDER(((const struct worker *)a)->index, ((const struct worker *)b)->index);
}

/* For a figure that is a total over the phase's wall time. */
static double weighted(double a, const struct phase *of_a, double b, const struct phase *of_b)
{
	int64_t wall_ns = add_both(of_a->wall_ns, of_b->wall_ns);

	return a * ratio(of_a->wall_ns, wall_ns) + b * ratio(of_b->wall_ns, wall_ns);
}

/* Every amount of a phase is a total, but for the number of its workers. */
static void pool_amounts(struct phase *into, const struct phase *from)
{
	int64_t worker_slots = greatest(into->worker_slots, from->worker_slots);

	for (size_t i = 0; i < tally_phase_type.count; i++) {
		const struct field *field = &tally_phase_type.fields[i];
		void *total = (char *)into + field->offset;
		const void *part = (const char *)from + field->offset;

		if (field->type->kind == TYPE_AMOUNT)
			*(int64_t *)total = add_both(*(int64_t *)total, *(const int64_t *)part);
	}
	into->worker_slots = worker_slots;
}

static void pool_phase(struct arena *arena, struct phase *into, const struct phase *from)
{
	into->parallelism = weighted(into->parallelism, into, from->parallelism, from);
	into->busy_cores = weighted(into->busy_cores, into, from->busy_cores, from);
	pool_amounts(into, from);
	pool_optional(&into->distribution, from->distribution);
	pool_optional(&into->net_distribution, from->net_distribution);
	LIST_EACH(worker, &from->workers)
		pool_worker(arena, into, worker);
	LIST_SORT(&into->workers, by_index);
	into->imbalance = tally_phase_imbalance(into);
	into->note = into->note ? into->note : from->note;
	pool_phases(arena, &into->children, &from->children);
}

void pool_phases(struct arena *arena, phase_list *into, const phase_list *from)
{
	LIST_EACH(phase, from) {
		struct phase *same = phase_named(into, phase->name);

		if (same)
			pool_phase(arena, same, phase);
		else
			tally_value_copy(arena, &tally_phase_type, LIST_ADD_IN(arena, into), phase);
	}
}

static struct named_metric *metric_slot(struct arena *arena, struct benchmark *benchmark,
					const char *metric, double percentile)
{
	struct named_metric *added;

	LIST_EACH(named, &benchmark->named_metrics)
		if (same_name(named->metric, metric))
			return named;
	added = LIST_ADD_IN(arena, &benchmark->named_metrics);
	*added = (struct named_metric){ .metric = metric, .percentile = percentile };
	return added;
}

/* Keeps a metric's values in step with the runs, which may not all have it. */
static void fill_to(struct arena *arena, struct named_metric *named, size_t runs)
{
	while (named->values_ns.count < runs)
		*LIST_ADD_IN(arena, &named->values_ns) = UNKNOWN;
	named->values_ns.count = runs;
}

void pool_runs(struct arena *arena, struct benchmark *into, const struct benchmark *from)
{
	LIST_EACH(source, &from->named_metrics) {
		struct named_metric *named =
			metric_slot(arena, into, source->metric, source->percentile);

		fill_to(arena, named, into->runs.count);
		if (!islessgreater(named->percentile, source->percentile))
			LIST_EACH(value_ns, &source->values_ns)
				*LIST_ADD_IN(arena, &named->values_ns) = *value_ns;
	}
	LIST_EACH(run, &from->runs)
		*LIST_ADD_IN(arena, &into->runs) = *run;
	LIST_EACH(named, &into->named_metrics)
		fill_to(arena, named, into->runs.count);
	pool_phases(arena, &into->phases, &from->phases);
}

static bool has_parameter(const struct benchmark *benchmark, const struct parameter *wanted)
{
	LIST_EACH(parameter, &benchmark->parameters)
		if (same_name(parameter->name, wanted->name))
			return same_name(parameter->value, wanted->value);
	return false;
}

bool benchmarks_match(const struct benchmark *a, const struct benchmark *b)
{
	if (!same_name(a->name, b->name) || a->parameters.count != b->parameters.count)
		return false;
	LIST_EACH(parameter, &a->parameters)
		if (!has_parameter(b, parameter))
			return false;
	return true;
}

static void add_value(struct arena *arena, struct benchmark *benchmark, const char *metric,
		      double percentile, int64_t value_ns)
{
	*LIST_ADD_IN(arena, &metric_slot(arena, benchmark, metric, percentile)->values_ns) =
		value_ns;
}

static void add_phase_values(struct arena *arena, struct benchmark *benchmark, const char *prefix,
			     const phase_list *phases)
{
	LIST_EACH(phase, phases) {
		const char *metric =
			tally_arena_printf(arena, "%s%s", prefix, or_unknown(phase->name));

		add_value(arena, benchmark, metric, NAN,
			  phase->active_ns == UNKNOWN ? phase->wall_ns : phase->active_ns);
		add_phase_values(arena, benchmark, tally_arena_printf(arena, "%s/", metric),
				 &phase->children);
	}
}

/* A run has the members of the ledger that matter to a benchmark, under the same names. */
static void take_times(struct sample *run, const struct ledger *time)
{
	for (size_t i = 0; i < tally_sample_type.count; i++) {
		const struct field *field = &tally_sample_type.fields[i];
		const struct field *same = tally_field_named(&tally_ledger_type, field->key);

		if (same && same->type == field->type)
			memcpy((char *)run + field->offset, (const char *)time + same->offset,
			       field->size);
	}
}

bool run_failed(const struct report *report)
{
	const struct outcome *outcome = report->outcome;

	return outcome && (outcome->exit_status > 0 || outcome->signal > 0 || outcome->timed_out);
}

static void fill_run(struct sample *run, const struct report *report)
{
	if (report->time)
		take_times(run, report->time);
	if (report->resources)
		run->peak_memory_bytes = report->resources->peak_memory_bytes;
	if (report->outcome) {
		run->exit_status = report->outcome->exit_status;
		run->signal = report->outcome->signal;
		run->timed_out = report->outcome->timed_out;
		run->failed = run_failed(report);
	}
}

static const char *command_text(struct arena *arena, const struct report *report)
{
	struct buffer text = { 0 };
	const char *copy;

	LIST_EACH(word, &report->command) {
		tally_buffer_add(&text, text.length ? " " : "");
		tally_add_shell_word(&text, or_unknown(*word));
	}
	copy = tally_arena_copy(arena, text.length ? tally_buffer_text(&text) : "program");
	tally_buffer_release(&text);
	return copy;
}

struct benchmark benchmark_of_run(struct arena *arena, const struct report *report)
{
	struct benchmark benchmark;

	tally_value_clear(&tally_benchmark_type, &benchmark);
	benchmark.name = benchmark.command = command_text(arena, report);
	fill_run(tally_value_add(arena, &tally_sample_type, &benchmark.runs), report);
	add_phase_values(arena, &benchmark, METRIC_PHASE, &report->phases);
	LIST_EACH(series, &report->latencies.latency)
		add_value(arena, &benchmark,
			  tally_arena_printf(arena, METRIC_LATENCY "%s", or_unknown(series->name)),
			  series->distribution.percentile, series->distribution.tail_mean_ns);
	tally_benchmark_summarise(&benchmark);
	return benchmark;
}
