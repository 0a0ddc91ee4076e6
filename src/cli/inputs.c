/* Compares the files to be read with those to be written. */
#include "cli/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool is_regular_file(const char *path, struct stat *status)
{
	return path && strcmp(path, "-") != 0 && stat(path, status) == 0 &&
	       S_ISREG(status->st_mode);
}

static bool is_an_input(const word_list *inputs, const char *path)
{
	struct stat written;
	struct stat read;

	if (!is_regular_file(path, &written))
		return false;
	LIST_EACH(input, inputs)
		if (is_regular_file(*input, &read) && read.st_dev == written.st_dev &&
		    read.st_ino == written.st_ino)
			return true;
	return false;
}

int inputs_protect_from(const word_list *inputs, const char *const *paths, size_t count,
			struct error *error)
{
	for (size_t i = 0; i < count; i++)
		if (is_an_input(inputs, paths[i]))
			return FAIL(error, -EINVAL,
				    "%s is an input, and would be overwritten: give the output "
				    "another name",
				    paths[i]);
	return 0;
}

int inputs_protect(const word_list *inputs, const struct output *output, struct error *error)
{
	const char *const paths[] = { output->json_path, output->html_path,
				      output->trace_events_path, output->text_path };

	return inputs_protect_from(inputs, paths, COUNT_OF(paths), error);
}
