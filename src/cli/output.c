/* Chooses where each form of a report goes, and writes it there. */
#include "cli/output.h"

#include "os/file.h"
#include "report/json.h"
#include "report/text/program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct option output_file_options[] = {
	{ .name = "json",
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct output, json_path),
	  .help = "Also save the report as JSON; - is standard output." },
	{ 0 },
};

const struct option output_text_options[] = {
	{ .name = "output",
	  .letter = 'o',
	  .values = "FILE",
	  .store = store_word,
	  .offset = offsetof(struct output, text_path),
	  .help = "Write the text to this file instead; - is standard output." },
	{ 0 },
};

const struct option output_explain_options[] = {
	{ .name = "explain",
	  .store = store_flag,
	  .offset = offsetof(struct output, view.explain),
	  .help = "Give each figure with its meaning and the sum that it is part of." },
	{ 0 },
};

const struct option output_tree_options[] = {
	{ .name = "tree",
	  .store = store_flag,
	  .offset = offsetof(struct output, view.tree),
	  .help = "Show every process under its parent." },
	{ .name = "threads",
	  .store = store_flag,
	  .offset = offsetof(struct output, view.threads),
	  .help = "Show every thread as well." },
	{ 0 },
};

static bool is_standard_output(const char *path)
{
	return path && strcmp(path, "-") == 0;
}

bool output_wants_colour(int descriptor)
{
	const char *no_colour = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0))
		return false;
	return isatty(descriptor);
}

/* Has a broken pipe or a file size limit fail the write instead of ending the process. */
struct write_guard {
	struct sigaction pipe;
	struct sigaction size;
};

static void guard_begin(struct write_guard *guard)
{
	const struct sigaction ignore = { .sa_handler = SIG_IGN };

	sigaction(SIGPIPE, &ignore, &guard->pipe);
	sigaction(SIGXFSZ, &ignore, &guard->size);
}

static void guard_end(const struct write_guard *guard)
{
	sigaction(SIGPIPE, &guard->pipe, NULL);
	sigaction(SIGXFSZ, &guard->size, NULL);
}

int output_write_stream(int descriptor, const struct buffer *contents, struct error *error)
{
	struct write_guard guard;
	int result;

	guard_begin(&guard);
	result = tally_descriptor_write(descriptor, contents->bytes, contents->length);
	guard_end(&guard);
	if (!result || result == -EPIPE)
		return 0;
	return FAIL(error, result, "cannot write to standard %s: %s",
		    descriptor == STDOUT_FILENO ? "output" : "error", strerror(-result));
}

int output_write(const char *path, const struct buffer *contents, struct error *error)
{
	struct write_guard guard;
	int result;

	if (is_standard_output(path))
		return output_write_stream(STDOUT_FILENO, contents, error);
	guard_begin(&guard);
	result = tally_file_replace(path, contents->bytes, contents->length, error);
	guard_end(&guard);
	return result;
}

int output_check_path(const char *path, struct error *error)
{
	struct write_guard guard;
	int result;

	if (!path || is_standard_output(path))
		return 0;
	guard_begin(&guard);
	result = tally_file_check_writable(path, error);
	guard_end(&guard);
	return result;
}

int output_check(const struct output *output, struct error *error)
{
	int result = output_check_path(output->json_path, error);

	return result ? result : output_check_path(output->text_path, error);
}

static int deliver_json(const char *path, const struct report *report, struct error *error)
{
	struct buffer json = { 0 };
	int result;

	tally_json_report(&json, report);
	result = output_write(path, &json, error);
	tally_buffer_release(&json);
	return result;
}

static int deliver_text(const struct output *output, const struct report *report,
			struct error *error)
{
	int stream = is_standard_output(output->json_path) ? STDERR_FILENO : output->stream;
	const struct verb *verb = verb_named(report->kind);
	struct buffer text = { 0 };
	struct page page = { &text, output->view };
	int result;

	page.view.colour = !output->text_path && output_wants_colour(stream);
	if (verb && verb->print)
		verb->print(&page, report);
	else
		tally_print_library_report(&page, report);
	if (output->text_path)
		result = output_write(output->text_path, &text, error);
	else
		result = output_write_stream(stream, &text, error);
	tally_buffer_release(&text);
	return result;
}

int output_deliver(const struct output *output, const struct report *report, struct error *error)
{
	int text_result = output->silent ? 0 : deliver_text(output, report, error);
	int json_result = output->json_path ? deliver_json(output->json_path, report, error) : 0;

	return json_result ? json_result : text_result;
}
