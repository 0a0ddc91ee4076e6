/*
 * A probe learns from inside the command: it asks the command's processes, through their
 * environment, to leave files in a scratch folder, and reads those files afterwards.
 */
#pragma once

#include "account/timeline.h"
#include "base/error.h"
#include "collect/environment.h"
#include "model/report.h"

/* A stop-the-world pause of one process, on CLOCK_MONOTONIC. */
struct gc_pause {
	int64_t pid;
	int64_t start_ns;
	int64_t end_ns;
};

/* What probes share about garbage collection, for the figures "without GC". */
struct gc_findings {
	bool watched; /* some process reported its collections, even if there were none */
	LIST(struct gc_pause) pauses; /* on the heap, in any order */
	int64_t cpu_ns;		      /* the collectors' CPU time, where it is known */
	bool cpu_incomplete;	      /* some collector's CPU time is not in that */
};

/* What a probe is given once the command has ended. */
struct harvest {
	const char *folder;
	int64_t start_ns; /* of the run, on CLOCK_MONOTONIC */
	int64_t end_ns;
	const struct timeline *timeline; /* NULL with the collector "none" */
	struct report *report;		 /* with the ledger and the processes already in it */
	struct gc_findings gc;
};

struct probe {
	/* Before each run. The folder is empty of earlier runs' files, and the command may write.
	 */
	int (*prepare)(const char *folder, struct environment *environment, struct error *error);
	/* After each run, in the order that the probes were given. Trouble becomes a warning. */
	void (*harvest)(struct harvest *harvest);
};
