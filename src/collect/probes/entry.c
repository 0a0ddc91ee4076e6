/* Follows no link: under --user the folder is another user's, who may have put any there. */
#include "collect/probes/entry.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
	FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC
};

struct entry_path entry_path(const char *folder, const char *name)
{
	struct entry_path path;

	snprintf(path.text, sizeof(path.text), "%s/%s", folder, name);
	return path;
}

static int create_in(int folder, const char *name, mode_t kind)
{
	if (kind == S_IFREG)
		return openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	return mkdirat(folder, name, 0700) == 0 ? openat(folder, name, FOLDER_FLAGS) : -1;
}

static bool hand_over(int entry, int folder)
{
	struct stat status;

	return fstat(folder, &status) == 0 && fchown(entry, status.st_uid, (gid_t)-1) == 0;
}

int entry_create(const char *folder, const char *name, mode_t kind, struct error *error)
{
	int parent = open(folder, FOLDER_FLAGS);
	int entry = parent < 0 ? -1 : create_in(parent, name, kind);
	int result = 0;

	if (entry < 0 || !hand_over(entry, parent))
		result = FAIL_ERRNO(error, "cannot create %s/%s", folder, name);
	if (entry >= 0)
		close(entry);
	if (parent >= 0)
		close(parent);
	return result;
}

int entry_open(const char *folder, const char *name)
{
	int parent = open(folder, FOLDER_FLAGS);
	int entry;

	if (parent < 0)
		return -1;
	entry = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	close(parent);
	return entry;
}
