/*
 * Reads hyperfine's JSON. Its CPU times are only means, and its peak memory carries over from one
 * command to the next, so neither becomes part of a run.
 */
#include "import/hyperfine.h"

#include "model/metric.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>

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

	benchmark->name =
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

int saved_results_read(const struct json_document *document, struct report *report,
		       struct error *error)
{
	const json_t *results = json_object_get(document->root, "results");

	if (!results || json_document_has(document, "format"))
		return saved_report_read(document, report, error);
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
	return 0;
}

int saved_results_open(const char *path, struct report *report, struct error *error)
{
	struct json_document document;
	int result = json_document_open(path, &document, error);

	tally_value_clear(&tally_report_type, report);
	if (result)
		return result;
	result = saved_results_read(&document, report, error);
	json_document_close(&document);
	return result;
}
