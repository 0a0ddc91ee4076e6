/* Our descendants, as /proc shows them: to count those that outlive a command, or to end them. */
#pragma once

#include "base/list.h"
#include "os/proc.h"

struct relative {
	pid_t pid;
	struct task_stat stat;
};

typedef LIST(struct relative) relative_list;

/* Children that were there before the command started are none of its doing, nor are theirs. */
struct family {
	pid_t witness;
	relative_list strangers;
};

/* Notes who is there now. That costs nothing unless we have children. */
void family_open(struct family *family, pid_t witness);
void family_close(struct family *family);

bool family_is_stranger(const struct family *family, pid_t pid);

/* Appends each descendant that is no stranger, parents first. */
void family_list(const struct family *family, relative_list *members);

/* Sends a signal to each of those, and returns how many were still alive. */
size_t family_signal(const struct family *family, int signal_number);

/* Calls back with each id in a folder such as /proc or /proc/PID/task. */
void proc_each_id(const char *folder, void (*visit)(void *context, pid_t id), void *context);

bool proc_read_stat(pid_t id, struct task_stat *stat);
bool proc_read_schedstat(pid_t id, struct schedstat *schedstat);
