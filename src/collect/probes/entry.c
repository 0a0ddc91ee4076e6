/* Follows no link: under --user the folder is another user's, who may have put any there. */
#include "collect/probes/entry.h"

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

static void create_for(uid_t owner, const char *folder, const char *name, mode_t kind)
{
	int parent = open(folder, FOLDER_FLAGS);
	int entry = parent < 0 ? -1 : create_in(parent, name, kind);

	if (entry >= 0 && fchown(entry, owner, (gid_t)-1) != 0)
		unlinkat(parent, name, kind == S_IFDIR ? AT_REMOVEDIR : 0);
	if (entry >= 0)
		close(entry);
	if (parent >= 0)
		close(parent);
}

static bool create_at(const char *path, mode_t kind)
{
	return (kind == S_IFDIR ? mkdir(path, 0700) : mknod(path, S_IFREG | 0600, 0)) == 0;
}

/* This comes before every run of a benchmark, so a folder of our own takes the short way. */
void entry_create(const char *folder, const char *name, mode_t kind)
{
	struct stat status;

	if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
		return;
	if (status.st_uid != geteuid() || !create_at(entry_path(folder, name).text, kind))
		create_for(status.st_uid, folder, name, kind);
}

bool entry_is_empty_file(const char *folder, const char *name)
{
	struct stat status;

	return lstat(entry_path(folder, name).text, &status) == 0 && S_ISREG(status.st_mode) &&
	       status.st_size == 0;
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
