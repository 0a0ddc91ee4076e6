/* What a collector does. Calls never overlap, though they come from two threads. */
#pragma once

#include "account/evidence.h"
#include "base/error.h"
#include "collect/launch/family.h"
#include "collect/sources/nappers.h"
#include "model/report.h"

#include <poll.h>
#include <sched.h>

/* One run, as its collector sees it. */
struct subject {
	pid_t pid;
	pid_t spawner; /* which is recorded along with what it starts; or 0 */
	const struct family *family;
	struct evidence *evidence;
	struct nappers *nappers; /* to be told of threads that stay asleep */
	struct report *report;
	bool lists_processes;
};

struct source {
	const struct source_calls *calls;
	/* Each becomes readable when the source wants drain() before the next tick. */
	const struct pollfd *alarms;
	size_t alarm_count;
	/* So fewer ticks cost less. Records cost the same however seldom they are read. */
	bool polls;
};

struct source_calls {
	/* The command has just been forked. The subject lasts until finish() returns. */
	void (*begin)(struct source *source, const struct subject *subject);
	/* A heartbeat. Returns whether any thread of the command has stirred since the last. */
	bool (*tick)(struct source *source, int64_t now_ns);
	/* May be called between runs too. NULL for a source with no alarms. */
	void (*drain)(struct source *source);
	/* The command has exited, and is not yet reaped. May correct the run's start and end. */
	void (*settle)(struct source *source);
	/* The totals and the weather are in. Completes the evidence, and lists the processes. */
	void (*finish)(struct source *source);
	void (*close)(struct source *source);
};

/* These are the CPUs that commands may use. The error says how to get what is missing. */
int kernel_source_open(const cpu_set_t *cpus, struct source **source, struct error *error);
int events_source_open(const cpu_set_t *cpus, struct source **source, struct error *error);
int basic_source_open(const cpu_set_t *cpus, struct source **source, struct error *error);
