/* Tells the forms of trace apart, and has the binary ones printed by the tools that wrote them. */
#include "import/trace/file.h"

#include "import/ctf/ctf.h"
#include "import/scan.h"
#include "import/trace/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MOST_WORDS = 12,
};

static const struct printer {
	const char *magics[3]; /* as machines of either byte order write it, then NULL */
	const char *form;
	const char *command[MOST_WORDS]; /* to be followed by the path */
} printers[] = {
	{ { "PERFILE2", "2ELIFREP" },
	  "perf.data",
	  { "perf", "script", "--header", "--ns", "--show-lost-events", "--hide-call-graph",
	    "--fields", "+pid", "--input" } },
	{ { "\027\010\104tracing" }, "trace.dat", { "trace-cmd", "report", "-t", "-N", "-i" } },
};

/* Of its metadata, as text or in packets, and of its streams. */
static const char *const ctf_magics[] = { "/* CTF",	      "\x57\x1d\xd1\x75",
					  "\x75\xd1\x1d\x57", "\xc1\x1f\xfc\xc1",
					  "\xc1\xfc\x1f\xc1", NULL };

static const struct printer *printer_for(struct line start)
{
	for (size_t i = 0; i < COUNT_OF(printers); i++)
		if (begins_with_any(start, printers[i].magics))
			return &printers[i];
	return NULL;
}

/* Starts the tool with its output on a pipe. Gives the pipe's other end, or -errno. */
static int start_printer(const struct printer *printer, const char *path, pid_t *child)
{
	const char *words[MOST_WORDS + 1] = { 0 };
	posix_spawn_file_actions_t actions;
	size_t count = 0;
	int ends[2];
	int code;

	for (; printer->command[count]; count++)
		words[count] = printer->command[count];
	words[count] = path;
	if (pipe2(ends, O_CLOEXEC) != 0)
		return negated_errno(errno);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	code = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (code)
		close(ends[0]);
	return code ? negated_errno(code) : ends[0];
}

static bool succeeds(pid_t child)
{
	int status = 0;

	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	return status == 0;
}

static int read_printed(struct trace_reader *reader, const struct printer *printer,
			const char *path, struct error *error)
{
	const char *tool = printer->command[0];
	struct lines lines;
	pid_t child = 0;
	int descriptor = start_printer(printer, path, &child);
	int result;

	if (descriptor < 0)
		return FAIL(
			error, descriptor,
			"%s is a %s, which takes %s to read, and that cannot be run: %s. Install "
			"it, or give the text that '%s %s' prints",
			path, printer->form, tool, strerror(-descriptor), tool,
			printer->command[1]);
	lines_open_descriptor(&lines, path, descriptor);
	result = trace_read_text(reader, &lines, error);
	close(descriptor);
	if (!succeeds(child))
		return FAIL(error, -EIO, "'%s %s' failed on %s", tool, printer->command[1], path);
	/* Text with no events is the fault of the recording, which the caller explains, not of its
	 * form. */
	return reader->source ? result : 0;
}

static int read_file(struct trace_reader *reader, const char *path, bool is_regular,
		     struct error *error)
{
	const struct printer *printer;
	struct lines lines;
	struct line start;
	bool is_part_of_ctf;
	bool is_stored_as_is;
	int result = lines_open(&lines, path, error);

	if (result)
		return result;
	start = lines_peek(&lines);
	printer = printer_for(start);
	is_part_of_ctf = begins_with_any(start, ctf_magics);
	if (!printer && !is_part_of_ctf)
		return trace_read_text(reader, &lines, error);
	is_stored_as_is = is_regular && !lines.source.inflation;
	lines_close(&lines, NULL);
	if (is_part_of_ctf)
		return FAIL(error, -EINVAL, "%s is one file of a CTF trace: give its folder", path);
	if (!is_stored_as_is)
		return FAIL(error, -EINVAL,
			    "%s is a %s, which cannot be read from a pipe or from gzip: give the "
			    "file itself, or the text that '%s %s' prints",
			    lines.source.name, printer->form, printer->command[0],
			    printer->command[1]);
	return read_printed(reader, printer, path, error);
}

/* perf record --threads makes a folder, whose file "data" has the header. */
static int read_folder(struct trace_reader *reader, const char *path, struct error *error)
{
	const struct printer *printer = NULL;
	char header[PATH_MAX];
	struct lines lines;

	snprintf(header, sizeof(header), "%s/data", path);
	if (lines_open(&lines, header, NULL) == 0) {
		printer = printer_for(lines_peek(&lines));
		lines_close(&lines, NULL);
	}
	return printer ? read_printed(reader, printer, path, error) : ctf_read(reader, path, error);
}

int trace_read(struct trace_reader *reader, const char *path, struct error *error)
{
	struct stat status = { 0 };

	if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return read_folder(reader, path, error);
	return read_file(reader, path, S_ISREG(status.st_mode), error);
}
