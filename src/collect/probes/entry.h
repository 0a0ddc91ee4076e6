/* A probe's own file or folder inside the scratch folder. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <sys/stat.h>

struct entry_path {
	char text[PATH_MAX + NAME_MAX + 1];
};

struct entry_path entry_path(const char *folder, const char *name);

/* Makes an empty S_IFREG or S_IFDIR, which belongs to the owner of the scratch folder. */
int entry_create(const char *folder, const char *name, mode_t kind, struct error *error);

/* A descriptor for reading, or -1. It does not wait, even if the entry is now a pipe. */
int entry_open(const char *folder, const char *name);
