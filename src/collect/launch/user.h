/* The user that commands run as. */
#pragma once

#include "base/error.h"
#include "collect/launch/environment.h"

#include <sys/types.h>

struct user {
	bool differs; /* from ours; if not, only the uid is set */
	uid_t uid;
	gid_t gid;
	gid_t *groups;
	int group_count;
	const char *name;
	const char *home;
	struct arena arena;
};

/* Takes a name or a number, or NULL for ourselves. Release it whether or not this succeeds. */
int user_find(const char *name, struct user *user, struct error *error);

/* Sets HOME, USER and LOGNAME, as sudo does. */
void user_describe(const struct user *user, struct environment *environment);

/* Becomes that user for good. Safe between fork and exec. False with errno set on failure. */
bool user_assume(const struct user *user);

void user_release(struct user *user);
