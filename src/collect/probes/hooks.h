/*
 * The files that a command's environment names. A process may outlive the run and keep that
 * environment, so they are not in the scratch folder, but in one that stays.
 */
#pragma once

#include "base/error.h"

#include <limits.h>

/*
 * Gives a folder that all may read and only we may write, with a file of this name and text in it.
 * The folder's path has nothing that a list in a variable would need quoted.
 */
int hooks_install(const char *name, const char *text, char folder[static PATH_MAX],
		  struct error *error);

/* The same, with a symbolic link in it. */
int hooks_link(const char *name, const char *target, char folder[static PATH_MAX],
	       struct error *error);
