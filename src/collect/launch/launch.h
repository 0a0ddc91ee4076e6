/* Starts commands as if we were not there: with the signals and limits that we were given. */
#pragma once

#include "collect/launch/spawner.h"
#include "collect/meter.h"

#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

struct launcher {
	cpu_set_t cpus; /* that commands may use */
	bool pins;
	struct spawner spawner;
	sigset_t awaited; /* blocked in this process, for sigtimedwait() */

	/* What we changed for ourselves, and change back for a command. */
	sigset_t mask;
	struct sigaction child_action;
	struct rlimit descriptors;
	int was_subreaper;

	struct launch_failure *failure; /* shared with the child until its exec */
};

/* Close it whether or not this succeeds. */
int launcher_open(struct launcher *launcher, const struct meter_settings *settings,
		  struct error *error);
void launcher_release_signals(const struct launcher *launcher);
void launcher_close(struct launcher *launcher);

/* Makes many starts quicker. Call it with one thread, once all that commands inherit is set up. */
void launcher_expect_many(struct launcher *launcher);

/* The birth comes with the present time, which is put later if the start had to wait. */
int launcher_start(struct launcher *launcher, const struct command *command,
		   struct environment *environment, struct birth *birth, struct error *error);

/* Once the child has exited: 0, or why it never became the command. */
int launcher_check(const struct launcher *launcher, const struct command *command,
		   struct error *error);
