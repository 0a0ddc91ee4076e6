/* Writes each export that was asked for. */
#include "cli/exports.h"

#include "report/exports/exports.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void (*const writers[EXPORT_FORMS])(struct buffer *, const struct report *) = {
	[EXPORT_SUMMARY] = tally_export_summary,
	[EXPORT_BENCHSTAT] = tally_export_benchstat,
	[EXPORT_BENCHER] = tally_export_bencher,
	[EXPORT_GITHUB_BENCHMARK] = tally_export_github_benchmark,
};

const struct option export_options[] = {
	{ .name = "export-summary",
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct exports, paths[EXPORT_SUMMARY]),
	  .help = "Write a Markdown summary for a pull request." },
	{ .name = "export-benchstat",
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct exports, paths[EXPORT_BENCHSTAT]),
	  .help = "Write every run as Go benchmark text, for benchstat." },
	{ .name = "export-bencher",
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct exports, paths[EXPORT_BENCHER]),
	  .help = "Write the Bencher Metric Format." },
	{ .name = "export-github-benchmark",
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct exports, paths[EXPORT_GITHUB_BENCHMARK]),
	  .help = "Write github-action-benchmark's customSmallerIsBetter JSON." },
	{ 0 },
};

static bool same_path(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

static bool is_shared(const struct exports *exports, size_t form, const struct output *output)
{
	const char *path = exports->paths[form];
	bool shared = output_uses_path(output, path);

	for (size_t other = 0; other < form; other++)
		shared |= same_path(path, exports->paths[other]);
	return shared && !same_path(path, "/dev/null");
}

int exports_check(const struct exports *exports, struct output *output, struct error *error)
{
	for (size_t form = 0; form < EXPORT_FORMS; form++) {
		const char *path = exports->paths[form];
		int result = output_check_path(path, error);

		if (result)
			return result;
		if (is_shared(exports, form, output))
			return FAIL(error, -EINVAL, "two outputs would go to %s: give each its own",
				    same_path(path, "-") ? "standard output" : path);
		if (same_path(path, "-"))
			output->stream = STDERR_FILENO;
	}
	return 0;
}

int exports_deliver(const struct exports *exports, const struct report *report, struct error *error)
{
	int failure = 0;

	for (size_t form = 0; form < EXPORT_FORMS; form++) {
		struct buffer text = { 0 };
		int result;

		if (!exports->paths[form])
			continue;
		writers[form](&text, report);
		result = output_write(exports->paths[form], &text, error);
		failure = result ? result : failure;
		tally_buffer_release(&text);
	}
	return failure;
}

bool exports_deliver_all(const struct exports *exports, const struct output *output,
			 const struct report *report)
{
	int status = STATUS_SUCCESS;
	struct error error;

	if (output_deliver(output, report, &error))
		status = complain(STATUS_FAILURE, "%s", error.message);
	if (exports_deliver(exports, report, &error))
		status = complain(STATUS_FAILURE, "%s", error.message);
	return status == STATUS_SUCCESS;
}
