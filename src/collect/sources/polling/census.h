/* The threads of a command that polling has found, and the search for more. */
#pragma once

#include "account/active/polls.h"
#include "base/map.h"
#include "collect/launch/family.h"

struct resident {
	struct polled_thread polled;
	pid_t tid;
	struct resident *leader; /* of its process; itself if it leads */
	struct resident *parent; /* of a leader: the leader of the process that started it */
	struct task_stat stat;
	struct schedstat counters;
	bool has_forked;   /* since it was last polled */
	int64_t asleep_ns; /* the earliest that its sleep began; 0 once that has been inspected */
	int stat_file;	   /* -1 where descriptors are short: the file is then opened each time */
	int schedstat_file;
	int64_t index;		    /* for whoever lists them */
	const struct thread *entry; /* once they are listed */
};

struct census {
	const struct family *family;
	LIST(struct resident *) all; /* in order of discovery */
	LIST(struct resident *) living;
	struct map by_tid;
	int loadavg;	    /* whose last figure is the latest id that the kernel gave out */
	pid_t last_id;	    /* that has been looked at */
	LIST(pid_t) absent; /* ids that the last search did not find: gone, or not quite born */
	int spare_descriptors;
	bool missed_some; /* an id came and went between two searches */
	struct arena arena;
};

/* Starts with the command, which must not have been reaped. */
void census_open(struct census *census, const struct family *family, pid_t command);
void census_close(struct census *census);

/* Looks at the ids given out since the last search. Returns whether any may have been ours. */
bool census_search(struct census *census);

/* Reads a thread's files again. False, and it is gone, if it has exited and been read since. */
bool census_refresh(struct census *census, struct resident *resident, bool *changed);
