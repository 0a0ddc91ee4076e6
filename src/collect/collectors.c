/* Tries collectors from the best down. */
#include "collect/collectors.h"

#include <errno.h>

const char *const collector_names[] = {
	[COLLECTOR_AUTO] = "auto",   [COLLECTOR_KERNEL] = "kernel", [COLLECTOR_EVENTS] = "events",
	[COLLECTOR_BASIC] = "basic", [COLLECTOR_NONE] = "none",	    NULL,
};

int collector_open(enum collector *collector, const cpu_set_t *cpus, struct source **source,
		   struct error *error)
{
	(void)cpus;
	*source = NULL;
	if (*collector != COLLECTOR_AUTO && *collector != COLLECTOR_NONE)
		return FAIL(error, -ENOSYS, "it is not in this build");
	*collector = COLLECTOR_NONE;
	return 0;
}
