/* Knows curl by its name, and enough of docker's options to see where they end. */
#include "secrets/program.h"

#include <string.h>

static const char *const container_tools[] = {
	"docker", "podman", "nerdctl", "docker-compose", "podman-compose", NULL,
};

static const char *const container_verbs[] = { "run", "exec", "create", NULL };

static const char *const container_switches[] = {
	"--rm",	     "--init",	"--detach",    "--interactive", "--tty",	 "--privileged",
	"--no-deps", "--quiet", "--read-only", "--no-TTY",	"--publish-all", NULL,
};

static bool is_one_of(const char *word, const char *end, const char *const *list)
{
	size_t length = (size_t)(end - word);

	while (*list && (strlen(*list) != length || memcmp(word, *list, length) != 0))
		list++;
	return *list != NULL;
}

/* Whether the next word is the value of this option. */
static bool awaits_value(const char *option, const char *end)
{
	if (option[1] != '-')
		return option + 1 + strspn(option + 1, "ditqPT") == end - 1 &&
		       !strchr("ditqPT", end[-1]);
	return !memchr(option, '=', (size_t)(end - option)) &&
	       !is_one_of(option, end, container_switches);
}

enum program program_after(enum program program, const char *word, const char *end)
{
	const char *slash = memrchr(word, '/', (size_t)(end - word));
	const char *name = slash ? slash + 1 : word;

	if (program == PROGRAM_CONTAINER_VALUE)
		return PROGRAM_CONTAINER_OPTION;
	if (program == PROGRAM_CONTAINER_OPTION && *word == '-')
		return awaits_value(word, end) ? PROGRAM_CONTAINER_VALUE : program;
	if (is_one_of(name, end, (const char *const[]){ "curl", NULL }))
		return PROGRAM_CURL;
	if (program != PROGRAM_CURL && is_one_of(name, end, container_tools))
		return PROGRAM_CONTAINER_TOOL;
	if (program == PROGRAM_CONTAINER_TOOL && is_one_of(word, end, container_verbs))
		return PROGRAM_CONTAINER_OPTION;
	return program == PROGRAM_CONTAINER_OPTION ? PROGRAM_UNKNOWN : program;
}
