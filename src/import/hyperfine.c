/*
 * Reads hyperfine's JSON. Its CPU times are only means, and its peak memory carries over from one
 * command to the next, so neither becomes part of a run.
 */
#include "import/hyperfine.h"

#include "base/buffer.h"
#include "base/text.h"
#include "model/metric.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

static void read_parameters(json_t *parameters, struct benchmark *benchmark, struct arena *arena)
{
	const char *name;
	json_t *value;

	json_object_foreach(parameters, name, value)
	{
		*LIST_ADD_IN(arena, &benchmark->parameters) =
			(struct parameter){ tally_arena_copy(arena, name),
					    tally_arena_copy(arena, json_string_value(value)) };
	}
}

/* Old releases give no exit codes; a null one is a death by signal. */
static bool read_run(const json_t *time, const json_t *code, struct sample *run)
{
	double wall_ns = json_number_value(time) * (double)SECOND;

	if (!json_is_number(time) || wall_ns < 0 || wall_ns >= 0x1p63)
		return false;
	run->wall_ns = llround(wall_ns);
	if (json_is_number(code))
		run->exit_status = (int64_t)fmax(UNKNOWN, fmin(json_number_value(code), INT32_MAX));
	run->failed = code && run->exit_status != 0;
	return true;
}

/* Returns what is wrong, or NULL. */
static const char *read_result(const json_t *result, struct report *report)
{
	struct arena *arena = &report->arena;
	struct benchmark *benchmark =
		tally_value_add(arena, &tally_benchmark_type, &report->benchmarks.benchmarks);
	const json_t *times = json_object_get(result, "times");
	const json_t *codes = json_object_get(result, "exit_codes");

	benchmark->name = benchmark->given_name =
		tally_arena_copy(arena, json_string_value(json_object_get(result, "command")));
	if (!benchmark->name)
		return "has no \"command\"";
	if (!json_is_array(times))
		return "has no \"times\", without which there is nothing to compare";
	for (size_t i = 0; i < json_array_size(times); i++)
		if (!read_run(json_array_get(times, i), json_array_get(codes, i),
			      tally_value_add(arena, &tally_sample_type, &benchmark->runs)))
			return "has a time that is not a number of seconds";
	read_parameters(json_object_get(result, "parameters"), benchmark, arena);
	tally_benchmark_summarise(benchmark);
	return NULL;
}

static bool has_twin(const struct benchmarks *all, const struct benchmark *benchmark)
{
	LIST_EACH(other, &all->benchmarks)
		if (other != benchmark && strcmp(other->given_name, benchmark->given_name) == 0)
			return true;
	return false;
}

/* Where only hooks use a parameter, hyperfine gives each of its values the same "command". */
static void name_by_parameters(struct arena *arena, struct benchmark *benchmark)
{
	struct buffer values = { 0 };

	LIST_EACH(parameter, &benchmark->parameters)
		tally_buffer_printf(&values, "%s%s = %s", values.length ? ", " : "",
				    parameter->name, or_unknown(parameter->value));
	benchmark->name =
		tally_arena_printf(arena, "%s (%s)", benchmark->name, tally_buffer_text(&values));
	tally_buffer_release(&values);
}

int hyperfine_read(const struct json_document *document, struct report *report, struct error *error)
{
	const json_t *results = json_object_get(document->root, "results");

	tally_report_init(report, "hyperfine");
	if (!json_is_array(results))
		return FAIL(error, -EINVAL, "%s: \"results\" is not a list, as hyperfine's is",
			    document->name);
	for (size_t i = 0; i < json_array_size(results); i++) {
		const char *fault = read_result(json_array_get(results, i), report);

		if (fault)
			return FAIL(error, -EINVAL, "%s: results[%zu] %s", document->name, i,
				    fault);
	}
	LIST_EACH(benchmark, &report->benchmarks.benchmarks)
		if (benchmark->parameters.count && has_twin(&report->benchmarks, benchmark))
			name_by_parameters(&report->arena, benchmark);
	return 0;
}
