/* Checks the kernel's release, our user and our namespace. */
#include "collect/sources/switches/access.h"

#include "base/text.h"
#include "os/proc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* The kernel gives the first PID namespace a fixed number. */
#define FIRST_PID_NAMESPACE "pid:[4026531836]"

/* Records are stamped by the host's clock, which a time namespace may have shifted for us. */
static bool clock_is_shifted(void)
{
	char offsets[128] = "";
	char *rest = offsets + strlen("monotonic");

	tally_proc_read("/proc/self/timens_offsets", offsets, sizeof(offsets));
	return tally_starts_with(offsets, "monotonic") &&
	       (strtoll(rest, &rest, 10) != 0 || strtoll(rest, NULL, 10) != 0);
}

int access_check_events(struct error *error)
{
	struct utsname system = { 0 };
	char *rest;
	long major;

	uname(&system);
	major = strtol(system.release, &rest, 10);
	if (major < 4 || (major == 4 && strtol(rest + (*rest == '.'), NULL, 10) < 17))
		return FAIL(error, -ENOTSUP,
			    "it needs Linux 4.17, whose records tell a preemption from a sleep");
	if (clock_is_shifted())
		return FAIL(error, -ENOTSUP,
			    "records bear the host's time, which this time namespace has shifted");
	return 0;
}

int access_check_kernel(struct error *error)
{
	char namespace[32] = "";

	if (geteuid() != 0)
		return FAIL(error, -ENOTSUP,
			    "it needs root: try 'sudo walltally run --user \"$USER\" -- COMMAND'");
	if (readlink("/proc/self/ns/pid", namespace, sizeof(namespace) - 1) < 0 ||
	    strcmp(namespace, FIRST_PID_NAMESPACE) != 0)
		return FAIL(error, -ENOTSUP,
			    "tracepoints name threads by the host's ids, which are not ours: start "
			    "the container with --pid=host");
	return access_check_events(error);
}

int access_explain(int result, struct error *error)
{
	char level[16] = "";

	if (!error || !tally_starts_with(error->message, "perf_event_open") ||
	    (result != -EACCES && result != -EPERM && result != -ENOSYS))
		return result;
	tally_proc_read("/proc/sys/kernel/perf_event_paranoid", level, sizeof(level));
	if (strtol(level, NULL, 10) > 2 && geteuid() != 0)
		return FAIL(error, result, "%s; try 'sudo sysctl kernel.perf_event_paranoid=2'",
			    error->message);
	return FAIL(error, result,
		    "%s; a seccomp filter may forbid it: in Docker, try --cap-add PERFMON",
		    error->message);
}
