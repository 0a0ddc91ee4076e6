/* What the schedule remembers of each task. */
#pragma once

#include "account/active/script.h"
#include "account/active/vigilance.h"
#include "account/tasks.h"

/* Records stop before an exit does. It may then wait its turn, and needs this long to finish. */
#define EXIT_WAIT_NS (10 * MILLISECOND)
#define EXIT_WORK_NS (150 * MICROSECOND)

struct follower {
	struct strand strand;
	struct vigilance vigilance;
	struct task *creator;
	struct task *last_exited; /* of its children; it may be lingering out of sight */
	bool is_written_off;	  /* it lingers, but has been heard to finish */
	int64_t woken_ns;
	int64_t vacant_ns;  /* the demand's, when it went to sleep */
	int64_t share_ns;   /* likewise */
	int32_t cpu;	    /* on which the demand counts it */
	int64_t counted_ns; /* its work up to here is in the script */
};

static inline struct follower *follower_of(const struct task *task)
{
	return task->data;
}

/* A thread whose state is unknown is taken to be working, which keeps that time in the replay. */
static inline bool is_working(enum task_state state)
{
	return state == TASK_RUNNING || state == TASK_UNKNOWN;
}

static inline bool is_blocked(enum task_state state)
{
	return state == TASK_ASLEEP || state == TASK_UNINTERRUPTIBLE || state == TASK_SUSPENDED;
}
