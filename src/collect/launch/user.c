/* Looks up a user, and gives up root's privileges for that user's. */
#include "collect/launch/user.h"

#include "base/parse.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct passwd *look_up(const char *name)
{
	const struct passwd *entry = getpwnam(name);
	int64_t number;

	if (!entry && tally_parse_count(name, &number, NULL) == 0 && number < UINT32_MAX)
		return getpwuid((uid_t)number);
	return entry;
}

static void find_groups(struct user *user)
{
	user->group_count = 1;
	do {
		user->groups = tally_arena_allocate(&user->arena,
						    (size_t)user->group_count * sizeof(gid_t));
	} while (getgrouplist(user->name, user->gid, user->groups, &user->group_count) < 0);
}

int user_find(const char *name, struct user *user, struct error *error)
{
	const struct passwd *entry = name ? look_up(name) : NULL;

	*user = (struct user){ .uid = geteuid() };
	if (name && !entry)
		return FAIL(error, -EINVAL, "there is no user '%s'", name);
	if (!entry || entry->pw_uid == user->uid)
		return 0;
	if (user->uid != 0)
		return FAIL(error, -EPERM,
			    "only root can run a command as %s: start walltally with sudo", name);
	user->differs = true;
	user->uid = entry->pw_uid;
	user->gid = entry->pw_gid;
	user->name = tally_arena_copy(&user->arena, entry->pw_name);
	user->home = tally_arena_copy(&user->arena, entry->pw_dir);
	find_groups(user);
	return 0;
}

void user_describe(const struct user *user, struct environment *environment)
{
	if (!user->differs)
		return;
	environment_put(environment, "HOME=%s", user->home);
	environment_put(environment, "USER=%s", user->name);
	environment_put(environment, "LOGNAME=%s", user->name);
}

/* Raw system calls: libc's wrappers would signal threads that did not come through the fork. */
bool user_assume(const struct user *user)
{
	return !user->differs ||
	       (syscall(SYS_setgroups, user->group_count, user->groups) == 0 &&
		syscall(SYS_setgid, user->gid) == 0 && syscall(SYS_setuid, user->uid) == 0);
}

void user_release(struct user *user)
{
	tally_arena_release(&user->arena);
}
