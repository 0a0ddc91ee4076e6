/* What a scheduler does, in the one form that live collectors and kernel traces both produce. */
#pragma once

#include "base/common.h"

/* A thread, process or CPU that the source does not name. */
#define NOBODY (-1)

/* CPUs are numbered from 0 up to, but never, this: the most that Linux can be built for. */
#define MOST_CPUS 8192

enum event_kind {
	EVENT_SWITCH_OUT, /* `tid` leaves `cpu`, for the reason in `leaving` */
	EVENT_SWITCH_IN,  /* `tid` takes `cpu` */
	EVENT_WAKE,	  /* `tid` becomes runnable; `actor` woke it, or NOBODY for an interrupt */
	EVENT_FORK,	  /* `actor` makes the thread `tid` in the process `pid` */
	EVENT_EXEC,	  /* process `pid` becomes `name`; `actor` is the thread's former id */
	EVENT_RENAME,	  /* `tid` is now called `name` */
	EVENT_EXIT,	  /* `tid` begins to exit, and may run on until it leaves as dead */
	EVENT_LOST,	  /* records are missing: of `tid`, else of `cpu`, else of everything */
	EVENT_SUSPEND,	  /* `tid` is stopped or frozen, whatever it was doing */
	EVENT_RESUME,	  /* `tid`, if it is suspended, is merely asleep from now on */
	EVENT_PRESENT,	  /* `tid` exists in the process `pid`, a child of the process `actor` */
};

enum leaving {
	LEAVING_PREEMPTED,
	LEAVING_ASLEEP,
	LEAVING_UNINTERRUPTIBLE,
	LEAVING_STOPPED,
	LEAVING_DEAD,
	LEAVING_ASLEEP_OR_DEAD, /* dead if it has begun to exit */
};

/* An id that is not positive names nobody, so members that do not apply may be left zero. */
struct event {
	int64_t time_ns;
	enum event_kind kind;
	int32_t cpu;
	int32_t tid;
	int32_t pid;
	int32_t actor;
	enum leaving leaving;
	const char *name; /* may be NULL; valid only while the event is being handled */
};
