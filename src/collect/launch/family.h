/* Our descendants, as /proc shows them: to count those that outlive a command, or to end them. */
#pragma once

#include "base/list.h"
#include "collect/procfs.h"

struct relative {
	pid_t pid;
	struct task_stat stat;
};

/* A leader that has exited is a zombie for as long as its other threads run. */
static inline bool is_alive(const struct task_stat *stat)
{
	return stat->state != 'Z' || stat->threads > 1;
}

typedef LIST(struct relative) relative_list;

/* Children that were there before the command started are none of its doing, nor are theirs. */
struct family {
	relative_list strangers;
};

/* Notes who is there now. That costs nothing unless we have children. */
void family_open(struct family *family);
void family_close(struct family *family);

/* Helpers aside. */
bool family_has_children(void);

bool family_is_stranger(const struct family *family, pid_t pid);

/* Appends each descendant that is no stranger, parents first. */
void family_list(const struct family *family, relative_list *members);

/* Sends a signal to each of those, and returns how many were still alive. */
size_t family_signal(const struct family *family, int signal_number);
