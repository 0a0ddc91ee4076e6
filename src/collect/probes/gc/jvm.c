/* A JVM writes a unified log on CLOCK_MONOTONIC, beside any that the user asked for. */
#include "base/text.h"
#include "collect/probes/gc/runtime.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The wildcard is for the heap at exit, whose tags vary: a selection that matches none warns. */
#define SELECTION "gc,gc+start,gc+phases,gc+heap,gc+marking,gc+exit*,safepoint"

static bool has_file(const char *folder, const char *name)
{
	char path[PATH_MAX];

	return snprintf(path, sizeof(path), "%s/%s", folder, name) < (int)sizeof(path) &&
	       access(path, F_OK) == 0;
}

/* JDK 9 did away with rt.jar. */
static bool is_old_home(const char *home)
{
	return has_file(home, "lib/rt.jar") || has_file(home, "jre/lib/rt.jar");
}

static bool has_old_java(struct line folder)
{
	char path[PATH_MAX];
	char *program;
	bool is_old;

	snprintf(path, sizeof(path), "%.*s/java", (int)line_length(folder), folder.start);
	program = realpath(path, NULL);
	if (!program || !tally_ends_with(program, "/bin/java")) {
		free(program);
		return false;
	}
	program[strlen(program) - strlen("/bin/java")] = '\0';
	is_old = is_old_home(program);
	free(program);
	return is_old;
}

static bool may_run_jdk8(const struct environment *environment)
{
	const char *home = environment_get(environment, "JAVA_HOME");
	const char *path = environment_get(environment, "PATH");

	for (const char *at = path; at && *at; at += *at == ':') {
		struct line folder = { at, strchrnul(at, ':') };

		if (has_old_java(folder))
			return true;
		at = folder.end;
	}
	return home && is_old_home(home);
}

static void add_first_argument(struct environment *environment, const char *argument)
{
	const char *const *words = environment->arguments;
	const char **longer;
	size_t count = 0;

	while (words[count])
		count++;
	longer = tally_arena_allocate(&environment->arena, (count + 2) * sizeof(*longer));
	longer[0] = words[0];
	longer[1] = argument;
	memcpy(longer + 2, words + 1, count * sizeof(*longer));
	environment->arguments = longer;
}

/*
 * An argument is the only silent way, so a command that is java itself gets one. Every JVM reads
 * JAVA_TOOL_OPTIONS, but JDK 8 stops at -Xlog. It does not read JDK_JAVA_OPTIONS, but nor do javac
 * and the other tools of later JDKs.
 */
static int prepare(const char *folder, struct environment *environment, struct error *error)
{
	const char *program = environment->arguments[0];
	const char *slash = strrchr(program, '/');
	bool is_java = strcmp(slash ? slash + 1 : program, "java") == 0;
	bool may_be_old = is_java && slash ? has_old_java((struct line){ program, slash })
					   : may_run_jdk8(environment);
	const char *option = tally_arena_printf(
		&environment->arena,
		"-Xlog:" SELECTION ":file=%s/jvm-%%p.log:timenanos,tags:filecount=0", folder);

	(void)error;
	if (is_java && !may_be_old) {
		add_first_argument(environment, option);
		return 0;
	}
	if (strchr(folder, ' '))
		option = tally_arena_printf(&environment->arena, "'%s'", option);
	gc_add_options(environment, may_be_old ? "JDK_JAVA_OPTIONS" : "JAVA_TOOL_OPTIONS", option);
	return 0;
}

/* The VM thread does all of Serial's collecting, and the serial parts of the others'. */
static bool is_collector(const char *name)
{
	static const char *const names[] = {
		"VM Thread", "GC Thread", "ParGC",     "G1 ",	       "CMS ",	    "Shenandoah",
		"ZWorker",   "ZDriver",	  "ZDirector", "ZStat",	       "ZUnmapper", "ZUncommitter",
		"XWorker",   "XDriver",	  "XDirector", "RuntimeWorker"
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (tally_starts_with(name, names[i]))
			return true;
	return false;
}

static int64_t collector_cpu_of(const struct process *process)
{
	int64_t cpu_ns = UNKNOWN;

	LIST_EACH(thread, &process->threads) {
		if (!thread->name || !is_collector(thread->name))
			continue;
		if (thread->cpu_ns == UNKNOWN)
			return UNKNOWN;
		add_to(&cpu_ns, thread->cpu_ns);
	}
	return cpu_ns;
}

/* The log gives CPU time only for pauses, and to 10 ms. The collector's threads give all of it. */
static void read_log(struct gc_trace *trace)
{
	gc_trace_read_log(trace);
	if (trace->process)
		trace->cpu_ns = collector_cpu_of(trace->process);
}

const struct runtime jvm_runtime = {
	.prefix = "jvm-",
	.program = "java",
	.excuse =
		"JDK 8 has no -Xlog, -Xlog:disable switches it off, and the JVMs that java starts "
		"are reached only if the command is `env java ...`",
	.prepare = prepare,
	.read = read_log,
};
