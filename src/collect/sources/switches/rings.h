/* The kernel's records of switches, forks, names and exits: a ring for each CPU, read as one. */
#pragma once

#include "base/error.h"
#include "base/list.h"

#include <linux/perf_event.h>
#include <poll.h>

/* What follows the header of a sample, and ends every other record. */
struct record_stamp {
	int32_t pid;
	int32_t tid; /* of the current task; -1 once that has been reaped */
	int64_t time_ns;
};

struct record {
	const struct perf_event_header *header;
	const void *body; /* after the header, and after the stamp of a sample */
	size_t body_size;
	struct record_stamp stamp;
	int32_t cpu;
};

struct rings {
	LIST(struct ring) all;
	LIST(struct pollfd) alarms; /* each is readable when its ring is a quarter full */
	LIST(int) tracepoints;
};

/*
 * Records every task of the machine, or else the calling thread and all that it goes on to start.
 * Close the rings whether or not this succeeds.
 */
int rings_open(struct rings *rings, bool whole_machine, struct error *error);
void rings_close(struct rings *rings);

/* Adds a tracepoint's samples to the rings of the whole machine. Returns 0 or -errno. */
int rings_add_tracepoint(struct rings *rings, uint64_t id);

/* Hands over the records up to that time, in order of time. */
void rings_drain(struct rings *rings, int64_t until_ns,
		 void (*take)(void *context, const struct record *record), void *context);

/* Whether a ring has been full since this was last asked: records are lost before it says so. */
bool rings_overflowed(struct rings *rings);
